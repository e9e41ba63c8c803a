"""Playing one chunk of a table's schedule: in the compiled loop or in batches where it can be, else through `Game`."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from rummy_agents._core.agent import Agent, agents_key
from rummy_agents._core.compiled_agent import CompiledAgent
from rummy_agents._core.driver import Driver, plays_side_by_side
from rummy_agents._core.faults import AgentError, one_line
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles
from rummy_agents._core.serial_driver import SerialDriver
from rummy_agents._core.usage import Usage
from rummy_env._game.game import Game
from rummy_env._rules.options import Rules
from rummy_experiments._simulation.planning.schedule import Table, longest_game
from rummy_experiments._simulation.playing.hand_rows import HandRows
from rummy_experiments._simulation.playing.loop import ROTATION, ROWS, SAMPLE, STOP, play_samples
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.playing.python_play import new_game, play_game
from rummy_experiments._simulation.reading.hand_records import game_record
from rummy_experiments._simulation.storing.store import Journal
from rummy_experiments._workers.pool import Job, bot_processes
from rummy_experiments._workers.watching import Stuck, watched

SomeDriver = TypeVar("SomeDriver", bound=Driver)


def compiled_policies(table: Table) -> list[CompiledPolicy] | None:
    """Each place's compiled program, or None if some agent is not compiled or must move through its `Seat`."""
    compiled = [agent._compiled(table.schedule.setup.rules) for agent in table.agents]
    found = [policy for agent in table.schedule.agent_at if (policy := compiled[agent])]
    return found if len(found) == table.schedule.players and not table.moves_singly else None


