"""Playing one chunk of a table's schedule: in the compiled loop or in batches where it can be, else through `Game`."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from rummy_agents._core.agent import Agent, AgentError, Usage, agents_key, one_line
from rummy_agents._core.function_pointers import CompiledPolicy, PolicyHandles
from rummy_agents._envs.lockstep import plays_in_lockstep
from rummy_env._game.game import Game
from rummy_env._game.packed_moves import PackedMoves
from rummy_env._game.setup import has_kitty
from rummy_env._kernel.packing import append_moves
from rummy_experiments._simulation.planning.schedule import Table, longest_game
from rummy_experiments._simulation.playing.batched import play_in_lockstep
from rummy_experiments._simulation.playing.loop import (
    HAND_COLUMNS,
    PLAYER_COLUMNS,
    ROTATION,
    ROWS,
    SAMPLE,
    STOP,
    play_samples,
    write_row,
)
from rummy_experiments._simulation.playing.luck import luck_columns
from rummy_experiments._simulation.playing.played_hands import PlayedHands
from rummy_experiments._simulation.playing.python_play import play_game
from rummy_experiments._simulation.reading.hand_records import game_record
from rummy_experiments._simulation.storing.journal import Journal
from rummy_experiments._workers.pool import Job

_SMALL = ("rotation", "contract", "ending", "knocker", "seat")


def compiled_policies(table: Table) -> list[CompiledPolicy] | None:
    """Each place's compiled program, or None if some agent is not compiled."""
    compiled = [agent._compiled(table.schedule.setup.rules) for agent in table.agents]
    found = [policy for agent in table.schedule.agent_at if (policy := compiled[agent])]
    return found if len(found) == table.schedule.players else None


