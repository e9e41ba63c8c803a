"""Typed positions of the games with a table."""

from collections import Counter

import numpy as np

from rummy_env._base.errors import IllegalAction, RummyError
from rummy_env._families.base import Record
from rummy_env._families.melding.naming import bag_of
from rummy_env._families.melding.options import card_value
from rummy_env._families.melding.reading import TypedMeld, read_meld
from rummy_env._game.setup import whole_number
from rummy_env._game.view import View
from rummy_env._kernel.melding.requirements import DUTY, relieve
from rummy_env._kernel.melding.solver import can_lay_down
from rummy_env._kernel.melding.table import layoffs, make_step
from rummy_env._position.parsed import Sketch, asked, require
from rummy_env._rules.cards import CODES
from rummy_env._rules.options import Contract

_CALLS = ("kentucky", "may-i", "answer")


def pose(sketch: Sketch) -> View:
    rules, phase = sketch.rules, sketch.typed.phase or ("discard" if sketch.has_drawn else "draw")
    require(sketch.stock_before_the_turn, "it leaves no stock to draw from")
    view, record = sketch.blank()
    record["hand"] = bag_of(sketch.hand)
    record["concealed"] = bag_of(_concealed(sketch).elements())
    record["pile_on_offer"] = bool(sketch.pile) and rules.take_discard != "never"
    for seat in sketch.seats:
        record["known"][seat], record["calls"][seat] = bag_of(sketch.known[seat]), sketch.calls[seat]
        _lay(sketch, view, seat)
    if sketch.taken and rules.take_discard == "to-meld":
        duty = record["duties"][0]
        duty["card"] = CODES[sketch.taken]
        able = can_lay_down(record["rules"], record["table"], duty, bag_of(sketch.hand))
        require(able, f"{sketch.taken} cannot be melded, so it could not have been taken")
    if phase in _CALLS:
        _pose_call(sketch, record, phase)
    return asked(view, phase)


def _concealed(sketch: Sketch) -> Counter[str]:
    """The cards that are not public."""
    return Counter(sketch.rules.pack) - Counter(sketch.placed) + (Counter(sketch.hand) - Counter(sketch.known[0]))


def _holds(contract: Contract, melds: list[TypedMeld]) -> bool:
    """Whether these could be the contract's melds, with cards laid off on them."""
    for is_run, wanted in ((False, contract.sets), (True, contract.runs)):
        lengths = sorted(len(meld.cards) for meld in melds if meld.is_run == is_run)
        if len(lengths) != len(wanted) or any(map(int.__lt__, lengths, sorted(wanted))):
            return False
    return True


def _lay(sketch: Sketch, view: View, seat: int) -> None:
    """Put a seat's melds on the table, as if it had laid them in an earlier turn."""
    rules, record = sketch.rules, view._record
    try:
        melds = [read_meld(rules, words) for words in sketch.melds[seat]]
    except IllegalAction as fault:
        raise RummyError(f"impossible position: {fault}") from None
    if sketch.has_put_down(seat):
        record["first_laid"][seat] = max(sketch.turns - 1, 0)
    if not melds:
        return
    points = sum(meld.points for meld in melds)
    require(points >= rules.opening, f"seat {seat}'s melds total {points}, and opening needs {rules.opening}")
    require(not view.contract or _holds(view.contract, melds), f"seat {seat}'s melds are not {view.contract}")
    relieve(record["duties"][seat])
    record["laid"][seat] = sum(card_value(rules, card) for card in sketch.tabled[seat])
    for meld in melds:
        record["owners"][record["table"]["meld_count"]] = seat
        for step in meld.steps:
            make_step(record["rules"], record["table"], np.zeros(1, DUTY)[0], bag_of(meld.cards), step)


def _pose_call(sketch: Sketch, record: Record, phase: str) -> None:
    rules, typed, last = sketch.rules, sketch.typed, sketch.seats[-1]
    require(rules.contracts, f"{rules.name} has no calls")
    require(sketch.pile, "there is no discard to call on")
    nearest = last - (phase == "may-i")  # the next player is not asked May I
    record["discarder"] = nearest if typed.discarder is None else whole_number("discarder", typed.discarder, 1, nearest)
    if phase == "kentucky":
        require(sketch.melds[0], "seat 0 may call Kentucky only after laying its contract")
        top = sketch.pile[-1]
        require(layoffs(record["rules"], record["table"]) >> CODES[top] & 1, f"{top} fits no meld")
        return
    caller = 0
    if phase == "answer":
        caller = record["caller"] = 1 if typed.caller is None else whole_number("caller", typed.caller, 1, last - 1)
    require(sketch.calls[caller] < rules.may_i_limit, f"seat {caller} has no call of May I left")
    require(sketch.stock_size >= 2, "May I needs two cards in the stock")
