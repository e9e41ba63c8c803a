"""Loops over many games. `rows` picks the games, and the other arrays have an entry for each one picked."""

import numpy as np

from rummy_env._kernel import play
from rummy_env._kernel.cards import NO_CARD, index_of
from rummy_env._kernel.compiler.intrinsics import borrowed, copy_bytes, prefetch
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.family import unseen
from rummy_env._kernel.layout import NOBODY, PASS, TRUNCATED, State, ViewStruct, allows, read_draw, read_event
from rummy_env._kernel.observing import place_of
from rummy_env._kernel.rng import below, shuffle
from rummy_env.envs._encode import family

ENDED = -2

_BUSY_BYTES = 1792  # the start of a state, which in Gin is all but the log


@kernel
def _look_ahead(states: np.ndarray, rows: np.ndarray, at: int) -> None:
    """A thousand games outgrow the processor's cache, so the next one is fetched while this one is worked on."""
    prefetch(states, rows[min(at + 1, len(rows) - 1)], _BUSY_BYTES)


@kernel
def _seen_by(state: State, seat: int, spare: ViewStruct) -> ViewStruct:
    """A seat's view. NOBODY stands for the seat to move or, once the hand is over, the one that moved last."""
    seat = state.live_view.seat if seat == NOBODY else seat
    if seat == state.live_view.mover:
        return state.live_view
    play.show(state, seat, spare)
    return spare


@kernel
def _write(
    view: ViewStruct, out: np.ndarray, mask: np.ndarray, features: bool | None, floats: np.ndarray | None
) -> None:
    if floats is None:
        written = family.write(view, out, out)
        if features is not None:
            family.write_features(view, out, written)
    else:
        written = family.write(view, out, floats)
        if features is not None:
            family.write_features(view, floats, written)
        planes = (4 * len(floats) - len(out)) // 3
        copy_bytes(floats[planes:], out[planes:])
    for place in range(view.legal_count):
        mask[np.uint64(view.legal[place])] = 1


@kernel
def observe(
    states: np.ndarray,
    rows: np.ndarray,
    seats: np.ndarray,
    spare: np.ndarray,
    out: np.ndarray,
    masks: np.ndarray,
    features: bool | None,
    floats: np.ndarray | None,
    actions: np.ndarray,
    movers: np.ndarray,
) -> None:
    """Write observations, and the legal moves in masks that start as zeros. Code for what is None is not compiled.

    Args:
        spare: a view to work in.
        features: True or None.
        floats: if `out` is compact, an observation to work in.
        actions: empty, or a legal move for each game to make first, while its state is in the processor's cache.
            A game that is over makes none.
        movers: as long as `actions`. It gets the seat that is then to move, or ENDED if the move ended a hand.
    """
    out, masks, floats = borrowed(out), borrowed(masks), borrowed(floats)
    for at in range(len(rows)):
        _look_ahead(states, rows, at)
        prefetch(out, at + 1, out.strides[0])
        state = states[rows[at]]
        if len(actions):
            movers[at] = NOBODY
            if state.live_view.mover != NOBODY:
                play.step(state, actions[at])
                movers[at] = ENDED if state.live_view.mover == NOBODY else state.live_view.mover
        _write(_seen_by(state, seats[at], spare[0]), out[at], masks[at], features, floats)


@kernel
def _write_history(view: ViewStruct, out: np.ndarray) -> None:
    """The last events that fit in `out`, which starts as padding. The view must have come from `show`."""
    first = max(view.log_size - len(out), 0)
    for number in range(first, view.log_size):
        seat, action, card, _ = read_event(view.log[number])
        event = out[number - first]
        event[0], event[1], event[2] = place_of(view, seat), action, NO_CARD if card == NO_CARD else index_of(card)
    for number in range(view.own_draws):
        _, card, move = read_draw(view.log[view.log_size + number])
        if move >= first:
            out[move - first, 3] = index_of(card)


@kernel
def histories(states: np.ndarray, rows: np.ndarray, seats: np.ndarray, spare: np.ndarray, out: np.ndarray) -> None:
    out = borrowed(out)
    for at in range(len(rows)):
        _look_ahead(states, rows, at)
        state = states[rows[at]]
        play.show(state, state.live_view.seat if seats[at] == NOBODY else seats[at], spare[0])
        _write_history(spare[0], out[at])


@kernel
def view_history(views: np.ndarray, out: np.ndarray) -> None:
    _write_history(views[0], out)


@kernel
def observe_view(views: np.ndarray, out: np.ndarray) -> None:
    family.write(views[0], out, out)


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
        actions[at] = view.legal[below(rng[0], view.legal_count)] if view.legal_count else PASS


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
def mark_endings(states: np.ndarray, rows: np.ndarray, places: np.ndarray, flags: np.ndarray) -> None:
    """Flag some places among `rows` as terminated, or else as truncated. A match outlives a truncated hand."""
    for at in places:
        view = states[rows[at]].live_view
        flags[int(view.ending == TRUNCATED and not view.rules.is_match), at] = True


@kernel
def copy_states(states: np.ndarray, rows: np.ndarray, targets: np.ndarray, places: np.ndarray) -> None:
    for at in range(len(rows)):
        _look_ahead(targets, places, at)
        play.copy_state(states[rows[at]], targets[places[at]])


@kernel
def list_moves(states: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> None:
    """The legal moves of each row in turn."""
    found = 0
    for row in rows:
        view = states[row].live_view
        for place in range(view.legal_count):
            actions[found] = view.legal[place]
            found += 1


@kernel
def unseen_cards(views: np.ndarray) -> np.ndarray:
    cards = np.empty(views[0].rules.pack_size, np.int8)
    return cards[: unseen(views[0], cards)]


@kernel
def sample(
    views: np.ndarray, holds: np.ndarray, hidden: np.ndarray, rng: np.ndarray, states: np.ndarray, rows: np.ndarray
) -> None:
    """Make each row a world that fits a view. Each seat's `hidden` cards go as `holds` says, and the rest evenly."""
    view, order = views[0], unseen_cards(views)
    for row in rows:
        dealt = 0
        for seat, wanted in enumerate(hidden):
            play.pick_hand(view, holds, seat, wanted, rng[0], order[dealt:])
            dealt += wanted
        shuffle(rng[0], order[dealt:])
        play.arrange_world(view, order, rng[0], states[row])


@kernel
def next_hands(states: np.ndarray, rows: np.ndarray) -> None:
    for row in rows:
        play.next_hand(states[row])
