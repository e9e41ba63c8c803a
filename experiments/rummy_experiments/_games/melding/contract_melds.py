"""The melds that count toward a contract: those that a player sets aside, and those into which a hand is sorted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from rummy_env._games.melding.options import is_wild
from rummy_env._games.melding.reading import read_meld
from rummy_env._games.melding.refusals import why_runs_touch
from rummy_env._rules.cards import RANK_LETTERS, SUIT_LETTERS
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Hand, Meld
from rummy_env._rules.spec import ANY_WILDS, Contract
from rummy_experiments._games.melding.manual_melds import filled, runs

_BEAM = 40  # layouts kept after each meld. A large hand with many wild cards has millions


def why_not_toward(rules: Rules, contract: Contract, melds: Sequence[Meld]) -> str | None:
    """Why these melds could not be a part of the contract, if they could not."""
    read = [read_meld(rules, meld) for meld in melds]
    for is_run, wanted in ((False, contract.sets), (True, contract.runs)):
        sizes = sorted(len(meld.cards) for meld in read if meld.is_run == is_run)
        is_short = any(size < least for size, least in zip(sizes, sorted(wanted), strict=False))
        if len(sizes) > len(wanted) or (is_short if contract.whole_hand else Counter(sizes) - Counter(wanted)):
            return f"that is no part of the contract, which is {contract}"
    if contract.wilds != ANY_WILDS and (max if contract.per_meld else sum)([it.wilds for it in read]) > contract.wilds:
        return f"that is too many wild cards for the contract, which is {contract}"
    return why_runs_touch(rules, read)


def contract_melds(rules: Rules, contract: Contract, hand: Hand) -> tuple[tuple[Meld, ...], Hand]:
    """As many whole melds of the contract as a beam search finds, using the fewest wilds; and the cards left over."""

    def rest(melds: tuple[Meld, ...]) -> Hand:
        return tuple((Counter(hand) - Counter(word[:2] for meld in melds for word in meld)).elements())

    def merit(melds: tuple[Meld, ...]) -> tuple[int, int, int]:
        words = [word for meld in melds for word in meld]
        return len(melds), len(words), -sum(is_wild(rules, word[:2]) for word in words)

    layouts: list[tuple[Meld, ...]] = [()]
    for is_run, size in [(True, size) for size in contract.runs] + [(False, size) for size in contract.sets]:
        grown = {
            tuple(sorted(longer := (*melds, meld))): longer
            for melds in reversed(layouts)
            for meld in _candidates(rules, rest(melds), is_run, size, contract.wilds)
        }
        ranked = sorted([*layouts, *grown.values()], key=merit, reverse=True)
        layouts = list(islice((it for it in ranked if not (it and why_not_toward(rules, contract, it))), _BEAM))
    return layouts[0], rest(layouts[0])


def _candidates(rules: Rules, cards: Hand, is_run: bool, size: int, most_wilds: int) -> Iterator[Meld]:
    """Each meld of one kind and size that the cards can make."""
    wilds = [card for card in cards if is_wild(rules, card)][: min(most_wilds, size - 1)]
    naturals = [card for card in (cards if rules.repeat_suits else dict.fromkeys(cards)) if not is_wild(rules, card)]
    if not is_run:
        for rank in RANK_LETTERS:
            held = [card for card in naturals if card[0] == rank][:size]
            if (gaps := size - len(held)) <= len(wilds):
                yield (*held, *wilds[:gaps])
        return
    for suit in SUIT_LETTERS:
        for run in runs(rules, suit, size):
            if len(set(run).difference(naturals)) <= len(wilds):
                yield filled(run, naturals, wilds)
