"""Gin and Knock Rummy as shared code sees them: moves, refusals, melds and showdowns."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from rummy_env._base.errors import CardError, IllegalAction, RummyError
from rummy_env._family.actions import FixedActions
from rummy_env._family.interface import Family, Showdown
from rummy_env._family.view import BaseView
from rummy_env._games.knocking import observation, position, wording
from rummy_env._games.knocking.gin_outs import gin_outs_in
from rummy_env._games.knocking.kernel import deadwood, layoff, showdown
from rummy_env._games.knocking.kernel import state as records
from rummy_env._kernel.cards import ACES, in_runs
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._kernel.layout import DISCARD, NOBODY, OFF
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, JOKER_NAME, mask_of, names_in
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Arrangement

MAX_ARRANGED = 20

_mask_of_pack = cache(mask_of)


def _arrangement(sets: int, runs: int, unmelded: int, laid_off: int = 0) -> Arrangement:
    """Name the cards of a layout. A long run stays in one piece."""
    melds = [names_in(sets & ACES << rank) for rank in range(13) if sets & ACES << rank] if sets else []
    while runs:
        run = runs & ~(runs + (runs & -runs))
        melds.append(names_in(run))
        runs &= ~run
    return Arrangement(
        tuple(melds), names_in(unmelded), deadwood.value(unmelded), names_in(laid_off) if laid_off else ()
    )


def _laid_out(rules: Rules, hand: int) -> Arrangement:
    sets, runs = layoff.lay_out(hand, _mask_of_pack(rules.pack))
    return _arrangement(sets, runs, hand & ~(sets | runs))


def _defended(hand: int, knockers_sets: int, knockers_runs: int) -> Arrangement:
    sets, unmelded = layoff.defend(hand, knockers_sets, knockers_runs)
    runs = in_runs(hand & ~sets)
    return _arrangement(sets, runs, unmelded, hand & ~(sets | runs | unmelded))


def _why_not(view: BaseView, action: Action) -> str:
    rules, record = view.rules, view._record
    if action.kind == "big-gin" and rules.big_gin_bonus is None:
        return "cannot declare big gin: these rules have no big_gin_bonus"
    if view.phase != "discard":
        if view.phase == "offer":
            return f"cannot {action}: the up-card is on offer, so take it or pass"
        if view.phase == "take-or-pass":
            return f"cannot {action}: the stock is empty, so take the discard or pass"
        if record["passes"]:
            return f"cannot {action}: everyone passed the up-card, so draw from the stock"
        return f"cannot {action}: a turn begins with draw or take"
    if action.kind == "big-gin":
        return f"cannot declare big gin: the hand has {deadwood.deadwood(record['hand'])} deadwood, and must meld whole"
    if action.card is None:
        return f"cannot {action}: you have drawn, so discard or knock"
    left = deadwood.deadwood(record["hand"] & ~mask_of([action.card]))
    return f"cannot knock with {action.card}: it leaves {left} deadwood, and the limit is {record['knock_limit']}"


def _configure(rules: Rules, melding: str, options: Struct) -> None:
    options["is_gin"], options["pack_cards"] = rules.game == "gin", mask_of(rules.pack)
    if not options["is_gin"]:
        options["knock_limit"], options["wall"] = records.NO_LIMIT, OFF


def _max_meld_value(rules: Rules, cards: Sequence[str], cut: str) -> int:
    return deadwood.value(mask_of(cards)) - deadwood.deadwood(mask_of(cards))


def _show_down(rules: Rules, state: np.ndarray, typed: Showdown) -> None:
    hands, knocker = typed.hands, typed.knocker
    if typed.table or typed.one_turn:
        raise RummyError(f"{rules.name} has no table: give only the hands and the knocker")
    if knocker is None and rules.game == "gin":
        raise RummyError(f"{rules.name} needs a knocker: a hand with no knock is void")
    for seat, hand in enumerate(hands):
        left = deadwood.deadwood(mask_of(hand)) if len(hand) <= MAX_ARRANGED else None
        big_gin = seat == knocker and rules.big_gin_bonus is not None and left == 0
        if len(hand) != rules.hand_size and not (big_gin and len(hand) == rules.hand_size + 1):
            raise CardError(f"seat {seat} has {len(hand)} cards, and needs {rules.hand_size} after the discard")
        limit = deadwood.MAX_VALUE if rules.oklahoma else rules.knock_limit
        if seat == knocker and left and limit is not None and left > limit:
            raise IllegalAction(f"seat {seat} cannot knock: it has {left} deadwood, and the limit is {limit}")
        state[0]["hands"][seat] = mask_of(hand)
    showdown.show_down(state[0]["live_view"], state[0]["hands"], NOBODY if knocker is None else knocker)


def _final_hands(rules: Rules, state: np.ndarray) -> tuple[Arrangement, ...]:
    view, hands = state[0]["live_view"], state[0]["hands"]
    knocker = int(view["knocker"])
    sets, runs = (0, 0) if knocker == NOBODY else showdown.open_to_layoffs(view, hands, knocker)
    return tuple(
        _laid_out(rules, hand) if seat == knocker else _defended(hand, sets, runs)
        for seat, hand in enumerate(hands[: rules.players].tolist())
    )


def _details(rules: Rules, record: Struct) -> dict[str, Any]:
    details = {"knock_limit": int(record["knock_limit"])} if rules.game == "gin" else {}
    return details | ({"doubled": bool(record["doubled"])} if rules.spades_double else {})


_MOVES = FixedActions([*(f"knock {card}" for card in CODES if card != JOKER_NAME), "big-gin"], _why_not)

FAMILY = Family(
    state_record=records.STATE,
    view_record=records.VIEW,
    phases=records.PHASES,
    slices=observation.SLICES,
    card_actions=(DISCARD, records.KNOCK),
    configure=_configure,
    action_count=lambda melding: records.ACTIONS,
    ids=_MOVES.ids,
    actions=_MOVES.actions,
    history=_MOVES.history,
    play=_MOVES.play,
    cards=names_in,
    details=_details,
    most_arranged=MAX_ARRANGED,
    arrange=lambda rules, cards, cut: _laid_out(rules, mask_of(cards)),
    max_meld_value=_max_meld_value,
    gin_outs=gin_outs_in,
    show_down=_show_down,
    final_hands=_final_hands,
    write_position=position.write,
    rules_text=wording.points,
    moves_text=wording.moves,
    position_text=wording.position,
)
