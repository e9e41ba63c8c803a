"""A hand of Traditional Rummy or Kalooki."""

from dataclasses import replace
from functools import partial

from .cards import plus, total
from .hand import Hand, Illegal
from .showdown import lowest_wins, settle
from .table import Turn


class TableHand(Hand):
    """A hand in which melds go on the table. `play` takes them as text; `legal_actions` does not list them."""

    contract = None

    def __init__(self, rules, deal):
        super().__init__(rules, deal)
        self.table = ()
        self.first_laid = {}  # for each seat that has put anything down, the turn in which it first did
        self.owed = None

    def turn(self):
        needs_opening = self.contract or self.rules.opening
        opened = self.seat in self.first_laid or not needs_opening
        return Turn(self.rules, self.held, self.table, opened, self.contract, self.owed)

    def discard_actions(self):
        return {} if self.owed else {f"discard {card}": partial(self.discard, card) for card in self.discardable()}

    def play(self, action):
        if action.split()[0] not in ("meld", "layoff", "swap"):
            super().play(action)
        elif not self.outcome and self.phase == "discard" and (turn := self.turn().after(action)):
            self.lay(turn)
        else:
            raise Illegal(action)

    def lay(self, turn):
        self.hands[self.seat], self.table, self.owed = turn.hand, turn.table, turn.owed
        self.first_laid.setdefault(self.seat, self.turns)


class MeldingHand(TableHand):
    def draw_actions(self):
        return {"draw": self.draw} | ({"take": self.take} if self.may_take() else {})

    def may_take(self):
        if self.rules.take_discard == "to-meld":
            return replace(self.turn(), hand=plus(self.held, self.pile[-1]), owed=self.pile[-1]).can_finish()
        return self.rules.take_discard == "free"

    def take(self):
        super().take()
        if self.rules.take_discard == "to-meld":
            self.owed = self.taken

    def end_of_turn(self):
        counts = [total(hand, self.rules) for hand in self.hands]
        if not self.held:
            if self.first_laid.get(self.seat) == self.turns - 1:
                return settle("one-turn", [self.seat], [count + self.rules.one_turn_bonus for count in counts])
            return settle("out", [self.seat], counts)
        if not self.stock:
            if self.reshuffles == self.rules.reshuffles or len(self.pile) == 1:
                return lowest_wins(counts)
            self.reshuffle()
        return None
