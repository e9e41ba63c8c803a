"""All that is known of releases 0.1.0 and 0.2.0, whose folders have format 1. They are read, and never written to.

Those releases stored a hand's moves only where a record was asked for, so any other hand must be played again. That
is done only with agents that are provably those of the run, since other moves can lead to the very same scores.
"""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from rummy_agents._core.agent import Agent, AgentError
from rummy_agents._core.referee import refereed
from rummy_agents._core.spec import parse
from rummy_agents._registry.make import make, make_built_in
from rummy_env._game.record import Record
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import AgentsLike, Entrant, Table, made_agents
from rummy_experiments._simulation.playing.chunks import ChunkPlayer
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.reading.hand_records import checked_hand, game_record
from rummy_experiments._simulation.reading.result import Result
from rummy_experiments._simulation.storing.folder import Manifest, ResultError

UNFINISHED = "An earlier release left this run unfinished, so it has only what had been stored by then."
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

    def _stop_short(self) -> None:
        if not self._tally.hands:
            raise ResultError("an earlier release began that table, and stored no hands: play it in a new folder")
        warnings.warn(UNFINISHED, stacklevel=4)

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
