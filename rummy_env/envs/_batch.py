"""Thousands of games at once, with every seat played by the caller."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from rummy_env._base.errors import RummyError
from rummy_env._game.game import Game
from rummy_env._game.setup import Setup
from rummy_env._rules.options import GameLike, rules
from rummy_env.envs._observer import Observer, box
from rummy_env.envs._rewards import Reward, Rewards, Shaping
from rummy_env.envs._tables import Tables


@dataclass(frozen=True, eq=False)
class BatchStep:
    """A row for each game. A game that has just ended shows the start of its next episode.

    Attributes:
        observation, action_mask: those of `seat`, which is to move.
        rewards: what the last move paid to each seat, of shape (games, players).
        illegal: whether the last action was illegal, and a random move was made in its place.
    """

    observation: np.ndarray
    action_mask: np.ndarray
    seat: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    illegal: np.ndarray
    _over: np.ndarray = field(repr=False)  # the rows that ended, and for each of them:
    _last_movers: np.ndarray = field(repr=False)
    _finals: np.ndarray = field(repr=False)

    @cached_property
    def final_observations(self) -> np.ndarray:
        """How every seat saw the end of an episode, of shape (games, players, size); zeros where none ended."""
        finals = np.zeros((len(self.seat), *self._finals.shape[1:]), np.float32)
        finals[self._over] = self._finals
        return finals

    @cached_property
    def final_observation(self) -> np.ndarray:
        """How the seat that ended an episode saw its end; zeros where none ended."""
        final = np.zeros_like(self.observation)
        final[self._over] = self._finals[np.arange(len(self._over)), self._last_movers]
        return final


class BatchEnv:
    """`num_envs` games that move in step, and restart as they finish. The keywords are those of `env`."""

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 1024,
        *,
        seed: int | None = None,
        players: int | None = None,
        match: bool = False,
        melding: str = "auto",
        contract: int | None = None,
        features: bool = False,
        reward: Reward = "score",
        shaping: Shaping = 0.0,
        gamma: float = 1.0,
        illegal: str = "raise",
    ) -> None:
        setup = Setup(rules(game, players=players), match, melding, contract)
        self._observer, self._rewards = Observer(setup, features), Rewards(setup, reward, shaping, gamma)
        self._tables = Tables(setup, num_envs, seed, illegal)
        self.rules, self.num_envs, self.layout = setup.rules, len(self._tables.rows), self._observer.layout
        self.single_observation_space = box(self.layout.size)
        self.single_action_space: spaces.Discrete = spaces.Discrete(setup.action_count)
        self._seats: np.ndarray | None = None
        self._seat_cycle = np.tile(np.arange(self.rules.players), self.num_envs)

    def reset(self, seed: int | None = None) -> BatchStep:
        """Begin an episode in every game. With a seed, the deals start again from that seed's first."""
        tables = self._tables
        if seed is not None:
            tables.reseed(seed)
        tables.begin(tables.rows)
        if self._rewards.is_shaped:
            self._potentials = self._all_potentials()
        self._seats = tables.movers.copy()
        return self._restarted(tables.rows[:0], self._no_rewards(), np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> BatchStep:
        """Make one move in every game.

        Raises:
            IllegalAction: for the first illegal action, unless `illegal="random"`. No game has changed.
        """
        tables = self._started()
        moves, illegal = tables.checked(actions)
        rewards, over = self._no_rewards(), tables.step(tables.rows, moves)
        if len(over):
            rewards[over] = self._rewards.of_hands(tables.states, over)
            over = tables.deal_on(over)
        return self._restarted(over, rewards, illegal, moved=True)

    def random_actions(self) -> np.ndarray:
        """A legal action for every game, drawn evenly."""
        tables = self._started()
        return tables.referee.random_actions(tables.states, tables.rows)

    def game(self, index: int) -> Game:
        """A copy of one of the games as it stands, to look at or to play on."""
        return self._started().game(index)

    def _started(self) -> Tables:
        if self._seats is None:
            raise RummyError("call reset() first")
        return self._tables

    def _no_rewards(self) -> np.ndarray:
        return np.zeros((self.num_envs, self.rules.players), np.float32)

    def _every_seat(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        players = self.rules.players
        return rows.repeat(players), self._seat_cycle[: len(rows) * players]

    def _all_potentials(self) -> np.ndarray:
        potentials = self._rewards.potentials(self._tables.states, *self._every_seat(self._tables.rows))
        return potentials.reshape(self.num_envs, -1)

    def _restarted(self, over: np.ndarray, rewards: np.ndarray, illegal: np.ndarray, moved: bool = False) -> BatchStep:
        tables = self._tables
        assert self._seats is not None
        terminated, truncated = tables.endings(over)
        finals = self._observer(tables.states, *self._every_seat(over))[0]
        finals, last_movers = finals.reshape(len(over), self.rules.players, self.layout.size), self._seats[over]
        tables.begin(over)
        if moved and self._rewards.is_shaped:
            before, self._potentials = self._potentials, self._all_potentials()
            rewards += self._rewards.shaped(before, self._potentials, (terminated | truncated)[:, None])
        self._seats = tables.movers.copy()
        observations, masks = self._observer(tables.states, tables.rows, self._seats)
        seats, masks = self._seats.copy(), masks.view(np.bool_)
        return BatchStep(observations, masks, seats, rewards, terminated, truncated, illegal, over, last_movers, finals)
