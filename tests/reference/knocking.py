"""A hand of Gin or Knock Rummy."""

from dataclasses import replace
from functools import partial

from .cards import minus, value
from .hand import Hand
from .melds import deadwood
from .showdown import showdown


class KnockingHand(Hand):
    def __init__(self, rules, deal):
        super().__init__(rules, deal)
        self.knock_limit = rules.knock_limit
        if rules.oklahoma:
            self.knock_limit = 0 if deal.upcard[0] == "A" else value(deal.upcard, rules)
        if rules.upcard_offer:
            self.phase = "offer"
        self.discarder = None

    def offer_actions(self):
        return {"take": self.take, "pass": self.pass_upcard}

    def draw_actions(self):
        return {"take": self.take} | ({"draw": self.draw} if self.stock else {"pass": self.pass_last_discard})

    def discard_actions(self):
        actions = {}
        for card in self.discardable():
            actions[f"discard {card}"] = partial(self.discard, card)
            if deadwood(minus(self.held, card), self.rules) <= self.knock_limit:
                actions[f"knock {card}"] = partial(self.knock, card)
        if self.rules.big_gin_bonus is not None and deadwood(self.held, self.rules) == 0:
            actions["big-gin"] = self.show
        return actions

    def pass_upcard(self):
        self.ask(self.left_of(self.seat), "stock_only" if self.seat == self.deal.dealer else "offer")

    def pass_last_discard(self):
        self.seat = self.left_of(self.seat)
        if self.seat == self.discarder:
            self.outcome = showdown(self.hands, None, self.rules)

    def knock(self, card):
        self.throw(card)
        self.show()

    def show(self):
        self.outcome = showdown(self.hands, self.seat, self.rules)
        if self.rules.spades_double and self.deal.upcard[1] == "S":
            self.outcome = replace(self.outcome, scores=[2 * score for score in self.outcome.scores])

    def end_of_turn(self):
        self.discarder = self.seat
        if self.rules.game == "gin" and len(self.stock) <= self.rules.wall:
            return self.no_score("void")
        return None
