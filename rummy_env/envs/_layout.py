"""The names, sizes and meanings of an observation's slices."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rummy_env._base.errors import RummyError, quoted
from rummy_env._kernel.knocking.state import PHASES as KNOCKING_PHASES
from rummy_env._rules.options import GameLike, Rules
from rummy_env._rules.options import rules as make_rules

VERSION = 0
MATCH_SLICES = ("hand_number", "totals", "hands_won")
_MELDING_PHASES, _MELDING_MELDS = 5, 44  # not imported, since importing that family compiles it

# A shape is written as words: `cards`, `seats`, `phases` or a number. The order is the one that `_encode` writes in.
_CARDS = {"hand drawn top pile": "cards", "known took thrown declined": "seats cards"}
_STANDING = {
    "phase": "phases",
    "mover dealer": "seats",
    "stock_size turns hand_number": "1",
    "hand_sizes totals hands_won": "seats",
}
_PLAIN = {
    "knocking": _CARDS | _STANDING | {"knock_limit": "1"},
    "melding": _CARDS
    | {"table layoffs swaps must_meld in_progress": "cards", "melds": f"{_MELDING_MELDS} 6", "aim": "3"}
    | _STANDING
    | {"opened points_down calls_left caller": "seats", "sets_needed runs_needed": "11"}
    | {"wilds_allowed wilds_in_each points_needed reshuffles_left": "1"},
}
_FEATURES = {
    "knocking": {
        "melded value draw_gain best_discard discard_cost outs_lost promise_lost gin_outs_left": "cards",
        "near_melds open_melds wanted feeds shunned": "cards",
        "deadwood low_deadwood is_gin loose_cards outs promise gin_outs mean_gain unseen_value": "1",
        "rival_known rival_thrown_value take_melds take_gain take_loose take_outs take_gins take_knocks": "1",
    },
    "melding": {
        "melded value wild discard_cost partners outs_lost open_partners feeds": "cards",
        "deadwood loose_cards meld_points distance outs lay_down_leaves lay_down_value fewest_cards cards_short": "1",
        "take_melds take_gain take_distance": "1",
    },
}


class Slice(NamedTuple):
    place: slice
    shape: tuple[int, ...]
    of_cards: bool


@dataclass(frozen=True, eq=False)
class Layout:
    """Where each named part of an observation lies. Features only add to its end.

    Attributes:
        size: the length of an observation.
        cards: the width of a plane: 52, or 53 with the joker.
        version: changes whenever the meaning of an observation or of an action id does.
    """

    size: int
    cards: int
    features: bool
    _parts: Mapping[str, Slice]
    version: int = VERSION

    @property
    def slices(self) -> dict[str, slice]:
        return {name: part.place for name, part in self._parts.items()}

    def split(self, observation: np.ndarray) -> dict[str, np.ndarray]:
        """The parts of an observation, or of a batch of them, each in its own shape."""
        array = np.asarray(observation)
        if array.shape[-1:] != (self.size,):
            raise RummyError(f"an observation in this layout has {self.size} entries, not shape {array.shape}")
        return {name: array[..., at].reshape(array.shape[:-1] + shape) for name, (at, shape, _) in self._parts.items()}


def checked_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise RummyError(f"{name} must be True or False, not {quoted(value)}")
    return bool(value)


def observation_layout(game: GameLike, *, players: int | None = None, features: bool = False) -> Layout:
    """The named slices of a game's observations."""
    return layout_of(make_rules(game, players=players), checked_flag("features", features))


def layout_of(rules: Rules, features: bool) -> Layout:
    return _layout(rules.family, rules.players, features)


@lru_cache
def _layout(family: str, players: int, features: bool) -> Layout:
    cards, phases = (52, len(KNOCKING_PHASES)) if family == "knocking" else (53, _MELDING_PHASES)
    lengths = {"cards": cards, "seats": players, "phases": phases}
    parts, at = {}, 0
    for names, words in (_PLAIN[family] | (_FEATURES[family] if features else {})).items():
        shape = tuple(lengths.get(word) or int(word) for word in words.split())
        for name in names.split():
            parts[name] = Slice(slice(at, at := at + int(np.prod(shape))), shape, "cards" in words)
    return Layout(at, cards, features, parts)
