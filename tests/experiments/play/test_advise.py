"""`advise` and `rummy advise`."""

import pytest

import rummy_agents
from rummy_env import Game, Position, RummyError, rules, showdown
from rummy_experiments import advise, simulate

HAND = "7H 8H 9H KS KD KC 2C 3C AD 2S QD"
THEIRS = "4D 5D 6D TC JC QC 5S 6S 8C 9S"
QUICK = ("--agent", "greedy", "--samples", "20")


def test_every_move_is_listed_best_first():
    view = Position("gin", HAND, pile="4S 9D").view()
    advice = advise(view, "greedy", samples=200, seed=1)
    assert list(advice) == ["action", "points", "points_low", "points_high", "reason"]
    assert sorted(action.id for action in advice.action) == [action.id for action in view.legal_actions()]
    assert advice.points.is_monotonic_decreasing
    assert {"knock QD", "discard QD"} == set(advice.action[:2])
    assert advice.equals(advise(view, "greedy", samples=200, seed=1))
    assert not advice.equals(advise(view, "greedy", samples=200, seed=2))


def test_a_knock_against_known_cards_is_worth_its_score():
    advice = advise(Position("gin", HAND, pile="4S", known={1: THEIRS}).view(), "greedy", samples=10)
    score = showdown("gin", [HAND[:-3], THEIRS], knocker=0).scores[0]
    assert advice.set_index("action").loc["knock QD"].tolist()[:3] == [score] * 3


def test_intervals_cover_the_truth():
    view = Position("knock", HAND[:-3], pile="4S 9D JH").view()
    truth = advise(view, "greedy", samples=40_000, seed=1000).set_index("action").points["draw"]
    rows = [advise(view, "greedy", samples=100, seed=seed).set_index("action").loc["draw"] for seed in range(200)]
    assert 180 <= sum(row.points_low < truth < row.points_high for row in rows) <= 198


def test_the_judge_takes_any_rules_and_no_seed_changes_its_figures():
    view = Position(rules("gin", knock_limit=8), HAND, pile="4S").view()
    assert advise(view).equals(advise(view, "master", samples=20, seed=7))


@pytest.mark.parametrize("agent", [None, "greedy"])
def test_in_a_match_moves_are_ranked_by_the_chance_of_winning_it(rummy, agent):
    words = ("advise", "gin", "7H 8H 9H 4S 5S 6S 7C 8C 9C 3D QD", "--pile", "JD KC", "--stock", 24, "--totals", "95,90")
    moves = rummy.json(*words, *(("--agent", agent) if agent else ()))["moves"]
    chances = [move["win_chance"] for move in moves]
    assert chances == sorted(chances, reverse=True) and 0.95 < chances[0] < 1
    assert "knock QD" in [move["action"] for move in moves[: 2 if agent else 1]]


def test_a_reason_can_be_checked_on_the_cards():
    reasons = advise(Position("gin", HAND, pile="4C 9D").view()).set_index("action")["reason"]
    assert reasons["knock QD"] == "It ends the hand with 8 deadwood."
    assert reasons["discard QD"] == "It plays on with 8 deadwood and 6 outs (AC 2D 2H 6H TH KH)."
    reasons = advise(Position("gin", HAND[:-3], pile="4C TH").view()).set_index("action")["reason"]
    assert reasons["take"] == "TH makes 7H 8H 9H TH, and the hand can then have 5 deadwood."
    assert reasons["draw"] == "The hand has 8 deadwood, and 5 outs (AC 2D 2H 6H KH) among 40 unseen cards."


def test_only_the_mover_is_advised():
    game = Game("gin", seed=0)
    with pytest.raises(RummyError, match="is not to move"):
        advise(game.view(1 - game.seat))
    with pytest.raises(RummyError, match="needs a view"):
        advise(game)


def test_a_typed_position(rummy):
    found = rummy.json("advise", "gin", *HAND.lower().split(), "--pile", "4♠, 9d", "--known", "1: 5s", *QUICK)
    view = Position("gin", HAND, pile="4S 9D", known={1: "5S"}).view()
    assert found["moves"] == advise(view, "greedy", samples=20).to_dict("records")


def test_a_typed_score_and_stock(rummy):
    found = rummy.json("advise", "gin", HAND, "--stock", "20", "--totals", "85,60", *QUICK)
    view = Position("gin", HAND, stock=20).view()
    assert found["moves"] == advise(view, "greedy", samples=20, totals=(85, 60)).to_dict("records")
    assert "Totals: 85, 60\nStock: 20" in rummy("advise", "gin", HAND, "--stock", "20", "--totals", "85,60", *QUICK)


def test_a_typed_kentucky_call(rummy):
    table = ("--melds", "0:4C 4D 4H", "--melds", "0:5C 5D 5H", "--melds", "2:9C 9D 9H / KC KD KH KS", "--size", "2:6")
    told = ("--contract", "1", "--phase", "Kentucky", "--pile", "2D KS", "--calls", "2:1")
    text = rummy("advise", "kentucky", "7H 8H AS 2C 3D", *table, *told, *QUICK)
    assert text.index("kentucky KS 3") < text.index("pass")


def test_a_moment_in_a_record_or_a_folder(rummy, tmp_path):
    record = simulate("gin", ["greedy"] * 2, hands=4, seed=1, workers=1, out=tmp_path / "run").record(2)
    record.save(tmp_path / "hand.jsonl")
    found = rummy.json("advise", str(tmp_path / "hand.jsonl"), "--move", "3", *QUICK)
    assert found["played"] == record.hands[0].actions[3]
    assert found["moves"] == advise(record.replay(moves=3).view(), "greedy", samples=20).to_dict("records")
    assert rummy.json("advise", str(tmp_path / "run"), "--hand", "2", "--move", "3", *QUICK) == found
    assert "the hand is over" in rummy.refusal("advise", str(tmp_path / "hand.jsonl"))
    assert "--move must be" in rummy.refusal("advise", str(tmp_path / "hand.jsonl"), "--move", "999")


def test_an_unfinished_record_is_advised_where_it_stops(rummy, tmp_path):
    game = Game("gin", seed=0)
    game.play(rummy_agents.make("greedy").bind("gin").act(game.view()))
    game.record().save(tmp_path / "hand.jsonl")
    found = rummy.json("advise", str(tmp_path / "hand.jsonl"), *QUICK)
    assert (found["played"], {move["action"] for move in found["moves"]}) == (None, set(game.legal_actions()))


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        (["gin"], "needs the cards of your hand"),
        (["gin", HAND, "--pile", "KS"], "KS is there 2 times"),
        (["gin", HAND, "--pile", "9C", "--turns", "24"], "24 turns and 0 draws"),
        (["gin", HAND, "--pile", "4S", "--known", "5S"], "put the seat first"),
        (["gin", HAND, "--pile", "4S", "--size", "1:ten"], "must be a whole number"),
        (["gin", HAND, "--pile", "4S", "--move", "3"], "are for a record"),
        (["gin", HAND, "--pile", "4S", "--agent", "greedy", "--samples", "0"], "samples must be"),
        (["gni", HAND], "did you mean 'gin'"),
        (["missing.jsonl"], "cannot read missing.jsonl"),
    ],
)
def test_refusals(rummy, args, reason):
    assert reason in rummy.refusal("advise", *args)
