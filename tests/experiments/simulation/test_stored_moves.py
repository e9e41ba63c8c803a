"""Every hand of a run is stored as moves, and comes back as it was played, with no agent."""

import numpy as np
import pandas as pd
import pytest

from rummy_agents import make
from rummy_env import rules
from rummy_experiments import load, simulate


def played_by_hand(record, names):
    """The moves that agents which need no chance make from a record's deal."""
    game = record.replay(moves=0)
    players = [make(name).bind(game.rules, seat) for seat, name in enumerate(names)]
    while not game.outcomes:
        game.play(players[game.seat].act(game.view()))
    return game.record().hands[0].actions


@pytest.mark.parametrize(
    ("game", "agents", "size"),
    [
        (rules("gin", big_gin_bonus=31), ["greedy:knock=0", "greedy"], {"hands": 12}),
        (rules("gin", target=40), ["greedy:knock=3", "greedy"], {"matches": 2, "totals": (20, 0)}),
        (rules("knock", players=3), ["greedy:knock=5", "greedy"], {"hands": 6}),
        (rules("kalooki-51", players=3), ["planner", "greedy"], {"hands": 6}),
        (rules("kentucky", players=3), ["planner", "greedy"], {"hands": 6}),
        (rules("indian", players=3), ["planner", "greedy"], {"hands": 12}),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_each_hand_has_the_moves_that_its_agents_made(game, agents, size, tmp_path):
    simulate(game, agents, **size, out=tmp_path, workers=1)
    result = load(tmp_path)
    assert "moves" not in result.hands
    for number, row in result.hands.iterrows():
        [hand] = (record := result.record(number)).hands
        assert hand.agents[row["seat_0"]] == agents[0]
        assert hand.actions == played_by_hand(record, hand.agents)


def test_the_hands_of_a_bot_that_never_plays_alike_come_back(tmp_path):
    class Whim:
        def act(self, view):
            move = np.random.default_rng().choice(view.legal_actions())
            with (tmp_path / "moves.txt").open("a") as file:
                print(move, file=file)
            return str(move)

    simulate("gin", [Whim, Whim], hands=4, out=tmp_path / "run", workers=1)
    result = load(tmp_path / "run")
    stored = [move for hand in range(4) for move in result.record(hand).hands[0].actions]
    assert sorted(stored) == sorted((tmp_path / "moves.txt").read_text().splitlines())


def test_matches_played_side_by_side_keep_their_own_moves():
    class Last:
        def act(self, view):
            return view.legal_actions()[-1]

    class LastInBatches:
        def act_batch(self, observations, masks):
            return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)

    game = rules("gin", target=150)
    one, many = (simulate(game, {"a": bot, "b": "greedy"}, matches=6) for bot in (Last, LastInBatches))
    assert one.matches["hands"].nunique() > 1
    assert list(map(many.record, many.hands.index)) == list(map(one.record, one.hands.index))


def test_hands_can_be_searched_for_who_dropped():
    result = simulate("indian", ["planner", "random"], players=3, hands=30, workers=1)
    games = [result.record(hand).replay() for hand in result.hands.index]
    drop = next(event.action.id for game in games for event in game.view(0).history if event.action == "drop")
    seats = [{event.seat for event in game.view(0).history if event.action == "drop"} for game in games]
    expected = [[row[f"seat_{place}"] in seats[hand] for place in range(3)] for hand, row in result.hands.iterrows()]
    assert result._made(drop).tolist() == expected


def test_a_hand_of_gin_takes_under_40_bytes(tmp_path):
    simulate("gin", ["expert", "simple"], hands=2_000, out=tmp_path, workers=1)
    rows = pd.read_parquet(tmp_path / "hands")
    sizes = [len(frame.to_parquet(compression="zstd")) for frame in (rows, rows.drop(columns="moves"))]
    assert 10 < (sizes[0] - sizes[1]) / len(rows) < 40
