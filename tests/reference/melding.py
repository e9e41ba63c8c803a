"""A hand of any game with a table."""

from dataclasses import replace
from functools import partial

from .cards import plus, total
from .hand import Hand, Illegal
from .showdown import Outcome, lowest_wins, settle
from .table import Turn, layoffs

MOST_HELD = 40


class MeldingHand(Hand):
    """`play` takes melds, lay-offs and swaps as text; `legal_actions` does not list them."""

    def __init__(self, rules, deal, contract=None):
        super().__init__(rules, deal, [rules.cards_dealt(contract)] * rules.players)
        self.contract = contract
        self.table = ()
        self.owed = ()
        self.opened_in = {}  # for each seat, the turn of its first melds
        self.first_laid = {}  # for each seat, the turn in which it first put any card down
        self.points_down = [0] * rules.players
        self.calls_used = [0] * rules.players
        self.questions = []  # the (seat, phase) still to be asked about the top discard
        self.next_player = self.caller = None

    def turn(self):
        opened, just_opened = self.seat in self.opened_in, self.opened_in.get(self.seat) == self.turns
        return Turn(self.rules, self.held, self.table, opened, self.contract, self.owed, just_opened)

    # The start of a turn

    def stock_only_actions(self):
        return {"draw": self.draw} if self.stock else {"pass": self.run_out}

    def draw_actions(self):
        deeper = self.pile[:-1] if self.rules.take_discard == "deep" else []
        depths = {f"take {card}": self.pile[::-1].index(card) + 1 for card in deeper if card != self.pile[-1]}
        return self.stock_only_actions() | self.takes({"take": 1} | depths)

    def takes(self, depths):
        return {text: partial(self.take, depth) for text, depth in depths.items() if self.may_take(depth)}

    def may_take(self, depth):
        if not self.pile or self.rules.take_discard == "never" or len(self.held) + depth > MOST_HELD:
            return False
        return replace(self.turn(), hand=plus(self.held, *self.pile[-depth:]), owed=self.debt(depth)).can_finish()

    def debt(self, depth):
        return (self.pile[-depth],) if depth > 1 or self.rules.take_discard == "to-meld" else ()

    def take(self, depth):
        self.owed = self.debt(depth)
        for _ in range(depth):
            super().take()

    # The middle

    def discard_actions(self):
        return {} if self.owed else {f"discard {card}": partial(self.discard, card) for card in self.discardable()}

    def play(self, action):
        verb = action.split()[0]
        if verb not in ("meld", "layoff", "swap"):
            super().play(action)
        elif not self.outcome and self.phase == "discard" and (turn := self.turn().after(action)):
            self.hands[self.seat], self.owed = turn.hand, turn.owed
            self.put_down(turn.table)
            if verb == "meld":
                self.opened_in.setdefault(self.seat, self.turns)
            if not self.held:
                self.outcome = self.gone_out(self.turns)
        else:
            raise Illegal(action)

    def put_down(self, table):
        before, after = (sum(meld.points(self.rules) for meld in melds) for melds in (self.table, table))
        self.points_down[self.seat] += after - before
        self.table = table
        self.first_laid.setdefault(self.seat, self.turns if self.phase == "discard" else "in a call")

    # The end of a turn, and the calls on its discard

    def end_of_turn(self):
        if not self.held:
            return self.gone_out(self.turns - 1)
        if not self.stock and not self.can_reshuffle() and self.rules.empty_stock == "ends":
            self.run_out()
        return self.outcome

    def can_reshuffle(self):
        return self.reshuffles < self.rules.reshuffles and len(self.pile) > 1

    def pass_play(self):
        if not self.stock and self.can_reshuffle():
            self.reshuffle()
        others = [(self.seat + step) % self.rules.players for step in range(1, self.rules.players)]
        self.next_player = others[0]
        self.questions = []
        if self.rules.table_call and layoffs(self.pile[-1], self.table, self.rules):
            self.questions += [(seat, "call") for seat in others if self.may_call(seat)]
        if len(self.stock) >= 2:
            self.questions += [(seat, "may_i") for seat in others[1:] if self.may_ask(seat)]
        self.questions.append((self.next_player, "draw"))
        self.ask_next()

    def may_call(self, seat):
        return seat in self.opened_in or self.rules.lay_off == "any"

    def may_ask(self, seat):
        """A May I brings two cards, and the next turn a third."""
        return self.calls_used[seat] < self.rules.may_i_limit and len(self.hands[seat]) + 3 <= MOST_HELD

    def ask_next(self):
        self.ask(*self.questions.pop(0))

    def call_actions(self):
        places = layoffs(self.pile[-1], self.table, self.rules)
        calls = {f"kentucky {text}": partial(self.call_to_table, table) for text, table in places.items()}
        return calls | {"pass": self.ask_next}

    def call_to_table(self, table):
        self.pile.pop()
        self.put_down(table)
        self.ask(self.next_player, "stock_only")

    def may_i_actions(self):
        return {"may-i": self.call_may_i, "pass": self.ask_next}

    def call_may_i(self):
        self.caller = self.seat
        self.ask(self.next_player, "answer")

    def answer_actions(self):
        return {"allow": self.allow} | self.takes({"take": 1})

    def allow(self):
        self.hands[self.caller] = plus(self.hands[self.caller], self.pile.pop(), self.stock.pop(0))
        self.calls_used[self.caller] += 1
        self.phase = "stock_only"

    # The scores

    def counts(self):
        return [total(hand, self.rules) for hand in self.hands]

    def run_out(self):
        self.outcome = self.scored(lowest_wins(self.counts()), self.counts())

    def gone_out(self, turn):
        ending, counts, rules = "out", self.counts(), self.rules
        if self.first_laid.get(self.seat) == turn:
            ending = "one-turn" if rules.one_turn_bonus or rules.one_turn_doubles or not self.contract else "out"
            counts = [count * (2 if rules.one_turn_doubles else 1) + rules.one_turn_bonus for count in counts]
            counts[self.seat] = 0
        return self.scored(settle(ending, [self.seat], counts), counts)

    def scored(self, paid, counts):
        """The outcome, given what it would be if the losers paid the winner."""
        if self.rules.scoring == "penalty":
            return replace(paid, scores=[-count for count in counts])
        if self.rules.scoring == "tabled":
            scores = [down - count for down, count in zip(self.points_down, counts, strict=True)]
            return Outcome(paid.ending, scores, [seat for seat, score in enumerate(scores) if score == max(scores)])
        return paid
