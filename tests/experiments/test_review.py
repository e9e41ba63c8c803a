import pytest

import rummy_env
from rummy_env import Deal, Game, RummyError
from rummy_experiments import review, simulate

MINE, THEIRS = "AS 2S 3S 7C 7D 7H JD QD 4C 9H", "4S 5S AH 2H 3H TC JC QC KC 8H"


def breaking_a_meld(theirs=THEIRS):
    game = Game("gin", deal=Deal(dealer=1, hands=[MINE, theirs], upcard="6D", stock="KD"))
    game.play("draw")
    game.play("discard 7C")
    return game


def test_breaking_a_meld_is_a_blunder_and_the_best_move_is_named():
    move = review(breaking_a_meld()).moves.iloc[-1]
    assert (move["move"], move["action"], move["label"]) == (1, "discard 7C", "blunder")
    assert move["best"].endswith("9H")
    assert move["loss"] == pytest.approx(move["best_value"] - move["value"], abs=1e-5)


def test_a_verdict_does_not_depend_on_cards_that_the_seat_could_not_see():
    assert review(breaking_a_meld()).moves.equals(review(breaking_a_meld("2C 5C 8C JH KH 4D 8D TS QS 6H")).moves)


def test_error_rates_rank_agents_as_their_results_do():
    def error_rate(agent):
        found = review(simulate("gin-standard", [f"it={agent}", "expert"], hands=60, seed=2))
        return found.players.set_index("player")["error_rate"]["it"]

    rates = [error_rate(agent) for agent in ("champion", "expert", "greedy", "random")]
    assert rates == sorted(set(rates))
    assert rates[0] < rates[1] / 3


@pytest.mark.parametrize("name", ["knock", "traditional", "kalooki-51", "kalooki-40", "kentucky", "indian"])
def test_in_every_game_random_play_loses_more_than_the_champion(name):
    rules = rummy_env.rules(name, turn_limit=25)
    found = review(simulate(rules, ["random", "champion"], hands=8, players=rules.players, seed=1), hands=8)
    lost = found.players.set_index("player")["loss_per_hand"]
    assert lost["random"] > 3 * lost["champion"] >= 0
    assert found.hands["luck"].notna().all()


def test_the_command_reviews_a_folder_and_a_match(rummy, tmp_path):
    rummy(
        "simulate", "gin-standard", "greedy", "champion", "--matches", 2, "--records", "all", "--out", tmp_path / "run"
    )
    found = rummy.json("review", tmp_path / "run", "--plot", tmp_path / "review.png")
    assert next(row["kind"] for row in found["kinds"] if row["player"] == "greedy")
    assert (tmp_path / "review.png").stat().st_size > 10_000
    printed = rummy("review", tmp_path / "run", "--hand", 1)
    assert "error rate" in printed and "luck a hand" in printed
    assert "hand must be" in rummy.refusal("review", tmp_path / "run", "--hand", 999)


def test_errors_are_listed_by_player_and_worst_first():
    found = review(simulate("gin", ["random", "greedy"], hands=4))
    for table in (found.worst, found.kinds):
        order = list(zip(table["player"].map(list(found.players["player"]).index), -table["loss"], strict=True))
        assert order == sorted(order) and table["player"].nunique() == 2


def no_errors():
    return simulate("gin", ["champion"] * 2, hands=2).record(0)


def one_move():
    game = Game("gin", seed=1)
    game.play("draw")
    return game.record()


@pytest.mark.parametrize(("make", "moves"), [(no_errors, None), (one_move, 1), (lambda: Game("gin").record(), 0)])
def test_a_review_with_empty_or_one_row_tables_is_printed_and_drawn(rummy, tmp_path, make, moves):
    make().save(path := tmp_path / "hand.jsonl")
    found = review(path)
    assert len(found.moves) == moves if moves is not None else found.kinds.empty and found.worst.empty
    assert "kinds" in found.figures()
    assert "lost next to nothing" in rummy("review", path, "--plot", tmp_path / "review.png")
    assert len(rummy.json("review", path)["players"]) == 2


def test_a_missed_gin_is_called_so_and_a_person_is_called_you(rummy, tmp_path):
    game = Game("gin", deal=Deal(dealer=1, hands=["AS 2S 3S 7C 7D 7H JD QD KD 4C", None], stock="4S"))
    game.play("draw")
    game.play("discard 7C")
    hand = game.record().hands[0].model_copy(update={"agents": ("person", "greedy")})
    rummy_env.Record((hand,)).save(path := tmp_path / "mine.jsonl")
    assert review(path).worst[["player", "kind"]].iloc[0].tolist() == ["person", "missed gin"]
    printed = rummy("review", path)
    assert "by your moves" in printed and "person" not in printed


def test_bad_input_is_refused_with_its_cause(tmp_path):
    with pytest.raises(RummyError, match="needs a record"):
        review(3)
    with pytest.raises(RummyError, match="seat must be"):
        review(breaking_a_meld(), seats=[2])
    with pytest.raises(RummyError, match="not both"):
        review(breaking_a_meld(), hand=0, hands=1)
