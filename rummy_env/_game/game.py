"""A hand or a match, played move by move."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np

from rummy_env._base.checks import checked_seed, whole_number
from rummy_env._base.errors import IllegalAction, RecordError, RummyError, quoted, unknown
from rummy_env._game.deal import Deal, WholeDeal, stacked, unstacked
from rummy_env._game.outcome import outcome_of
from rummy_env._game.record import HandRecord, MatchPosition, Record
from rummy_env._game.setup import Setup
from rummy_env._game.totals import TotalsLike, checked_totals
from rummy_env._game.view import View
from rummy_env._kernel import entry
from rummy_env._kernel.layout import NOBODY
from rummy_env._rules.actions import Action, UnknownAction
from rummy_env._rules.cards import CODES, NAMES
from rummy_env._rules.options import GameLike, Rules
from rummy_env._rules.options import rules as make_rules
from rummy_env._rules.outcomes import Outcome
from rummy_env.render._text import game_text

ActionLike: TypeAlias = str | int | np.integer


@dataclass(frozen=True)
class _Played:
    """What a hand's record needs that the kernel does not keep."""

    dealer: int
    sizes: tuple[int, ...]
    pack: bytes
    position: MatchPosition | None
    reshuffled: tuple[str, ...] = ()
    last_view: View | None = field(default=None, repr=False)
    outcome: Outcome | None = None


