"""The compiled loop that plays compiled agents against each other, in either family."""

import numpy as np

from rummy_agents._core.function_pointers import decide, refresh, stream_key
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, View, allows
from rummy_env._kernel.play import next_hand, start, step

# A hand is a column of `facts`, and of `shares` for each place.
FACTS = ("match", "deal", "rotation", "contract", "ending", "knocker", "turns", "decisions", "match_over")
SHARES = ("score", "win", "seat", "kitty", "total", "match_win")

# `status` tells the loop to stop, and tells its caller how far it got, even if an agent raises.
STOP, SAMPLE, ROTATION, ROWS = range(4)


@kernel
def write_row(
    view: View, deal: tuple[int, int, int], seating: np.ndarray, facts: np.ndarray, shares: np.ndarray, row: int
) -> None:
    """Note a finished hand. `deal` is its match, number and rotation."""
    knocker = NOBODY if view.knocker == NOBODY else seating[view.knocker]
    told = (view.contract + 1, view.ending, knocker, view.turns, view.decisions, view.match_over)
    for fact, number in enumerate(deal + told):
        facts[fact, row] = number
    for seat in range(view.rules.players):
        got = (
            view.scores[seat],
            view.wins[seat],
            float(seat),
            view.kitty[seat],
            view.totals[seat],
            view.match_wins[seat],
        )
        for share, amount in enumerate(got):
            shares[share, seating[seat], row] = amount


@kernel
def play_samples(
    states: np.ndarray,
    slots: np.ndarray,
    agents_key: int,
    samples: tuple[int, int, int],
    orders: np.ndarray,
    facts: np.ndarray,
    shares: np.ndarray,
    status: np.ndarray,
) -> bool:
    """Play every rotation of some samples (first, stop, and how many to an order). False is for an illegal move."""
    state = states[0]
    view, players = state.seen, len(slots)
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
                    refresh(slots[seating[seat]], stream_key(agents_key, state.match, state.deal_number, seat))
                while view.mover != NOBODY:
                    action = decide(slots[seating[view.mover]], view)
                    if not allows(view, action):
                        return False
                    step(state, action)
                write_row(view, (state.match, state.deal_number, rotation), seating, facts, shares, status[ROWS])
                status[ROWS] += 1
                if view.match_over:
                    break
                next_hand(state)
    return True
