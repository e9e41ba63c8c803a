"""One person's game against agents, a move at a time."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.driver import GameDriver
from rummy_agents._core.faults import AgentError
from rummy_agents._core.seating import PERSON, named_record
from rummy_env._base.errors import CardError, IllegalAction, RecordError, RummyError, quoted
from rummy_env._game.game import Game
from rummy_env._game.record import Record
from rummy_env._game.view import View
from rummy_env._rules.actions import FORMS, Action
from rummy_env._rules.cards import CODES, card_name, with_slashes, words
from rummy_experiments._family.narration import Names, listed
from rummy_experiments._family.presenter import needs_card, presenter_of

_FILLERS = ("ON", "ONTO", "TO", "WITH", "THE", "IN", "FROM", "STOCK", "MELD", "PILE", "DOWN")
_RUN_TOGETHER = {kind.replace("-", "").upper() for kind in FORMS}  # a kind of move may be typed as two words


def parse_move(text: str, view: View) -> str:
    """The move that is meant or, if none fits, the text at its clearest, for the game to say what is wrong with it.

    A person may type any start of a word, and only as much as tells the move from the others.
    """
    typed = [_clean(word) for word in words(with_slashes(text).strip().rstrip(".!?"))] or [""]
    if "".join(typed[:2]) in _RUN_TOGETHER:
        typed[:2] = ["".join(typed[:2])]
    if typed[0] in CODES:
        typed.insert(0, "discard" if len(typed) == 1 else "layoff" if typed[-1].isdecimal() else "meld")
    rest = [word for word in typed[1:] if word not in _FILLERS]
    presenter = presenter_of(view.rules)
    open_ = presenter.legal_moves(view)
    kind = _kind(typed[0].lower(), bool(rest), view, {move.kind for move in open_})
    fitting = [move for move in open_ if move.kind == kind and set(rest) <= _parts(move, view)]
    if kind in fitting:  # a bare take is of the top card, however deep others may go
        return kind
    if len(fitting) > 1:
        raise IllegalAction(f"say which: {', '.join(fitting)}")
    if fitting:
        return fitting[0]
    clearest = presenter.spelled_out(kind, rest, view)
    missing = FORMS[kind].replace("[=CARD]", "").split()[len(clearest.split()) - 1 :]
    if missing and needs_card(kind) and kind != "meld" and set(rest) <= CODES.keys():
        in_full = " ".join([clearest, *missing])
        raise IllegalAction(f"no {clearest!r} is open to you; to be told why, type {in_full}")
    return clearest


def _clean(word: str) -> str:
    with suppress(CardError):
        return "=".join(map(card_name, word.split("=")))
    return word


def _kind(verb: str, has_cards: bool, view: View, open_kinds: set[str]) -> str:
    """The kind of move that a word begins, and by choice one that is open."""
    presenter = presenter_of(view.rules)
    kinds = sorted(presenter.move_kinds(view.rules), key=lambda kind: needs_card(kind) != has_cards)
    meant = [kind for kind in kinds if kind.replace("-", "").startswith(verb.replace("-", ""))]
    answers = [kind for kind in kinds if presenter.kinds[kind].answer.startswith(verb)]
    if len(open_kinds.intersection(answers)) < 2:  # or else yes could mean either
        meant += answers
    if not verb or not meant:
        raise IllegalAction(f"{quoted(verb)} is not a move: type {' or '.join(sorted(open_kinds))}, or help")
    usable = {kind for kind in open_kinds if not has_cards or FORMS[kind] or "{card}" in presenter.kinds[kind].deed}
    return next((kind for kind in meant if kind in usable), meant[0])


def _parts(move: Action, view: View) -> set[str]:
    """The words that may be typed after the move's verb. One that is told with a card but plays none takes the top."""
    if not move.card and "{card}" in presenter_of(view.rules).kind_of(move, view).deed:
        return {view.discard_pile[-1]}
    return {*move.split()[1:], move.card or ""}


class Session:
    """A game that waits between the hands of a match. One opponent fills all the other seats."""

    seat = 0  # the person's

    def __init__(self, game: Game, opponents: Sequence[Agent]) -> None:
        others = game.rules.players - 1
        if len(opponents) not in (1, others):
            raise RummyError(f"a table of {others + 1} needs 1 opponent or {others}, not {len(opponents)}")
        for agent in opponents:
            agent._check(game.rules)
        self.game = game
        self._seated = seated = [None, *(opponents[place % len(opponents)] for place in range(others))]
        self.names = Names([agent.name if agent else PERSON for agent in seated])
        self.title = f"{game.rules.name} against {listed(self.names[1:])}"
        self.lock = threading.Lock()  # for a server to hold, as long as an agent thinks
        self.moment = 0  # counts every change
        self.changed_at = time.time()
        self.failure: AgentError | None = None  # which ends the game
        self._held = self.view.hand  # by the person, before their latest move
        self._driver = GameDriver(game, seated, agents_key(game.seed))

    @property
    def view(self) -> View:
        return self.game.view(self.seat)

    @property
    def picked_up(self) -> list[str]:
        """The cards that the person has gained since their latest move began, or else the one drawn in this turn."""
        view = self.view
        gained = list((Counter(view.hand) - Counter(self._held)).elements())
        return gained or [card for card in [view.drawn] if card and card in view.hand]

    @property
    def agent_to_move(self) -> bool:
        return self.game.seat not in (None, self.seat) and not self.failure

    @property
    def is_over(self) -> bool:
        """Whether there is no hand to come."""
        return bool(self.failure or self.game._live["match_over"])

    def play(self, typed: str) -> None:
        """Make the person's move, given in any of the ways that `parse_move` reads."""
        if (view := self.view).mover != self.seat:
            raise IllegalAction("the hand is over" if view.mover is None else "it is not your move")
        self.game.play(parse_move(typed, view))
        self._held = view.hand
        self._drive(self._driver.end_hand)

    def let_agent_move(self) -> None:
        if not self.agent_to_move:
            raise RummyError("no agent is to move")
        self._drive(self._driver.step, self._driver.end_hand)

    def _drive(self, *steps: Callable[[], object]) -> None:
        try:
            for step in steps:
                step()
        except AgentError as failure:
            self.failure = failure
        self.moment, self.changed_at = self.moment + 1, time.time()

    def deal_next(self) -> None:
        if self.is_over or not self.game.is_over:
            raise RummyError("the game is over" if self.is_over else "this hand is not over yet")
        self._drive(self._driver.next_hand)
        self._held = self.view.hand

    def record(self) -> Record:
        """The hands so far. One that is still in play is left out, as its record would show every card."""
        hands = named_record(self.game, self._seated).hands[: len(self.game.outcomes) + bool(self.failure)]
        if not hands:
            raise RecordError("no hand has been finished yet")
        return Record(hands)

    def close(self) -> None:
        with self.lock:
            self._driver.close()
