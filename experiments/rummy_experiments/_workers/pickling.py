"""Pickling jobs for other processes, so that each thread there loads and compiles an agent only once in a run."""

import io
import pickle
import threading
import uuid
from functools import lru_cache
from typing import Any

import cloudpickle

from rummy_agents._core.agent import Agent


class Packer:
    """Pickles one run's jobs. With `portable`, a bot's file travels inside them, for machines that lack it."""

    def __init__(self, portable: bool = False) -> None:
        self._portable, self._run = portable, uuid.uuid4().hex
        self._agents: dict[Agent, tuple[str, int, bytes]] = {}

    def pack(self, job: object) -> bytes:
        file = io.BytesIO()
        _Pickler(file, self).dump(job)
        return file.getvalue()

    def packed(self, agent: Agent) -> tuple[str, int, bytes]:
        if agent not in self._agents:
            pickled = cloudpickle.dumps(agent._portable() if self._portable else agent)
            self._agents[agent] = self._run, len(self._agents), pickled
        return self._agents[agent]


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, packer: Packer) -> None:
        super().__init__(file)
        self._packer = packer

    def reducer_override(self, thing: Any) -> Any:
        return (_agent, self._packer.packed(thing)) if isinstance(thing, Agent) else super().reducer_override(thing)


def _agent(run: str, number: int, pickled: bytes) -> Agent:
    return _loaded(threading.get_ident(), run, number, pickled)


@lru_cache(maxsize=128)
def _loaded(thread: int, run: str, number: int, pickled: bytes) -> Agent:
    """A network is made on first use and may load a checkpoint then, so no two runs or threads share one."""
    return pickle.loads(pickled)


def run_pickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)()
