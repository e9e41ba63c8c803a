"""The worlds in which moves are tried.

Hands are dealt whole, as `_beliefs.joint` does it. Beliefs that say nothing of melds deal card by card, and a search
that believes in such opponents plays worse than its base. So there a card that was taken from the pile is given a meld,
and the base then plays each hidden hand for half the turns that its owner has had.
"""

from typing import Any

import numpy as np

from rummy_agents._beliefs.dealing import any_meld, deal_as_believed
from rummy_agents._beliefs.joint import deal_hands
from rummy_agents._core.family_kernels import give_turn, hidden_in
from rummy_agents._core.function_pointers import decide, refresh
from rummy_env._kernel import family
from rummy_env._kernel.cards import NO_CARDS, PACK, Cards, each, has, only, without
from rummy_env._kernel.compiler.jit import kernel
from rummy_env._kernel.layout import DISCARD, DRAW, FAMILY_ACTIONS, ViewStruct, discarded_by
from rummy_env._kernel.play import arrange_world, copy_view, step
from rummy_env._kernel.rng import Rng, below, random_bits, shuffle, uniform
from rummy_env.compiled._shared import known

MOST_TURNS = 6  # of practice, for a hand
TAKEN_TO_MELD = 0.9  # the chance that a card from the pile has joined a meld


@kernel
def draw_world(view: ViewStruct, params: Any, work: Any, rng: Rng) -> None:
    """Make `work.world` one that fits the view. Rollouts rely on its stock being in an evenly random order."""
    order = work.order[: family.unseen(view, work.order)]
    if params.reads_hands:
        deal_hands(view, params.beliefs, work.beliefs, work.dealer, rng, order)
    else:
        _deal_and_practise(view, work, rng, order)
    arrange_world(view, order, rng, work.world)


@kernel
def _deal_and_practise(view: ViewStruct, work: Any, rng: Rng, order: np.ndarray) -> None:
    deal_as_believed(view, work.beliefs, rng, order)
    if view.stock_size and not view.reshuffles:  # after one, the kernel deals from what each hand can still hold
        first = 0
        for seat in range(view.rules.players):
            if seat != view.seat:
                _explain_takes(known(view, seat), rng, order[first:], hidden_in(view, seat))
                _practise(view, work, rng, order, seat, first)
                first += hidden_in(view, seat)
        shuffle(rng, order[first:])


@kernel
def _explain_takes(taken: Cards, rng: Rng, free: np.ndarray, hidden: int) -> None:
    """Bring melds for the cards that a seat took into its hidden cards, which are the first of those still `free`."""
    available, melded, filled = taken, NO_CARDS, 0
    for card in free:
        available |= only(card)
    for card in each(taken & PACK):
        if not has(melded, card) and uniform(rng) < TAKEN_TO_MELD:
            meld = any_meld(card, available & ~melded, rng)
            melded |= meld
            wanted = meld & ~taken
            for place in range(filled, len(free)):
                if has(wanted, free[place]) and filled < hidden:
                    wanted = without(wanted, free[place])
                    _swap(free, place, filled)
                    filled += 1


@kernel
def _practise(view: ViewStruct, work: Any, rng: Rng, order: np.ndarray, seat: int, first: int) -> None:
    """Let the base draw and discard for a seat, whose hidden cards are in `order` from `first`.

    What it throws goes back to the stock. The seat did not knock or lay down, so a draw after which the base would is
    undone; and a hand that would do so from the start has a card changed at random.
    """
    hidden, top = hidden_in(view, seat), len(order) - view.stock_size
    scene, handle = work.world.live_view, work.handles[seat]
    copy_view(view, scene)
    give_turn(scene, seat)
    turns = (view.turns + (seat - view.seat) % view.rules.players) // view.rules.players
    plausible = False
    for _ in range(min(turns // 2, MOST_TURNS) if hidden else 0):
        _swap(order, top, top + below(rng, view.stock_size))
        arrange_world(scene, order, rng, work.trial)
        step(work.trial, DRAW)
        refresh(handle, random_bits(rng))
        action = decide(handle, work.trial.live_view)
        if DISCARD <= action < FAMILY_ACTIONS:
            plausible = True
            for place in range(first, first + hidden):
                if order[place] == discarded_by(action):
                    _swap(order, place, top)
                    break
        elif not plausible:
            _swap(order, first + below(rng, hidden), top)


@kernel
def _swap(order: np.ndarray, here: int, there: int) -> None:
    order[here], order[there] = order[there], order[here]
