"""Training in rounds: workers play with the round's network while the one before it is fitted to their examples.

A round's play is a fixed set of chunks, so what is learned depends on the seed and not on the number of workers.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from rummy_agents._agent import Agent, AgentError, Player, agents_key, one_line
from rummy_agents._beliefs import learning
from rummy_agents._slots import Lineup, Program
from rummy_agents._td import experience, network
from rummy_agents._td.agent import brain_program
from rummy_agents._td.worth import STEPS, winning_chances
from rummy_env._game import Game
from rummy_env._kernel.chance import branch
from rummy_env._rules import Rules
from rummy_env._setup import Setup

CHUNKS_A_ROUND = 8
PAST_SELVES = 4
ROUNDS_BETWEEN_SELVES = 25
VALUE_RATE, BELIEF_RATE = 1e-3, 0.03
PASSES = 3  # over each round's examples
TRACE = 0.6
TEMPERATURE, TEMPERATURES = 0.25, {"kentucky": 0.75}

_PLAYED_BY_PYTHON = Program(0, np.zeros(1), np.dtype(np.int8))
_BELIEF_ROOM = 32_768


@dataclass(frozen=True)
class Pool:
    """Opponents, each with its share of the seats; and the share of the learner's own past selves."""

    agents: Sequence[tuple[Agent, float]]
    selves: float


class Learner:
    """All that a training run has learned so far. `arrays` is its checkpoint."""

    def __init__(self, rules: Rules, pool: Pool, seed: int, start: np.ndarray | None = None) -> None:
        self._setup, self._pool, self._seed = Setup(rules), pool, seed
        self._programs = [agent._program(rules) or _PLAYED_BY_PYTHON for agent, _ in pool.agents]
        self.brain = network.new_brain(np.random.default_rng(seed)) if start is None else start.copy()
        self._selves = np.repeat(self.brain, PAST_SELVES)
        self._moments = network.new_moments()
        self._gains = np.ones((2, STEPS + 1))
        self._counts = np.zeros(2, np.int64)  # rounds, hands

    @property
    def hands(self) -> int:
        return int(self._counts[1])

    def arrays(self) -> dict[str, np.ndarray]:
        brains = {"brain": self.brain.view(np.float32), "selves": self._selves.view(np.float32)}
        return brains | {"moments": self._moments, "gains": self._gains, "counts": self._counts}

    def restore(self, saved: Mapping[str, np.ndarray]) -> None:
        for name, array in self.arrays().items():
            if name not in saved or saved[name].shape != array.shape:
                raise AgentError(f"the checkpoint is damaged: it needs a tensor {name} of shape {array.shape}")
            array[:] = saved[name]

    def round(self, progress: float, workers: Executor) -> None:
        """Play and learn for one round, `progress` (0 to 1) of the way through the run."""
        number = int(self._counts[0])
        rng = np.random.default_rng([self._seed, number])
        brain, chances = self.brain.copy(), winning_chances(self._gains)
        selves = [brain_program(self._selves[at : at + 1], self._setup.rules) for at in range(PAST_SELVES)]
        keys = [branch(branch(self._seed, number), chunk) for chunk in range(CHUNKS_A_ROUND)]
        fading = max(1 - progress, 0.01)
        sessions = []
        for session, studied in workers.map(lambda key: self._play(key, brain, selves, chances), keys):
            learning.learn(self.brain["beliefs"], studied, BELIEF_RATE * fading / (1 + number / 10) ** 0.5, rng)
            self._gains += session["gains"] - self._gains / 200
            self._counts[1] += session["hands"]
            sessions.append(session)
        examples = tuple(
            np.concatenate([session[name][: session["examples"]] for session in sessions])
            for name in ("features", "heads", "targets")
        )
        for _ in range(PASSES):
            network.fit(self.brain, self._moments, examples, VALUE_RATE * fading, rng.permutation(len(examples[0])))
        self._counts[0] += 1
        if number % ROUNDS_BETWEEN_SELVES == 0 or number < PAST_SELVES:
            self._selves[:] = np.concatenate([self.brain, self._selves[:-1]])

    def _play(
        self, key: int, brain: np.ndarray, selves: list[Program], chances: np.ndarray
    ) -> tuple[np.void, np.ndarray]:
        players, programs = self._setup.rules.players, self._programs + selves
        lineup = Lineup([program for program in programs for _ in range(players)])
        shares = np.cumsum([share for _, share in self._pool.agents] + [self._pool.selves / PAST_SELVES] * PAST_SELVES)
        states, sessions = self._setup.states(2, key), np.zeros(1, experience.SESSION)
        session, studied = sessions[0], np.empty(_BELIEF_ROOM, learning.EXAMPLE)
        session["rng"]["state"] = branch(key, 0)
        session["trace"], session["temperature"] = TRACE, TEMPERATURES.get(self._setup.rules.game, TEMPERATURE)
        arguments = (states, sessions, brain, lineup.slots.reshape(-1, players), shares / shares[-1], chances, studied)
        guests = _Guests(self._setup, self._pool, states[:1], session)
        try:
            while (stop := experience.play_on(*arguments)) != experience.FULL:
                if stop == experience.ILLEGAL_MOVE:
                    raise AgentError("it moved illegally")
                guests.move()
        except Exception as error:
            raise guests.blame(error) from error
        finally:
            guests.leave()
        return session, studied[: session["belief_examples"]]


class _Guests:
    """The opponents that are not compiled, seated afresh for each game."""

    def __init__(self, setup: Setup, pool: Pool, state: np.ndarray, session: np.void) -> None:
        self._setup, self._pool, self._state, self._session = setup, pool, state, session
        self._players: dict[int, Player] = {}
        self._game_number = -1

    def move(self) -> None:
        if self._game_number != self._session["games"]:
            self.leave()
            self._game_number = int(self._session["games"])
        game = Game._around(self._setup, self._state)
        game._deals_on = False
        view = game.view()
        if view.seat not in self._players:
            agent, _ = self._pool.agents[self._session["opponents"][view.seat]]
            key = branch(branch(game.seed, self._game_number), view.seat)
            self._players[view.seat] = agent._seat(game.rules, view.seat, agents_key(key))
        game.play(self._players[view.seat].act(view))

    def blame(self, error: Exception) -> Exception:
        seat = self._state[0]["seen"]["mover"]
        member = self._session["opponents"][seat]
        if seat == self._session["seat"] or member >= len(self._pool.agents) or not self._session["games"]:
            return error
        name = self._pool.agents[member][0].name
        return AgentError(f"agent {name!r} failed in training: {one_line(error)}", name)

    def leave(self) -> None:
        while self._players:
            self._players.popitem()[1].close()
