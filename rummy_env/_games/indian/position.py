"""Typed positions of Indian Rummy."""

from rummy_env._family.position import ParsedPosition, require
from rummy_env._games.indian.arranging import wilds
from rummy_env._kernel.compiler.structs import Struct


def write(parsed: ParsedPosition, record: Struct) -> str:
    rules, wild, dropped = parsed.rules, wilds(parsed.cut), parsed.dropped
    playing = [seat for seat in parsed.seats if seat not in dropped]
    require(0 not in dropped, "seat 0 is to move, so it has not dropped")
    require(len(playing) > 1, "every other seat has dropped, so the hand is over")
    require(parsed.stock_before_the_turn, "it leaves no stock to draw from")
    require(parsed.taken not in wild or not parsed.turns, f"{parsed.taken} is wild, so it could not have been taken")
    taken_wilds = [card for cards in parsed.known for card in cards if card in wild]
    require(len(taken_wilds) < 2, "only one wild card can have been taken from the pile: the first up-card")
    for seat, owed in dropped.items():
        costs = (rules.first_drop, rules.middle_drop)
        require(owed in costs, f"seat {seat} dropped, so it owes {costs[0]} or {costs[1]}, not {owed}")
    in_the_middle = [seat for seat, owed in dropped.items() if owed != rules.first_drop or parsed.known[seat]]
    turns_left = parsed.turns - len(in_the_middle)
    require(turns_left >= 0, f"it has {parsed.turns} turns, and each seat that dropped after drawing has had one")

    parsed.write_multisets(record)
    last_to_play = playing[::-1][:turns_left]
    for seat in parsed.seats:
        record["dropped"][seat] = seat in dropped
        record["has_drawn"][seat] = seat in last_to_play + in_the_middle or bool(parsed.known[seat])
    record["has_drawn"][0] |= parsed.has_drawn
    return "discard" if parsed.has_drawn else "draw"
