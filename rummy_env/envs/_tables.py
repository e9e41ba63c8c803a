"""Many games side by side: what every batched environment is made of."""

import warnings
from typing import Any

import numpy as np

from rummy_env._base.checks import checked_seed, whole_number
from rummy_env._base.errors import IllegalAction, RummyError, quoted, unknown
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._kernel.rng import RNG
from rummy_env.envs._encode import drive

MAX_ENVS = 65_536
ILLEGAL_MODES = ("raise", "random")


def deal_cycle(setup: Setup) -> int:
    """How many deal numbers episodes start from in turn, so that lone Kentucky hands go through the contracts."""
    return 1 if setup.match or setup.contract else len(setup.rules.contracts) or 1


class Referee:
    """Answers illegal actions: with a refusal, or with a random legal move and one warning."""

    def __init__(self, setup: Setup, illegal: str) -> None:
        if not isinstance(illegal, str) or illegal not in ILLEGAL_MODES:
            raise RummyError(unknown("answer to illegal actions", illegal, ILLEGAL_MODES))
        self._setup, self.raises, self._has_warned = setup, illegal == "raise", False
        self.rng = np.zeros(1, RNG)

    def reseed(self, seed: int) -> None:
        self.rng["state"] = np.random.SeedSequence(seed).generate_state(1, np.uint64)

    def random_actions(self, states: np.ndarray, rows: np.ndarray) -> np.ndarray:
        actions = np.empty(len(rows), np.int64)
        drive.choose_at_random(states, rows, self.rng, actions)
        return actions

    def reason(self, state: np.ndarray, action: int) -> str:
        try:
            game_in(self._setup, state).play(action)
        except IllegalAction as refusal:
            return str(refusal)
        raise AssertionError(f"action {action} is legal")

    def substitutes(self, states: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """The moves to make in place of these illegal ones. An id that is no action at all is always refused."""
        unknown_ids = np.flatnonzero((actions < 0) | (actions >= self._setup.action_count))
        if self.raises or len(unknown_ids) or not self._has_warned:
            at = unknown_ids[0] if len(unknown_ids) else 0
            reason = self.reason(states[rows[at] : rows[at] + 1], int(actions[at]))
            if self.raises or len(unknown_ids):
                raise IllegalAction(f"environment {rows[at]}: {reason}" if len(states) > 1 else reason)
            self._has_warned = True
            advice = "Use the action mask, or pass illegal='raise'. Further ones are only counted"
            warnings.warn(f"An illegal action was replaced by a random legal move ({reason}). {advice}.", stacklevel=4)
        return self.random_actions(states, rows)


def action_ids(actions: Any, count: int) -> np.ndarray:
    """A copy of the actions given to a step."""
    try:
        given = np.asarray(actions)
    except ValueError:
        given = np.empty(0)
    if given.shape != (count,) or (count and given.dtype.kind not in "iu"):
        got = f"{given.dtype} of shape {given.shape}" if given.size else quoted(actions)
        raise IllegalAction(f"step needs whole numbers of shape ({count},), an action id each, not {got}")
    return given.astype(np.int64)


def game_in(setup: Setup, state: np.ndarray) -> Game:
    """A copy of a one-element state array, as a game."""
    return Game._around(setup, _copied(setup, state))


def _copied(setup: Setup, states: np.ndarray) -> np.ndarray:
    return states.view(np.uint8).copy().view(setup.family.state_record)


class Tables:
    """Kernel states, dealt episode after episode. A table's deals depend on the seed and on no move.

    Attributes:
        turns: for each table, its row plus the number of its episode. The learner's seat and the contract follow it.
        alone: flags the tables that have a seed of their own. Each deals as a single table with that seed would.
    """

    def __init__(self, setup: Setup, count: int, seed: int | None, illegal: str) -> None:
        self.setup, self.referee = setup, Referee(setup, illegal)
        self.rows = np.arange(whole_number("num_envs", count, 1, MAX_ENVS))
        self._attach(setup.states(len(self.rows), seed=0))
        self.reseed(checked_seed(seed))

    def _attach(self, states: np.ndarray) -> None:
        self.states, self.views = states, states["live_view"]
        self.movers = self.views["mover"]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("views", "movers")}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._attach(_copied(self.setup, self.states))

    def reseed(self, seed: int) -> None:
        self.seed = self.states["seed"] = checked_seed(seed)
        self.turns, self.alone = self.rows - 1, np.zeros(len(self.rows), np.bool_)
        self.referee.reseed(seed)

    def reseed_alone(self, row: int, seed: int) -> None:
        self.states["seed"][row], self.turns[row], self.alone[row] = seed, -1, True

    def begin(self, rows: np.ndarray) -> None:
        alone, cycle = self.alone[rows], deal_cycle(self.setup)
        drive.start(self.states, rows[~alone], self.turns, cycle)
        for row in rows[alone]:
            drive.start(self.states[row : row + 1], self.rows[:1], self.turns[row : row + 1], cycle)

    def checked(self, actions: Any, rows: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """From an action for every table: a legal move for each of `rows`, and which were illegal. No game changes."""
        given = action_ids(actions, len(self.rows))
        return self.made_legal(self.rows, given) if rows is None else self.made_legal(rows, given[rows])

    def made_legal(self, rows: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `checked`, from an action for each of `rows`. Illegal ones are replaced where they lie."""
        illegal = np.empty(len(rows), np.bool_)
        if drive.find_illegal(self.states, rows, moves, illegal):
            moves[illegal] = self.referee.substitutes(self.states, rows[illegal], moves[illegal])
        return moves, illegal

    def step(self, rows: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """Make legal moves, and return the rows in which they end the hand."""
        ended = np.empty(len(rows), np.int64)
        return ended[: drive.step(self.states, rows, actions, ended)]

    def deal_on(self, ended: np.ndarray) -> np.ndarray:
        """Deal the next hand of each match that goes on, and return the rows whose episode is over."""
        if not self.setup.match:
            return ended
        over = self.views["match_over"][ended] != 0
        drive.next_hands(self.states, ended[~over])
        return ended[over]

    def endings(self, over: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`terminated` and `truncated` for every table."""
        flags = np.zeros((2, len(self.rows)), np.bool_)
        drive.mark_endings(self.states, self.rows, over, flags)
        return flags[0], flags[1]

    def game(self, row: int) -> Game:
        row = whole_number("index", row, 0, len(self.rows) - 1)
        return game_in(self.setup, self.states[row : row + 1])
