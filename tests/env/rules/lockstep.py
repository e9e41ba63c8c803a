"""One game played on the kernel and on the reference engine at once, and compared after every move."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

import rummy_env
from tests import reference
from tests.reference.cards import total

POSITIONS_SEARCHED = 150  # for a better `lay-down`. Most searches are complete well before that.


def kernel_options(options):
    """The same options, with the reference's contracts in the product's form."""

    def contract(wanted):
        wilds = min(wanted.wilds_in_all, wanted.wilds_in_each, 13)
        more = {"hand_size": wanted.hand_size, "whole_hand": wanted.whole_hand}
        return rummy_env.Contract(wanted.sets, wanted.runs, wilds, per_meld=wilds == wanted.wilds_in_each, **more)

    return options | ({"contracts": [*map(contract, options["contracts"])]} if "contracts" in options else {})


class Lockstep:
    """`reached` counts the kinds of move and of ending that were compared."""

    def __init__(self, preset, *, seed=0, deal=None, match=False, contract=None, totals=None, **options):
        self.rules = reference.options(preset, **options)
        rules = rummy_env.rules(preset, **kernel_options(options))
        self.game = rummy_env.Game(rules, seed=seed, deal=deal, match=match, contract=contract, totals=totals)
        number = contract - 1 if contract else 0
        self.match = reference.Match(self.rules, totals, number) if match or totals else None
        self.played = []
        self.reached = Counter()
        self._deal(number)
        self._compare()

    def _deal(self, number):
        deal = self.game.record().hands[-1].deal
        hands = [hand.split() for hand in deal.hands]
        deal = reference.Deal(deal.dealer, hands, deal.upcard, deal.stock.split(), cut=deal.cut)
        self.hand = reference.new_hand(self.rules, deal, number, self.match and self.match.totals)
        self.known = [Counter() for _ in hands]

    def play(self, *actions):
        for action in actions:
            self.played.append(str(action))
            try:
                self._play(action)
                self._compare()
            except (AssertionError, reference.Illegal, rummy_env.RummyError) as error:
                error.add_note(f"{self.game.rules!r}, seed {self.game.seed}\n{self.hand.deal}\n{self.played}")
                raise
        return self

    def refuses(self, *actions):
        """Both engines refuse each action, and neither is changed by it."""
        for action in actions:
            with pytest.raises(reference.Illegal):
                self.hand.play(action)
            before = self.game.view()
            with pytest.raises(rummy_env.IllegalAction):
                self.game.play(action)
            assert self.game.view() == before
            self.reached[f"refused: {action.split()[0]}"] += 1
            self._compare()
        return self

    def _play(self, action):
        number = len(self.game.outcomes)
        if action == "lay-down":
            self._lay_down(action, number)
        else:
            self.game.play(getattr(action, "id", None) or action)
            if not self.hand.stock:
                reshuffled = [stock.split() for stock in self.game.record().hands[number].reshuffled]
                self.hand.deal = replace(self.hand.deal, reshuffled=reshuffled)
            self._follow(str(action))
        if self.hand.outcome:
            self._end_hand()

    def _follow(self, action):
        """Play on the reference, and note which cards everyone saw a player get and has not seen them lose."""
        hand = self.hand
        before, phase, top_of_stock = list(hand.hands), hand.phase, hand.stock[:1]
        hand.play(action)
        for seat, (had, has) in enumerate(zip(before, hand.hands, strict=True)):
            if had != has:
                unseen = top_of_stock if action in ("draw", "allow") else []
                self.known[seat] -= Counter(had) - Counter(has)
                self.known[seat] += Counter(has) - Counter(had) - Counter(unseen)
        verb, _, card = action.partition(" ")
        self.reached[f"{phase}: {'deep take' if verb == 'take' and card else verb}"] += 1
        self.reached[f"{verb}, and a card is owed"] += bool(getattr(hand, "owed", ()))
        self.reached["out with no discard"] += bool(hand.outcome) and verb in ("meld", "layoff")

    def _lay_down(self, action, number):
        """Whatever the kernel lays must be legal, and as good as anything that the reference can find."""
        turn, moves = self.hand.turn(), len(self.game.view().history)
        self.game.play(action)
        for play in self.game.record().hands[number].actions[moves:]:
            self._follow(play)
        left = self.hand.held
        assert left != turn.hand and not self.hand.owed
        for plays, other in islice(turn.futures(), POSITIONS_SEARCHED if left[1:] else 0):
            if not other.owed:
                assert len(other.hand) > 1, f"lay-down keeps {left}, and {plays} goes out"
                assert total(other.hand, self.rules) >= total(left, self.rules), f"{plays} keeps less than {left}"

    def _end_hand(self):
        got, expected = self.game.outcomes[-1], self.hand.outcome
        assert (got.ending, list(got.winners)) == (expected.ending, expected.winners)
        assert got.scores == approximately(expected.scores)
        self.reached[f"{expected.ending} under {self.rules.scoring}"] += 1
        self.reached["reshuffle"] += self.hand.reshuffles
        self.reached["whole hand"] += bool(getattr(self.hand, "table", ())) and self.hand.turn().whole_hand
        if self.rules.game in ("gin", "traditional", "kalooki") and self.rules.scoring == "pay-winner":
            assert got.kitty == approximately(reference.kitty_shares(expected, self.rules))
        else:
            assert got.kitty is None
        if not self.match:
            assert list(self.game.winners) == expected.winners
            return
        self.match.add(self.hand)
        assert self.game.totals == approximately(self.match.totals)
        assert list(self.game.winners) == self.match.winners
        if self.rules.target and self.match.has_reached_the_target():
            self.reached["target" if len(self.match.leaders()) == 1 else "tie at the target"] += 1
        if not self.match.winners:
            self._deal(self.match.played)
            assert self.hand.deal.dealer == self.match.next_dealer

    def _compare(self):
        hand = self.hand
        assert self.game.seat == (None if hand.outcome else hand.seat)
        for seat, cards in enumerate(hand.hands):
            view = self.game.view(seat)
            assert sorted(view.hand) == list(cards)
        assert (list(view.discard_pile), view.stock_size, view.turns) == (hand.pile, len(hand.stock), hand.turns)
        assert list(view.hand_sizes) == [len(cards) for cards in hand.hands]
        assert hand.outcome or [Counter(cards) for cards in view.known] == self.known
        table = [meld.words(self.rules) for meld in getattr(hand, "table", ())]
        assert [sorted(meld) for meld in view.table] == [sorted(meld) for meld in table]
        if view.rules.family == "melding":
            self._compare_details(view.details)
        self.legal_actions = self.game.legal_actions()
        assert sorted(self.legal_actions) == sorted(hand.legal_actions() | self._lay_down_if_possible())
        assert self.legal_actions or hand.outcome, "a dead end"

    def _compare_details(self, details):
        hand, rules = self.hand, self.rules
        if rules.opening or rules.contracts:
            assert list(details["opened"]) == [seat in hand.opened_in for seat in range(rules.players)]
        if rules.scoring == "tabled":
            assert list(details["points_down"]) == hand.points_down
        if rules.may_i_limit:
            assert list(details["calls_left"]) == [rules.may_i_limit - used for used in hand.calls_used]
        if rules.reshuffles:
            assert details["reshuffles_left"] == rules.reshuffles - hand.reshuffles

    def _lay_down_if_possible(self):
        """`lay-down` is offered when plays can meet a debt to the table, lower the hand's value, or go out."""
        if self.game.rules.family != "melding" or self.hand.outcome or self.hand.phase != "discard":
            return set()
        turn = self.hand.turn()
        held = total(turn.hand, self.rules)
        ends = (other.hand for _, other in turn.futures() if not other.owed)
        gains = (total(left, self.rules) < held or len(left) < len(turn.hand) for left in ends)
        return {"lay-down"} if turn.owed or any(gains) else set()


def approximately(numbers):
    return pytest.approx([float(number) for number in numbers])
