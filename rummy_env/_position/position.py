"""A position as a player would describe it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field

from rummy_env._families import family_module
from rummy_env._game.totals import TotalsLike
from rummy_env._game.view import View
from rummy_env._position.parsed import ParsedPosition
from rummy_env._rules.cards import CardsLike
from rummy_env._rules.options import GameLike


@dataclass(frozen=True)
class Position:
    """A moment at which seat 0 is to move. Each mapping is by seat.

    Attributes:
        hand: seat 0's cards. If it has just drawn, that card comes last.
        pile: every discard in the pile, top last; with `stock`, only those that seat 0 remembers.
        stock: how many cards are in the stock; by default, all that are left over.
        totals: each seat's points before this hand, if it is part of a match.
        taken: the card that seat 0 has just taken from the pile.
        known: the cards that a seat took from the pile and still holds.
        melds: the melds that a seat laid, as they now stand, with `/` between them.
        sizes: how many cards another seat holds; by default, all that are not in its own melds.
        calls: how many calls of May I a seat has been allowed.
        contract: which Kentucky hand it is, from 1.
        phase: what seat 0 is asked. The count of the cards settles `draw` or `discard`, except in Kentucky.
        discarder: who made the discard on which seat 0 may call; by default, the nearest seat that could have.
        caller: whose May I seat 0 must answer; by default, seat 1's.
        turns: the discards made so far; by default, an estimate from the pile and the known cards.
        dealer: by default, the one from whom that many turns come round to seat 0.
        upcard: the first up-card, which sets Oklahoma Gin's limit; by default, the bottom of the pile.
        cut: in Indian Rummy, the cut card.
        dropped: in Indian Rummy, what a seat owes for having dropped: 20, or 40 if it had drawn.
    """

    game: GameLike
    hand: CardsLike
    _: KW_ONLY
    players: int | None = None
    pile: CardsLike = ()
    taken: str | None = None
    known: Mapping[int, CardsLike] = field(default_factory=dict)
    melds: Mapping[int, str] = field(default_factory=dict)
    sizes: Mapping[int, int] = field(default_factory=dict)
    calls: Mapping[int, int] = field(default_factory=dict)
    contract: int | None = None
    phase: str | None = None
    discarder: int | None = None
    caller: int | None = None
    turns: int | None = None
    dealer: int | None = None
    upcard: str | None = None
    stock: int | None = None
    totals: TotalsLike | None = None
    cut: str | None = None
    dropped: Mapping[int, int] = field(default_factory=dict)

    def view(self) -> View:
        """Seat 0's view, which has no history.

        Raises:
            RummyError: with the reason, if the position is impossible.
        """
        parsed = ParsedPosition(self)
        return family_module("rummy_env._games.{family}.position", parsed.rules).build_view(parsed)
