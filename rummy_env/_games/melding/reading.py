"""Typed melds: whether they are melds at all, and the steps that build them."""

from dataclasses import dataclass

from rummy_env._base.errors import IllegalAction
from rummy_env._games.melding.kernel.actions import END_MELD, add_action, start_action
from rummy_env._games.melding.kernel.melds import HIGH, LONGEST_RUN, LOW, POINTS, SHORTEST_MELD, top_points
from rummy_env._games.melding.options import ace_discount, card_value, is_wild, run_ranks
from rummy_env._rules.cards import CODES, RANK_LETTERS
from rummy_env._rules.options import Rules
from rummy_env._rules.outcomes import Meld
from rummy_env._rules.spec import Contract


@dataclass(frozen=True)
class TypedMeld:
    cards: tuple[str, ...]  # a run's from its low end up
    is_run: bool
    suit: int  # a run's
    low: int  # a run's lowest place, or a set's rank
    wilds: int
    points: int
    steps: tuple[int, ...]


def value_on_table(rules: Rules, meld: TypedMeld) -> int:
    has_low_ace = meld.is_run and meld.cards[0][0] == "A"
    return sum(card_value(rules, card) for card in meld.cards) - has_low_ace * ace_discount(rules)


def holds(contract: Contract, melds: list[TypedMeld]) -> bool:
    """Whether these are the contract's melds, at their sizes or longer."""
    for is_run, wanted in ((False, contract.sets), (True, contract.runs)):
        lengths = sorted(len(meld.cards) for meld in melds if meld.is_run == is_run)
        if len(lengths) != len(wanted) or any(map(int.__lt__, lengths, sorted(wanted))):
            return False
    return True


def check_stand_in(rules: Rules, card: str, stands_for: str | None) -> None:
    if stands_for not in (None, card) and not is_wild(rules, card):
        raise IllegalAction(f"{card} is not wild, so it cannot stand for {stands_for}")
    if stands_for == "JK":
        raise IllegalAction(f"{card} must stand for a card with a rank and a suit")


def read_meld(rules: Rules, words: Meld) -> TypedMeld:
    """A meld whose cards come in any order. Wild cards in a run need no `=` if all its cards are in ascending order."""
    cards, meant = [], []
    for word in words:
        card, _, stands_for = word.partition("=")
        check_stand_in(rules, card, stands_for or None)
        cards.append(card)
        meant.append(stands_for or (None if is_wild(rules, card) else card))
    name, named = " ".join(words), [card for card in meant if card]
    if len(cards) < SHORTEST_MELD:
        raise IllegalAction(f"{name} is too short: a meld has at least {SHORTEST_MELD} cards")
    if all(is_wild(rules, card) for card in cards):
        raise IllegalAction(f"{name} is all wild, and every meld needs a natural card")
    if len({card[0] for card in named}) == 1:
        return _read_set(rules, name, cards)
    if len({card[1] for card in named}) > 1:
        hint = "; put / between melds" * (len(cards) >= 2 * SHORTEST_MELD)
        raise IllegalAction(f"{name} is neither a set, of one rank, nor a run, of one suit{hint}")
    return _read_run(rules, name, cards, meant)


def _read_set(rules: Rules, name: str, cards: list[str]) -> TypedMeld:
    naturals = [card for card in cards if not is_wild(rules, card)]
    if not rules.repeat_suits and len(cards) > 4:
        raise IllegalAction(f"{name} is too long: a set has different suits, so at most 4 cards")
    if not rules.repeat_suits and len(set(naturals)) < len(naturals):
        raise IllegalAction(f"{name} repeats a suit, and a set has different suits")
    first, *rest = (CODES[card] for card in sorted(cards, key=lambda card: is_wild(rules, card)))
    steps = (start_action(first, False), *(add_action(card, HIGH) for card in rest), END_MELD)
    suit, rank = divmod(first, 16)
    return TypedMeld(tuple(cards), False, suit, rank, len(cards) - len(naturals), len(cards) * top_points(rank), steps)


def _read_run(rules: Rules, name: str, cards: list[str], meant: list[str | None]) -> TypedMeld:
    if len(cards) > LONGEST_RUN:
        raise IllegalAction(f"{name} is too long: a run has at most {LONGEST_RUN} cards")
    ranks = [RANK_LETTERS.index(card[0]) if card else None for card in meant]
    lows = [low for low in range(13) if _lies_from(low, ranks)]
    allowed = [low for low in lows if low in run_ranks(rules) and low + len(cards) - 1 in run_ranks(rules)]
    if not allowed:
        if not lows and None in ranks:
            raise IllegalAction(f"in {name}, write each wild card with the card that it stands for, as in JK=8H")
        if not lows:
            raise IllegalAction(f"{name} is not a run: its ranks are not consecutive")
        if lows[0] + len(cards) > 14:
            raise IllegalAction(f"{name} turns the corner, and a run never does")
        raise IllegalAction(f"{name} is not a run: with these rules an ace is always {rules.ace}")
    if len(cards) < rules.min_run:
        raise IllegalAction(f"{name} is too short: a run has at least {rules.min_run} cards")
    low = allowed[-1]  # an ace that fits both ends goes high
    if None not in ranks:
        cards = [cards[ranks.index(place % 13)] for place in range(low, low + len(cards))]
    first = next(at for at, card in enumerate(cards) if not is_wild(rules, card))
    steps = (
        start_action(CODES[cards[first]], True),
        *(add_action(CODES[card], HIGH) for card in cards[first + 1 :]),
        *(add_action(CODES[card], LOW) for card in reversed(cards[:first])),
        END_MELD,
    )
    wilds = sum(is_wild(rules, card) for card in cards)
    return TypedMeld(
        tuple(cards), True, CODES[cards[first]] // 16, low, wilds, int(POINTS[low : low + len(cards)].sum()), steps
    )


def _lies_from(low: int, ranks: list[int | None]) -> bool:
    """Whether these ranks follow on from `low`, were runs to turn the corner. None is a wild card in its place."""
    wanted = [(low + step) % 13 for step in range(len(ranks))]
    if None in ranks:
        return all(rank in (None, place) for rank, place in zip(ranks, wanted, strict=True))
    return set(ranks) == set(wanted)
