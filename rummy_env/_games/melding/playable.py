"""The mixes of options that cannot be played, and why. Each function is given the rules that are being made."""

from typing import Any

from rummy_env._base.errors import RulesError
from rummy_env._rules.limits import MAX_CALL_MELDS, MAX_CONTRACT_MELDS, MAX_HELD_MELDING, MAX_MELDS
from rummy_env._rules.spec import ANY_WILDS, Contract


def check_playable(rules: Any, pack: tuple[str, ...]) -> None:
    if rules.opening and rules.contracts:
        raise RulesError(
            f"a game has an opening or contracts, and this has both: set opening=0 in place of {rules.opening}, "
            "or contracts=[]"
        )
    for number, contract in enumerate(rules.contracts, start=1):
        if fault := _fault_in(rules, contract):
            raise RulesError(f"contract {number} {fault}")
    _check_opening(rules)
    _check_room_on_table(rules, len(pack))


def _wilds(rules: Any) -> int:
    return rules.jokers + 4 * rules.packs * rules.wild_deuces


def _most_laid(rules: Any, hand_size: int, keeps_discard: bool) -> int:
    """The most cards that a player could put down in one turn."""
    calls = rules.may_i_limit if rules.players > 2 else 0  # with two players, nobody is out of turn
    held = MAX_HELD_MELDING if rules.take_discard == "deep" else hand_size + 1 + 2 * calls
    return held - keeps_discard


def _check_opening(rules: Any) -> None:
    cards = _most_laid(rules, rules.hand_size, rules.last_discard)
    most = 10 * cards + min(cards, 4 * rules.packs + _wilds(rules))  # a bound: aces and wilds at 11, and the rest at 10
    if rules.opening > most:
        raise RulesError(f"no hand of {rules.hand_size} could make opening={rules.opening}: the most is {most}")


def _fault_in(rules: Any, contract: Contract) -> str | None:
    sizes, dealt = contract.sets + contract.runs, contract.hand_size or rules.hand_size
    if not 1 <= len(sizes) <= MAX_CONTRACT_MELDS:
        return f"has {len(sizes)} melds, and needs 1 to {MAX_CONTRACT_MELDS}"
    if min(contract.runs, default=rules.min_run) < rules.min_run:
        return f"has a run of {min(contract.runs)}, and min_run={rules.min_run}"
    if max(contract.sets, default=0) > 4 and not rules.repeat_suits:
        return f"has a set of {max(contract.sets)}, and without repeat_suits a set has at most 4 cards"
    if sum(sizes) > (most := _most_laid(rules, dealt, rules.last_discard and not contract.whole_hand)):
        return (
            f"needs {sum(sizes)} cards, and with hand_size={dealt} and may_i_limit={rules.may_i_limit} "
            f"no hand could lay more than {most}"
        )
    wilds = _wilds(rules)
    allowed = wilds if contract.wilds == ANY_WILDS else contract.wilds
    in_all = min(wilds, allowed * (len(sizes) if contract.per_meld else 1))
    short = [max(0, size - 4 * rules.packs) for size in contract.sets]
    short += [rules.wild_deuces and size == 13 for size in contract.runs]
    if max(short) > allowed or sum(short) > in_all:
        return f"({contract}) cannot be made from this pack"
    room = 13 * len(contract.runs) + 4 * (rules.packs if rules.repeat_suits else 1) * len(contract.sets)
    room += in_all if rules.repeat_suits and contract.sets else 0
    if contract.whole_hand and room <= dealt:
        return f"must use every card held, and its melds can take only {room} of the {dealt + 1}"
    return None


def _check_room_on_table(rules: Any, pack_size: int) -> None:
    each = _most_laid(rules, rules.hand_size, rules.last_discard) // 3
    if rules.contracts:
        each = max(len(contract.sets + contract.runs) for contract in rules.contracts)
    melds, limit = min(rules.players * each, pack_size // 3), MAX_CALL_MELDS if rules.table_call else MAX_MELDS - 1
    if melds > limit:
        cause = "take_discard='deep'" if rules.take_discard == "deep" else f"hand_size={rules.hand_size}"
        calls = f", may_i_limit={rules.may_i_limit}" * bool(rules.may_i_limit)
        raise RulesError(
            f"with {cause}{calls}, packs={rules.packs} and {rules.players} players the table could hold {melds} melds, "
            f"and the limit is {limit}{' with table_call' * rules.table_call}"
        )
