"""Training in rounds: workers play with the network as the round found it, while it is fitted to their examples.

A round's play is a fixed set of chunks, so what is learned depends on the seed and not on the number of workers.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from rummy_agents._beliefs import learning
from rummy_agents._core.agent import Agent, IllegalMove
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles
from rummy_agents._core.weights import About, Weights
from rummy_agents._td import network, self_play
from rummy_agents._td.agent import network_policy
from rummy_agents._td.match_equity import STEPS, winning_chances
from rummy_agents._td.moves import FEATURES, HEADS, HIDDEN, VERSION
from rummy_agents._td.python_opponents import PythonOpponents
from rummy_env._game.setup import Setup
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules

CHUNKS_A_ROUND = 16
REVISITS = (0, 3, 6)  # as each chunk arrives, the network is fitted to the chunks that are this far back
PAST_SELVES = 4
ROUNDS_BETWEEN_SELVES = 25
BELIEF_RATE = 0.02

_PLAYED_BY_PYTHON = CompiledPolicy(0, np.zeros(1), np.dtype(np.int8))
_BELIEF_ROOM = 16_384


@dataclass(frozen=True)
class Recipe:
    """`opponents` share, by weight, the seats that the learner's past selves do not have."""

    opponents: Mapping[Agent, float]
    self_play: float
    learning_rate: float
    trace: float
    temperature: float
    start: np.ndarray | None = None


class TdLearner:
    """All that a training run has learned so far."""

    def __init__(self, rules: Rules, recipe: Recipe, seed: int, workers: int) -> None:
        self._setup, self._recipe, self._seed = Setup(rules), recipe, seed
        self._policies = [agent._compiled(rules) or _PLAYED_BY_PYTHON for agent in recipe.opponents]
        weights = np.array(list(recipe.opponents.values()))
        shares = [*weights / weights.sum() * (1 - recipe.self_play), *[recipe.self_play / PAST_SELVES] * PAST_SELVES]
        self._shares = np.cumsum(shares) / np.cumsum(shares)[-1]
        self._network = (
            network.new_network(np.random.default_rng(seed)) if recipe.start is None else recipe.start.copy()
        )
        self._selves = np.repeat(self._network, PAST_SELVES)
        self._moments = network.new_moments()
        self._gains = np.ones((2, STEPS + 1))
        self._rounds = np.zeros(1, np.int64)
        self._workers = ThreadPoolExecutor(workers)

    def state(self) -> dict[str, np.ndarray]:
        networks = {"brain": self._network.view(np.float32), "selves": self._selves.view(np.float32)}
        return networks | {"moments": self._moments, "gains": self._gains, "rounds": self._rounds}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        for name, array in self.state().items():
            array[:] = state[name]

    def weights(self, recipe: dict[str, Any]) -> Weights:
        rules, layers = self._setup.rules, {"layers": [FEATURES, *HIDDEN, HEADS]}
        about = About(
            algo="td",
            game=rules.name,
            rules=rules.options,
            observation_version=VERSION,
            architecture=layers,
            recipe=recipe,
        )
        return Weights(about, network.tensors_of(self._network.copy()))

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)

    def begin(self, seed: int) -> None:
        self._seed = seed

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        """Play and learn for one round, `progress` (0 to 1) of the way through the run. A step is a hand."""
        number = int(self._rounds[0])
        rng = np.random.default_rng([self._seed, number])
        frozen, chances = self._network.copy(), winning_chances(self._gains)
        selves = [network_policy(self._selves[at : at + 1], self._setup.rules) for at in range(PAST_SELVES)]
        keys = [branch(branch(self._seed, number), chunk) for chunk in range(CHUNKS_A_ROUND)]
        fading, sessions = max(1 - progress, 0.01), []
        for session, studied in self._workers.map(lambda key: self._play(key, frozen, selves, chances), keys):
            sessions.append(session)
            for back in REVISITS:
                if back < len(sessions):
                    self._fit(sessions[-1 - back], self._recipe.learning_rate * fading, rng)
            learning.learn(self._network["beliefs"], studied, BELIEF_RATE * fading / (1 + number / 5) ** 0.5, rng)
            self._gains += session["gains"] - self._gains / 400
        self._rounds += 1
        if number % ROUNDS_BETWEEN_SELVES == 0 or number < PAST_SELVES:
            self._selves[:] = np.concatenate([self._network, self._selves[:-1]])
        hands = sum(int(session["hands"]) for session in sessions)
        return hands, {"td/points a hand": sum(float(session["points"]) for session in sessions) / hands}

    def _fit(self, session: np.void, rate: float, rng: np.random.Generator) -> None:
        examples = tuple(session[name] for name in ("features", "heads", "targets"))
        network.fit(self._network, self._moments, examples, rate, rng.permutation(session["examples"]))

    def _play(
        self, key: int, frozen: np.ndarray, selves: list[CompiledPolicy], chances: np.ndarray
    ) -> tuple[np.void, np.ndarray]:
        players, policies = self._setup.rules.players, self._policies + selves
        seated = PolicyHandles([compiled for compiled in policies for _ in range(players)])
        states, sessions = self._setup.states(2, key), np.zeros(1, self_play.SESSION)
        session, studied = sessions[0], np.empty(_BELIEF_ROOM, learning.EXAMPLE)
        session["rng"]["state"] = branch(key, 0)
        session["trace"], session["temperature"] = self._recipe.trace, self._recipe.temperature
        arguments = (states, sessions, frozen, seated.handles.reshape(-1, players), self._shares, chances, studied)
        python_opponents = PythonOpponents(self._setup, list(self._recipe.opponents), states[:1], session)
        try:
            while (stop := self_play.play_on(*arguments)) != self_play.FULL:
                if stop == self_play.ILLEGAL_MOVE:
                    raise IllegalMove("moved illegally")
                python_opponents.move()
        except Exception as error:
            raise python_opponents.blame(error) from error.__cause__ or error
        finally:
            python_opponents.leave()
        return session, studied[: session["belief_examples"]]
