"""The melds, lay-offs and swaps that a player could make by hand, and those that count toward a Kentucky contract.

Each move is tried on the engine, which alone decides.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from rummy_env._base.errors import IllegalAction
from rummy_env._game.view import View
from rummy_env._games.melding.kernel.melds import HIGH, LOW
from rummy_env._games.melding.naming import card_at, wanted_at
from rummy_env._games.melding.options import is_wild, run_ranks
from rummy_env._games.melding.reading import read_meld
from rummy_env._rules.actions import Action
from rummy_env._rules.cards import JOKER_NAME, RANK_LETTERS, SUIT_LETTERS
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Hand, Meld
from rummy_env._rules.spec import Contract


def refusal(view: View, action: str) -> str | None:
    """Why the view's seat may not make a move, if it may not."""
    try:
        view.sample(0).play(action)
    except IllegalAction as reason:
        return str(reason)
    return None


def fitting(view: View) -> list[Action]:
    """The lay-offs and swaps that may fit the table, whether or not the seat may make them now."""
    return list(dict.fromkeys(Action(text) for at in range(len(view.table)) for text in _fitting(view, at)))


def _fitting(view: View, at: int) -> Iterator[str]:
    meld = view.table[at]
    fits = [card for end in (LOW, HIGH) for card in wanted_at(view._record, at, end)]
    is_run = view._record["table"]["melds"][at]["is_run"]
    for card in view.hand:
        if is_wild(view.rules, card):
            yield from (f"layoff {card}={fit} {at}" if is_run else f"layoff {card} {at}" for fit in fits)
        elif card in fits:
            yield f"layoff {card} {at}"
        if not view.contract and any(word.startswith(JOKER_NAME) for word in meld):
            yield f"swap {card} {at}"


def readings(rules: Rules, cards: Sequence[str]) -> list[Meld]:
    """Each meld that exactly these cards could be, in whatever order they come.

    Raises:
        IllegalAction: with the reason, if they are none.
    """
    wilds = [card for card in cards if is_wild(rules, card)]
    naturals = sorted((card for card in cards if card not in wilds), key=lambda card: RANK_LETTERS.index(card[0]))
    found = []
    for meld in dict.fromkeys(_layouts(rules, naturals, wilds)):
        with suppress(IllegalAction):
            read_meld(rules, meld)
            found.append(meld)
    if found:
        return found
    if wilds and len({card[1] for card in naturals}) == 1 < len(set(naturals)):
        raise IllegalAction(f"{' '.join(cards)} is not a run, whatever is wild in it")
    read_meld(rules, (*naturals, *wilds))
    raise AssertionError(f"{cards} is a meld with no layout")


def _layouts(rules: Rules, naturals: list[str], wilds: list[str]) -> Iterable[Meld]:
    """The cards as a set, and as a run from each place at which the natural ones lie within it."""
    if len({card[0] for card in naturals}) == 1:
        yield (*naturals, *wilds)
    for run in runs(rules, naturals[0][1], len(naturals) + len(wilds)) if naturals else ():
        if sum(card in naturals for card in run) == len(naturals):
            yield filled(run, naturals, wilds)


def runs(rules: Rules, suit: str, length: int) -> Iterator[Meld]:
    """Every run of so many natural cards in a suit."""
    for low in run_ranks(rules)[: max(0, len(run_ranks(rules)) - length + 1)]:
        yield tuple(card_at(place, SUIT_LETTERS.index(suit)) for place in range(low, low + length))


def filled(run: Meld, naturals: Sequence[str], wilds: Sequence[str]) -> Meld:
    """A run with a wild card in place of each that is not among the natural ones."""
    spare = iter(wilds)
    return tuple(card if card in naturals else f"{next(spare)}={card}" for card in run)


def typed_meld(rules: Rules, typed: Meld) -> Meld:
    """Wild cards need no `=` where they can lie in only one way, or in the order typed."""
    found = [typed] if any("=" in word for word in typed) else readings(rules, typed)
    as_typed = [each for each in found if tuple(word[:2] for word in each) == typed]
    if len(found) > 1 and not as_typed:
        raise IllegalAction(f"say which: {', '.join(map(' '.join, found))}")
    return (as_typed or found)[0]


def meld_action(melds: Iterable[Sequence[str]]) -> Action:
    return Action(f"meld {' / '.join(map(' '.join, melds))}")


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
