"""One game played on the kernel and on the reference engine at once, and compared after every move."""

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
        wilds = min(wanted.wilds_in_all, wanted.wilds_in_each)
        return rummy_env.Contract(wanted.sets, wanted.runs, wilds, per_meld=wilds == wanted.wilds_in_each)

    return options | ({"contracts": [*map(contract, options["contracts"])]} if "contracts" in options else {})


class Lockstep:
    def __init__(self, preset, *, seed=0, deal=None, match=False, contract=None, **options):
        self.rules = reference.options(preset, **options)
        rules = rummy_env.rules(preset, **kernel_options(options))
        self.game = rummy_env.Game(rules, seed=seed, deal=deal, match=match, contract=contract)
        self.match = reference.Match(self.rules) if match else None
        self.played = []
        self._deal(contract - 1 if contract else 0)
        self._compare()

    def _deal(self, number):
        deal = self.game.record().hands[-1].deal
        hands = [hand.split() for hand in deal.hands]
        self.hand = reference.new_hand(
            self.rules, reference.Deal(deal.dealer, hands, deal.upcard, deal.stock.split(), cut=deal.cut), number
        )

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
            self._compare()
        return self

    def _play(self, action):
        if action == "lay-down":
            self._lay_down(action)
            return
        number = len(self.game.outcomes)
        self.game.play(getattr(action, "id", None) or action)
        if not self.hand.stock:
            reshuffled = [stock.split() for stock in self.game.record().hands[number].reshuffled]
            self.hand.deal = replace(self.hand.deal, reshuffled=reshuffled)
        self.hand.play(str(action))
        if self.hand.outcome:
            self._end_hand()

    def _lay_down(self, action):
        """Whatever the kernel lays must be legal, and as good as anything that the reference can find."""
        turn, moves = self.hand.turn(), len(self.game.view().history)
        self.game.play(action)
        for event in self.game.view().history[moves:]:
            self.hand.play(str(event.action))
        left = self.hand.held
        assert left != turn.hand and not self.hand.owed
        for plays, other in islice(turn.futures(), POSITIONS_SEARCHED) if len(left) > 1 else ():
            if not other.owed:
                assert len(other.hand) > 1, f"lay-down keeps {left}, and {plays} goes out"
                assert total(other.hand, self.rules) >= total(left, self.rules), f"{plays} keeps less than {left}"

    def _end_hand(self):
        got, expected = self.game.outcomes[-1], self.hand.outcome
        assert (got.ending, list(got.winners)) == (expected.ending, expected.winners)
        assert got.scores == approximately(expected.scores)
        if self.rules.game in ("knock", "kentucky", "indian"):
            assert got.kitty is None
        else:
            assert got.kitty == approximately(reference.kitty_shares(expected, self.rules))
        if not self.match:
            assert list(self.game.winners) == expected.winners
            return
        self.match.add(self.hand)
        assert self.game.totals == approximately(self.match.totals)
        assert list(self.game.winners) == self.match.winners
        if not self.match.winners:
            self._deal(len(self.match.outcomes))
            assert self.hand.deal.dealer == self.match.next_dealer

    def _compare(self):
        hand = self.hand
        assert self.game.seat == (None if hand.outcome else hand.seat)
        for seat, cards in enumerate(hand.hands):
            view = self.game.view(seat)
            assert sorted(view.hand) == list(cards)
        assert (list(view.discard_pile), view.stock_size, view.turns) == (hand.pile, len(hand.stock), hand.turns)
        assert list(view.hand_sizes) == [len(cards) for cards in hand.hands]
        table = [meld.words(self.rules) for meld in getattr(hand, "table", ())]
        assert [sorted(meld) for meld in view.table] == [sorted(meld) for meld in table]
        self.legal_actions = self.game.legal_actions()
        assert sorted(self.legal_actions) == sorted(hand.legal_actions() | self._lay_down_if_possible())

    def _lay_down_if_possible(self):
        """`lay-down` is offered when plays can meet a debt to the table, lower the hand's value, or go out."""
        if self.game.rules.family != "melding" or self.hand.outcome or self.hand.phase != "discard":
            return set()
        turn = self.hand.turn()
        held = total(turn.hand, self.rules)
        gains = (
            total(other.hand, self.rules) < held or len(other.hand) < len(turn.hand) for _, other in turn.futures()
        )
        return {"lay-down"} if turn.owed or any(gains) else set()


def approximately(numbers):
    return pytest.approx([float(number) for number in numbers])
