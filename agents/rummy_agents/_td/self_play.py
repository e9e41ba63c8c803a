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
from rummy_agents._td.comparisons import compare
from rummy_agents._td.examples import EXAMPLES, ROOM, set_target, write_example
from rummy_agents._td.match_equity import final_results, is_last_hand, read_match
from rummy_agents._td.moves import CERTAIN, ENDING, NO_MOVE, RESULTS, WAITING
from rummy_agents._td.policy import evaluate, score_scale
from rummy_agents._td.starts import deal_melds, forget_history, start_any_game
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import NOBODY, TAKE, State
from rummy_env._kernel.play import copy_state, next_hand, step
from rummy_env._kernel.rng import below, random_bits, uniform

NEW_GAME, ENOUGH = ILLEGAL_MOVE + 1, ILLEGAL_MOVE + 2  # reasons to stop, beside those of `play_hand`

_STUDIED_OBVIOUS = 0.3  # the share of obvious moves that are valued all the same, to be examples
_STUDIED_VIEWS = 0.04  # the share of views that teach beliefs. It is more where comparisons make views fewer.

# In some hands one seat explores, to learn what poor moves, waiting and rare hands bring. The others then learn
# nothing, since they would learn to expect its gifts.
_EXPLORING_HANDS = 0.25
_RANDOM_MOVES, _SKIPPED_ENDINGS = 0.04, 0.3
# The shares of those hands in which it is dealt melds, sees no history, and plays like a beginner.
_MELDED_DEALS, _TYPED_VIEWS, _BEGINNERS = 0.2, 0.25, 0.06
_BEGINNERS_RANDOM_MOVES = 0.35
# The share of late starts that explore with melds: an early knock for the match is hard to judge.
_RARE_LATE_DEALS = 0.6
_LAST_HANDS_WEIGHT = 0.3  # such a hand wins or loses the whole match, so its results are about eight times as noisy


@kernel
def _add_example(state: State, params: Any, session: Any, move: int, best: int) -> Any:
    """The last place is spare, and takes whatever there is no room for."""
    example = session.singles[session.examples]
    write_example(params, session, session.moves, move, best, example)
    example.seat = state.live_view.seat
    session.examples += session.examples < ROOM - 1
    return example


@kernel
def _noisy_choice(session: Any, noise: float, skips_endings: bool) -> int:
    """The best move once each has had Gumbel noise added."""
    moves, choice, most = session.moves, 0, -math.inf
    for move in range(moves.count):
        noisy = moves.values[move] - noise * math.log(-math.log(uniform(session.rng) + 1e-18))
        noisy += 1e4 * moves.priority[move] - 1e9 * (skips_endings and moves.heads[move] in (ENDING, CERTAIN))
        if noisy > most:
            choice, most = move, noisy
    return choice


@kernel
def _try_an_ending(state: State, spare: State, params: Any, session: Any, choice: int) -> None:
    """Learn the true results of a good way to end the hand that was not taken, by playing it on a copy."""
    moves, seat, tried, most = session.moves, state.live_view.seat, NO_MOVE, -math.inf
    for move in range(moves.count):
        if moves.heads[move] == ENDING and not moves.provisional[move] and move != choice:
            noisy = moves.values[move] + 6 * uniform(session.rng)
            if noisy > most:
                tried, most = move, noisy
    if tried != NO_MOVE:
        copy_state(state, spare)
        step(spare, moves.actions[tried])
        example = _add_example(state, params, session, tried, tried)
        example.seat = NOBODY
        for result, points in enumerate(final_results(spare.live_view, session.matches[seat], seat)):
            set_target(session, example, result, points)


