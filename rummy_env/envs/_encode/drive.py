"""Loops over many games. `rows` picks the games, and the other arrays have an entry for each one picked."""

import numpy as np

from rummy_env._kernel import play
from rummy_env._kernel.compiler.intrinsics import borrowed, prefetch
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, TRUNCATED, State, ViewStruct, allows
from rummy_env._kernel.rng import below
from rummy_env.envs._encode import family

_BUSY_BYTES = 1536  # the start of a state, which in Gin is all but the log


@kernel
def _look_ahead(states: np.ndarray, rows: np.ndarray, at: int) -> None:
    """A thousand games outgrow the processor's cache, so the next one is fetched while this one is worked on."""
    prefetch(states, rows[min(at + 1, len(rows) - 1)], _BUSY_BYTES)


@kernel
def _seen_by(state: State, seat: int, spare: ViewStruct) -> ViewStruct:
    if seat == state.live_view.mover:
        return state.live_view
    play.show(state, seat, spare)
    return spare


@kernel
def _write_mask(view: ViewStruct, mask: np.ndarray) -> None:
    for place in range(view.legal_count):
        mask[view.legal[place]] = 1


@kernel
def _next_view(
    states: np.ndarray, rows: np.ndarray, at: int, seat: int, spare: np.ndarray, out: np.ndarray
) -> ViewStruct:
    _look_ahead(states, rows, at)
    prefetch(out, at + 1, out.strides[0])
    return _seen_by(states[rows[at]], seat, spare[0])


@kernel
def observe(
    states: np.ndarray, rows: np.ndarray, seats: np.ndarray, spare: np.ndarray, out: np.ndarray, masks: np.ndarray
) -> None:
    """The plain observations, and the legal moves in masks that start as zeros. `spare` is a view to work in."""
    out, masks = borrowed(out), borrowed(masks)
    for at in range(len(rows)):
        view = _next_view(states, rows, at, seats[at], spare, out)
        family.write(view, out[at])
        _write_mask(view, masks[at])


@kernel
def observe_with_features(
    states: np.ndarray, rows: np.ndarray, seats: np.ndarray, spare: np.ndarray, out: np.ndarray, masks: np.ndarray
) -> None:
    """As `observe`. It is a loop of its own so that only those who want the features wait for them to compile."""
    out, masks = borrowed(out), borrowed(masks)
    for at in range(len(rows)):
        view = _next_view(states, rows, at, seats[at], spare, out)
        family.write_features(view, out[at], family.write(view, out[at]))
        _write_mask(view, masks[at])


@kernel
def observe_view(views: np.ndarray, out: np.ndarray) -> None:
    family.write(views[0], out)


@kernel
def add_view_features(views: np.ndarray, out: np.ndarray, start: int) -> None:
    family.write_features(views[0], out, start)


@kernel
def potentials(states: np.ndarray, rows: np.ndarray, seats: np.ndarray, spare: np.ndarray, out: np.ndarray) -> None:
    for at in range(len(rows)):
        out[at] = family.potential(_seen_by(states[rows[at]], seats[at], spare[0]))


@kernel
def find_illegal(states: np.ndarray, rows: np.ndarray, actions: np.ndarray, illegal: np.ndarray) -> int:
    found = 0
    for at in range(len(rows)):
        illegal[at] = not allows(states[rows[at]].live_view, actions[at])
        found += illegal[at]
    return found


@kernel
def choose_at_random(states: np.ndarray, rows: np.ndarray, rng: np.ndarray, actions: np.ndarray) -> None:
    for at in range(len(rows)):
        view = states[rows[at]].live_view
        actions[at] = view.legal[below(rng[0], view.legal_count)]


@kernel
def step(states: np.ndarray, rows: np.ndarray, actions: np.ndarray, ended: np.ndarray) -> int:
    """Make legal moves. List in `ended` the rows whose hand is now over, and return their number."""
    found = 0
    for at in range(len(rows)):
        _look_ahead(states, rows, at)
        state = states[rows[at]]
        play.step(state, actions[at])
        ended[found] = rows[at]
        found += state.live_view.mover == NOBODY
    return found


@kernel
def start(states: np.ndarray, rows: np.ndarray, turns: np.ndarray, cycle: int) -> None:
    """Begin each row's next episode. `turns` has an entry for every game."""
    for row in rows:
        turns[row] += 1
        play.start(states[row], (turns[row] - row) * len(states) + row, turns[row] % cycle)


@kernel
def mark_endings(states: np.ndarray, rows: np.ndarray, terminated: np.ndarray, truncated: np.ndarray) -> None:
    """The flags have an entry for every game. A match outlives a truncated hand."""
    for row in rows:
        view = states[row].live_view
        truncated[row] = view.ending == TRUNCATED and not view.rules.is_match
        terminated[row] = not truncated[row]


@kernel
def next_hands(states: np.ndarray, rows: np.ndarray) -> None:
    for row in rows:
        play.next_hand(states[row])
