"""A position as a player would describe it."""

from rummy_env._family.interface import family_of
from rummy_env._family.position import ParsedPosition, TypedPosition, one_card
from rummy_env._game.deal import Deal
from rummy_env._game.game import Game
from rummy_env._game.view import View
from rummy_env._rules.options import rules as make_rules


class Position(TypedPosition):
    """A moment at which seat 0 is to move. Each mapping is by seat.

    Attributes:
        hand: seat 0's cards. If it has just drawn, that card comes last.
        pile: every discard in the pile, top last; with `stock`, only those that seat 0 remembers.
        stock: how many cards are in the stock; by default, all that are left over.
        totals: each seat's points before this hand, if it is part of a match.
        taken: the card that seat 0 has just taken from the pile; after a deep take, all of them, deepest first.
        known: the cards that a seat took from the pile and still holds.
        melds: the melds that a seat laid, as they now stand, with `/` between them.
        sizes: how many cards another seat holds; by default, all that are not in its own melds.
        calls: how many calls of May I a seat has been allowed.
        contract: which of the game's contracts is being played, from 1.
        phase: what seat 0 is asked. The count of the cards settles `draw` or `discard`, except with table calls.
        discarder: who made the discard on which seat 0 may call; by default, the nearest seat that could have.
        caller: whose May I seat 0 must answer; by default, seat 1's.
        turns: the discards made so far; by default, an estimate from the pile and the known cards.
        dealer: by default, the one from whom that many turns come round to seat 0.
        upcard: the first up-card, for `oklahoma` or `spades_double`; by default, the bottom of the pile.
        cut: in Indian Rummy, the cut card.
        dropped: in Indian Rummy, what a seat owes for having dropped: 20, or 40 if it had drawn.
    """

    def view(self) -> View:
        """Seat 0's view, which has no history.

        Raises:
            RummyError: with the reason, if the position is impossible.
        """
        rules = make_rules(self.game, players=self.players)
        family = family_of(rules)
        parsed = ParsedPosition(self, rules, family.phases)
        upcard = one_card("upcard", self.upcard) or next(iter(parsed.pile), parsed.taken)
        deal = Deal(upcard=upcard if rules.upcard else None, cut=parsed.cut)
        view = Game(rules, seed=0, deal=deal, contract=self.contract, totals=self.totals).view(0)
        parsed.write_shared(view._record)
        view._record["phase"] = family.phases.index(family.write_position(parsed, view._record))
        return view.sample(0).view(0)  # the kernel works out the legal moves, for any world that fits
