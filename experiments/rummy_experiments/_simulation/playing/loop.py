"""Playing part of a schedule between compiled agents, and writing a row of results for each hand."""

import numpy as np

from rummy_agents._core.function_pointers import refresh, stream_key
from rummy_agents._core.play_loop import HAND_OVER, play_hand
from rummy_env._kernel.compiler.intrinsics import borrowed
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.compiler.structs import scratch, struct
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, ViewStruct
from rummy_env._kernel.packing import append_moves, doubled
from rummy_env._kernel.play import copy_view, next_hand, start

# Results go into two arrays: `hand_columns[column, row]` describes the hand, and `player_columns[column, place, row]`
# what each player got. A place is a position in the list of agents, whichever seat that agent has in this hand.
HAND_COLUMNS = ("match", "deal", "rotation", "contract", "ending", "knocker", "turns", "decisions", "match_over")
PLAYER_COLUMNS = ("score", "win", "seat", "kitty", "total", "match_win")

# Indexes into `status`, an array shared with the caller. Another thread sets STOP to end the loop early. The loop keeps
# the game in play and the number of rows written in the rest, so that they can be read even if an agent raises.
STOP, SAMPLE, ROTATION, ROWS = range(4)

_SEATING = struct(places=(np.int64, MAX_PLAYERS))


@kernel
def write_row(
    view: ViewStruct,
    deal: tuple[int, int, int],
    seating: np.ndarray,
    hand_columns: np.ndarray,
    player_columns: np.ndarray,
    ends: np.ndarray,
    row: int,
) -> None:
    """Write the results of a finished hand. `deal` is (match, deal number, rotation); `seating` maps seat to place.

    `ends` gets the whole view, unless it is empty.
    """
    if len(ends):
        copy_view(view, ends[row])
    knocker = NOBODY if view.knocker == NOBODY else seating[view.knocker]
    values = (view.contract + 1, view.ending, knocker, view.turns, view.decisions, view.match_over)
    for column, number in enumerate(deal + values):
        hand_columns[column, row] = number
    for seat in range(view.rules.players):
        results = (
            view.scores[seat],
            view.wins[seat],
            float(seat),
            view.kitty[seat],
            view.totals[seat],
            view.match_wins[seat],
        )
        for column, amount in enumerate(results):
            player_columns[column, seating[seat], row] = amount


@kernel
def play_samples(
    states: np.ndarray,
    handles: np.ndarray,
    agents_key: int,
    samples: tuple[int, int, int],
    orders: np.ndarray,
    head_starts: np.ndarray,
    hand_columns: np.ndarray,
    player_columns: np.ndarray,
    ends: np.ndarray,
    status: np.ndarray,
    moves: np.ndarray,
    move_starts: np.ndarray,
) -> tuple[bool, np.ndarray]:
    """Play some samples (deals or matches) in every rotation of the seats.

    Returns whether every move was legal, and `moves`, or a longer copy if it had too little room.

    Args:
        samples: the first sample, the one after the last, and how many samples in a row share a seating order.
        orders: the circular seating orders, each a row of places.
        head_starts: each place's total as a match begins.
    """
    state = states[0]
    view, players = state.live_view, len(handles)
    first, stop, samples_an_order = samples
    seating, handles, ends = scratch(_SEATING).places[:players], borrowed(handles), borrowed(ends)
    hand_columns, player_columns = borrowed(hand_columns), borrowed(player_columns)
    for sample in range(first, stop):
        order = sample // samples_an_order % len(orders)
        for rotation in range(players):
            status[SAMPLE], status[ROTATION] = sample, rotation
            for seat in range(players):
                seating[seat] = orders[order, seat - rotation]
            start(state, sample * view.rules.is_match, sample * (1 - view.rules.is_match))
            for seat in range(players):
                view.totals[seat] = head_starts[seating[seat]]
            while not status[STOP]:
                for seat in range(players):
                    refresh(handles[seating[seat]], stream_key(agents_key, state.match, state.deal_number, seat))
                if play_hand(state, handles, seating)[0] != HAND_OVER:
                    return False, moves
                deal = (state.match, state.deal_number, rotation)
                write_row(view, deal, seating, hand_columns, player_columns, ends, status[ROWS])
                while not append_moves(view, borrowed(moves), borrowed(move_starts), status[ROWS]):
                    moves = doubled(moves)
                status[ROWS] += 1
                if view.match_over:
                    break
                next_hand(state)
    return True, moves
