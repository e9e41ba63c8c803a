"""Playing a move that is given as text, or naming the rule that it breaks. The kernel decides what is legal."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rummy_env._base.errors import IllegalAction
from rummy_env._family.view import BaseView
from rummy_env._games.melding import naming
from rummy_env._games.melding.kernel import actions as ids
from rummy_env._games.melding.kernel.entry import try_keeping, try_steps
from rummy_env._games.melding.kernel.melds import HIGH, LOW, swappable
from rummy_env._games.melding.options import is_wild
from rummy_env._games.melding.reading import TypedMeld, check_stand_in, read_meld
from rummy_env._games.melding.refusals import (
    STEP_KINDS,
    check_may_add,
    check_timing,
    why_not_deep,
    why_not_melds,
    why_not_simple,
    why_not_step,
    why_stuck,
)
from rummy_env._kernel import entry
from rummy_env._kernel.layout import TAKE
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import CODES, mask_of, names_in


def play(state: np.ndarray, view: BaseView, action: Action) -> None:
    id = naming.FIXED_IDS.get(action)
    if id is not None and entry.try_step(state, id):
        return
    try:
        check_timing(view, action)
        if action.kind == "meld":
            _meld(state, view, [read_meld(view.rules, words) for words in action.melds])
        elif action.kind == "take" and action.card:
            _take_down_to(state, view, action.card)
        elif action.kept:
            _lay_down_a_part(state, view, action.kept)
        elif action.kind in ("layoff", "swap"):
            _add_to_table(state, view, action)
        elif action.kind == "kentucky":
            _call_kentucky(state, view, action)
        elif action.kind in STEP_KINDS:
            _step(state, view, action)
        else:
            _check_held(view, [action.card] if action.card else [])
            raise IllegalAction(why_not_simple(view, action))
    except IllegalAction as reason:
        raise IllegalAction(f"cannot {action if len(action) <= 120 else action.kind}: {reason}") from None


def _check_held(view: BaseView, cards: Sequence[str]) -> None:
    for card, wanted in Counter(cards).items():
        if wanted > (held := view.hand.count(card)):
            raise IllegalAction(f"you hold only {held} of {card}" if held else f"{card} is not in your hand")


def _take_down_to(state: np.ndarray, view: BaseView, card: str) -> None:
    if view.discard_pile[-1:] == (card,):
        if not entry.try_step(state, TAKE):
            raise IllegalAction(why_not_simple(view, Action("take")))
    elif view.phase != "draw" or not entry.try_step(state, ids.TAKE_DEEP + naming.CARDS.index(card)):
        raise IllegalAction(why_not_deep(view, card))


def _meld(state: np.ndarray, view: BaseView, melds: list[TypedMeld]) -> None:
    cards = [card for meld in melds for card in meld.cards]
    _check_held(view, cards)
    if not try_steps(state, np.array([step for meld in melds for step in meld.steps])):
        raise IllegalAction(why_not_melds(view, melds) or why_stuck(view, len(cards)))


def _lay_down_a_part(state: np.ndarray, view: BaseView, kept: Sequence[str]) -> None:
    _check_held(view, kept)
    if len(set(kept)) < len(kept):
        raise IllegalAction("name each card once, to keep one copy of it")
    if view.contract and view.contract.whole_hand:
        raise IllegalAction("this contract must use every card held")
    if not try_keeping(state, mask_of(kept)):
        raise IllegalAction("the other cards make nothing that can be laid down")


def _table_place(view: BaseView, action: Action) -> int:
    melds = int(view._record["table"]["meld_count"])
    assert action.place is not None
    if action.place >= melds:
        raise IllegalAction(f"the melds are numbered 0 to {melds - 1}" if melds else "the table has no melds")
    return action.place


def _end_for(view: BaseView, action: Action, at: int) -> int:
    """The end of a meld at which the action's card fits."""
    card, record = action.card, view._record
    assert card is not None
    check_stand_in(view.rules, card, action.stands_for)
    wanted = {end: cards for end in (LOW, HIGH) if (cards := naming.wanted_at(record, at, end))}
    meld, meant = " ".join(view.table[at]), action.stands_for or card
    if not wanted:
        raise IllegalAction(f"{meld} is full")
    takes = [fit for cards in wanted.values() for fit in cards]
    if is_wild(view.rules, card):
        if not record["table"]["melds"][at]["is_run"] and (not action.stands_for or meant[0] == takes[0][0]):
            return HIGH
        if not action.stands_for and len(wanted) == 1:
            return next(iter(wanted))
        if not action.stands_for and card not in takes:
            raise IllegalAction(f"name the end of {meld}: {' or '.join(f'{card}={fit}' for fit in takes)}")
    for end, cards in wanted.items():
        if meant in cards:
            return end
    raise IllegalAction(f"{meant} does not fit {meld}, which takes {' or '.join(takes)}")


def _check_swap(view: BaseView, at: int, card: str | None) -> None:
    fits = names_in(swappable(view._record["rules"], view._record["table"]["melds"][at]))
    meld = " ".join(view.table[at])
    if not fits:
        has_wilds = view._record["table"]["melds"][at]["wilds"]
        if has_wilds and not view._record["table"]["melds"][at]["is_run"]:
            raise IllegalAction("with these rules a joker is swapped only out of a run")
        raise IllegalAction(f"{meld} has no joker{' that can be swapped' * bool(has_wilds)}")
    if card not in fits and (card or not set(fits) & set(view.hand)):
        raise IllegalAction(f"a joker in {meld} can be swapped only for {' or '.join(fits)}")


def _add_to_table(state: np.ndarray, view: BaseView, action: Action) -> None:
    assert action.card is not None
    check_may_add(view, action)
    _check_held(view, [action.card])
    at = _table_place(view, action)
    if action.kind == "swap":
        _check_swap(view, at, action.card)
        steps = [ids.SWAP_ON + at, ids.add_action(CODES[action.card], HIGH)]
    else:
        steps = [ids.LAYOFF_ON + at, ids.add_action(CODES[action.card], _end_for(view, action, at))]
    if not try_steps(state, np.array(steps)):
        raise IllegalAction(why_stuck(view, played=action.kind == "layoff", swapped=action.kind == "swap"))


def _call_kentucky(state: np.ndarray, view: BaseView, action: Action) -> None:
    if action.card != view.discard_pile[-1]:
        raise IllegalAction(f"the discard is {view.discard_pile[-1]}")
    at = _table_place(view, action)
    entry.try_step(state, ids.kentucky_action(at, _end_for(view, action, at)))


def _step(state: np.ndarray, view: BaseView, action: Action) -> None:
    """Make an `add`, whose id depends on the meld aimed at. Any other step that comes here has been refused."""
    record, at = view._record, naming.aimed_at(view._record)
    _check_held(view, [action.card] if action.card else [])
    if action.place is not None:
        check_may_add(view, action)
        at = _table_place(view, action)
        if action.kind == "swap-on":
            _check_swap(view, at, None)
    elif action.kind == "add" and action.card and at is not None:
        if swapping := record["table"]["aim"] >= ids.SWAP_ON:
            _check_swap(view, at, action.card)
        if entry.try_step(state, ids.add_action(CODES[action.card], HIGH if swapping else _end_for(view, action, at))):
            return
    raise IllegalAction(why_not_step(view, action))
