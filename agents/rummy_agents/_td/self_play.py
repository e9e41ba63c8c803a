"""The learner at the table: compiled play against a pool of opponents, written down as training examples."""

import math
from typing import Any

import numpy as np

from rummy_agents._beliefs.learning import MOST_EXAMPLES_A_VIEW, write_examples
from rummy_agents._core.function_pointers import decide, refresh
from rummy_agents._td.match_equity import STEPS, is_race, race_position, steps_of, worth
from rummy_agents._td.moves import ENDING, FEATURES, MOVES, NO_MOVE, POINTS, WAITING
from rummy_agents._td.policy import evaluate, obvious_move
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, OFF, State, allows, integers
from rummy_env._kernel.play import copy_view, next_hand, start, step
from rummy_env._kernel.rng import RNG, below, random_bits, uniform

SKIPPED_ENDINGS = 0.1  # the share of chosen knocks that are passed up, to learn what waiting brings
LONE_HANDS = 0.15  # the share of games that are one hand, where there are also races to a target
STUDIED_OBVIOUS = 0.5  # the share of obvious moves that are weighed all the same, to be examples
STUDIED_VIEWS = 0.04  # the share of views that teach beliefs

EXAMPLES = 4_096  # a chunk of play ends with the hand that passes so many
_ROOM = 3 * EXAMPLES

# Why `play_on` returned.
FULL, PYTHON_TO_MOVE, ILLEGAL_MOVE = range(3)

SESSION = np.dtype(
    [
        ("rng", RNG),
        *integers("seat games hands examples hand_start belief_examples in_play"),
        ("before", np.int64, (2,)),  # the race position at the deal
        ("opponents", np.int64, (MAX_PLAYERS,)),  # by seat, the member of the pool
        ("gains", np.float64, (2, STEPS + 1)),
        ("temperature", np.float64),  # points of noise in the choice of a move
        ("trace", np.float64),  # λ: how far a target rests on what happened next, and not on what was expected
        ("points", np.float64),
        ("moves", MOVES),
        ("heads", np.int64, (_ROOM,)),
        ("targets", np.float32, (_ROOM,)),
        ("chosen", np.float32, (_ROOM,)),  # the value of the move made, or NaN for an example that was no move
        ("best", np.float32, (_ROOM,)),
        ("features", np.float32, (_ROOM, FEATURES)),
    ],
    align=True,
)


@kernel
def _keep(session: Any, move: int, chosen: float, best: float, target: float) -> None:
    moves, at = session.moves, session.examples
    if at < _ROOM:
        for feature in range(FEATURES):
            session.features[at, feature] = moves.features[moves.described_by[move], feature]
        session.heads[at], session.targets[at] = moves.heads[move], target / POINTS
        session.chosen[at], session.best[at] = chosen, best
        session.examples += 1


@kernel
def _explore(session: Any) -> int:
    """The best move once each has had Gumbel noise added."""
    moves, choice, most = session.moves, 0, -math.inf
    handicap = 1e6 * (uniform(session.rng) < SKIPPED_ENDINGS)
    for move in range(moves.count):
        noisy = moves.values[move] - session.temperature * math.log(-math.log(uniform(session.rng) + 1e-18))
        noisy -= handicap * (moves.heads[move] == ENDING)
        if noisy > most:
            choice, most = move, noisy
    return choice


@kernel
def _try_an_ending(state: State, spare: State, session: Any, choice: int, chances: np.ndarray) -> None:
    """Learn the true worth of the best way to end the hand that was not taken, by playing it on a copy."""
    moves, tried, most = session.moves, -1, -math.inf
    for move in range(moves.count):
        if moves.heads[move] == ENDING and not moves.provisional[move] and move != choice:
            noisy = moves.values[move] + 6 * uniform(session.rng)
            if noisy > most:
                tried, most = move, noisy
    if tried >= 0:
        copy_view(state.live_view, spare.live_view)
        for seat in range(MAX_PLAYERS):
            spare.hands[seat] = state.hands[seat]
        step(spare, moves.actions[tried])
        _keep(
            session,
            tried,
            math.nan,
            0.0,
            worth(spare.live_view, session.seat, (session.before[0], session.before[1]), chances),
        )


