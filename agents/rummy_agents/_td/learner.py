"""Training in rounds: workers play with the network as the round found it, while it is fitted to their examples.

A round's play is a fixed set of chunks, so what is learned depends on the seed and not on the number of workers.
The learner's opponents are a league: the given agents, its past selves, and exploiters trained to beat it alone.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from rummy_agents._beliefs import learning
from rummy_agents._core.agent import Agent
from rummy_agents._core.weights import About, Weights
from rummy_agents._td.chunks import Chunk, Member, Style, play_chunk
from rummy_agents._td.fitting import Fitter
from rummy_agents._td.moves import WIDTHS
from rummy_agents._td.network import copied, new_network, tensors_of, version_of
from rummy_agents._td.rule_ranges import any_rules, ranges_of
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules

CHUNKS_A_ROUND = 16
PAST_SELVES, EXPLOITERS = 4, 2
ROUNDS_BETWEEN_SELVES = 25
BELIEF_RATE = 0.02
_EXPLOITERS_RATE = 3e-4


@dataclass(frozen=True)
class Recipe:
    """The settings of `rummy train --algo td`, which docs/champion.md explains."""

    opponents: Mapping[Agent, float]
    self_play: float
    mirror: float
    other_rules: float
    exploiter_rounds: int
    learning_rate: float
    trace: float
    temperature: float
    version: int
    start: np.ndarray | None = None


class TdLearner:
    """All that a training run has learned so far."""

    def __init__(self, rules: Rules, recipe: Recipe, seed: int, workers: int) -> None:
        self._rules, self._recipe, self._seed = rules, recipe, seed
        rng = np.random.default_rng(seed)
        self._network = new_network(recipe.version, rng) if recipe.start is None else copied(recipe.start)
        self._fitter = Fitter(self._network)
        self._selves = np.repeat(self._network, PAST_SELVES)
        self._exploiters = np.repeat(self._network, EXPLOITERS if recipe.exploiter_rounds else 0)
        self._rounds = np.zeros(1, np.int64)
        self._exploiter_is_due = False
        self._workers = ThreadPoolExecutor(workers)

    def state(self) -> dict[str, np.ndarray]:
        networks = {"brain": self._network, "selves": self._selves, "exploiters": self._exploiters}
        arrays = {name: each.view(np.float32) for name, each in networks.items()}
        return arrays | self._fitter.state() | {"rounds": self._rounds}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        """A checkpoint from release 0.1.0 has another optimiser's arrays, so the optimiser starts afresh."""
        for name, array in self.state().items():
            if name in state:
                array[:] = state[name]

    def weights(self, recipe: dict[str, Any]) -> Weights:
        rules, version = self._rules, version_of(self._network)
        about = About(
            algo="td",
            game=rules.name,
            rules=rules.options,
            observation_version=version,
            architecture={"layers": [len(self._network[0]["first"]) - 1, *WIDTHS[version]]},
            recipe=recipe | ({"rule_ranges": ranges_of(rules.family)} if self._recipe.other_rules else {}),
        )
        return Weights(about, tensors_of(copied(self._network)))

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)

    def begin(self, seed: int) -> None:
        self._seed = seed
        self._fitter.forget()
        self._exploiter_is_due = bool(self._recipe.exploiter_rounds and self._rounds[0])

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        """Play and learn for one round, `progress` (0 to 1) of the way through the run. A step is a hand."""
        recipe, number, fading = self._recipe, int(self._rounds[0]), max(1 - progress, 0.01)
        rng, charted = np.random.default_rng([self._seed, number]), {}
        if self._exploiter_is_due:
            self._exploiter_is_due, charted = False, {"td/exploiter's points a hand": self._train_an_exploiter(rng)}
        style, hands, points = Style(recipe.trace, recipe.temperature, recipe.mirror), 0, 0.0
        tables = [self._any_rules(rng) for _ in range(CHUNKS_A_ROUND)]
        for chunk in self._play(self._network, self._league(), tables, style, rng):
            self._fitter.learn(chunk.examples, recipe.learning_rate * fading, rng)
            belief_rate = BELIEF_RATE * fading / (1 + number / 5) ** 0.5
            learning.learn(self._network["beliefs"], chunk.belief_examples, belief_rate, rng)
            hands, points = hands + chunk.hands, points + chunk.points
        self._rounds += 1
        if number % ROUNDS_BETWEEN_SELVES == 0 or number < PAST_SELVES:
            self._selves[:] = np.concatenate([self._network, self._selves[:-1]])
        return hands, charted | {"td/points a hand": points / hands}

    def _any_rules(self, rng: np.random.Generator) -> Rules:
        return any_rules(self._rules.family, rng) if rng.random() < self._recipe.other_rules else self._rules

    def _league(self) -> list[tuple[Member, float]]:
        """Each opponent and its share of the seats."""
        recipe, total = self._recipe, sum(self._recipe.opponents.values())
        networks = [copied(each) for each in np.concatenate([self._selves, self._exploiters])[:, None]]
        given = [(agent, weight / total * (1 - recipe.self_play)) for agent, weight in recipe.opponents.items()]
        return given + [(network, recipe.self_play / len(networks)) for network in networks]

    def _play(
        self,
        network: np.ndarray,
        league: Sequence[tuple[Member, float]],
        tables: Sequence[Rules],
        style: Style,
        rng: np.random.Generator,
    ) -> Iterator[Chunk]:
        """A chunk for each of the rules, in order, played by the network as it is now."""
        frozen, key = copied(network), int(rng.integers(2**62))
        keys = [branch(key, chunk) for chunk in range(len(tables))]
        return self._workers.map(lambda rules, key: play_chunk(rules, frozen, league, style, key), tables, keys)

    def _train_an_exploiter(self, rng: np.random.Generator) -> float:
        """Train a copy of the learner against the learner alone, and enter it in the league. Return its last score."""
        recipe, fitter, target = self._recipe, Fitter(copied(self._network)), [(copied(self._network), 1.0)]
        style = Style(recipe.trace, recipe.temperature, mirror=0)
        for number in range(recipe.exploiter_rounds):
            hands, points = 0, 0.0
            for chunk in self._play(fitter.network, target, [self._rules] * CHUNKS_A_ROUND, style, rng):
                fitter.learn(chunk.examples, _EXPLOITERS_RATE * (1 - number / recipe.exploiter_rounds), rng)
                hands, points = hands + chunk.hands, points + chunk.points
        self._exploiters[:] = np.concatenate([fitter.network, self._exploiters[:-1]])
        return points / hands
