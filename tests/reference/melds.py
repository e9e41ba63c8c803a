"""Sets and runs: which are legal, how they grow, and every way to arrange a hand into them."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from .cards import HIGH_ACE, LOW_ACE, SUITS, distinct, holds, is_wild, minus, plus, rank_at, total


@dataclass(frozen=True)
class Set:
    rank: str
    cards: tuple

    def is_legal(self, rules):
        naturals = [card for card in self.cards if not is_wild(card, rules)]
        if len(self.cards) < 3 or {card[0] for card in naturals} != {self.rank}:
            return False
        return rules.repeat_suits or (len(self.cards) <= 4 and len(set(naturals)) == len(naturals))

    def value(self):
        """What it counts toward an opening."""
        return len(self.cards) * (11 if self.rank == "A" else 10 if self.rank in "TJQK" else int(self.rank))

    def points(self, rules):
        """What it scores on the table."""
        return total(self.cards, rules)

    def layoffs(self, card, rules):
        """Each way to add a card: as it is written, and the meld that results."""
        longer = Set(self.rank, plus(self.cards, card))
        return {card: longer} if longer.is_legal(rules) else {}

    def swap(self, card, rules):
        """The meld with this card in a wild card's place, or None. Jokers go first, then twos from 2S down."""
        wilds = [other for other in self.cards if is_wild(other, rules)]
        if not wilds or not rules.swap_from_sets:
            return None
        swapped = Set(self.rank, plus(minus(self.cards, max(wilds)), card))
        return swapped if swapped.is_legal(rules) else None

    def words(self, rules):
        return list(self.cards)


@dataclass(frozen=True)
class Run:
    suit: str
    low: int
    cards: tuple  # from the lowest place up

    @property
    def places(self):
        return range(self.low, self.low + len(self.cards))

    @property
    def stands_for(self):
        return [rank_at(place) + self.suit for place in self.places]

    def is_legal(self, rules):
        return (
            rules.min_run <= len(self.cards) <= 13
            and all(place in places_allowed(rules) for place in self.places)
            and all(
                card == meant or is_wild(card, rules) for card, meant in zip(self.cards, self.stands_for, strict=True)
            )
            and not all(is_wild(card, rules) for card in self.cards)
        )

    def value(self):
        return sum(11 if place == HIGH_ACE else min(place, 10) for place in self.places)

    def points(self, rules):
        if rules.low_ace_value is not None and self.low == LOW_ACE and not is_wild(self.cards[0], rules):
            return rules.low_ace_value + total(self.cards[1:], rules)
        return total(self.cards, rules)

    def layoffs(self, card, rules):
        below = Run(self.suit, self.low - 1, (card, *self.cards))
        above = Run(self.suit, self.low, (*self.cards, card))
        # An ace that fits both ends is written alike for both, so the high end, which comes second, prevails.
        return {run.words(rules)[end]: run for run, end in ((below, 0), (above, -1)) if run.is_legal(rules)}

    def swap(self, card, rules):
        if card in self.stands_for and is_wild(self.cards[at := self.stands_for.index(card)], rules):
            return replace(self, cards=replaced(self.cards, at, card))
        return None

    def words(self, rules):
        pairs = zip(self.cards, self.stands_for, strict=True)
        return [f"{card}={meant}" if is_wild(card, rules) else card for card, meant in pairs]


def replaced(items, at, item):
    return (*items[:at], item, *items[at + 1 :])


def places_allowed(rules):
    return range(LOW_ACE + (rules.ace == "high"), HIGH_ACE + (rules.ace != "low"))


def sets_in(hand, rules):
    wilds = [card for card in hand if is_wild(card, rules)]
    for rank in distinct(card[0] for card in hand if card not in wilds):
        fitting = plus(wilds, *(card for card in hand if card[0] == rank and card not in wilds))
        for size in range(3, len(fitting) + 1):
            yield from (Set(rank, cards) for cards in distinct(combinations(fitting, size)))


def runs_in(hand, rules):
    wilds = {card for card in hand if is_wild(card, rules)}

    def continuing(suit, low, cards, rest):
        for card in sorted({rank_at(low + len(cards)) + suit, *wilds}):
            if card in rest and low + len(cards) <= HIGH_ACE:
                yield Run(suit, low, (*cards, card))
                yield from continuing(suit, low, (*cards, card), minus(rest, card))

    for suit in SUITS:
        for low in places_allowed(rules):
            yield from continuing(suit, low, (), hand)


@lru_cache(maxsize=10_000)
def melds_in(hand, rules):
    """Every meld that can be made from some of these cards."""
    return [meld for meld in (*sets_in(hand, rules), *runs_in(hand, rules)) if meld.is_legal(rules)]


def read_meld(text, rules):
    """The meld that is written so, in any order, or None. An ace that fits both ends goes high."""
    words = sorted(text.split())
    cards = plus(word[:2] for word in words)
    found = [meld for meld in melds_in(cards, rules) if sorted(meld.words(rules)) == words]
    return max(found, key=lambda meld: getattr(meld, "low", 0), default=None)


def write_melds(melds, rules):
    return " / ".join(" ".join(meld.words(rules)) for meld in melds)


def arrangements(hand, candidates):
    """Every choice of these melds that the hand can make at once, with the cards left over."""
    yield (), hand
    candidates = [meld for meld in candidates if holds(hand, meld.cards)]
    for at, meld in enumerate(candidates):
        for others, rest in arrangements(minus(hand, *meld.cards), candidates[at:]):
            yield (meld, *others), rest


def deadwood(hand, rules):
    hand = plus(hand)
    return min(total(rest, rules) for _, rest in arrangements(hand, melds_in(hand, rules)))


def max_meld_value(hand, rules):
    hand = plus(hand)
    return max(sum(meld.value() for meld in melds) for melds, _ in arrangements(hand, melds_in(hand, rules)))
