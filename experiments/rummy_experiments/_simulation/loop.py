"""The compiled loop that plays compiled agents against each other, in either family."""

import numpy as np

from rummy_agents._core.function_pointers import decide, refresh, stream_key
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, ViewStruct, allows
from rummy_env._kernel.play import next_hand, start, step

# A hand is a column of `facts`, and of `shares` for each place.
HAND_COLUMNS = ("match", "deal", "rotation", "contract", "ending", "knocker", "turns", "decisions", "match_over")
PLAYER_COLUMNS = ("score", "win", "seat", "kitty", "total", "match_win")

# `status` tells the loop to stop, and tells its caller how far it got, even if an agent raises.
STOP, SAMPLE, ROTATION, ROWS = range(4)


@kernel
def write_row(
    view: ViewStruct,
    deal: tuple[int, int, int],
    seating: np.ndarray,
    hand_columns: np.ndarray,
    player_columns: np.ndarray,
    row: int,
) -> None:
    """Note a finished hand. `deal` is its match, number and rotation."""
    knocker = NOBODY if view.knocker == NOBODY else seating[view.knocker]
    told = (view.contract + 1, view.ending, knocker, view.turns, view.decisions, view.match_over)
    for column, number in enumerate(deal + told):
        hand_columns[column, row] = number
    for seat in range(view.rules.players):
        got = (
            view.scores[seat],
            view.wins[seat],
            float(seat),
            view.kitty[seat],
            view.totals[seat],
            view.match_wins[seat],
        )
        for column, amount in enumerate(got):
            player_columns[column, seating[seat], row] = amount


@kernel
def play_samples(
    states: np.ndarray,
    handles: np.ndarray,
    agents_key: int,
    samples: tuple[int, int, int],
    orders: np.ndarray,
    hand_columns: np.ndarray,
    player_columns: np.ndarray,
    status: np.ndarray,
) -> bool:
    """Play every rotation of some samples (first, stop, and how many to an order). False is for an illegal move."""
    state = states[0]
    view, players = state.live_view, len(handles)
    first, stop, samples_an_order = samples
    seating = np.empty(players, np.int64)
    for sample in range(first, stop):
        order = sample // samples_an_order % len(orders)
        for rotation in range(players):
            status[SAMPLE], status[ROTATION] = sample, rotation
            for seat in range(players):
                seating[seat] = orders[order, seat - rotation]
            start(state, sample * view.rules.is_match, sample * (1 - view.rules.is_match))
            while not status[STOP]:
                for seat in range(players):
                    refresh(handles[seating[seat]], stream_key(agents_key, state.match, state.deal_number, seat))
                while view.mover != NOBODY:
                    action = decide(handles[seating[view.mover]], view)
                    if not allows(view, action):
                        return False
                    step(state, action)
                write_row(
                    view,
                    (state.match, state.deal_number, rotation),
                    seating,
                    hand_columns,
                    player_columns,
                    status[ROWS],
                )
                status[ROWS] += 1
                if view.match_over:
                    break
                next_hand(state)
    return True
