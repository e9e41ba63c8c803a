"""`search`: its worlds, its estimates, and when it overrides its base."""

import numpy as np
import pytest

import rummy_agents
from rummy_agents import AgentError, make
from rummy_agents._search.rollouts import enter_world, get_ready
from rummy_env import Deal, Game, Position, arrange, compiled, rules
from rummy_env._rules.cards import NAMES
from rummy_experiments import simulate

HAND = "7H 8H 9H KS KD KC 2C 3C AD 2S QD"
LATE = Position("gin", HAND, pile="JC QH TS 9C JD 8S TD 6C QS 9D 7C", known={1: "5S"})


def worlds(view, count):
    """The games in which a search would try its moves."""
    seated = make("search").bind(view.rules)._handles
    work = seated.memories[0]["work"][0]
    get_ready(view._record, seated.policies[0].params[0], work)
    for number in range(count):
        enter_world(view._record, seated.policies[0].params[0], work, 1, number)
        yield Game._around(view._setup, np.array([work["world"]]))


def test_search_beats_its_base():
    for game, hands in (("gin", 400), ("knock", 100)):
        assert simulate(game, ["search:samples=128", "greedy"], hands=hands, seed=3, workers=1).difference(0, 1).low > 0


@pytest.mark.parametrize("played", [rules("gin-standard", players=3), rules("kalooki-40-standard"), rules("kentucky")])
def test_worlds_fit_the_view(played):
    game, player = Game(played, seed=2, contract=1 if played.contracts else None), make("greedy").bind(played)
    while not game.is_over:
        view = game.view()
        for world in worlds(view, 2):
            assert world.view(view.seat) == view
            assert hidden(world, view.seat) == hidden(game, view.seat)
        game.play(player.act(view))


def hidden(game, seat):
    others = [card for other in range(game.rules.players) if other != seat for card in game.view(other).hand]
    return sorted([*others, *map(NAMES.get, game._stock.tolist())])


def test_worlds_give_opponents_hands_as_good_as_real_ones():
    player, real, imagined, even = make("greedy").bind("gin"), [], [], []
    for seed in range(300):
        game = Game("gin", seed=seed)
        while not game.is_over and game.view().turns < 4 + seed % 10:
            game.play(player.act(game.view()))
        if not game.is_over:
            view = game.view()
            for found, world in ((real, game), (imagined, next(worlds(view, 1))), (even, view.sample(seed))):
                found.append(arrange("gin", world.view(1 - view.seat).hand).deadwood)
    assert abs(np.mean(imagined) - np.mean(real)) < 5 < 12 < np.mean(even) - np.mean(real)


def test_values_agree_with_playing_the_same_worlds_by_hand():
    """Through `Game`, which shares none of the rollouts' shortcuts."""
    view, player, scores = LATE.view(), make("greedy").bind("gin"), []
    for world in worlds(view, 600):
        world.play("discard 3C")
        while not world.is_over:
            world.play(player.act(world.view()))
        scores.append(world.hand_scores[0][0])
    value = make("search:samples=5000").bind("gin", seed=0).values(view)["discard 3C"]
    assert value == pytest.approx(np.mean(scores), abs=3 * np.std(scores) / len(scores) ** 0.5)


def test_it_overrides_the_base_only_for_a_clear_gain():
    view = Position("gin", "7H 8H 9H KS KD KC 2C 3C 4C 5C QD", pile="JC").view()
    player = make("search:base=random").bind("gin", seed=1)
    assert player.act(view) == "knock QD"
    timid = simulate("gin", ["search:samples=16,margin=100", "greedy"], hands=20, seed=0, workers=1)
    assert timid.difference(0, 1).mean == pytest.approx(0, abs=2)


def test_it_plays_to_win_a_match_not_for_points():
    view = Position("gin", "7H 8H 9H KS KD KC 2C 3C 4C AD QD", pile="JC 9S").view()
    player = make("search:base=(greedy:knock=0),samples=2000").bind("gin", seed=1)
    assert player.act(view) == "discard AD"  # waiting for gin, and the queen would meld away more of their deadwood
    view._record["rules"]["is_match"], view._record["totals"][:2] = True, 95
    assert player.act(view) == "knock QD"


def test_asking_for_values_does_not_change_the_play():
    view, asked, unasked = LATE.view(), *(make("search:base=random,samples=2").bind("gin", seed=4) for _ in range(2))
    for _ in range(10):
        asked.values(view)
        assert asked.act(view) == unasked.act(view)


@rummy_agents.policy(
    params={"table": np.arange(300_000.0)}, memory=[("seat", "i8"), ("turns", "i8"), ("room", "i1", 50_001)]
)
def bulky(view, params, memory, rng):
    """Fails unless its arrays arrive whole, and its memory is one seat's in one rollout."""
    if (
        params.table[-1] != 299_999
        or memory.seat not in (0, compiled.seat(view) + 1)
        or memory.turns > compiled.turns(view)
    ):
        return -1
    memory.seat, memory.turns, memory.room[:] = compiled.seat(view) + 1, compiled.turns(view), -1
    return compiled.legal(view)[-1]


def test_a_base_with_large_parameters_and_memory():
    rummy_agents.check_agent(make("search", base=bulky, samples=4), rules("gin", players=3, turn_limit=4), hands=3)


def test_a_base_that_moves_illegally_stops_the_search():
    with pytest.raises(AgentError, match="base of the search moved illegally"):
        simulate("gin", [make("search", base=make(bulky, table=np.zeros(300_000))), "greedy"], hands=2, workers=1)


def test_unusual_rules_and_a_search_on_a_search():
    odd = [
        rules("traditional", players=6, hand_size=3),
        rules("kalooki-40-standard", players=5),
        rules("knock", players=5),
    ]
    rummy_agents.check_agent("search:samples=2", odd, hands=3)
    rummy_agents.check_agent("search:samples=2,base=(search:samples=2)", "knock", hands=1)


def test_a_half_made_meld():
    game = Game("traditional", seed=0, melding="manual", deal=Deal(dealer=1, hands=[HAND[:-3], None]))
    for action in ("draw", "start-set KS"):
        game.play(action)
    view = game.view()
    assert set(make("search:samples=4").bind(view.rules, seed=0).values(view)) == set(view.legal_actions())


class Plain:
    def act(self, view):
        return view.legal_actions()[0]


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        ({"samples": 1}, "samples must be a whole number from 2"),
        ({"samples": 2.5}, "samples must be a whole number"),
        ({"margin": "wide"}, "margin must be a number"),
        ({"sample": 5}, "did you mean 'samples'"),
        ({"base": "planner"}, "planner cannot play gin"),
        ({"base": Plain}, "needs a compiled agent"),
    ],
)
def test_refusals(params, reason):
    with pytest.raises(AgentError, match=reason):
        make("search", **params).bind("gin")
