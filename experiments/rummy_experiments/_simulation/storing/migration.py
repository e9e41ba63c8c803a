"""All that is known of releases 0.1.0 and 0.2.0, whose folders have format 1. They are read, and never written to.

Those releases stored a hand's moves only where a record was asked for, so any other hand must be played again. That
is done only with agents that are provably those of the run, since other moves can lead to the very same scores.
"""

import itertools
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents._core.agent import Agent
from rummy_agents._core.faults import AgentError
from rummy_agents._core.referee import refereed
from rummy_agents._core.spec import parse
from rummy_agents._registry.make import make, make_built_in
from rummy_env._game.record import Record
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import AgentsLike, Entrant, Schedule, Table, made_agents
from rummy_experiments._simulation.playing.chunks import ChunkPlayer
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.reading.hand_records import checked_hand, game_record
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import FORFEITED_HAND, Manifest, ResultError

_UNCHANGED = ("random", "greedy", "planner", "simple", "expert", "ppo", "champion")
_CHANGED = ("search", "master")
_COMPARED = ("ending", "knocker", "turns", "decisions", "score_0", "score_1")
_LAST_RESORT = "use the release that made the folder, whose `rummy replay --save` writes a record"


class AgentsNeeded(ResultError):
    """A hand whose moves were not stored, and that cannot be played again with the agents at hand."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"an earlier release did not store that hand's moves, and {cause}")


def is_old(manifest: Manifest) -> bool:
    return manifest.format == 1


def as_far_as_it_got(schedule: Schedule, folder: Path) -> Schedule:
    """An unfinished table or dataset can never be finished, so it counts as a shorter one."""
    names = {path.name for part in ("hands", "decisions") for path in folder.glob(f"{part}/*.parquet")}
    chunks = next(number for number in itertools.count() if f"{number:06}.parquet" not in names)
    if not 0 < chunks < schedule.chunks or (folder / FORFEITED_HAND).exists():
        return schedule
    print(f"An earlier release left {folder} unfinished: it has {chunks} of {schedule.chunks} parts.", file=sys.stderr)
    return schedule.model_copy(update={"samples": chunks * schedule.chunk_samples})


def findings_so_far(kind: str, folder: Path, results: Mapping[Path, Result]) -> tuple[str, dict[str, Any], list[str]]:
    """The title, tables and notes of an unfinished study, from the results in its subfolders."""
    import pandas as pd

    rows = [
        {"table": table.relative_to(folder).as_posix(), **row}
        for table, result in results.items()
        if result._tally.hands
        for row in result.summary.to_dict("records")
    ]
    note = "It cannot be finished: to have its findings, play it again in a new folder."
    return f"A {kind} that an earlier release left unfinished", {"summary": pd.DataFrame(rows)}, [note]


def fill_in(kind: str, findings: Any) -> None:
    """Give a finished study's findings the facts and tables that have been added since."""
    import pandas as pd

    if kind == "knock-study":
        added = {"chart_measure": "points", "game": "", "chart_title": findings.title.rpartition(": ")[0]}
        findings.facts = added | findings.facts
    if kind in ("tournament", "stakes"):
        findings.tables["withdrawn"] = pd.DataFrame(columns=["agent", "error"])


def _as_it_was(entrant: Entrant, supplied: Sequence[Agent], played: Rules) -> Agent:
    """The agent that played as an entrant. Nothing is built from a manifest but a shipped agent."""
    spec, version = parse(entrant.spec or "object"), entrant.version or 1  # 0.1.0 stored no versions
    if spec.source.lower() in _CHANGED:
        raise AgentsNeeded(f"agent {entrant.name!r} has changed since: {_LAST_RESORT}")
    if spec.source.lower() in _UNCHANGED and "knock_rule" not in spec.params:
        return make(make_built_in(spec.text), version=version)
    if not supplied:
        raise AgentsNeeded(f"agent {entrant.name!r} is not shipped: supply it with --agent (agents= in Python)")
    for agent in supplied:
        meant = agent if agent.version in (None, version) else make(agent, version=version)
        specs = {re.sub(r"[^\s:=]*[/\\]", "", each.spec or "") for each in (agent, entrant)}  # a file may have moved
        if len(specs) == 1 and "" != entrant.fingerprint == meant._fingerprint_for(played):
            return meant
    raise AgentsNeeded(f"no agent supplied has the name, code and weights that {entrant.spec or entrant.name} had")


class OldResult(Result):
    """A table of format 1."""

    _supplied: Sequence[Agent] = ()

    def record(self, hand: int, agents: AgentsLike | None = None) -> Record:
        number, row = self._place_of(hand)
        stored, self._supplied = self._store[number], made_agents(agents or ())
        first = row - int(stored.hands["deal"][row]) * self._schedule.match
        if row < len(lines := stored.records.split("\n")[:-1]):
            record = Record.parse("\n" * first + "\n".join(lines[first : row + 1]))  # blank lines keep the numbering
            record.replay()
            return checked_hand(record.hands[-1], stored, row)
        if not all(agent._is_shipped_code for agent in self._table().agents):
            return super().record(hand)
        samples = stored.hands["match" if self._schedule.match else "deal"]
        rows = np.flatnonzero(samples == samples[row])  # only these, since processors may round a network differently
        again = _played_again(self._table().changed(chunk_samples=1), int(samples[row]), stored, rows)
        return checked_hand(game_record(self._schedule, again, first - rows[0]).hands[row - first], stored, row)

    def _table(self) -> Table:
        schedule = self._schedule
        agents = [_as_it_was(each, self._supplied, self.rules)._labelled(each.name) for each in schedule.agents]
        table = Table(schedule, tuple(refereed(agent, None, schedule.on_illegal) for agent in agents))
        return table.changed(records=0, luck=False)

    def _with_moves(self, number: int) -> PlayedHands:
        played, twice = (_played_again(self._table(), number, self._store[number], slice(None)) for _ in range(2))
        for entrant in self._schedule.agents:
            for file, digest in played.files.get(entrant.name, {}).items():
                if digest not in entrant.fingerprint:
                    raise AgentsNeeded(f"agent {entrant.name!r} also uses {file}, perhaps changed: {_LAST_RESORT}")
        if played.moves != twice.moves:
            raise AgentsNeeded("its agents do not make the same moves twice")
        return played


def _played_again(table: Table, number: int, stored: PlayedHands, rows: np.ndarray | slice) -> PlayedHands:
    """A chunk of a table, which must come out as some stored rows did."""
    with suppress(AgentError):
        played = ChunkPlayer(table, number)()
        if all(np.array_equal(played.hands[name], stored.hands[name][rows]) for name in _COMPARED):
            return played
    raise AgentsNeeded("it does not go as it did in the run when it is played again")
