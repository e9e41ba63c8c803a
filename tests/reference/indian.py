"""A hand of Indian Rummy, and what its cards count."""

from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import combinations
from math import inf

from .cards import HIGH_ACE, JOKER, LOW_ACE, SUITS, distinct, holds, minus, number, plus, rank_at
from .hand import Hand
from .showdown import settle


def is_wild(card, cut):
    return card == JOKER or card[0] == ("A" if cut == JOKER else cut[0])


def total(cards, cut):
    return sum(10 if card[0] == "A" else min(number(card), 10) for card in cards if not is_wild(card, cut))


def sets_in(hand, cut):
    for rank in distinct(card[0] for card in hand if card != JOKER):
        fitting = [card for card in hand if is_wild(card, cut) or (card[0] == rank and card != JOKER)]
        for cards in (*combinations(fitting, 3), *combinations(fitting, 4)):
            naturals = [card for card in cards if not is_wild(card, cut)]
            if len(set(naturals)) == len(naturals) and any(card[0] == rank and card != JOKER for card in cards):
                yield cards


def runs_in(hand, cut):
    """Each run's cards, and whether it is pure. A card that stands for itself is natural, and every run has one."""
    for suit in SUITS:
        for low in range(LOW_ACE, HIGH_ACE - 1):
            growing = {((), 0)}
            for place in range(low, min(low + 12, HIGH_ACE) + 1):
                meant = rank_at(place) + suit
                growing = {
                    (plus(cards, card), naturals + (card == meant))
                    for cards, naturals in growing
                    for card in minus(hand, *cards)
                    if card == meant or is_wild(card, cut)
                }
                if not growing:
                    break
                if place - low >= 2:
                    yield from ((cards, naturals == len(cards)) for cards, naturals in growing if naturals)


def left_outside(hand, cut):
    """The least value in no meld, over all arrangements with two runs of which one is pure."""
    melds = {(cards, False, False) for cards in sets_in(hand, cut)}
    melds |= {(cards, True, is_pure) for cards, is_pure in runs_in(hand, cut)}

    @cache
    def least(rest, runs_needed, needs_pure):
        if not rest:
            return inf if runs_needed or needs_pure else 0
        return min(
            [total(rest[:1], cut) + least(rest[1:], runs_needed, needs_pure)]
            + [
                least(minus(rest, *cards), max(runs_needed - is_run, 0), needs_pure and not is_pure)
                for cards, is_run, is_pure in melds
                if cards[0] == rest[0] and holds(rest, cards)
            ]
        )

    return least(hand, 2, True) if any(is_pure for _, _, is_pure in melds) else inf


def count(hand, cut):
    """The hand's count, before it is capped."""
    hand = plus(hand)
    beside_a_pure_run = [total(minus(hand, *cards), cut) for cards, is_pure in runs_in(hand, cut) if is_pure]
    return min(total(hand, cut), *beside_a_pure_run, left_outside(hand, cut))


@lru_cache(maxsize=1000)
def declaring_discards(hand, cut):
    if left_outside(hand, cut) > 10:  # no one card counts more
        return []
    return [card for card in distinct(hand) if left_outside(minus(hand, card), cut) == 0]


class IndianHand(Hand):
    def __init__(self, rules, deal, totals):
        self.room = [rules.pool + points if rules.pool else inf for points in totals]  # what would put each seat out
        super().__init__(rules, deal, [rules.hand_size if room > 0 else 0 for room in self.room])
        self.has_drawn = set()
        self.dropped = {seat: 0 for seat, room in enumerate(self.room) if room <= 0}  # what each such seat owes
        self.seat = deal.dealer
        self.pass_play()

    def draw_actions(self):
        may_take = not self.has_drawn or not is_wild(self.pile[-1], self.deal.cut)
        drops = {"drop": self.drop} if self.cost_of_drop() < self.room[self.seat] else {}
        return {"draw": self.draw} | drops | ({"take": self.take} if may_take else {})

    def discard_actions(self):
        valid = [card for card in self.discardable() if card in declaring_discards(self.held, self.deal.cut)]
        discards = {f"discard {card}": partial(self.discard, card) for card in self.discardable()}
        return discards | {f"declare {card}": partial(self.declare, card) for card in valid}

    def throw(self, card):
        self.has_drawn.add(self.seat)
        super().throw(card)

    def cost_of_drop(self):
        return self.rules.middle_drop if self.seat in self.has_drawn else self.rules.first_drop

    def drop(self):
        self.dropped[self.seat] = self.cost_of_drop()
        self.pass_play()
        if len(self.dropped) == self.rules.players - 1:
            self.win("drop")

    def declare(self, card):
        self.throw(card)
        self.win("declare")

    def win(self, ending):
        owed = [0 if seat == self.seat else self.owed_by(seat) for seat in range(self.rules.players)]
        self.outcome = settle(ending, [self.seat], owed)
        if self.rules.pool:
            self.outcome = replace(self.outcome, scores=[-points for points in owed])

    def owed_by(self, seat):
        if seat in self.dropped:
            return self.dropped[seat]
        points = min(count(self.hands[seat], self.deal.cut), self.rules.max_count)
        return max(points if seat in self.has_drawn else points // 2, 2)

    def end_of_turn(self):
        return self.no_score("void") if not self.stock and self.reshuffles == self.rules.reshuffles else None

    def pass_play(self):
        if not self.stock:
            self.reshuffle()
        super().pass_play()
        while self.seat in self.dropped:
            super().pass_play()
