"""Pickling jobs for other processes, so that each of those loads and compiles an agent only once."""

import io
import pickle
from functools import lru_cache
from typing import Any

import cloudpickle

from rummy_agents._core.agent import Agent


class Packer:
    def __init__(self) -> None:
        self._agents: dict[Agent, bytes] = {}

    def pack(self, job: object) -> bytes:
        file = io.BytesIO()
        _Pickler(file, self._agents).dump(job)
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, agents: dict[Agent, bytes]) -> None:
        super().__init__(file)
        self._agents = agents

    def reducer_override(self, thing: Any) -> Any:
        if not isinstance(thing, Agent):
            return super().reducer_override(thing)
        if thing not in self._agents:
            self._agents[thing] = cloudpickle.dumps(thing)
        return _agent, (self._agents[thing],)


@lru_cache(maxsize=128)
def _agent(pickled: bytes) -> Agent:
    return pickle.loads(pickled)


def run_pickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)()
