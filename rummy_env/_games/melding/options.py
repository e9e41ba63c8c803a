"""The melding games' rule options, as the kernel takes them."""

from rummy_env._games.melding.kernel.melds import HIGH_ACE, LOW_ACE
from rummy_env._games.melding.kernel.requirements import NO_LIMIT
from rummy_env._kernel.cards import NO_CARD
from rummy_env._kernel.compiler.structs import Struct
from rummy_env._rules.cards import CODES, JOKER_NAME, mask_of
from rummy_env._rules.options import Rules
from rummy_env._rules.spec import ANY_WILDS, Contract


def is_wild(rules: Rules, card: str) -> bool:
    return card == JOKER_NAME or (rules.wild_deuces and card[0] == "2")


def has_wilds(rules: Rules) -> bool:
    return bool(rules.jokers or rules.wild_deuces)


def run_ranks(rules: Rules) -> range:
    """Where a run's cards may lie, from 0 for a low ace to 13 for a high one."""
    return range(LOW_ACE + (rules.ace == "high"), HIGH_ACE + (rules.ace != "low"))


def card_value(rules: Rules, card: str) -> int:
    """What a card counts in the hand."""
    number = CODES[card] % 16 + 1
    if is_wild(rules, card):
        return rules.joker_penalty if has_wilds(rules) else 0
    return rules.ace_value if number == 1 else 10 if number >= 10 else rules.low_value or number


def ace_discount(rules: Rules) -> int:
    """How much less an ace scores on the table at the low end of a run."""
    return rules.ace_value - (rules.low_ace_value or rules.ace_value)


def opening_points(rules: Rules) -> int:
    """What a player's first melds must total. Any meld will do where lay-offs wait for an opening that has no size."""
    return rules.opening or int(rules.lay_off != "any" and not rules.contracts)


def _tally(lengths: tuple[int, ...]) -> int:
    return sum(1 << 4 * length for length in lengths)


def configure(rules: Rules, melding: str, options: Struct) -> None:
    options["manual"] = melding == "manual"
    options["by_contract"] = bool(rules.contracts)
    options["ace_discount"] = ace_discount(rules)
    options["lowest_place"], options["highest_place"] = run_ranks(rules)[0], run_ranks(rules)[-1]
    options["wild_cards"] = mask_of(card for card in CODES if is_wild(rules, card))
    options["values"][list(CODES.values())] = [card_value(rules, card) for card in CODES]
    options["value_digits"] = [
        mask_of(card for card in CODES if not is_wild(rules, card) and card_value(rules, card) >> digit & 1)
        for digit in range(len(options["value_digits"]))
    ]
    contracts = rules.contracts or [Contract(wilds=ANY_WILDS)]
    for requirement, contract in zip(options["requirements"], contracts, strict=False):
        wilds = NO_LIMIT if contract.wilds == ANY_WILDS else contract.wilds
        requirement["points"], requirement["card"] = opening_points(rules), NO_CARD
        requirement["sets"], requirement["runs"] = _tally(contract.sets), _tally(contract.runs)
        requirement["wilds"], requirement["wilds_in_each"] = NO_LIMIT if contract.per_meld else wilds, wilds
        requirement["whole_hand"], requirement["waiting"] = contract.whole_hand, rules.lay_off == "next-turn"
