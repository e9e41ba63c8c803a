"""Playing part of a schedule with all its games side by side, for tables at which an agent has `act_batch`."""

from collections.abc import Callable

import numpy as np

from rummy_agents._core.agent import AgentError
from rummy_agents._envs.lockstep import Lockstep
from rummy_env._game.packed_moves import PackedMoves
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.packing import append_moves
from rummy_experiments._simulation.planning.schedule import Table
from rummy_experiments._simulation.playing.loop import ROWS, STOP, write_row


@kernel
def _write_rows(
    states: np.ndarray,
    ended: np.ndarray,
    seatings: np.ndarray,
    hand_columns: np.ndarray,
    player_columns: np.ndarray,
    ends: np.ndarray,
    first: int,
    moves: np.ndarray,
    move_starts: np.ndarray,
) -> np.ndarray:
    for at, game in enumerate(ended):
        state = states[game]
        deal = (state.match, state.deal_number, game % seatings.shape[1])
        write_row(state.live_view, deal, seatings[game], hand_columns, player_columns, ends, first + at)
        moves = append_moves(state.live_view, moves, move_starts, first + at)
    return moves


def play_in_lockstep(
    table: Table,
    samples: range,
    hand_columns: np.ndarray,
    player_columns: np.ndarray,
    ends: np.ndarray,
    status: np.ndarray,
    moves: PackedMoves,
    play_alone: Callable[[Table, int, int], object],
) -> None:
    """Write the rows that `play_samples` would. `play_alone` plays a game again, so that its fault gets a record."""
    schedule, players = table.schedule, table.schedule.players
    sample_of, rotations = np.repeat(samples, players), np.tile(np.arange(players), len(samples))
    seatings = schedule.seatings(sample_of, rotations)
    deals = sample_of[:, None] * np.array((1, 0) if schedule.match else (0, 1))
    games = Lockstep(schedule.setup, schedule.seed, table.agents, np.array(schedule.agent_at)[seatings], deals)
    games.states["live_view"]["totals"][:, :players] = schedule.head_starts[seatings]
    written = [games.rows[:0]]
    try:
        while len(games.rows) and not status[STOP]:
            games.play_compiled()
            if not len(ended := games.ended()):
                games.move()
                continue
            rows = hand_columns, player_columns, ends, status[ROWS]
            moves.packed = _write_rows(games.states, ended, seatings, *rows, moves.packed, moves.starts)
            status[ROWS] += len(ended)
            written.append(ended)
            games.deal_on(ended)
    except AgentError:
        play_alone(table, int(sample_of[games.faulty]), int(rotations[games.faulty]))
        raise
    order = np.concatenate(written).argsort(kind="stable")  # the hands were written as they ended
    for columns in (hand_columns, player_columns):
        columns[..., : status[ROWS]] = columns[..., order]
    moves.reorder(order)
    if len(ends):
        ends[: status[ROWS]] = ends[order]
