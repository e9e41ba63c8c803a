"""Hands of two-player Gin played through OpenSpiel as well.

It differs in three known ways: a tie scores nothing, the card just taken may be discarded, and there is one more chance
to knock at the wall. Its deadwood for eleven cards is sometimes too high, so only that for ten is used.
"""

import random
from collections import Counter

import pyspiel
import pytest
from pyspiel import gin_rummy

import rummy_env
from tests import reference
from tests.env.rules.players import at_random, meld_heavy_deal, sensibly

UTILS = gin_rummy.GinRummyUtils(13, 4, 10)
MOVES = {"take": gin_rummy.DRAW_UPCARD_ACTION, "draw": gin_rummy.DRAW_STOCK_ACTION, "pass": gin_rummy.PASS_ACTION}


def code(card):
    return "SCDH".index(card[1]) * 13 + "A23456789TJQK".index(card[0])


def apply(state, *actions):
    for action in actions:
        state.apply_action_with_legality_check(action)


def compare_legal_actions(view, state):
    ours, theirs = view.legal_actions(), set(state.legal_actions())
    held = [code(card) for card in view.hand]
    assert (state.current_player(), sorted(state.hands()[view.seat])) == (view.seat, sorted(held))
    if view.phase != "discard":
        assert {MOVES[action] for action in ours} == theirs
        return
    discards = theirs - {gin_rummy.KNOCK_ACTION}
    if view.history[-1].action == "take":
        discards.remove(code(view.drawn))
    knocks = {card for card in discards if UTILS.min_deadwood([*set(held) - {card}]) <= state.knock_card()}
    assert {code(action.card) for action in ours if action.kind == "discard"} == discards
    assert {code(action.card) for action in ours if action.kind == "knock"} == knocks


def lay_out(state, melds):
    for meld in melds:
        cards = sorted(map(code, meld))
        while cards:
            size = 3 if len(cards) > 5 else len(cards)  # its runs have at most five cards
            apply(state, gin_rummy.MELD_ACTION_BASE + UTILS.meld_to_int(cards[:size]))
            del cards[:size]
    apply(state, gin_rummy.PASS_ACTION)


def best_defence(state, defender):
    """The defender's best return over every order of lay-offs and melds."""
    if state.is_terminal():
        return state.returns()[defender]
    return max(best_defence(state.child(action), defender) for action in state.legal_actions())


def play_through(game, state, player, rng):
    """Play the hand on both, and name how it ended."""
    deal = game.record().hands[0].deal
    stock = map(code, deal.stock.split())
    apply(state, *map(code, " ".join([*deal.hands, deal.upcard]).split()))
    while not game.is_over:
        compare_legal_actions(game.view(), state)
        action = player(game.view(), rng)
        game.play(action)
        if action.kind == "knock":
            if gin_rummy.KNOCK_ACTION not in state.legal_actions():
                return "a knock that OpenSpiel overlooks"
            apply(state, gin_rummy.KNOCK_ACTION)
        apply(state, code(action.card) if action.card else MOVES[action])
        if action == "draw":
            apply(state, next(stock))

    outcome = game.outcomes[0]
    if outcome.ending == "void":
        assert state.current_phase() == gin_rummy.Phase.WALL
        return "void"
    lay_out(state, outcome.hands[outcome.knocker].melds)
    defender = 1 - outcome.knocker
    theirs = best_defence(state, defender)
    assert outcome.scores[defender] == (theirs or game.rules.undercut_bonus)
    return outcome.ending


@pytest.mark.parametrize("preset", ["gin-standard", "gin-oklahoma"])
def test_open_spiel_agrees(preset):
    blank = pyspiel.load_game("gin_rummy", {"oklahoma": preset == "gin-oklahoma"}).new_initial_state()
    rng = random.Random(preset)
    endings = Counter()
    for seed in range(200):
        hands = meld_heavy_deal(reference.options(preset), rng).hands if seed % 2 else None
        game = rummy_env.Game(preset, seed=seed, deal=rummy_env.Deal(dealer=1, hands=hands))
        endings[play_through(game, blank.clone(), sensibly if seed % 10 else at_random, rng)] += 1
    assert all(endings[ending] >= 3 for ending in ("knock", "gin", "undercut", "void")), endings
    assert endings["a knock that OpenSpiel overlooks"] <= 2
