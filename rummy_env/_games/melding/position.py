"""Typed positions of the games with a table."""

import numpy as np

from rummy_env._base.checks import whole_number
from rummy_env._base.errors import IllegalAction, RummyError
from rummy_env._family.multisets import multiset_of
from rummy_env._family.position import ParsedPosition, require
from rummy_env._games.melding.kernel.requirements import REQUIREMENT, relieve
from rummy_env._games.melding.kernel.solver import can_lay_down
from rummy_env._games.melding.kernel.table import layoffs, make_step
from rummy_env._games.melding.reading import holds, read_meld, value_on_table
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._rules.cards import CODES

_CALLS = ("kentucky", "may-i", "answer")


def write(parsed: ParsedPosition, record: Struct) -> str:
    rules, phase = parsed.rules, parsed.typed.phase or ("discard" if parsed.has_drawn else "draw")
    require(parsed.stock_before_the_turn or rules.empty_stock == "take-or-pass", "it leaves no stock to draw from")
    parsed.write_multisets(record)
    record["pile_on_offer"] = bool(parsed.pile) and rules.take_discard != "never"
    for seat in parsed.seats:
        record["calls"][seat] = parsed.calls[seat]
        _lay(parsed, record, seat)
    if parsed.taken and (rules.take_discard == "to-meld" or len(parsed.all_taken) > 1):
        requirement = record["requirements"][0]
        requirement["card"] = CODES[parsed.taken]
        able = can_lay_down(record["rules"], record["table"], requirement, multiset_of(parsed.hand))
        require(able, f"{parsed.taken} cannot be melded, so it could not have been taken")
    if phase in _CALLS:
        _build_call(parsed, record, phase)
    return phase


def _lay(parsed: ParsedPosition, record: Struct, seat: int) -> None:
    """Put a seat's melds on the table, as if it had laid them in an earlier turn."""
    rules, contract = parsed.rules, parsed.contract
    try:
        melds = [read_meld(rules, words) for words in parsed.melds[seat]]
    except IllegalAction as fault:
        raise RummyError(f"impossible position: {fault}") from None
    if parsed.has_put_down(seat):
        record["first_laid"][seat] = max(parsed.turns - 1, 0)
    if not melds:
        return
    points = sum(meld.points for meld in melds)
    require(points >= rules.opening, f"seat {seat}'s melds total {points}, and opening needs {rules.opening}")
    require(not contract or holds(contract, melds), f"seat {seat}'s melds are not {contract}")
    require(not (contract and contract.whole_hand), f"seat {seat} has laid a contract that ends the hand")
    relieve(record["requirements"][seat])
    record["laid"][seat] = sum(value_on_table(rules, meld) for meld in melds)
    for meld in melds:
        record["owners"][record["table"]["meld_count"]] = seat
        for step in meld.steps:
            make_step(record["rules"], record["table"], np.zeros(1, REQUIREMENT)[0], multiset_of(meld.cards), step)


def _build_call(parsed: ParsedPosition, record: Struct, phase: str) -> None:
    rules, typed, last = parsed.rules, parsed.typed, parsed.seats[-1]
    require(rules.table_call or rules.may_i_limit, f"{rules.name} has no calls")
    require(parsed.pile, "there is no discard to call on")
    require(last > 1 or phase == "kentucky", "with two players, nobody is out of turn to ask May I")
    nearest = last - (phase == "may-i")  # the next player is not asked May I
    record["discarder"] = nearest if typed.discarder is None else whole_number("discarder", typed.discarder, 1, nearest)
    if phase == "kentucky":
        require(rules.table_call, f"{rules.name} has no table call")
        first = "laying its contract" if rules.contracts else "opening"
        require(parsed.melds[0] or rules.lay_off == "any", f"seat 0 may call Kentucky only after {first}")
        top = parsed.pile[-1]
        require(layoffs(record["rules"], record["table"]) >> CODES[top] & 1, f"{top} fits no meld")
        return
    caller = 0
    if phase == "answer":
        caller = record["caller"] = 1 if typed.caller is None else whole_number("caller", typed.caller, 1, last - 1)
    require(parsed.calls[caller] < rules.may_i_limit, f"seat {caller} has no call of May I left")
    require(parsed.stock_size >= 2, "May I needs two cards in the stock")
