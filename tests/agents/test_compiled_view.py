"""`rummy_env.compiled` tells a policy what `View` tells a Python agent."""

import inspect

import numpy as np
import pytest

from rummy_agents import make, policy
from rummy_env import Game, compiled

NAMES = {16 * suit + rank: r + s for suit, s in enumerate("CDHS") for rank, r in enumerate("A23456789TJQK")}
NAMES |= {compiled.JOKER: "JK", compiled.NO_CARD: None}


@policy(memory=[("numbers", "i8", (10,)), ("masks", "i8", (7,))])
def noting(view, params, memory, rng):
    me = compiled.seat(view)
    other = (me + 1) % compiled.players(view)
    last = compiled.event(view, compiled.events(view) - 1)
    numbers = (
        me,
        compiled.turns(view),
        compiled.stock_size(view),
        compiled.hand_size(view, other),
        int(compiled.total(view, other)),
        len(compiled.pile(view)),
        last[0],
        last[2],
        compiled.drawn(view),
        compiled.top_of_pile(view),
    )
    masks = (
        compiled.hand(view),
        compiled.discardable(view),
        compiled.known(view, other),
        compiled.took(view, other),
        compiled.thrown(view, other),
        compiled.declined(view, other),
        compiled.unseen(view),
    )
    for place, number in enumerate(numbers):
        memory.numbers[place] = number
    for place, mask in enumerate(masks):
        memory.masks[place] = mask
    return compiled.legal(view)[0]


def cards_of(view, seat, *kinds):
    return {event.card for event in view.history if event.seat == seat and event.action.kind in kinds}


@pytest.mark.parametrize("preset", ["gin", "traditional"])
def test_a_policy_sees_what_a_view_shows(preset):
    game = Game(preset, players=3, seed=1, match=True)
    player, greedy = make(noting).bind(game.rules), make("greedy").bind(game.rules)
    while len(game.outcomes) < 2 and not game.is_over:
        view = game.view()
        if view.history:
            assert player.act(view) == view.legal_actions()[0]
            [(numbers, masks)] = player._handles.memories[0]
            other, last, pile = (view.seat + 1) % 3, view.history[-1], view.discard_pile
            sizes = [view.stock_size, view.hand_sizes[other], int(view.totals[other]), len(pile)]
            assert numbers[:7].tolist() == [view.seat, view.turns, *sizes, last.seat]
            assert [NAMES[card] for card in numbers[8:]] == [view.drawn, pile[-1] if pile else None]
            assert NAMES[numbers[7]] == last.card or last.action.kind in ("meld", "layoff")
            placed = [*view.hand, *pile, *sum(view.table, ()), *view.known[other], *view.known[(other + 1) % 3]]
            assert [{NAMES[card] for card in np.flatnonzero(mask >> np.arange(62) & 1)} for mask in masks] == [
                set(view.hand),
                {action.card for action in view.legal_actions() if action.kind == "discard"},
                set(view.known[other]),
                cards_of(view, other, "take"),
                cards_of(view, other, "discard"),
                cards_of(view, other, "draw", "pass"),
                {card for card in view.rules.pack if placed.count(card) < view.rules.pack.count(card)},
            ]
        game.play(greedy.act(view))


def test_every_function_has_a_docstring_for_the_reference():
    found = {name: getattr(compiled, name) for name in compiled.__all__}
    assert [name for name, each in found.items() if callable(each) and not inspect.unwrap(each).__doc__] == []
