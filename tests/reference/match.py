"""What lies beyond one hand's scores: the match and the kitty."""

from fractions import Fraction

from .indian import IndianHand
from .kentucky import KentuckyHand
from .knocking import KnockingHand
from .melding import MeldingHand


def new_hand(rules, deal, number=0):
    """The hand with this number, from 0, in a match."""
    if rules.game == "kentucky":
        return KentuckyHand(rules, deal, rules.contracts[number])
    if rules.game == "indian":
        return IndianHand(rules, deal)
    return (KnockingHand if rules.game in ("gin", "knock") else MeldingHand)(rules, deal)


class Match:
    """The score sheet. `winners` is empty until the match is over."""

    def __init__(self, rules):
        self.rules = rules
        self.totals = [0] * rules.players
        self.outcomes = []
        self.next_dealer = None
        self.winners = []

    def add(self, hand):
        outcome, gin = hand.outcome, self.rules.game == "gin"
        self.outcomes.append(outcome)
        self.next_dealer = hand.deal.dealer if gin and outcome.ending == "void" else hand.left_of(hand.deal.dealer)
        for seat, score in enumerate(outcome.scores):
            if seat in outcome.winners or not gin:
                self.totals[seat] += score
        if self.is_decided():
            self.winners = [seat for seat, points in enumerate(self.totals) if points == max(self.totals)]
            if gin:
                self.add_bonuses()

    def is_decided(self):
        if self.rules.game == "gin":
            return max(self.totals) >= self.rules.target or len(self.outcomes) == self.rules.max_hands
        return len(self.outcomes) == (len(self.rules.contracts) if self.rules.game == "kentucky" else self.rules.rounds)

    def add_bonuses(self):
        for outcome in self.outcomes:
            for seat in outcome.winners:
                self.totals[seat] += self.rules.box_bonus
        for seat in self.winners:
            self.totals[seat] += Fraction(self.rules.game_bonus, len(self.winners))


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
