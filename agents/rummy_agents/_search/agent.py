"""`search` as an agent."""

import hashlib
from operator import itemgetter

import numba
import numpy as np
from numba import types

from rummy_agents._core.agent import Agent
from rummy_agents._core.compiled_agent import CompiledPlayer
from rummy_agents._core.faults import AgentError
from rummy_agents._core.function_pointers import CompiledPolicy
from rummy_agents._core.policy import compiled_address
from rummy_agents._core.spec import parse
from rummy_agents._registry.make import make
from rummy_agents._search.policy import play
from rummy_agents._search.rollouts import PARAMS, READER, memory_record, try_every_move
from rummy_agents._td.champion import oldest_network, reader_for
from rummy_agents._td.network import ValueNetwork
from rummy_env._base.errors import quoted
from rummy_env._family.interface import family_of
from rummy_env._game.view import View
from rummy_env._kernel.rng import RNG, branch
from rummy_env._rules.actions import Action
from rummy_env._rules.options import Rules

MAX_SAMPLES = 100_000
MAX_MARGIN = 100
_BASES_OF_VERSION_2 = {"champion": 2, "master": 1, "search": 2}
_BATCH = 64  # worlds between chances to interrupt
_HANDS_A_SAMPLE = 20  # what each sample adds to the cost of a seat's hand, in whole hands of the base


class Search(Agent):
    """Monte Carlo search on top of a compiled agent.

    Args:
        base: proposes each move, and plays every seat in the rollouts.
        samples: the worlds on which the best moves are compared.
        margin: by how many standard errors another move must beat the base's.
    """

    def __init__(self, base: Agent | str = "greedy", samples: int = 256, margin: float = 1.5) -> None:
        if type(samples) is not int or not 2 <= samples <= MAX_SAMPLES:
            raise AgentError(f"samples must be a whole number from 2 to {MAX_SAMPLES:,}, not {quoted(samples)}")
        if type(margin) not in (int, float) or not 0 <= margin <= MAX_MARGIN:
            raise AgentError(f"margin must be a number from 0 to {MAX_MARGIN}, not {quoted(margin)}")
        self._base, self._samples, self._margin = make(base), samples, margin

    def _reader(self, rules: Rules) -> ValueNetwork:
        """The network whose beliefs deal the worlds, and whose match equity values their ends."""
        return reader_for(rules)

    def _compiled_base(self, rules: Rules) -> CompiledPolicy:
        compiled = self._base._compiled(rules)
        if compiled is None:
            raise AgentError(f"search needs a compiled agent as its base, and {self._base.name} is not one")
        return compiled

    def _check(self, rules: Rules) -> None:
        self._base._check(rules)
        self._compiled_base(rules)

    def _compiled(self, rules: Rules) -> CompiledPolicy:
        base, family = self._compiled_base(rules), family_of(rules)
        size = -(-base.memory.itemsize // 16) * 16  # so that each seat's is aligned
        reader = itemgetter(*READER)(self._reader(rules).params(rules))
        params = np.array([(self._samples, base.code, base.params.ctypes.data, size, self._margin, *reader)], PARAMS)
        memory = memory_record(family.state_record, rules.players, size)
        records = (family.view_record, PARAMS, memory["work"], RNG)
        return CompiledPolicy(
            compiled_address(play, types.int64, *map(numba.from_dtype, records)), params, memory, (base,)
        )

    def _fingerprint_for(self, rules: Rules) -> str:
        beliefs = hashlib.sha256(b"".join(layer.tobytes() for layer in self._reader(rules).beliefs.layers)).hexdigest()
        return self._fingerprint + self._base._fingerprint_for(rules) + beliefs

    def _seat(self, rules: Rules, seat: int, key: int) -> "SearchPlayer":
        return SearchPlayer(self._compiled(rules), rules, key)

    def _microseconds(self, rules: Rules) -> float:
        return self._base._microseconds(rules) * rules.players * self._samples * _HANDS_A_SAMPLE


class SearchOfVersion2(Search):
    """It plays as it did, so a shipped base that names no version has the one of its time."""

    def __init__(self, base: Agent | str = "greedy", samples: int = 256, margin: float = 1.5) -> None:
        named = parse((base := make(base)).spec or "object")
        version = named.params.get("version", _BASES_OF_VERSION_2.get(named.source.lower()))
        super().__init__(make(base, version=version) if base.version and version else base, samples, margin)

    def _reader(self, rules: Rules) -> ValueNetwork:
        return oldest_network(rules)


class SearchPlayer(CompiledPlayer):
    has_values = True

    def outcomes(self, view: View) -> np.ndarray:
        """The points from each legal move (a column) in each sampled world (a row). Asking does not change its play."""
        return self.play_outs(view)[..., 0]

    def play_outs(self, view: View) -> np.ndarray:
        """As `outcomes`, with a third axis: the points, and the chance of winning the match that they leave."""
        self._ready(view)
        params, work = self._handles.policies[0].params, self._handles.memories[0]["work"]
        found = np.empty((params["samples"][0], len(view.legal_actions()), 2))
        key = int(self._handles.handles["rng"]["state"][0]) >> 1
        for first in range(0, len(found), _BATCH):
            try_every_move(view._records, params, work, branch(key, first), found[first : first + _BATCH])
        return found

    def values(self, view: View) -> dict[Action, float]:
        means = self.outcomes(view).mean(axis=0).tolist()
        return dict(zip(view.legal_actions(), means, strict=True))
