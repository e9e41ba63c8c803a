"""The learner at the table: compiled play, written down as training examples.

An example is a position that the learner moved to, with targets by TD(λ): a blend of how the hand turned out and of
what the network expected at each later move.
"""

import math
from typing import Any

import numpy as np

from rummy_agents._beliefs.learning import MOST_EXAMPLES_A_VIEW, write_examples
from rummy_agents._core.family_kernels import obvious_move
from rummy_agents._core.function_pointers import refresh
from rummy_agents._core.play_loop import CALLER, HAND_OVER, ILLEGAL_MOVE, PAUSED, make_move, play_hand
from rummy_agents._td.features.table import FEATURES, POSITION, SITUATION
from rummy_agents._td.match_equity import equity_at_deal, hand_results
from rummy_agents._td.moves import CERTAIN, ENDING, MOVES, NO_MOVE, RESULTS, UTILITY, WAITING, expected
from rummy_agents._td.policy import evaluate, score_scale
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import MAX_PLAYERS, NOBODY, OFF, TAKE, State, integers
from rummy_env._kernel.play import copy_view, next_hand, start, step
from rummy_env._kernel.rng import RNG, below, random_bits, uniform

EXAMPLES = 4_096  # a session ends with the hand that passes so many
_ROOM = 3 * EXAMPLES
NEW_GAME, ENOUGH = ILLEGAL_MOVE + 1, ILLEGAL_MOVE + 2  # reasons to stop, beside those of `play_hand`

# The shares of games that are matches and not lone hands: where a match is a race to a target, and where it is not.
_RACES, _OTHER_MATCHES = 0.4, 0.02
_STUDIED_OBVIOUS = 0.3  # the share of obvious moves that are valued all the same, to be examples
_STUDIED_VIEWS = 0.03  # the share of views that teach beliefs

# In some hands one seat explores, to learn what poor moves and waiting bring. The others then learn nothing, since
# they would learn to expect its gifts.
_EXPLORING_HANDS = 0.25
_RANDOM_MOVES, _SKIPPED_ENDINGS = 0.04, 0.3

SESSION = np.dtype(
    [
        ("rng", RNG),
        ("temperature", np.float64),  # points of noise in the choice of a move
        ("trace", np.float64),  # λ: how far a target rests on what happened next, and not on what was expected
        ("mirror", np.float64),  # the share of games in which the learner has every seat
        *integers("games hands examples hand_start belief_examples in_play is_mirror"),
        *integers("is_driven"),  # whether an opponent that is not compiled sits in this game
        *integers("explorer"),  # the seat that explores in this hand, or NOBODY
        ("seating", np.int64, (MAX_PLAYERS,)),  # each seat's index in the handles, or CALLER for the learner
        ("at_deal", np.float64, (MAX_PLAYERS, 3)),  # each seat's `equity_at_deal`
        ("points", np.float64),
        ("moves", MOVES),
        ("seats", np.int64, (_ROOM,)),  # who moved, or NOBODY for an example whose targets are already known
        ("heads", np.int64, (_ROOM,)),
        ("targets", np.float32, (_ROOM, RESULTS)),
        ("chosen", np.float32, (_ROOM, RESULTS)),  # what the network expected from the move made,
        ("best", np.float32, (_ROOM, RESULTS)),  # and from its best move
        ("features", np.float32, (_ROOM, FEATURES)),
    ],
    align=True,
)


@kernel
def _add_example(session: Any, seat: int, move: int, best: int) -> None:
    moves, at = session.moves, session.examples
    if at < _ROOM:
        for feature in range(SITUATION):
            session.features[at, feature] = moves.situation[feature]
        for feature in range(POSITION):
            session.features[at, SITUATION + feature] = moves.features[moves.leads_to[move], feature]
        session.seats[at], session.heads[at] = seat, moves.heads[move]
        for result in range(RESULTS):
            session.chosen[at, result] = expected(moves, move, result)
            session.best[at, result] = expected(moves, best, result)
        session.examples += 1


@kernel
def _set_target(session: Any, at: int, result: int, points: float) -> None:
    """The utility is learnt from every opponent. The other results describe play among equals, where there is any."""
    is_taught = result == UTILITY or session.is_mirror or not session.mirror
    session.targets[at, result] = points / session.moves.scale if is_taught else math.nan


@kernel
def _results(state: State, session: Any, seat: int) -> tuple[float, float, float]:
    chance, slope, care = session.at_deal[seat]
    return hand_results(state.live_view, seat, session.moves.scale, (chance, slope, care))


@kernel
def _noisy_choice(session: Any, noise: float, skips_endings: bool) -> int:
    """The best move once each has had Gumbel noise added."""
    moves, choice, most = session.moves, 0, -math.inf
    for move in range(moves.count):
        noisy = moves.values[move] - noise * math.log(-math.log(uniform(session.rng) + 1e-18))
        noisy -= 1e9 * (skips_endings and moves.heads[move] in (ENDING, CERTAIN))
        if noisy > most:
            choice, most = move, noisy
    return choice


@kernel
def _try_an_ending(state: State, spare: State, session: Any, choice: int) -> None:
    """Learn the true results of a good way to end the hand that was not taken, by playing it on a copy."""
    moves, seat, tried, most = session.moves, state.live_view.seat, NO_MOVE, -math.inf
    for move in range(moves.count):
        if moves.heads[move] == ENDING and not moves.provisional[move] and move != choice:
            noisy = moves.values[move] + 6 * uniform(session.rng)
            if noisy > most:
                tried, most = move, noisy
    if tried != NO_MOVE and session.examples < _ROOM:
        copy_view(state.live_view, spare.live_view)
        for other in range(MAX_PLAYERS):
            spare.hands[other] = state.hands[other]
        step(spare, moves.actions[tried])
        _add_example(session, NOBODY, tried, tried)
        for result, points in enumerate(_results(spare, session, seat)):
            _set_target(session, session.examples - 1, result, points)


