import random
import re

import pytest

import rummy_agents
import rummy_env
from rummy_env import Deal, Game, RummyError
from rummy_experiments import advise, review, simulate, tournament
from rummy_experiments._play.judge import Judge, MoveValue
from rummy_experiments._play.reasons import explained
from rummy_experiments._review.judging import Decision, verdict_on
from tests.agents.test_soundness import melded
from tests.experiments.play.test_transcript import GAME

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
    assert move["reason"].startswith("Discard 7C: it plays on with 27 deadwood and 4 outs (4S 7S 8H TD). ")


@pytest.mark.parametrize(
    ("game", "told", "played", "best", "reason"),
    [
        ("gin", {}, "7C", "KH", "7C comes out of the meld 7C 7D 7H. "),
        ("gin", {}, "JD", "KH", "Throwing KH keeps 4 outs, and JD keeps 2, losing TD KD."),
        ("gin", {}, "5C", "KH", "Throwing KH leaves 34 deadwood, and 5C leaves 39. "),
        ("gin", {"known": {1: "TH"}}, "9H", "5C", "9H goes with TH, which an opponent took."),
        ("basic", {"melds": {1: "2C 3C 4C"}}, "5C", "9H", "5C can be laid off on 2C 3C 4C. "),
    ],
)
def test_the_reason_against_a_discard(game, told, played, best, reason):
    view = rummy_env.Position(game, "AS 2S 3S 7C 7D 7H JD QD 5C KH 9H", players=2, pile="8H", stock=20, **told).view()
    moves = (MoveValue(rummy_env.Action(f"discard {card}"), 0, 0, 0) for card in (played, best))
    assert explained(view, *moves)[1].startswith(reason)


@pytest.mark.parametrize(("name", "hands"), [("gin", 2), ("rummy-500", 1), ("kentucky", 1), ("indian", 2)])
def test_whoever_follows_the_hints_gets_a_clean_review_with_the_same_figures(name, hands):
    game, hinted = Game(name, seed=1, match=True), []
    other = rummy_agents.make("greedy").bind(game.rules)
    while len(game.outcomes) < hands:
        if game.seat:
            game.play(other.act(game.view()))
        else:
            [best, *others] = advise(game.view()).itertuples()
            hinted += [(best.win_chance, best.points)] * bool(others)
            game.play(best.action)
    moves = review(rummy_env.Record.parse(str(game.record())), seats=[0]).moves
    assert set(moves["loss"]) == {0} and set(moves["label"]) == {"good"}
    figures = list(zip(moves["win_chance"], moves["value"], strict=True))
    assert figures == hinted[: len(figures)] and len(hinted) - len(figures) <= 1  # going out needs no verdict


def test_in_a_match_a_loss_is_the_gap_in_chances_that_its_position_shows(rummy, tmp_path):
    result = simulate(rummy_env.rules("gin", target=200), ["random", "expert"], matches=2, seed=1)
    worst = review(result, player="random", hand=1).worst.iloc[0]
    rummy_env.Record(tuple(result.record(hand).hands[0] for hand in (0, 1))).save(path := tmp_path / "match.jsonl")
    advice = rummy.json("advise", path, "--hand", 1, "--move", worst["move"])["moves"]
    chances = {move["action"]: move["win_chance"] for move in advice}
    assert worst["loss"] == pytest.approx(100 * (max(chances.values()) - chances[worst["action"]]))


def test_a_best_move_is_never_called_an_error():
    won = Deal(dealer=1, hands=["AS 2S 3S 4S 7C 7D 7H JD QD KD", None], upcard="5H", stock="7S")
    for thrown in ("AS", "4S", "7C", "7S"):  # each is gin, for the same score
        for totals in (None, (99, 0)):
            game = Game("gin", deal=won, totals=totals, seed=0)
            game.play("draw")
            game.play(f"knock {thrown}")
            moves = review(game, hand=0).moves
            assert moves["label"].tolist() == ["good", "good"] and moves["loss"].iloc[-1] == 0