class ChunkPlayer(Job[PlayedHands]):
    """Plays a chunk once, when called. Another thread may `stop` it. `folder` is the table's, if it has one."""

    def __init__(self, table: Table, number: int, folder: Path | None = None) -> None:
        self.table, self.number, self._folder = table, number, folder
        self._status = np.zeros(32, np.int64)  # padded, so that no two threads write one cache line

    @property
    def agents(self) -> tuple[Agent, ...]:
        return self.table.agents

    def stop(self) -> None:
        self._status[STOP] = 1

    def progress(self) -> tuple[int, ...]:
        """The sample and the rotation in play, and the hands finished."""
        return tuple(self._status[[SAMPLE, ROTATION, ROWS]].tolist())

    def warm_up(self) -> bool:
        rows = HandRows(self.table.schedule, 0, self._status)
        if compiled := compiled_policies(self._unhosted()):
            self._play_compiled(compiled, range(0), rows)
        else:
            game = Game._at(self.table.schedule.setup, 0, 0, 0)
            game.play(game.legal_actions()[0])
        rows.played_hands()
        return compiled is not None

    def _unhosted(self) -> Table:
        """The table with each entrant that was made in this process in the place of its workers."""
        agents = (agent if agent._moves_singly else getattr(agent, "_original", None) or agent for agent in self.agents)
        return Table(self.table.schedule, tuple(agents))

    def __call__(self) -> PlayedHands:
        schedule, chunk = self.table.schedule, self._play()
        recorded = schedule.records - schedule.chunk(self.number).start * schedule.players
        if recorded > 0 and not self._status[STOP]:
            firsts = np.flatnonzero(chunk.hands["deal"] * schedule.match == 0)[:recorded]  # each game's first row
            chunk = replace(chunk, records="".join(str(game_record(schedule, chunk, first)) for first in firsts))
        return replace(chunk, files=self.table.files())

    def _play(self) -> PlayedHands:
        """Play in the fastest way. After a fault there, play a move at a time, which times it and records it."""
        schedule, samples = self.table.schedule, self.table.schedule.chunk(self.number)
        if compiled := compiled_policies(self.table):
            self._play_compiled(compiled, samples, rows := self._room())
            return rows.played_hands()
        if compiled_policies(unhosted := self._unhosted()):
            seconds = min(agent._time_limit for agent in self.agents if agent._time_limit)
            player = ChunkPlayer(unhosted.changed(records=0), self.number)
            try:
                return watched(player, seconds, lambda: self._status[STOP])
            except Stuck as stuck:
                if stuck.progress:
                    play_game(self.table, stuck.progress[0], stuck.progress[1])
        elif plays_side_by_side(self.agents, schedule.setup.rules) and not self.table.moves_singly:
            try:
                return self._play_side_by_side(samples)
            except AgentError as error:
                chunk = self._play_one_by_one(samples)
                if error.kind != "time":  # a network may fail only on a batch, but a batch may rightly take long
                    raise
                return chunk
        elif not self.table.is_slow and not self.table.moves_singly:
            return self._play_serially(samples)
        return self._play_one_by_one(samples)

    def _room(self) -> HandRows:
        schedule = self.table.schedule
        games = len(schedule.chunk(self.number)) * schedule.players
        return HandRows(schedule, games * longest_game(schedule.setup), self._status)

    def _play_one_by_one(self, samples: range) -> PlayedHands:
        table, schedule, rows = self.table, self.table.schedule, self._room()
        usage, only = [Usage() for _ in table.agents], np.zeros(1, np.int64)
        for number in range(samples.start * schedule.players, samples.stop * schedule.players):
            if self._status[STOP]:
                break
            journal = Journal(self._folder, self.number, number) if self._folder and table.is_slow else None
            game = divmod(number, schedule.players)
            seating = np.array([schedule.seating(*game)])
            spent = play_game(
                table,
                *game,
                journal,
                stopped=lambda: self._status[STOP],
                on_hand=partial(rows.write, ended=only, games=only + number, seatings=seating),
            )
            for place, cost in zip(seating[0], spent, strict=True):
                if not table.agents[agent := schedule.agent_at[place]]._is_shipped_code:
                    usage[agent] += cost
        return _with_usage(rows, usage)

    @contextmanager
    def _seated(self, kind: type[SomeDriver], samples: range) -> Iterator[tuple[SomeDriver, np.ndarray, np.ndarray]]:
        """A driver of the samples' games, the number of each, and the place in each of its seats."""
        schedule = self.table.schedule
        games = np.arange(samples.start * schedule.players, samples.stop * schedule.players)
        sample_of, rotations = np.divmod(games, schedule.players)
        places, deals = (
            schedule.seatings(sample_of, rotations),
            np.outer(sample_of, (schedule.match, not schedule.match)),
        )
        with closing(
            kind.dealt(schedule.setup, schedule.seed, deals, self.agents, bot_processes(self.agents))
        ) as driver:
            driver.states["live_view"]["totals"][:, : schedule.players] = schedule.head_starts[places]
            driver.seat(np.arange(len(games)), np.array(schedule.agent_at)[places])
            yield driver, games, places
            _refuse_changed_params(self.agents, driver.policies, schedule.setup.rules)

    def _play_serially(self, samples: range) -> PlayedHands:
        rows, usage = self._room(), [Usage() for _ in self.agents]
        with self._seated(SerialDriver, samples) as (driver, games, places):
            write = partial(rows.write, driver.states, games=games, seatings=places)
            for row, (game, seating) in enumerate(zip(games.tolist(), driver.seatings.tolist(), strict=True)):
                if self._status[STOP]:
                    break
                at_start = partial(new_game, self.table.schedule, *divmod(game, len(seating)))
                for seat, cost in driver.play(row, write, at_start).items():
                    if not self.agents[seating[seat]]._is_shipped_code:
                        usage[seating[seat]] += cost
        return _with_usage(rows, usage)

    def _play_side_by_side(self, samples: range) -> PlayedHands:
        schedule, rows = self.table.schedule, self._room()
        with self._seated(Driver, samples) as (driver, games, places):
            in_play, written = np.arange(len(games)), [games[:0]]
            while len(in_play) and not self._status[STOP]:
                written.append(driver.advance(in_play))
                rows.write(driver.states, in_play, games, places)
                in_play = np.setdiff1d(in_play, driver.deal_on(in_play))
        if schedule.match:  # each match's hands were written between others'
            rows.reorder(np.concatenate(written).argsort(kind="stable"))
        return rows.played_hands()

    def _play_compiled(self, compiled: list[CompiledPolicy], samples: range, rows: HandRows) -> None:
        schedule, seated, moves = self.table.schedule, PolicyHandles(compiled), rows.moves
        state = schedule.setup.states(1, schedule.seed)
        span = (samples.start, samples.stop, schedule.samples_an_order)
        key, arrays = agents_key(schedule.seed), (schedule.orders, schedule.head_starts, *rows.arrays)
        try:
            was_legal, moves.packed = play_samples(
                state, seated.handles, key, span, *arrays, moves.packed, moves.starts
            )
            fault = "" if was_legal else "moved illegally"
        except Exception as error:
            if not state[0]["live_view"]["legal_count"]:
                raise
            fault = f"raised {one_line(error)}"
        if fault:
            game = int(self._status[SAMPLE]), int(self._status[ROTATION])
            play_game(self.table, *game)  # fails in the same place, with a record
            name = self.table.seated(*game)[state[0]["live_view"]["mover"]].name
            raise AgentError(f"agent {name!r} {fault}, and did not do so again from the same seed", name)
        _refuse_changed_params(self.agents, compiled, schedule.setup.rules)


def _with_usage(rows: HandRows, usage: list[Usage]) -> PlayedHands:
    return replace(rows.played_hands(), usage=usage if any(each != Usage() for each in usage) else ())


def _refuse_changed_params(agents: Sequence[Agent], policies: Sequence[CompiledPolicy | None], rules: Rules) -> None:
    """A policy's memory is wiped at each deal, so only in its parameters could it carry cards to another seat."""
    for agent, policy in zip(agents, policies, strict=False):
        is_users = type(agent) is CompiledAgent and agent.version is None and not agent._is_shipped_code
        if is_users and policy and (fresh := agent._compiled(rules)) and bytes(fresh.params) != bytes(policy.params):
            raise AgentError(f"agent {agent.name!r} wrote to its params, which are read-only: use memory", agent.name)