@kernel
def _learners_move(states: np.ndarray, params: Any, session: Any, belief_examples: np.ndarray) -> int:
    state, moves, rng = states[0], session.moves, session.rng
    view = state.live_view
    explores, learns = view.seat == session.explorer, session.explorer in (NOBODY, view.seat)
    at_random = explores and uniform(rng) < _RANDOM_MOVES
    if view.legal_count == 1:
        return view.legal[0]
    if not at_random and obvious_move(view) != NO_MOVE and (not learns or uniform(rng) > _STUDIED_OBVIOUS):
        return obvious_move(view)
    best = evaluate(view, params, moves, at_random)
    if not learns:
        return moves.actions[best]
    noise = 1e6 if at_random else session.temperature * (3 if explores else 1)
    choice = _noisy_choice(session, noise, explores and uniform(rng) < _SKIPPED_ENDINGS)
    _try_an_ending(state, states[1], session, choice)
    is_known = moves.heads[choice] == CERTAIN or (moves.count == 1 and moves.heads[choice] == WAITING)
    # The position after a take recurs as the next move's. That after a lay-down does not quite, so it is learnt too.
    recurs = moves.provisional[choice] and moves.actions[choice] == TAKE
    if (at_random or not recurs) and not is_known:
        _add_example(session, view.seat, choice, best)
    if uniform(rng) < _STUDIED_VIEWS and session.belief_examples + MOST_EXAMPLES_A_VIEW <= len(belief_examples):
        seat = (view.seat + 1 + below(rng, view.rules.players - 1)) % view.rules.players
        session.belief_examples += write_examples(
            state, seat, moves.beliefs, belief_examples[session.belief_examples :]
        )
    return moves.actions[choice]


@kernel
def _finish_hand(state: State, session: Any) -> None:
    """Give each move its λ-return, from the last back. What exploring cost is not charged to earlier moves."""
    for seat in range(state.live_view.rules.players):
        if session.seating[seat] == CALLER:
            session.points += state.live_view.scores[seat] * (not session.is_mirror)
            for result, target in enumerate(_results(state, session, seat)):
                for at in range(session.examples - 1, session.hand_start - 1, -1):
                    if session.seats[at] == seat:
                        _set_target(session, at, result, target)
                        target = session.best[at, result] + session.trace * (target - session.chosen[at, result])
    session.hands += 1
    session.hand_start, session.in_play = session.examples, False


@kernel
def _new_game(state: State, session: Any, handles: np.ndarray, shares: np.ndarray) -> None:
    view, rng, players = state.live_view, session.rng, state.live_view.rules.players
    view.rules.is_match = uniform(rng) < (_OTHER_MATCHES if view.rules.target == OFF else _RACES)
    start(state, session.games, 0 if view.rules.is_match else below(rng, view.rules.contracts))
    session.games, session.is_driven = session.games + 1, False
    session.is_mirror, own_seat = uniform(rng) < session.mirror, below(rng, players)
    for seat in range(players):
        member, luck = 0, uniform(rng)
        while luck > shares[member]:
            member += 1
        session.seating[seat] = CALLER if session.is_mirror or seat == own_seat else member * players + seat
        session.is_driven |= session.seating[seat] != CALLER and not handles[session.seating[seat]].code


@kernel
def _begin_hand(state: State, params: Any, session: Any, handles: np.ndarray) -> None:
    view, rng = state.live_view, session.rng
    session.moves.scale, session.explorer, session.in_play = score_scale(view, params), NOBODY, True
    for seat in range(view.rules.players):
        for at, number in enumerate(equity_at_deal(view, seat, session.moves.scale)):
            session.at_deal[seat, at] = number
        if session.seating[seat] != CALLER:
            refresh(handles[session.seating[seat]], random_bits(rng))
    if uniform(rng) < _EXPLORING_HANDS:
        while session.explorer == NOBODY or session.seating[session.explorer] != CALLER:
            session.explorer = below(rng, view.rules.players)


@kernel
def gather_examples(
    states: np.ndarray,
    sessions: np.ndarray,
    params: np.ndarray,
    handles: np.ndarray,
    shares: np.ndarray,
    belief_examples: np.ndarray,
) -> int:
    """Play until the examples are enough, and return ENOUGH; or stop at an illegal move.

    A game that `is_driven` also stops when it is new, when such an opponent is to move, and at the end of each hand.
    The caller then deals any next hand of the match, and calls again.

    Args:
        states: the game, and a spare.
        params: the learner's network, as `evaluate` takes it.
        handles: one for each seat of each opponent in turn.
        shares: the opponents' shares of the seats, accumulated.
    """
    state, session = states[0], sessions[0]
    view = state.live_view
    while session.in_play or (session.examples < EXAMPLES and session.hands < EXAMPLES):
        if not session.in_play:
            if is_new := view.match_over or not session.games:
                _new_game(state, session, handles, shares)
            _begin_hand(state, params[0], session, handles)
            if is_new and session.is_driven:
                return NEW_GAME
        stop = play_hand(state, handles, session.seating)[0]
        if stop == HAND_OVER:
            _finish_hand(state, session)
            if session.is_driven:
                return HAND_OVER
            if not view.match_over:
                next_hand(state)
        elif stop != PAUSED or session.seating[view.mover] != CALLER:
            return stop
        elif not make_move(state, _learners_move(states, params[0], session, belief_examples)):
            raise AssertionError("the learner moved illegally")
    return ENOUGH