@kernel
def _learners_move(states: np.ndarray, network: Any, session: Any, chances: np.ndarray, studied: np.ndarray) -> int:
    state, moves = states[0], session.moves
    view = state.live_view
    if view.legal_count == 1:
        return view.legal[0]
    if obvious_move(view) != NO_MOVE and uniform(session.rng) > STUDIED_OBVIOUS:
        return obvious_move(view)
    best = evaluate(view, network, moves, False)
    choice = _explore(session)
    _try_an_ending(state, states[1], session, choice, chances)
    if not moves.provisional[choice] and (moves.count > 1 or moves.heads[choice] != WAITING):
        _keep(session, choice, moves.values[choice], moves.values[best], 0.0)
    if uniform(session.rng) < STUDIED_VIEWS and session.belief_examples + MOST_EXAMPLES_A_VIEW <= len(studied):
        seat = (view.seat + 1 + below(session.rng, view.rules.players - 1)) % view.rules.players
        session.belief_examples += write_examples(state, seat, moves.beliefs, studied[session.belief_examples :])
    return moves.actions[choice]


@kernel
def _finish_hand(state: State, session: Any, chances: np.ndarray) -> None:
    """Give each move its λ-return, from the last back. What exploring cost is not charged to earlier moves."""
    view, before = state.live_view, (session.before[0], session.before[1])
    target = worth(view, session.seat, before, chances)
    for at in range(session.examples - 1, session.hand_start - 1, -1):
        if not math.isnan(session.chosen[at]):
            session.targets[at] = target / POINTS
            target = session.best[at] + session.trace * (target - session.chosen[at])
    if is_race(view):
        won = view.wins[session.seat] > 0
        session.gains[0 if won else 1, steps_of(view, abs(view.scores[session.seat]))] += 1
    session.points += view.scores[session.seat]
    session.hands += 1
    session.hand_start = session.examples


@kernel
def _new_game(state: State, session: Any, shares: np.ndarray, races: bool) -> None:
    view, rng = state.live_view, session.rng
    view.rules.is_match = races and uniform(rng) > LONE_HANDS
    start(state, 0, session.games)
    session.games += 1
    session.seat = below(rng, view.rules.players)
    for seat in range(view.rules.players):
        member, luck = 0, uniform(rng)
        while luck > shares[member]:
            member += 1
        session.opponents[seat] = member


@kernel
def play_on(
    states: np.ndarray,
    sessions: np.ndarray,
    networks: np.ndarray,
    handles: np.ndarray,
    shares: np.ndarray,
    chances: np.ndarray,
    studied: np.ndarray,
) -> int:
    """Play until the examples are enough, or Python is needed. Call again to go on.

    Args:
        states: the game, and a spare.
        slots: a row for each member of the pool and a column for each seat. A member with no code is played by Python.
        shares: the members' shares of the seats, accumulated.
    """
    state, session = states[0], sessions[0]
    view = state.live_view
    while True:
        if not session.in_play:
            if session.examples >= EXAMPLES or session.hands >= EXAMPLES:
                return FULL
            if view.match_over or not session.games:
                _new_game(state, session, shares, view.rules.target != OFF)
            else:
                next_hand(state)
            for seat in range(view.rules.players):
                refresh(handles[session.opponents[seat], seat], random_bits(session.rng))
            session.before[0], session.before[1] = race_position(view, session.seat)
            session.in_play = True
        while view.mover != NOBODY:
            handle = handles[session.opponents[view.mover], view.mover]
            if view.mover == session.seat:
                action = _learners_move(states, networks[0], session, chances, studied)
            elif handle.code:
                action = decide(handle, view)
            else:
                return PYTHON_TO_MOVE
            if not allows(view, action):
                return ILLEGAL_MOVE
            step(state, action)
        _finish_hand(state, session, chances)
        session.in_play = False
