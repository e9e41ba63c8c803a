"""Training in rounds: workers play with the network, and then it is fitted to their examples.

A round's play is a fixed set of sessions, so what is learned depends on the seed and not on the number of workers.
The learner's opponents are a league: the given agents, its past selves, and exploiters trained to beat it alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import get_ident
from typing import Any

import numpy as np

from rummy_agents._beliefs.learning import learn_beliefs
from rummy_agents._core.agent import Agent
from rummy_agents._core.family import agent_family
from rummy_agents._core.nn.optimiser import Optimiser
from rummy_agents._core.process import Processes
from rummy_agents._core.weights import Weights
from rummy_agents._td.fitting import fit
from rummy_agents._td.network import NOT_FITTED, ValueNetwork
from rummy_agents._td.rule_ranges import any_rules, ranges_of
from rummy_agents._td.sessions import Experience, League, play_session
from rummy_agents._td.settings import WIDTHS, Tuning
from rummy_env._kernel.rng import branch
from rummy_env._rules.options import Rules

SESSIONS_A_ROUND = 16
PAST_SELVES, EXPLOITERS = 4, 2
ROUNDS_BETWEEN_SELVES = 25
BELIEF_RATE = 0.01
_EXPLOITERS_RATE = 3e-4
_ROUNDS_TO_READ_HANDS = 10  # before which the beliefs about melds are too little trained to be used


class TdLearner:
    """All that a training run has learned so far. With no `start`, it begins with an untrained network."""

    def __init__(
        self,
        rules: Rules,
        tuning: Tuning,
        opponents: Mapping[Agent, float],
        start: ValueNetwork | None,
        seed: int,
        workers: int,
    ) -> None:
        self._rules, self._tuning, self._opponents, self._seed = rules, tuning, opponents, seed
        inputs, rng = agent_family(rules.family).inputs, np.random.default_rng(seed)
        start = start or ValueNetwork.random(inputs, tuning.widths or WIDTHS, rng)
        grown = start.grown(inputs, tuning.widths or start.value.widths[1:-1], rng)
        self._network = grown.having(is_sound=True, early_care=tuning.early_care, last_hand=NOT_FITTED)
        self._rounds = np.zeros(1, np.int64)
        self._fitter, self._belief_fitter = Optimiser(self._network.value), Optimiser(self._network.beliefs)
        self._selves = [deepcopy(self._network) for _ in range(PAST_SELVES)]
        self._exploiters = [deepcopy(self._network) for _ in range(EXPLOITERS if tuning.exploiter_rounds else 0)]
        self._exploiter_is_due = False
        self._workers = ThreadPoolExecutor(workers)
        self._processes: dict[int, Processes] = defaultdict(Processes)  # each thread's, for users' bots

    def state(self) -> dict[str, np.ndarray]:
        networks = enumerate([self._network, *self._selves, *self._exploiters])
        arrays = {f"{number}/{name}": array for number, each in networks for name, array in each.tensors().items()}
        return arrays | self._fitter.state("value") | self._belief_fitter.state("beliefs") | {"rounds": self._rounds}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        for name, array in self.state().items():
            array[:] = state[name]

    def weights(self, recipe: dict[str, Any]) -> Weights:
        ranges = {"rule_ranges": ranges_of(self._rules.family)} if self._tuning.other_rules else {}
        learned = self._network.having(reads_hands=True) if self._rounds[0] >= _ROUNDS_TO_READ_HANDS else self._network
        return deepcopy(learned).weights(self._rules, recipe | ranges)

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)
        for processes in self._processes.values():
            processes.close()

    def begin(self, seed: int) -> None:
        self._seed = seed
        self._exploiter_is_due = bool(self._tuning.exploiter_rounds and self._rounds[0])

    def learn(self, progress: float) -> tuple[int, dict[str, float]]:
        """Play and learn for one round, `progress` (0 to 1) of the way through the run. A step is a hand."""
        tuning, number, fading = self._tuning, int(self._rounds[0]), max(1 - progress, 0.01)
        rng, charted = np.random.default_rng([self._seed, number]), {}
        if self._exploiter_is_due:
            self._exploiter_is_due, charted = False, {"td/exploiter's points a hand": self._train_an_exploiter(rng)}
        tables = [self._any_rules(rng) for _ in range(SESSIONS_A_ROUND)]
        singles, pairs, beliefs, hands, points = self._play(self._network, self._league(), tables, tuning, rng)
        fit(self._fitter, singles, pairs, tuning.learning_rate * fading, rng)
        belief_rate = BELIEF_RATE * fading / (1 + number / 5) ** 0.5
        learn_beliefs(self._belief_fitter, np.concatenate(beliefs), belief_rate, rng)
        self._rounds += 1
        if number % ROUNDS_BETWEEN_SELVES == 0 or number < PAST_SELVES:
            self._selves = [deepcopy(self._network), *self._selves[:-1]]
        return sum(hands), charted | {"td/points a hand": sum(points) / sum(hands)}

    def _any_rules(self, rng: np.random.Generator) -> Rules:
        return any_rules(self._rules.family, rng) if rng.random() < self._tuning.other_rules else self._rules

    def _league(self) -> League:
        own, total, networks = self._tuning.self_play, sum(self._opponents.values()), self._selves + self._exploiters
        given = [(agent, weight / total * (1 - own)) for agent, weight in self._opponents.items()]
        return [*given, *((network, own / len(networks)) for network in networks)]

    def _play(
        self, network: ValueNetwork, league: League, tables: Sequence[Rules], tuning: Tuning, rng: np.random.Generator
    ) -> Iterator[tuple[Any, ...]]:
        """Play a session for each of the rules. Give each field of an `Experience`, for the sessions in order."""
        key = int(rng.integers(2**62))

        def play(rules: Rules, number: int) -> Experience:
            processes = self._processes[get_ident()] if rules == self._rules else None  # other rules seldom recur
            return play_session(rules, network, league, tuning, branch(key, number), processes)

        return zip(*self._workers.map(play, tables, range(len(tables))), strict=True)

    def _train_an_exploiter(self, rng: np.random.Generator) -> float:
        """Train a copy of the learner against the learner alone, and enter it in the league. Return its last score."""
        exploiter, tuning = deepcopy(self._network), self._tuning.model_copy(update={"mirror": 0})
        fitter, tables = Optimiser(exploiter.value), [self._rules] * SESSIONS_A_ROUND
        for number in range(tuning.exploiter_rounds):
            singles, pairs, _, hands, points = self._play(exploiter, [(self._network, 1.0)], tables, tuning, rng)
            fit(fitter, singles, pairs, _EXPLOITERS_RATE * (1 - number / tuning.exploiter_rounds), rng)
        self._exploiters = [exploiter, *self._exploiters[:-1]]
        return float(sum(points) / sum(hands))
