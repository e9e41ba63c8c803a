"""The learner's seat at many tables. The Gymnasium and Stable-Baselines3 environments are adapters over it."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from rummy_agents._envs.opponents import Opponents, OpponentsLike
from rummy_env._base.checks import checked_seed, whole_number
from rummy_env._base.errors import RummyError, unknown
from rummy_env._game.deal import Deal
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._game.view import View
from rummy_env._kernel.layout import NOBODY, PASS
from rummy_env._rules.options import GameLike, rules
from rummy_env.envs._observer import History, Observer
from rummy_env.envs._rewards import Reward, Rewards, Shaping
from rummy_env.envs._tables import Tables


class Moved(NamedTuple):
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    over: np.ndarray  # the rows that are either


def unbatched(batch: Any) -> list[Any]:
    """The rows of an array, or of a dict of arrays."""
    if isinstance(batch, dict):
        return [dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True)]
    return list(batch)


class LearnerSeats:
    """Between calls, the learner is to move at every table whose episode is not over.

    A game can end before the learner's first move, as when an opponent knocks at once. Its score must still be paid,
    so it is an episode of one step, in which the only action is `pass`.

    Attributes:
        tallies: for each table's episode so far, the learner's `seat`, its `score` and its `illegal_actions`.
    """

    def __init__(
        self,
        game: GameLike,
        opponents: OpponentsLike,
        num_envs: int,
        *,
        seed: int | None = None,
        seat: int | None = None,
        players: int | None = None,
        match: bool = False,
        melding: str = "auto",
        contract: int | None = None,
        features: bool = False,
        history: History = False,
        hidden: bool = False,
        reward: Reward = "score",
        shaping: Shaping = 0.0,
        gamma: float = 1.0,
        illegal: str = "random",
        **others: Any,
    ) -> None:
        for name in others:
            raise RummyError(f"{unknown('option', name, OPTIONS)} (rule options go to rummy_env.rules)")
        self.setup = setup = Setup(rules(game, players=players), match, melding, contract)
        self.observer = Observer(setup, features, history, hidden, fixed_shapes=True)
        seen = self.observer.spaces()
        self.observation_space = spaces.Dict(seen) if history else seen["observation"]
        self.rewards = Rewards(setup, reward, shaping, gamma)
        self._fixed_seat = None if seat is None else whole_number("seat", seat, 0, setup.rules.players - 1)
        self.tables = Tables(setup, num_envs, seed, illegal)
        self.opponents = Opponents(opponents, self.tables)
        self.rows, count = self.tables.rows, len(self.tables.rows)
        self._seats, self._illegal = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._scores, self._owed, self._potentials = np.zeros(count), np.zeros(count), np.zeros(count)
        self._unplayed = np.zeros(count, np.bool_)  # flags the games that ended before the learner's first move
        self._has_begun = False

    @property
    def tallies(self) -> dict[str, np.ndarray]:
        return {"seat": self._seats, "score": self._scores, "illegal_actions": self._illegal}

    def reset(
        self, seed: int | Sequence[int | None] | None, deals: Sequence[Deal | None], rows: np.ndarray | None = None
    ) -> None:
        """Begin episodes at some tables, by default all. `deals` and a list of seeds cover every table."""
        rows = self.rows if rows is None else rows
        if len(rows) < len(self.rows):
            self._begun()
        chosen = {row: deal for row in rows.tolist() if (deal := deals[row]) is not None}
        for deal in {id(deal): deal for deal in chosen.values()}.values():
            Game._at(self.setup, 0, 0, 0)._stack(deal)  # refuses a bad deal while nothing has changed
        if isinstance(seed, list | tuple | np.ndarray):
            self._reseed_alone(seed, rows)
        elif seed is not None:
            self.tables.reseed(seed)  # type: ignore[arg-type]
            self.opponents.reseed()
        self._has_begun = True
        self.begin(rows, chosen)

    def _reseed_alone(self, seeds: Sequence[int | None] | np.ndarray, rows: np.ndarray) -> None:
        if len(seeds) != len(self.rows):
            raise RummyError(f"a list of seeds needs one for each of {len(self.rows)} environments, not {len(seeds)}")
        for row, seed in {row: checked_seed(seeds[row]) for row in rows.tolist() if seeds[row] is not None}.items():
            self.tables.reseed_alone(row, seed)
            self.tables.referee.reseed(seed)
            self.opponents.reseed_alone(row, seed)

    def change_rewards(self, **options: Any) -> None:
        """Pay by another `reward`, `shaping` or `gamma` from the next step on."""
        rewards = Rewards(self.setup, **self.rewards.options | options)
        if self._has_begun:
            self._potentials = self._potentials_of(self.rows, rewards)
        self.rewards = rewards

    def begin(self, rows: np.ndarray, deals: Mapping[int, Deal] | None = None) -> None:
        """Begin episodes, and let the opponents play until the learner is to move."""
        tables = self.tables
        tables.begin(rows)
        for row, deal in (deals or {}).items():
            Game._around(self.setup, tables.states[row : row + 1])._stack(deal)
        rotating = tables.turns[rows] % self.setup.rules.players
        self._seats[rows] = rotating if self._fixed_seat is None else self._fixed_seat
        self._illegal[rows] = self._scores[rows] = self._owed[rows] = self._unplayed[rows] = 0
        self.opponents.seat(rows, self._seats[rows])
        self._unplayed[self._let_opponents_play(rows)] = True
        if self.rewards.is_shaped:
            self._potentials[rows] = self._potentials_of(rows, self.rewards)

    def _potentials_of(self, rows: np.ndarray, rewards: Rewards) -> np.ndarray:
        return rewards.potentials(self.tables.states, rows, self._seats[rows]) * ~self._unplayed[rows]

    def step(self, actions: Any, rows: np.ndarray | None = None) -> Moved:
        """Make the learner's moves at some tables, by default all, and the replies. No episode is restarted."""
        tables, rows = self._begun(), self.rows if rows is None else rows
        moving = self._played(rows)
        moves, illegal = tables.checked(actions, None if moving is self.rows else moving)
        self._illegal[moving] += illegal
        tables.step(moving, moves)
        return self.respond(rows)

    def respond(self, rows: np.ndarray) -> Moved:
        """Make the opponents' replies at tables where the learner has just moved, and pay it."""
        tables, moving = self.tables, self._played(rows)
        over = self._let_opponents_play(moving)
        if moving is not rows:
            over = np.concatenate([over, rows[self._unplayed[rows]]])
            self._unplayed[rows] = False
        terminated, truncated = tables.endings(over)
        rewards, self._owed = self._owed, np.zeros(len(self.rows))
        if self.rewards.is_shaped:
            after = self._potentials_of(rows, self.rewards)
            rewards[rows] += self.rewards.shaped(self._potentials[rows], after, (terminated | truncated)[rows])
            self._potentials[rows] = after
        return Moved(rewards, terminated, truncated, over)

    def _played(self, rows: np.ndarray) -> np.ndarray:
        return rows[~self._unplayed[rows]] if np.count_nonzero(self._unplayed) else rows

    def _let_opponents_play(self, rows: np.ndarray) -> np.ndarray:
        """Play until the learner is to move. Return the rows whose episode ends before that."""
        tables, driver, over = self.tables, self.opponents.driver, rows[:0]
        while len(rows) and len(ended := driver.advance(rows)):
            seats = self._seats[ended]
            self._owed[ended] += self.rewards.of_hands(tables.states, ended)[np.arange(len(ended)), seats]
            self._scores[ended] += tables.views["scores"][ended, seats]
            if not self.setup.match:
                return driver.deal_on(ended)
            over = np.concatenate([over, driver.deal_on(ended)])
            rows = ended[tables.movers[ended] != NOBODY]
        return over

    def observe(self, rows: np.ndarray) -> tuple[Any, np.ndarray]:
        """A batch from `observation_space`, and the masks."""
        asked = self._begun().states, rows, self._seats[rows]
        observations, masks = self.observer(*asked)
        if np.count_nonzero(self._unplayed):
            masks[:, PASS] |= self._unplayed[rows]
        histories = self.observer.histories(*asked)
        return {"observation": observations} | histories if histories else observations, masks

    def hidden_cards(self) -> dict[str, np.ndarray]:
        """For every table, what the learner cannot see, if `hidden` asks for that."""
        return self.observer.hidden_cards(self.tables.states, self.rows, self._seats)

    def won(self, rows: np.ndarray) -> np.ndarray:
        """The learner's share of the win in finished episodes."""
        return self.tables.views["match_wins"][rows, self._seats[rows]]

    def view(self, row: int) -> View:
        view = View._of(self.setup, self._begun().states[row : row + 1], int(self._seats[row]))
        if self._unplayed[row]:
            view._record["legal"][0], view._record["legal_count"] = PASS, 1
        return view

    def _begun(self) -> Tables:
        if not self._has_begun:
            raise RummyError("call reset() first")
        return self.tables


OPTIONS = [name for name in inspect.signature(LearnerSeats).parameters if name != "others"]