class Game:
    """One hand of a game or, with `match=True`, a whole match, in which each hand is dealt as the last one ends.

    Args:
        seed: fixes every deal. With None, one is drawn and kept as `seed`.
        deal: the cards of the first hand, in whole or in part: a `Deal`, or a recorded hand's `deal`.
        melding: `auto` or `manual`, the set of actions in games with a table.
        contract: which of a game's contracts to play, from 1.
        totals: each seat's points, to play a match from that score. With contracts it goes on from `contract`. Any
            other match of `rounds` hands has them all still to play.
    """

    def __init__(
        self,
        game: GameLike,
        *,
        players: int | None = None,
        seed: int | None = None,
        deal: Deal | WholeDeal | None = None,
        match: bool = False,
        melding: str = "auto",
        contract: int | None = None,
        totals: TotalsLike | None = None,
    ) -> None:
        setup = Setup(make_rules(game, players=players), match if totals is None else False, melding, contract)
        first_hand = 0
        if totals is not None:
            setup, first_hand = replace(setup, match=True, contract=None), (contract or 1) - 1
        self._attach(setup, setup.states(1, checked_seed(seed)))
        entry.start(self._state, 0, first_hand)
        if totals is not None:
            self._live["hand_number"] = first_hand
            self._live["totals"][: self.rules.players] = checked_totals(totals, self.rules)
        if deal is not None:
            self._stack(deal)
        self._note_deal()

    def _attach(self, setup: Setup, state: np.ndarray) -> None:
        self._setup = setup
        self._state = state  # one kernel state, as compiled code takes it
        self._live = state[0]["live_view"]
        self._hands: list[_Played] = []
        self._deals_on = True  # to the match's next hand
        self._from_the_deal = True

    @classmethod
    def _around(cls, setup: Setup, state: np.ndarray, *, from_the_deal: bool = False) -> Self:
        """A game that plays on in a kernel state. Only one that starts `from_the_deal` can make a record."""
        game = cls.__new__(cls)
        game._attach(setup, state)
        game._from_the_deal = from_the_deal
        game._note_deal()
        if game.is_over:
            game._note_outcome()
        return game

    @classmethod
    def _at(cls, setup: Setup, seed: int, match: int, deal_number: int, totals: Sequence[float] = ()) -> Self:
        """The game that begins at one of a seed's deals and, if `totals` are given by seat, at that score."""
        state = setup.states(1, seed)
        entry.start(state, match, deal_number)
        state[0]["live_view"]["totals"][: len(totals)] = totals
        return cls._around(setup, state, from_the_deal=True)

    @property
    def rules(self) -> Rules:
        return self._setup.rules

    @property
    def seed(self) -> int:
        return int(self._state[0]["seed"])

    @property
    def seat(self) -> int | None:
        """The seat to move, or None once the game is over."""
        mover = int(self._live["mover"])
        return None if mover == NOBODY else mover

    @property
    def is_over(self) -> bool:
        return self.seat is None

    @property
    def outcomes(self) -> list[Outcome]:
        """How each finished hand ended."""
        return [hand.outcome for hand in self._hands if hand.outcome]

    @property
    def hand_scores(self) -> list[tuple[float, ...]]:
        """For each finished hand, each seat's net points."""
        return [outcome.scores for outcome in self.outcomes]

    @property
    def totals(self) -> tuple[float, ...]:
        """Each seat's points so far. Where losers pay a winner, a match to a target counts only winnings."""
        return tuple(self._live["totals"][: self.rules.players].tolist())

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won the game: none before it is over, or if its one hand was void or truncated."""
        return tuple(np.flatnonzero(self._live["match_wins"]).tolist())

    def view(self, seat: int | None = None) -> View:
        """What a seat knows now; by default, the seat to move."""
        if seat is None and (seat := self.seat) is None:
            raise RummyError("the game is over, so name the seat to view")
        return View._of(self._setup, self._state, whole_number("seat", seat, 0, self.rules.players - 1))

    def legal_actions(self) -> list[Action]:
        return [] if self.is_over else self.view().legal_actions()

    def play(self, action: ActionLike) -> None:
        """Make a move, given as text, an `Action` or an id.

        Raises:
            IllegalAction: with the reason. The game is unchanged.
        """
        id = self._setup.family.ids.get(action) if isinstance(action, str) else action
        if type(id) is not int or not 0 <= id < 2**15 or not entry.try_step(self._state, id):
            self._read_and_play(action)
        self._note_move()

    def _read_and_play(self, action: ActionLike) -> None:
        """The slow way, for a move that is not a legal id or its exact text."""
        if self.is_over:
            raise IllegalAction(f"cannot play {quoted(action)}: the game is over")
        family = self._setup.family
        if isinstance(action, str):
            family.play(self._state, self.view(), action if isinstance(action, Action) else self._read(action))
        elif isinstance(action, bool) or not isinstance(action, int | np.integer):
            raise IllegalAction(f"an action is text or an id, not {quoted(action)}")
        elif not 0 <= action < self._setup.action_count:
            raise IllegalAction(f"there is no action {action}: ids run from 0 to {self._setup.action_count - 1}")
        elif not entry.try_step(self._state, int(action)):
            raise IllegalAction(self._why_not(int(action)))

    def _read(self, text: str) -> Action:
        try:
            return Action(text)
        except UnknownAction:  # its message would offer the moves of other games
            kinds = dict.fromkeys(action.kind for action in self.legal_actions())
            raise IllegalAction(unknown("action", (text.split() or [""])[0], kinds)) from None

    def _why_not(self, id: int) -> str:
        """The rule that an id breaks, learnt by trying its text on a copy."""
        view, family = self.view(), self._setup.family
        action = family.action(view, id)
        try:
            family.play(self._state.copy(), view, action)
        except IllegalAction as refusal:
            return str(refusal)
        return f"action {id} ({action}) is not legal now"

    def copy(self) -> Self:
        """An independent game at the same point, with the same cards to come."""
        twin = type(self).__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_live"}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _hands=list(saved["_hands"]))
        self._state = self._state.view(np.uint8).copy().view(self._setup.family.state_record)
        self._live = self._state[0]["live_view"]

    def record(self) -> Record:
        """Every hand so far, the one in progress included."""
        if not self._from_the_deal:
            raise RecordError("a sampled game has no record: it starts in mid-hand, from no deal")
        return Record(tuple(map(self._hand_record, self._hands)))

    def _hand_record(self, hand: _Played) -> HandRecord:
        view = hand.last_view or self.view(0)
        return HandRecord(
            game=self.rules.name,
            rules=self.rules.options,
            melding=self._setup.melding,
            contract=int(view._record["contract"]) + 1 if self.rules.contracts else None,
            match=hand.position,
            deal=unstacked(self.rules, hand.dealer, hand.sizes, [NAMES[card] for card in hand.pack]),
            reshuffled=hand.reshuffled,
            actions=tuple(str(event.action) for event in view.history),
            ending=hand.outcome.ending if hand.outcome else None,
            scores=hand.outcome.scores if hand.outcome else None,
        )

    @property
    def _pack(self) -> np.ndarray:
        return self._state[0]["pack"][: len(self.rules.pack)]

    @property
    def _sizes(self) -> tuple[int, ...]:
        return tuple(self._live["sizes"][: self.rules.players].tolist())

    @property
    def _stock(self) -> np.ndarray:
        return self._pack[len(self.rules.pack) - self._live["stock_size"] :]

    def _stack(self, deal: Deal | WholeDeal) -> None:
        """Deal the hand that has just been dealt again, from chosen cards."""
        if not isinstance(deal, Deal | WholeDeal):
            raise RummyError(f"deal must be a Deal, not {quoted(deal)}")
        entry.deal_pack(self._state)  # the contract and the totals, which decide the hands' sizes, may have been set
        pack = stacked(deal, self.rules, self._sizes, [NAMES[card] for card in self._pack.tolist()])
        if deal.dealer is not None:
            self._live["dealer"] = whole_number("dealer", deal.dealer, 0, self.rules.players - 1)
        self._pack[:] = [CODES[card] for card in pack]
        entry.deal_pack(self._state)

    def _position(self) -> MatchPosition | None:
        if not self._setup.match:
            return None
        won = tuple(self._live["hands_won"][: self.rules.players].tolist())
        hand = int(self._live["hand_number"])
        return MatchPosition(hand=hand, totals=self.totals, hands_won=won, head_start=not hand and any(self.totals))

    def _note_deal(self) -> None:
        self._hands.append(_Played(int(self._live["dealer"]), self._sizes, self._pack.tobytes(), self._position()))

    def _note_outcome(self) -> None:
        self._hands[-1] = replace(self._hands[-1], last_view=self.view(0), outcome=outcome_of(self.rules, self._state))

    def _note_move(self) -> None:
        hand = self._hands[-1]
        if self._from_the_deal and int(self._live["reshuffles"]) > len(hand.reshuffled):
            stock = " ".join(NAMES[card] for card in self._stock.tolist())
            self._hands[-1] = replace(hand, reshuffled=(*hand.reshuffled, stock))
        if int(self._live["mover"]) == NOBODY:
            self._note_outcome()
            if self._deals_on and not self._live["match_over"]:
                entry.next_hand(self._state)
                self._note_deal()

    def __repr__(self) -> str:
        stage = "over" if self.is_over else f"seat {self.seat} to move"
        return f"<Game of {self.rules.name} for {self.rules.players}: {stage}>"

    def _face_up(self) -> tuple[list[View], Outcome | None]:
        """Every seat's view and, once the game is over, how its last hand ended."""
        return [self.view(seat) for seat in range(self.rules.players)], self._hands[-1].outcome

    def __str__(self) -> str:
        return game_text(*self._face_up())

    def _image(self) -> Any:
        from rummy_env.render._picture import drawn  # slow to import

        return drawn(*self._face_up())

    def _repr_png_(self) -> bytes:
        return self._image()._repr_png_()
