"""Checking that stored hands are still those that the agents would play, before a run reuses them.

The files that a table's bots imported or read are listed in its folder, so that a change to any of them is noticed.
That list and the fingerprints miss some changes, such as one to a library. Only playing shows those.
"""

from collections.abc import Sequence
from pathlib import Path

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.chunks import ChunkPlayer
from rummy_experiments._simulation.playing.played_hands import Files, PlayedHands
from rummy_experiments._simulation.storing.folder import ResultError, read_json, write_json
from rummy_experiments._simulation.storing.store import Store
from rummy_experiments._workers.pool import Workers

_FILE_LIST = "files.json"
_MIXED = "changed in play"  # in place of a hash, so that the file counts as changed whatever it holds

_DEALS, _MATCHES = 8, 1  # to play again at a table, each from every seat


def _listed_files(folder: Path) -> Files:
    return read_json(folder / _FILE_LIST, Files) if (folder / _FILE_LIST).exists() else {}


def note_files(folder: Path, used: Files) -> None:
    """Add to the table's list. Do this before the hands that used them are stored."""
    stored = _listed_files(folder)
    merged = dict(stored)
    for agent, digests in used.items():
        known = stored.get(agent, {})
        merged[agent] = known | {name: new if known.get(name, new) == new else _MIXED for name, new in digests.items()}
    if merged != stored:
        write_json(folder / _FILE_LIST, merged)


def changed_files(folder: Path, agents: Sequence[Agent]) -> list[str]:
    """Each file that has changed since a table's hands were played, as "NAME of agent AGENT"."""
    stored = _listed_files(folder)
    return [
        f"{name} of agent {agent.name!r}"
        for agent in agents
        if agent._files
        for name in agent._files.changed(stored.get(agent.name, {}))
    ]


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