class ChunkPlayer(Job[PlayedHands]):
    """Plays a chunk once, when called. Another thread may `stop` it. `folder` is the table's, if it has one."""

    def __init__(self, table: Table, number: int, folder: Path | None = None) -> None:
        self.table, self.number, self._folder = table, number, folder
        self._usage = [Usage() for _ in table.agents]
        self._status = np.zeros(32, np.int64)  # padded, so that no two threads write one cache line

    @property
    def agents(self) -> tuple[Agent, ...]:
        return self.table.agents

    def stop(self) -> None:
        self._status[STOP] = 1

    def warm_up(self) -> bool:
        if compiled := compiled_policies(self.table):
            self._make_room(0)
            self._play_compiled(compiled, range(0))
        else:
            game = Game._at(self.table.schedule.setup, 0, 0, 0)
            game.play(game.legal_actions()[0])
        if self.table.schedule.luck:
            self._make_room(0)
            self._chunk()
        return compiled is not None

    def _make_room(self, hands: int) -> None:
        self._hand_columns = np.empty((len(HAND_COLUMNS), hands), np.int32)
        self._player_columns = np.empty((len(PLAYER_COLUMNS), self.table.schedule.players, hands))
        view = self.table.schedule.setup.family.view_record  # luck is measured from the view at each hand's end
        self._ends = np.empty(hands * self.table.schedule.luck * view.itemsize, np.uint8).view(view)
        self._moves = PackedMoves.room_for(hands)
        self._status[ROWS] = 0

    @property
    def _rows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._hand_columns, self._player_columns, self._ends

    def __call__(self) -> PlayedHands:
        schedule, samples = self.table.schedule, self.table.schedule.chunk(self.number)
        players = schedule.players
        self._make_room(len(samples) * players * longest_game(schedule.setup))
        compiled = compiled_policies(self.table)
        may_forfeit = schedule.on_illegal == "forfeit" and not all(agent._is_shipped_code for agent in self.agents)
        fast = not may_forfeit and plays_in_lockstep(self.agents, schedule.setup.rules)  # which cannot score a forfeit
        if not fast:
            with ExitStack() as stack:  # an outside program gets a process for each rotation, so it sees no deal twice
                kept = [tuple(stack.enter_context(agent._kept()) for agent in self.agents) for _ in range(players)]
                for sample in samples:
                    for rotation, agents in enumerate(kept):
                        self._play_slowly(Table(schedule, agents), sample, rotation)
        elif compiled:
            self._play_compiled(compiled, samples)
        else:
            play_in_lockstep(self.table, samples, *self._rows, self._status, self._moves, play_game)
        chunk = self._chunk()
        del self._hand_columns, self._player_columns, self._ends, self._moves
        if (recorded := schedule.records - samples.start * players) <= 0 or self._status[STOP]:
            return chunk
        firsts = np.flatnonzero(chunk.hands["deal"] * schedule.match == 0)[:recorded]  # the row that begins each game
        return replace(chunk, records="".join(str(game_record(schedule, chunk, first)) for first in firsts))

    def _play_slowly(self, table: Table, sample: int, rotation: int) -> None:
        if self._status[STOP]:
            return
        schedule, number = table.schedule, sample * table.schedule.players + rotation
        journal = Journal(self._folder, self.number, number) if self._folder and table.is_slow else None
        played = play_game(table, sample, rotation, journal, lambda: self._status[STOP])
        seating = np.array(schedule.seating(sample, rotation))
        for place, usage in zip(seating, played.usage, strict=True):
            if not table.agents[agent := schedule.agent_at[place]]._is_shipped_code:
                self._usage[agent] += usage
        for hand, view in enumerate(played.last_views()):
            deal = (sample, hand, rotation) if schedule.match else (0, sample, rotation)
            write_row(view, deal, seating, *self._rows, self._status[ROWS])
            self._moves.packed = append_moves(view, self._moves.packed, self._moves.starts, self._status[ROWS])
            self._status[ROWS] += 1

    def _play_compiled(self, compiled: list[CompiledPolicy], samples: range) -> None:
        schedule, seated = self.table.schedule, PolicyHandles(compiled)
        state = schedule.setup.states(1, schedule.seed)
        span = (samples.start, samples.stop, schedule.samples_an_order)
        key, arrays = agents_key(schedule.seed), (schedule.orders, schedule.head_starts, *self._rows, self._status)
        try:
            moves = self._moves.packed, self._moves.starts
            was_legal, self._moves.packed = play_samples(state, seated.handles, key, span, *arrays, *moves)
            if was_legal:
                return
            fault = "moved illegally"
        except Exception as error:
            if not state[0]["live_view"]["legal_count"]:
                raise
            fault = f"raised {one_line(error)}"
        game = int(self._status[SAMPLE]), int(self._status[ROTATION])
        play_game(self.table, *game)  # fails in the same place, with a record
        name = self.table.seated(*game)[state[0]["live_view"]["mover"]].name
        raise AgentError(f"agent {name!r} {fault}, and did not do so again from the same seed", name)

    def _chunk(self) -> PlayedHands:
        schedule, rows = self.table.schedule, self._status[ROWS]
        rules, places = schedule.setup.rules, range(schedule.players)
        hand_columns = dict(zip(HAND_COLUMNS, self._hand_columns[:, :rows], strict=True))
        player_columns = dict(zip(PLAYER_COLUMNS, self._player_columns[:, :, :rows], strict=True))
        if not has_kitty(rules):
            player_columns["kitty"][:] = np.nan
        if not rules.contracts:
            hand_columns["contract"][:] = 0

        def kept(name: str, column: np.ndarray) -> np.ndarray:
            return column.astype(np.int8 if name in _SMALL else column.dtype)

        hands = {name: kept(name, hand_columns[name]) for name in HAND_COLUMNS[:-1]}
        hands |= {
            f"{name}_{place}": kept(name, player_columns[name][place])
            for name in PLAYER_COLUMNS[:4]
            for place in places
        }
        if schedule.luck:
            hands |= luck_columns(schedule, hands, self._ends[:rows])
        last = np.flatnonzero(hand_columns["match_over"] if schedule.match else [])
        matches = {"match": hands["match"][last], "rotation": hands["rotation"][last], "hands": hands["deal"][last] + 1}
        for name, share in (("total", "total"), ("win", "match_win"), ("seat", "seat")):
            matches |= {f"{name}_{place}": kept(name, player_columns[share][place][last]) for place in places}
        usage = self._usage if any(each != Usage() for each in self._usage) else ()
        return PlayedHands(hands, matches, usage=usage, moves=self._moves.first(rows))
