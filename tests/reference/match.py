"""What lies beyond one hand's scores: the match and the kitty."""

from fractions import Fraction

from .indian import IndianHand
from .knocking import KnockingHand
from .melding import MeldingHand


def new_hand(rules, deal, number=0, totals=None):
    """The hand with this number, from 0, in a match that stands at these totals."""
    if rules.game == "indian":
        return IndianHand(rules, deal, totals or [0] * rules.players)
    if rules.game in ("gin", "knock"):
        return KnockingHand(rules, deal)
    return MeldingHand(rules, deal, rules.contract(number))


class Match:
    """The score sheet. `winners` is empty until the match is over."""

    def __init__(self, rules, totals=None, played=0):
        self.rules = rules
        self.totals = list(totals or [0] * rules.players)
        self.played = played
        self.hands_won = [0] * rules.players
        self.next_dealer = None
        self.winners = []

    def add(self, hand):
        rules, outcome = self.rules, hand.outcome
        self.played += 1
        for seat, score in enumerate(outcome.scores):
            self.hands_won[seat] += seat in outcome.winners
            if seat in outcome.winners or not (rules.target and rules.scoring == "pay-winner"):
                self.totals[seat] += score
        deals_again = rules.game == "gin" and outcome.ending == "void"
        self.next_dealer = hand.deal.dealer if deals_again else hand.left_of(hand.deal.dealer)
        while self.next_dealer not in self.still_in():
            self.next_dealer = hand.left_of(self.next_dealer)
        if self.is_decided():
            self.winners = self.leaders()
            self.add_bonuses()

    def still_in(self):
        return [seat for seat, points in enumerate(self.totals) if not self.rules.pool or -points < self.rules.pool]

    def leaders(self):
        return [seat for seat, points in enumerate(self.totals) if points == max(self.totals)]

    def has_reached_the_target(self):
        return (-min(self.totals) if self.rules.scoring == "penalty" else max(self.totals)) >= self.rules.target

    def is_decided(self):
        rules = self.rules
        if rules.pool:
            return len(self.still_in()) == 1 or self.played == rules.max_hands
        if not rules.target:
            return self.played == (rules.rounds or len(rules.contracts) or 10)
        plays_on = rules.tie_plays_on and len(self.leaders()) > 1
        return (self.has_reached_the_target() and not plays_on) or self.played == rules.max_hands

    def add_bonuses(self):
        for seat, won in enumerate(self.hands_won):
            self.totals[seat] += won * self.rules.box_bonus
            if seat in self.winners:
                doubled = self.rules.shutout_doubles and won == sum(self.hands_won)
                self.totals[seat] += Fraction(self.rules.game_bonus * (2 if doubled else 1), len(self.winners))


def kitty_shares(outcome, rules):
    """Each seat's share of the kitty, less the 1 that it put in."""
    seats = range(rules.players)
    if not outcome.winners:
        return [0 for _ in seats]
    paid = {seat: -outcome.scores[seat] for seat in seats if seat not in outcome.winners}
    cutoff = rules.kitty_cutoff
    weights = {seat: Fraction(1, max(1, points)) for seat, points in paid.items() if cutoff is None or points < cutoff}
    for_losers = Fraction(rules.players, 4) if weights else 0
    shares = {seat: for_losers * weight / sum(weights.values()) for seat, weight in weights.items()}
    shares |= {seat: Fraction(rules.players - for_losers, len(outcome.winners)) for seat in outcome.winners}
    return [shares.get(seat, 0) - 1 for seat in seats]