@kernel
def _learners_move(states: np.ndarray, params: Any, session: Any, handles: np.ndarray, studied: np.ndarray) -> int:
    state, moves, rng = states[0], session.moves, session.rng
    explores, learns = state.live_view.seat == session.explorer, session.explorer in (NOBODY, state.live_view.seat)
    if explores and session.forgets:
        state = states[3]
        copy_state(states[0], state)
        forget_history(state.live_view)
    view, at_random = state.live_view, explores and uniform(rng) < session.blunders
    if view.legal_count == 1:
        return view.legal[0]
    if not at_random and obvious_move(view, True) != NO_MOVE and (not learns or uniform(rng) > _STUDIED_OBVIOUS):
        return obvious_move(view, True)
    best = evaluate(view, params, moves, at_random)
    if not learns:
        return moves.actions[best]
    noise = 1e6 if at_random else session.temperature * (3 if explores else 1)
    choice = _noisy_choice(session, noise, explores and uniform(rng) < _SKIPPED_ENDINGS)
    _try_an_ending(state, states[1], params, session, choice)
    if uniform(rng) < session.compare and not (session.is_driven or (explores and session.forgets)):
        compare(state, states[1:3], params, session, handles[len(handles) // 2 :], best)
    is_known = moves.heads[choice] == CERTAIN or (moves.count == 1 and moves.heads[choice] == WAITING)
    # The position after a take recurs as the next move's. That after a lay-down does not quite, so it is learnt too.
    recurs = moves.provisional[choice] and (moves.actions[choice] == TAKE or moves.heads[choice] == ENDING)
    if (at_random or not recurs) and not is_known:
        _add_example(state, params, session, choice, best)
    is_studied = uniform(rng) < _STUDIED_VIEWS * (1 + 4 * session.compare)
    if is_studied and session.belief_examples + MOST_EXAMPLES_A_VIEW <= len(studied):
        seat = (view.seat + 1 + below(rng, view.rules.players - 1)) % view.rules.players
        session.belief_examples += write_examples(state, seat, moves.beliefs, studied[session.belief_examples :])
    return moves.actions[choice]


@kernel
def _finish_hand(state: State, session: Any) -> None:
    """Give each move its λ-return, from the last back. What exploring cost is not charged to earlier moves."""
    for seat in range(state.live_view.rules.players):
        if session.seating[seat] == CALLER:
            session.points += state.live_view.scores[seat] * (not session.is_mirror)
            results = final_results(state.live_view, session.matches[seat], seat)
            for result in range(RESULTS):
                target = results[result]
                for at in range(session.examples - 1, session.hand_start - 1, -1):
                    example = session.singles[at]
                    if example.seat == seat:
                        set_target(session, example, result, target)
                        target = example.best[result] + session.trace * (target - example.chosen[result])
    session.hands += 1
    session.hand_start, session.in_play = session.examples, False


@kernel
def _new_game(state: State, params: Any, session: Any, handles: np.ndarray, shares: np.ndarray) -> None:
    rng, players = session.rng, state.live_view.rules.players
    session.is_late = start_any_game(state, params, session.games, rng)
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
    is_rare = session.is_late and uniform(rng) < _RARE_LATE_DEALS
    session.explorer, session.in_play, session.is_late = NOBODY, True, False
    if is_rare or uniform(rng) < _EXPLORING_HANDS:
        while session.explorer == NOBODY or session.seating[session.explorer] != CALLER:
            session.explorer = below(rng, view.rules.players)
        session.forgets = uniform(rng) < _TYPED_VIEWS
        session.blunders = _BEGINNERS_RANDOM_MOVES if uniform(rng) < _BEGINNERS else _RANDOM_MOVES
        if (is_rare or uniform(rng) < _MELDED_DEALS) and not session.is_driven:
            deal_melds(state, session.explorer, rng)
    session.moves.scale = score_scale(view, params)
    session.weight = _LAST_HANDS_WEIGHT if is_last_hand(view) else 1.0
    for seat in range(view.rules.players):
        read_match(view, seat, params, session.moves.scale, session.matches[seat])
        if session.seating[seat] != CALLER:
            refresh(handles[session.seating[seat]], random_bits(rng))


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
        states: the game, and three spares.
        params: the learner's network, as `evaluate` takes it.
        handles: one for each seat of each opponent in turn; and then as many again, for comparisons.
        shares: the opponents' shares of the seats, accumulated.
    """
    state, session = states[0], sessions[0]
    view = state.live_view
    while session.in_play or max(session.examples + 2 * session.comparisons, session.hands) < EXAMPLES:
        if not session.in_play:
            if is_new := view.match_over or not session.games:
                _new_game(state, params[0], session, handles, shares)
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
        elif not make_move(state, _learners_move(states, params[0], session, handles, belief_examples)):
            raise AssertionError("the learner moved illegally")
    return ENOUGH
