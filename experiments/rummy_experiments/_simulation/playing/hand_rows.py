"""The arrays into which a chunk's results are written as each hand ends, and the columns that are made of them."""

import numpy as np

from rummy_env._game.packed_moves import PackedMoves
from rummy_env._game.setup import has_kitty
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.packing import append_moves, doubled
from rummy_experiments._simulation.planning.schedule import Schedule
from rummy_experiments._simulation.playing.loop import HAND_COLUMNS, PLAYER_COLUMNS, ROWS, write_row
from rummy_experiments._simulation.playing.luck import luck_columns
from rummy_experiments._simulation.playing.played_hands import PlayedHands

_SMALL = ("rotation", "contract", "ending", "knocker", "seat")


@kernel
def _write_rows(
    states: np.ndarray,
    ended: np.ndarray,
    games: np.ndarray,
    seatings: np.ndarray,
    arrays: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    moves: np.ndarray,
    move_starts: np.ndarray,
) -> np.ndarray:
    hand_columns, player_columns, ends, status = arrays
    for row in ended:
        state = states[row]
        deal = (state.match, state.deal_number, games[row] % seatings.shape[1])
        write_row(state.live_view, deal, seatings[row], hand_columns, player_columns, ends, status[ROWS])
        while not append_moves(state.live_view, moves, move_starts, status[ROWS]):
            moves = doubled(moves)
        status[ROWS] += 1
    return moves


class HandRows:
    """Room for so many hands. `status[ROWS]` counts those written."""

    def __init__(self, schedule: Schedule, hands: int, status: np.ndarray) -> None:
        self._schedule, self._status, status[ROWS] = schedule, status, 0
        self._hand_columns = np.empty((len(HAND_COLUMNS), hands), np.int32)
        self._player_columns = np.empty((len(PLAYER_COLUMNS), schedule.players, hands))
        view = schedule.setup.family.view_record  # luck is measured from the view at each hand's end
        self._ends = np.empty(hands * schedule.luck * view.itemsize, np.uint8).view(view)
        self.arrays = self._hand_columns, self._player_columns, self._ends, status
        self.moves = PackedMoves.room_for(hands)

    def write(self, states: np.ndarray, ended: np.ndarray, games: np.ndarray, seatings: np.ndarray) -> None:
        """Write the hands in the rows `ended`. Each state has its game's number, and the place in each of its seats."""
        moves = self.moves
        moves.packed = _write_rows(states, ended, games, seatings, self.arrays, moves.packed, moves.starts)

    def reorder(self, order: np.ndarray) -> None:
        for columns in (self._hand_columns, self._player_columns):
            columns[..., : len(order)] = columns[..., order]
        self.moves.reorder(order)
        if len(self._ends):
            self._ends[: len(order)] = self._ends[order]

    def played_hands(self) -> PlayedHands:
        schedule, rows = self._schedule, self._status[ROWS]
        rules, places = schedule.setup.rules, range(schedule.players)
        hand_columns = dict(zip(HAND_COLUMNS, self._hand_columns[:, :rows], strict=True))
        player_columns = dict(zip(PLAYER_COLUMNS, self._player_columns[:, :, :rows], strict=True))
        if not has_kitty(rules):
            player_columns["kitty"][:] = np.nan
        if not rules.contracts:
            hand_columns["contract"][:] = 0
        hands = {name: _copied(name, hand_columns[name]) for name in HAND_COLUMNS[:-1]}
        for name in PLAYER_COLUMNS[:4]:
            hands |= {f"{name}_{place}": _copied(name, player_columns[name][place]) for place in places}
        if schedule.luck:
            hands |= luck_columns(schedule, hands, self._ends[:rows])
        last = np.flatnonzero(hand_columns["match_over"] if schedule.match else [])
        matches = {"match": hands["match"][last], "rotation": hands["rotation"][last], "hands": hands["deal"][last] + 1}
        for name, share in (("total", "total"), ("win", "match_win"), ("seat", "seat")):
            matches |= {f"{name}_{place}": _copied(name, player_columns[share][place][last]) for place in places}
        return PlayedHands(hands, matches, moves=self.moves.first(rows))


def _copied(name: str, column: np.ndarray) -> np.ndarray:
    return column.astype(np.int8 if name in _SMALL else column.dtype)
