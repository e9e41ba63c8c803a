"""The melds in a hand that count toward its Kentucky contract."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from rummy_env._games.melding.options import is_wild
from rummy_env._games.melding.reading import read_meld
from rummy_env._rules.cards import RANK_LETTERS, SUIT_LETTERS
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Hand, Meld
from rummy_env._rules.spec import Contract
from rummy_experiments._games.melding.manual_melds import filled, runs


def _parts(contract: Contract) -> list[tuple[bool, int]]:
    """For each meld of the contract, whether it is a run, and its size. Runs come first, as they need exact cards."""
    return [(True, size) for size in contract.runs] + [(False, size) for size in contract.sets]


def why_not_toward(rules: Rules, contract: Contract, melds: Sequence[Meld]) -> str | None:
    """Why these melds could not be a part of the contract, if they could not."""
    read = [read_meld(rules, meld) for meld in melds]
    if Counter((meld.is_run, len(meld.cards)) for meld in read) - Counter(_parts(contract)):
        return f"that is no part of the contract, which is {contract}"
    if (max if contract.per_meld else sum)([meld.wilds for meld in read]) > contract.wilds:
        return f"that is too many wild cards for the contract, which is {contract}"
    return None


def contract_melds(rules: Rules, contract: Contract, hand: Hand) -> tuple[tuple[Meld, ...], Hand]:
    """As many whole melds of the contract as the hand holds, using the fewest wilds; and the cards left over."""
    parts = _parts(contract)

    @cache
    def best(part: int, cards: Hand, wilds_allowed: int) -> tuple[tuple[int, int, int], tuple[Meld, ...], Hand]:
        """The merit of the best melds for the parts from this one on, those melds, and the rest."""
        if part == len(parts):
            return (0, 0, 0), (), cards
        choices = [best(part + 1, cards, wilds_allowed)]
        for meld, wilds in _candidates(rules, cards, *parts[part], wilds_allowed):
            rest = tuple((Counter(cards) - Counter(word[:2] for word in meld)).elements())
            (count, size, saved), later, left = best(part + 1, rest, wilds_allowed - wilds * (not contract.per_meld))
            choices.append(((count + 1, size + len(meld), saved - wilds), (meld, *later), left))
        return max(choices, key=lambda choice: choice[0])

    return best(0, hand, contract.wilds)[1:]


def _candidates(rules: Rules, cards: Hand, is_run: bool, size: int, most_wilds: int) -> Iterator[tuple[Meld, int]]:
    """Each meld of one kind and size that the cards can make, with the number of wilds in it."""
    wilds = [card for card in cards if is_wild(rules, card)][: min(most_wilds, size - 1)]
    naturals = [card for card in cards if not is_wild(rules, card)]
    if not is_run:
        for rank in RANK_LETTERS:
            held = [card for card in naturals if card[0] == rank][:size]
            if (gaps := size - len(held)) <= len(wilds):
                yield (*held, *wilds[:gaps]), gaps
        return
    for suit in SUIT_LETTERS:
        for run in runs(rules, suit, size):
            if (gaps := sum(card not in naturals for card in run)) <= len(wilds):
                yield filled(run, naturals, wilds), gaps
