"""What a hand of every game has in common: draw, discard, and play passes to the left."""

from dataclasses import dataclass

from .cards import all_cards, distinct, minus, plus
from .showdown import Outcome


class Illegal(Exception):
    """The rules forbid this action."""


@dataclass(frozen=True)
class Deal:
    dealer: int
    hands: list
    upcard: str | None
    stock: list  # top first
    reshuffled: tuple = ()  # each later stock, top first
    cut: str | None = None


class Hand:
    """One hand, from the deal to the scores.

    `phase` names the question put to `seat`. A game answers phase `x` with a method `x_actions`, which maps the text
    of each legal action to a function that plays it.
    """

    def __init__(self, rules, deal, hand_sizes=None):
        self.rules = rules
        self.deal = deal
        self.hands = [plus(hand) for hand in deal.hands]
        self.stock = list(deal.stock)
        self.pile = [deal.upcard] if deal.upcard else []  # top last
        self.taken = None  # from the pile, in this turn
        self.turns = self.reshuffles = 0
        self.outcome = None
        self.ask(self.left_of(deal.dealer), "draw")
        assert [len(hand) for hand in self.hands] == (hand_sizes or [rules.hand_size] * rules.players)
        assert bool(deal.upcard) == rules.upcard
        cut = [deal.cut] if deal.cut else []
        assert plus(self.stock, *self.pile, *cut, *sum(self.hands, ())) == plus(all_cards(rules))

    def actions(self):
        return {} if self.outcome else getattr(self, f"{self.phase}_actions")()

    def legal_actions(self):
        return set(self.actions())

    def play(self, action):
        actions = self.actions()
        if action not in actions:
            raise Illegal(action)
        actions[action]()

    @property
    def held(self):
        return self.hands[self.seat]

    def left_of(self, seat):
        return (seat + 1) % self.rules.players

    def ask(self, seat, phase):
        self.seat, self.phase = seat, phase

    def stock_only_actions(self):
        return {"draw": self.draw}

    def draw(self):
        self.hands[self.seat] = plus(self.held, self.stock.pop(0))
        self.phase = "discard"

    def take(self):
        self.taken = self.pile.pop()
        self.hands[self.seat] = plus(self.held, self.taken)
        self.phase = "discard"

    def discardable(self):
        """Nothing identical to the card just taken, unless nothing else is held."""
        others = [card for card in self.held if card != self.taken or self.rules.rediscard]
        return distinct(others or self.held)

    def throw(self, card):
        self.hands[self.seat] = minus(self.held, card)
        self.pile.append(card)
        self.taken = None
        self.turns += 1

    def discard(self, card):
        self.throw(card)
        self.outcome = self.end_of_turn()
        if not self.outcome and self.turns == self.rules.turn_limit * self.rules.players:
            self.outcome = self.no_score("truncated")
        if not self.outcome:
            self.pass_play()

    def end_of_turn(self):
        """The outcome, if the discard just made ends the hand."""
        raise NotImplementedError

    def pass_play(self):
        self.ask(self.left_of(self.seat), "draw")

    def reshuffle(self):
        self.stock = list(self.deal.reshuffled[self.reshuffles])
        assert sorted(self.stock) == sorted(self.pile[:-1])
        self.pile = self.pile[-1:]
        self.reshuffles += 1

    def no_score(self, ending):
        return Outcome(ending, [0] * self.rules.players, [])
