"""All that shared Python code may ask of a family of games. Compiled code reaches a family through `by_family`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, get_args

import numpy as np

from rummy_env._family.actions import SHARED_IDS
from rummy_env._family.position import ParsedPosition
from rummy_env._family.view import BaseView, Reader
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import DISCARD, OFF
from rummy_env._kernel.observing import Slices
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CardsLike
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement


class Showdown(NamedTuple):
    """The arguments of `showdown`, with the hands and any cut card read and checked against the pack."""

    hands: Sequence[Sequence[str]]
    knocker: int | None
    table: Sequence[CardsLike] | None
    one_turn: bool
    cut: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Family(Reader):
    """Translates between a family's kernel records and text. A state is given as a one-element array.

    Attributes:
        slices: the parts of its observations.
        card_actions: the first id of each block that has an action for every card.
        configure: given the melding mode, writes the fields of a view's `rules` that are not plain copies of options.
        action_count: the number of action ids in a melding mode.
        ids: the id of each move whose text always has the same one.
        unlisted_action: the move, if any, that a compiled agent means by a number past the action ids.
        play: makes a move for the mover, whose view is given, or raises IllegalAction and changes nothing.
        most_arranged: the most cards that `arrange` and `max_meld_value` can be given.
        gin_outs: `View.gin_outs`, for an array of one view record.
        show_down: puts typed final hands into a blank state and scores them, or refuses them.
        final_hands: each seat's cards in a finished hand, as they were counted.
        write_position: completes a typed position's view record and returns its phase, or refuses it.
        rules_text, moves_text, position_text: the sentences that it adds to `Rules.describe` and `View.prompt`.
    """

    state_record: np.dtype
    view_record: np.dtype
    slices: Slices
    card_actions: tuple[int, ...] = (DISCARD,)
    configure: Callable[[Rules, str, Struct], None] = lambda rules, melding, options: None
    action_count: Callable[[str], int]
    ids: Mapping[Any, int] = field(default_factory=SHARED_IDS.copy)
    unlisted_action: Callable[[int], Action | None] = lambda number: None
    play: Callable[[np.ndarray, BaseView, Action], None]
    most_arranged: int
    max_meld_value: Callable[[Rules, Sequence[str], str], int]
    gin_outs: Callable[[np.ndarray], int | None] = lambda views: None
    show_down: Callable[[Rules, np.ndarray, Showdown], None]
    final_hands: Callable[[Rules, np.ndarray], tuple[Arrangement, ...]]
    write_position: Callable[[ParsedPosition, Struct], str]
    rules_text: Callable[[Rules], Iterable[str]]
    moves_text: Callable[[Rules], Iterable[str]]
    position_text: Callable[[BaseView], Iterable[str]]

    def kernel_rules(self, rules: Rules, melding: str) -> np.ndarray:
        """An array of one record of rules. An option goes to the field of its own name, with OFF for None."""
        packed = np.zeros(1, self.view_record["rules"])
        for option in fields(rules):
            value = getattr(rules, option.name)
            if option.name in packed[0].dtype.names and not isinstance(value, tuple):
                number = get_args(option.type).index(value) if isinstance(value, str) else value
                packed[option.name] = OFF if number is None else number
        self.configure(rules, melding, packed[0])
        return packed

    def action(self, view: BaseView, id: int) -> Action:
        """What an id below `action_count` means at this moment, legal or not."""
        return self.actions(view._record, [id])[0]


@cache
def _family(name: str) -> Family:
    return import_module(f"rummy_env._games.{name}.family").FAMILY


def family_of(rules: Rules) -> Family:
    """A game's family, which is imported only when it is first used."""
    return _family(rules.family)
