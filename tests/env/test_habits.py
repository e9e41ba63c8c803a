"""The tallies of how each seat has played in a match, against a count from outcomes and histories."""

from collections import Counter

import pytest

import rummy_agents
import rummy_env
from rummy_env._games.knocking.kernel.state import HABITS
from rummy_experiments import simulate


def points(card):
    return min("A23456789TJQK".index(card[0]) + 1, 10)


def counted(rules, history, outcome, seat):
    held = outcome.hands[seat]
    own = rummy_env.arrange(rules, [*sum(held.melds, ()), *held.unmelded, *held.laid_off])
    throws = [event for event in history if event.action.kind in ("discard", "knock")]
    thrown = {event.card for event in throws if event.seat == seat}
    taken = {event.card for event in history if event.seat == seat and event.action.kind == "take"}
    found = Counter(showdowns=1)
    if seat != outcome.knocker:
        found.update(deadwood_caught=own.deadwood, waits=bool(thrown) and own.deadwood <= rules.knock_limit)
    elif own.deadwood:
        found.update(knocks=1, knock_deadwood=own.deadwood, late_knocks=len(throws) > 4 * rules.players)
    else:
        found.update(gins=1)
    found.update(idle_takes=len(taken & {*thrown, *own.unmelded}))
    early = set()
    for thrower, _, card in (event for event in throws if event.action.kind == "discard"):
        if len(early) == 4 * rules.players:
            break
        if thrower == seat:
            echoes = any(other[0] == card[0] for other in early - thrown)
            found.update(early_discards=1, early_discard_value=points(card), early_echoes=echoes)
        early.add(card)
    return found


@pytest.mark.parametrize(
    ("agents", "target"), [(("simple", "greedy:knock=0"), 500), (("expert", "greedy:knock=0", "greedy:knock=0"), 1000)]
)
def test_habits_add_up_what_the_showdowns_showed(agents, target):
    """In these matches no taken card is melded by one best arrangement and left loose by another."""
    rules = rummy_env.rules("gin", players=len(agents), target=target)
    game, expected, histories = rummy_env.Game(rules, seed=4, match=True), [Counter() for _ in agents], []
    players = [rummy_agents.make(agent).bind(rules, seat, seed=1) for seat, agent in enumerate(agents)]
    while not game.is_over:
        view = game.view()
        game.play(move := players[view.seat].act(view))
        if len(game.outcomes) > len(histories):
            histories.append([*view.history, rummy_env.Event(view.seat, move, move.card)])
    for history, outcome in zip(histories, game.outcomes, strict=True):
        if outcome.knocker is not None:
            for seat, found in enumerate(expected):
                found.update(counted(rules, history, outcome, seat))
    assert all(sum(expected, Counter())[name] for name in HABITS)
    assert game._live["habits"][: rules.players].tolist() == [[found[name] for name in HABITS] for found in expected]


def test_habits_do_not_outlast_their_match():
    """The compiled loop plays every match in one state. A run that keeps records plays each in a new one."""
    reused, fresh = (simulate("gin", ["champion", "simple"], matches=12, records=kept) for kept in (0, "all"))
    assert reused.hands.equals(fresh.hands)
