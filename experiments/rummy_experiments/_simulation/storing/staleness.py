"""Checking that stored hands are still those that the agents would play, before a run reuses them.

Fingerprints and the list of a bot's files miss some changes, such as one to a library. Only playing shows those.
"""

from collections.abc import Sequence
from pathlib import Path

from rummy_agents._core.agent import Agent, AgentError
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.chunks import ChunkPlayer
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.storing.bot_files import changed_files
from rummy_experiments._simulation.storing.folder import ResultError
from rummy_experiments._simulation.storing.store import Store
from rummy_experiments._workers.pool import Workers

_DEALS, _MATCHES = 8, 1  # to play again at a table, each from every seat


def stale(folder: Path, agents: Sequence[Agent]) -> ResultError:
    """The refusal. A shipped agent cannot change within its version, so it is named only if all are shipped."""
    suspects = [agent for agent in agents if agent.version is None] or agents
    names = " or ".join(dict.fromkeys(repr(agent.name) for agent in suspects))
    return ResultError(
        f"{folder} holds hands that agent {names} now plays differently: choose a new folder; or, if the agent is "
        "unchanged but is not repeatable, go on with --no-verify (verify=False in Python)"
    )


class StalenessCheck:
    """Plays the first stored hands of enough tables to see each agent once. A slow agent is never asked again."""

    def __init__(self, folder: Path, workers: Workers) -> None:
        self._folder, self._workers = folder, workers
        self._passed: set[str] = set()

    def check(self, tables: Sequence[Table], stores: Sequence[Store]) -> None:
        for table, store in zip(tables, stores, strict=True):
            if store.folder and (changed := changed_files(store.folder, table.agents)):
                advice = "choose a new folder; or, if that file does not affect its play, go on with --no-verify"
                raise ResultError(f"{self._folder} holds hands played before the file {changed[0]} changed: {advice}")
            unseen = [agent for agent in table.agents if agent.name not in self._passed]
            if unseen and not table.is_slow and 0 in store and (stored := store[0]).hands:
                if not self._plays_as(table, stored):
                    raise stale(self._folder, unseen)
                self._passed.update(agent.name for agent in unseen)

    def _plays_as(self, table: Table, stored: PlayedHands) -> bool:
        samples = min(len(table.schedule.chunk(0)), _MATCHES if table.schedule.match else _DEALS)
        try:
            [played] = self._workers.in_order([ChunkPlayer(table.changed(samples=samples, records=0), 0)], alone=True)
        except AgentError:
            return False
        return stored.moves is not None and played.moves == stored.moves.first(len(played.hands["deal"]))
