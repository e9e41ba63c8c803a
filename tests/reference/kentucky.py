"""A hand of Kentucky Rummy."""

from functools import partial

from .cards import plus, total, value
from .melding import TableHand
from .showdown import Outcome
from .table import layoffs


class KentuckyHand(TableHand):
    def __init__(self, rules, deal, contract):
        super().__init__(rules, deal)
        self.contract = contract
        self.phase = "stock_only"
        self.points_down = [0] * rules.players
        self.calls_used = [0] * rules.players
        self.next_player = None
        self.questions = []  # the (seat, phase) still to be asked about the top discard
        self.caller = None

    def draw_actions(self):
        return {"draw": self.draw, "take": self.take}

    def kentucky_actions(self):
        places = layoffs(self.pile[-1], self.table, self.rules)
        calls = {f"kentucky {text}": partial(self.call_kentucky, table) for text, table in places.items()}
        return calls | {"pass": self.ask_next}

    def may_i_actions(self):
        return {"may-i": self.call_may_i, "pass": self.ask_next}

    def answer_actions(self):
        return {"take": self.take, "allow": self.allow}

    def lay(self, turn):
        self.points_down[self.seat] += total(self.held, self.rules) - total(turn.hand, self.rules)
        super().lay(turn)

    def end_of_turn(self):
        if self.held and self.stock:
            return None
        scores = [down - total(hand, self.rules) for down, hand in zip(self.points_down, self.hands, strict=True)]
        winners = [seat for seat, score in enumerate(scores) if score == max(scores)]
        return Outcome("stock" if self.held else "out", scores, winners)

    def pass_play(self):
        others = [(self.seat + step) % self.rules.players for step in range(1, self.rules.players)]
        self.next_player = others[0]
        self.questions = []
        if layoffs(self.pile[-1], self.table, self.rules):
            self.questions += [(seat, "kentucky") for seat in others if seat in self.first_laid]
        if len(self.stock) >= 2:
            self.questions += [(seat, "may_i") for seat in others[1:] if self.calls_used[seat] < self.rules.may_i_limit]
        self.questions.append((self.next_player, "draw"))
        self.ask_next()

    def ask_next(self):
        self.ask(*self.questions.pop(0))

    def call_kentucky(self, table):
        self.table = table
        self.points_down[self.seat] += value(self.pile.pop(), self.rules)
        self.ask(self.next_player, "stock_only")

    def call_may_i(self):
        self.caller = self.seat
        self.ask(self.next_player, "answer")

    def allow(self):
        self.hands[self.caller] = plus(self.hands[self.caller], self.pile.pop(), self.stock.pop(0))
        self.calls_used[self.caller] += 1
        self.phase = "stock_only"