def test_a_loss_within_the_judges_error_has_no_label():
    view = Game("gin", seed=0).view()
    draw, take = view.legal_actions()

    def label(error):
        best, played = (MoveValue(move, it, it, it, utility=it, error=error) for move, it in ((draw, 5), (take, 0)))
        return verdict_on(Decision(0, view, take), played, best).label

    assert (label(1), label(3)) == ("blunder", "good")


@pytest.mark.parametrize("totals", [(99, 95), (99, 0)])
def test_passing_up_a_certain_win_is_never_called_good(totals):
    game = Game(
        "gin-standard",
        deal=Deal(dealer=1, hands=["4D 4C 4H 3H 3C 3S 9H TH JH QH", None], stock="9S"),
        totals=totals,
        seed=0,
    )
    for move in ("pass", "pass", "draw", "discard 9S"):
        game.play(move)
    move = review(game, seats=[0]).moves.iloc[-1]
    assert (move["best"], move["kind"]) == ("knock 9S", "missed gin") and move["label"] != "good"


@pytest.mark.parametrize("name", ["gin-standard", "gin", "indian-pool", "traditional"])
def test_the_hint_with_a_melded_hand_is_to_go_out(name):
    rules, judge = rummy_env.rules(name), Judge()
    for seed in range(30):
        rng = random.Random(seed)
        hand = melded(rng, rules.hand_size)
        drawn = rng.choice([card for card in rules.pack if card not in hand])
        totals = [
            rng.randrange(rules.target or rules.pool or 100) * (-1 if rules.pool else 1) for _ in range(rules.players)
        ]
        deal = Deal(dealer=rules.players - 1, hands=[hand, *[None] * (rules.players - 1)], stock=drawn)
        game = Game(rules, seed=seed, deal=deal, totals=totals if seed % 3 else None)
        while game.view().phase != "discard":
            game.play("draw" if "draw" in game.legal_actions() else "pass")
        assert judge.values(game.view())[0].action.kind in ("knock", "declare", "lay-down"), game.view()


def test_the_tables_of_a_tournament_are_reviewed_on_different_deals(tmp_path):
    tournament("gin", ["greedy", "simple", "a=greedy:knock=0", "b=greedy:knock=5"], hands=6, out=tmp_path)
    for hands, numbers in {6: [0, 1, 2, 3, 4, 5], 12: [0, 1, 2, 3, 2, 3, 4, 5, 2, 3, 4, 5]}.items():
        assert review(tmp_path, player="greedy", hands=hands, judge="champion").hands["hand"].tolist() == numbers


def test_many_files_give_the_error_rate_over_time(rummy, tmp_path):
    for number, agent in {9: "random", 10: "expert"}.items():
        result = simulate("gin", [f"person={agent}", "greedy"], hands=2, seed=number)
        rummy_env.Record((*result.record(0).hands, *result.record(1).hands)).save(tmp_path / f"day-{number}.jsonl")
    (tmp_path / "day-11.txt").write_text(GAME.replace("totals", "# totals"))
    found = rummy.json("review", tmp_path, "--player", "Me", "--judge", "champion", "--plot", tmp_path / "trend.png")
    assert [(row["files"], row["hands"]) for row in found["trend"]] == [
        ("day-9.jsonl", 2),
        ("day-10.jsonl", 2),
        ("day-11.txt", 1),
    ]
    assert found["trend"][0]["error_rate"] > 3 * found["trend"][1]["error_rate"]
    assert [row["player"] for row in found["players"]] == ["person"]
    (tmp_path / "day-11.txt").write_text(GAME)
    printed = rummy("review", *sorted(tmp_path.glob("day*")), "--judge", "champion")
    assert "Over time" in printed and "You (in matches)" in printed and "Ann" not in printed
    assert "no moves can be judged for 'Ann'" in rummy.refusal("review", tmp_path, "--player", "Ann")


