"""The melding games' rule options, as the kernel takes them."""

from rummy_env._games.melding.kernel.melds import HIGH_ACE, LOW_ACE
from rummy_env._games.melding.kernel.requirements import NO_LIMIT
from rummy_env._kernel.cards import NO_CARD
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._rules.cards import CODES, JOKER_NAME, mask_of
from rummy_env._rules.options import Rules
from rummy_env._rules.spec import Contract


def is_wild(rules: Rules, card: str) -> bool:
    return card == JOKER_NAME or (rules.wild_deuces and card[0] == "2")


def run_ranks(rules: Rules) -> range:
    """Where a run's cards may lie, from 0 for a low ace to 13 for a high one."""
    return range(LOW_ACE + (rules.ace == "high"), HIGH_ACE + (rules.ace != "low"))


def card_value(rules: Rules, card: str) -> int:
    """What a card counts in the hand."""
    number = CODES[card] % 16 + 1
    if rules.contracts:
        return 50 if is_wild(rules, card) else 20 if number == 1 else 10 if number >= 10 else 5
    return rules.joker_penalty if card == JOKER_NAME else 11 if number == 1 else min(number, 10)


def _tally(lengths: tuple[int, ...]) -> int:
    return sum(1 << 4 * length for length in lengths)


def configure(rules: Rules, melding: str, options: Struct) -> None:
    options["manual"] = melding == "manual"
    options["by_contract"] = options["repeat_suits"] = bool(rules.contracts)
    options["swaps"] = not rules.contracts
    options["lowest_place"], options["highest_place"] = run_ranks(rules)[0], run_ranks(rules)[-1]
    options["wild_cards"] = mask_of(card for card in CODES if is_wild(rules, card))
    options["values"][list(CODES.values())] = [card_value(rules, card) for card in CODES]
    options["value_digits"] = [
        mask_of(card for card in CODES if card != JOKER_NAME and card_value(rules, card) >> digit & 1)
        for digit in range(len(options["value_digits"]))
    ]
    for requirement, contract in zip(options["requirements"], rules.contracts or [Contract(wilds=13)], strict=False):
        requirement["points"], requirement["card"] = rules.opening, NO_CARD
        requirement["sets"], requirement["runs"] = _tally(contract.sets), _tally(contract.runs)
        requirement["wilds"], requirement["wilds_in_each"] = (
            NO_LIMIT if contract.per_meld else contract.wilds,
            contract.wilds,
        )