def test_an_entrant_is_reviewed_over_a_tournament_and_its_feedback_shows_no_deal(rummy, tmp_path):
    tournament("gin", {"../Ada": "greedy:knock=0", "ben": "simple", "cy": "greedy"}, hands=4, out=tmp_path)
    found = review(tmp_path, player="../ada")
    assert (found.players["hands"].tolist(), found.hands["file"].nunique(), len(found.trend)) == ([8], 2, 0)

    def feedback(*words):
        rummy("report", tmp_path, *words)
        pages = {page.name: page.read_text(encoding="utf-8") for page in tmp_path.glob("feedback/*")}
        return {name: re.sub(r"<img .*|<details>(?s:.*)", "", text) for name, text in pages.items()}

    card = re.compile(r"\b[A2-9TJQK][CDHS]\b")
    assert card.search(feedback("--show-seed", "--feedback", 4)["ada.html"])
    pages = feedback()
    assert sorted(pages) == ["ada.html", "ben.html", "cy.html"] and not any(map(card.search, pages.values()))
    assert found.notes[0] in pages["ada.html"] and 'href="feedback/ada.html"' in (tmp_path / "report.html").read_text()
    assert feedback("--feedback", 0) == {}


def test_a_verdict_does_not_depend_on_cards_that_the_seat_could_not_see():
    assert review(breaking_a_meld()).moves.equals(review(breaking_a_meld("2C 5C 8C JH KH 4D 8D TS QS 6H")).moves)


def test_error_rates_rank_agents_as_their_results_do():
    def error_rate(agent):
        found = review(
            simulate("gin-standard", [f"it={agent}", "expert"], hands=60, seed=2), player="it", judge="champion"
        )
        return found.players.set_index("player")["error_rate"]["it"]

    rates = [error_rate(agent) for agent in ("champion", "expert", "greedy", "random")]
    assert rates == sorted(set(rates))
    assert rates[0] < rates[1] / 3


@pytest.mark.parametrize(
    "name", ["knock", "basic", "rummy-500", "romme", "kalooki-40", "contract-rummy", "kentucky", "indian-pool"]
)
def test_in_every_game_random_play_loses_more_than_the_champion(name):
    rules = rummy_env.rules(name, turn_limit=25)
    found = review(
        simulate(rules, ["random", "champion"], hands=4, players=rules.players, seed=1), hands=4, judge="champion"
    )
    lost = found.players.set_index("player")["loss_per_hand"]
    assert lost["random"] > 2 * lost["champion"] >= 0
    assert found.hands["luck"].notna().all()


def test_the_command_reviews_a_folder_and_a_match(rummy, tmp_path):
    rummy(
        "simulate", "gin-standard", "greedy", "champion", "--matches", 2, "--records", "all", "--out", tmp_path / "run"
    )
    found = rummy.json("review", tmp_path / "run", "--hands", 6, "--plot", tmp_path / "review.png")
    assert next(row["kind"] for row in found["kinds"] if row["player"] == "greedy")
    assert (tmp_path / "review.png").stat().st_size > 10_000
    printed = rummy("review", tmp_path / "run", "--hand", 1)
    assert "error rate" in printed and "luck a hand" in printed
    assert "hand must be" in rummy.refusal("review", tmp_path / "run", "--hand", 999)


def test_errors_are_listed_by_player_and_worst_first():
    found = review(simulate("gin", ["random", "greedy"], hands=4), judge="champion")
    for table in (found.worst, found.kinds):
        order = list(zip(table["player"].map(list(found.players["player"]).index), -table["loss"], strict=True))
        assert order == sorted(order) and table["player"].nunique() == 2


def no_errors():
    game = Game("gin", seed=0)
    while not game.is_over:
        game.play(advise(game.view()).action[0])
    return game.record()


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
