import numpy as np
import pandas as pd
import pytest

import rummy_agents
import rummy_env
from rummy_env import Game, RummyError
from rummy_env._game.setup import Setup
from rummy_experiments import knock_study, load, report, run, simulate
from rummy_experiments._display.tables import rounded
from rummy_experiments._games.knocking.stopping import read_cell
from rummy_experiments._studies.knock.chances import ChancesJob
from rummy_experiments._studies.knock.chart import solve
from rummy_experiments._studies.knock.matchups import equilibrium, support_rates
from rummy_experiments._studies.knock.rule_of_thumb import RuleOfThumb, fit
from rummy_experiments._studies.knock.rules import edges, named_knocks
from rummy_experiments._studies.stopping import Waiting

QUICK = {"base": "greedy", "panel": ["simple"], "workers": 1}
THUMB = RuleOfThumb({"turn": 1, "gin_outs": 2, "low_discards": -1, "near_target": -3}, 4)
THUMB_RULE = THUMB.compiled()


class PlainGreedy:
    def reset(self, rules, seat, rng):
        self.player = rummy_agents.make("greedy").bind(rules, seat)

    def act(self, view):
        return self.player.act(view)


def positions(rules, opponent, hands, *score):
    waiting = Waiting(rules, (rummy_agents.make("greedy:knock=0"), rummy_agents.make(opponent)), 3, *score)
    return pd.concat([job() for job in waiting.jobs(hands)], ignore_index=True)


def rows(*hands):
    """Each hand is its knocks, as (turn, deadwood, points), and then its points if played out."""
    listed = [(deal, *row) for deal, (*knocks, end) in enumerate(hands) for row in (*knocks, (0, 0, end))]
    return pd.DataFrame(listed, columns=["deal", "turn", "cell", "points"]).astype({"points": float})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("gin")


@pytest.fixture(scope="module")
def gin(folder):
    keys = {"knocks": [0, "knock=0,early=3", 9], "reference": "9", "matches": 400, "chart_hands": 4000, "seed": 2}
    return knock_study("gin", out=folder, **keys, **QUICK)


@pytest.mark.parametrize(("knock", "opponent"), [("knock=0", "knock=9"), ("knock=9", "knock=0"), ("knock=9", "simple")])
def test_a_pair_has_the_figures_that_simulate_gives(gin, knock, opponent):
    agents = [name if name == "simple" else f"greedy:{name}" for name in (knock, opponent)]
    expected = simulate("gin", agents, matches=400, seed=2, workers=1).summary.iloc[0]
    found = gin.pairs.set_index(["knock", "opponent"]).loc[knock, opponent]
    assert found.to_dict() == pytest.approx(expected[found.index].to_dict())
    assert gin.matrix.loc[knock, opponent] == pytest.approx(expected["match_win_rate"])


def test_the_summary_and_best_replies_follow_from_the_pairs(gin):
    means = gin.pairs.groupby("knock")["mean_score"].mean()
    assert gin.summary.set_index("knock")["mean_score"].to_dict() == pytest.approx(means.to_dict())
    replies = gin.best_replies.set_index("opponent")
    assert replies["best_reply"].to_dict() == gin.matrix.idxmax().to_dict()
    best, second = np.sort(gin.matrix, axis=0)[[-1, -2]]
    assert replies["lead"].tolist() == pytest.approx(best - second)


def test_leads_are_over_the_chosen_rule_and_are_paired(gin):
    leads, rates = gin.leads.set_index("knock"), gin.summary.set_index("knock").filter(like="match_win_rate")
    assert leads["lead_over"].to_dict() == {"knock=0": "knock=9", "knock=0,early=3": "knock=9"}
    assert leads["match_win_rate"].to_dict() == pytest.approx((rates - rates.loc["knock=9"]).iloc[:2, 0].to_dict())
    close = knock_study("gin", knocks=[9, 8], hands=2000, chart_hands=0, **QUICK)
    paired, alone = (table["mean_score_high"][0] - table["mean_score"][0] for table in (close.leads, close.summary))
    assert 0 < paired < alone and "match_win_rate" not in close.leads


def test_a_rule_is_called_best_only_if_the_figures_tell_it_from_the_next():
    clear, close = (
        knock_study("knock", knocks=knocks, hands=200, chart_hands=0, **QUICK).notes[0]
        for knocks in ([2, 60], [99, 98])
    )
    assert '"knock=60" does best' in clear and 'more points a hand than "knock=2"' in clear
    assert "cannot be told from" in close and "best" not in close


def test_the_latex_has_per_cents_and_intervals(gin, folder):
    report(folder, formats="tex")
    for name, cells in {"matrix": 12, "leads": 4, "best_replies": 8}.items():
        assert (folder / "tex" / f"{name}.tex").read_text().count(r"\% $\pm$") == cells


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        ((48.123, 47.2, 49.046), "48.1 ± 0.9"),
        ((11.96, 8.7, 15.22), "12 ± 3"),
        ((-1.239, -1.39, -1.088), "-1.24 ± 0.15"),
    ],
)
def test_a_figure_is_rounded_to_what_its_interval_supports(estimate, text):
    assert rounded(estimate) == text


def test_opponents_who_play_alike_count_once():
    keys = {"base": "greedy", "knocks": [0, 9], "hands": 40, "chart_hands": 0, "workers": 1}
    once, twice = knock_study("gin", panel=[], **keys), knock_study("gin", panel=["greedy"], **keys)
    pd.testing.assert_frame_equal(once.summary, twice.summary)
    assert 'As opponents, "knock=9" and greedy played alike, so they count once.' in twice.notes


def test_in_gin_the_chart_goes_by_outs_and_beats_knocking_at_once(gin):
    first = gin.chart.query("turn <= 5").groupby("gin_outs")["gain"].mean()
    assert first[0] > 0 > first[4]
    [scores] = gin.chart_scores.to_dict("records")
    assert scores["lead_over_at_once"] == pytest.approx(scores["by_the_chart"] - scores["at_once"])
    assert scores["lead_over_at_once_low"] > 0
    assert "too little" not in " ".join(gin.notes)


def test_a_study_says_when_it_has_too_little_data_for_a_chart():
    found = knock_study("gin", knocks=[3], hands=2, chart_hands=20, chart_by="deadwood", **QUICK)
    assert "There is too little data for a chart against simple: raise chart_hands." in found.notes
    assert found.chart["least_deadwood"].between(1, 9).all()
    with pytest.raises(RummyError, match="too few hands"):
        found.plot(name="chart")


def test_waiting_for_gin_wins_matches_against_simple_and_knocking_wins_hands(gin):
    reply = gin.best_replies.set_index("opponent").loc["simple"]
    assert reply["best_reply"].startswith("knock=0")
    assert reply["most_hands"] == "knock=9"


def test_no_rule_beats_the_equilibrium(gin):
    mix = gin.equilibrium.set_index("knock")["play_rate"]
    assert mix.sum() == pytest.approx(1)
    assert (gin.matrix[mix.index] @ mix).max() == pytest.approx(0.5)


def test_the_equilibrium_of_a_lopsided_rock_paper_scissors():
    leads = np.array([[0, -1, 2, 1], [1, 0, -3, 1], [-2, 3, 0, 1], [-1, -1, -1, 0]], float)
    assert equilibrium(leads) == pytest.approx([3 / 6, 2 / 6, 1 / 6, 0])
    assert equilibrium(np.zeros((1, 1))).tolist() == [1]


def test_support_is_the_chance_that_a_lead_is_real():
    turned = np.array([[0.0, 1.0], [-1.0, 0.0]])
    one_error_ahead = support_rates(turned, turned[:, :, None] * np.full(100, 0.1), seed=0)
    assert one_error_ahead == pytest.approx([0.84, 0.16], abs=0.06)


def test_at_a_larger_table_each_rule_meets_copies_of_each():
    found = knock_study("knock", players=4, knocks=[10, 30], hands=400, chart_hands=0, **QUICK)
    expected = simulate("knock", ["greedy:knock=30", "greedy:knock=10"], players=4, hands=400, workers=1)
    assert found.matrix.loc["knock=30", "knock=10"] == pytest.approx(expected.summary["mean_score"][0])
    assert found.equilibrium.empty
    assert list(found.figures()) == ["matrix"]


@pytest.mark.parametrize(("game", "players"), [("gin-standard", 2), ("gin", 3), ("knock", 4)])
def test_each_noted_knock_scores_what_it_would_in_a_game(game, players):
    rules, expected = rummy_env.rules(game, players=players), []
    for deal in range(25):
        played, turn = Game._at(Setup(rules), 3, 0, deal), 0
        eager, patient = (rummy_agents.make("greedy", knock=limit).bind(rules) for limit in (999, 0))
        other = rummy_agents.make("greedy").bind(rules, 1)
        while not played.is_over:
            view = played.view()
            turn += view.seat == 0 and view.phase == "discard"
            action = (other if view.seat else patient).act(view)
            if view.seat == 0 and action.kind == "discard" and (knock := eager.act(view)).kind == "knock":
                (aside := played.copy()).play(knock)
                left = rummy_env.arrange(game, [card for card in view.hand if card != knock.card]).deadwood
                expected.append([deal, turn, left + 256 * view.gin_outs, aside.hand_scores[0][0]])
            played.play(action)
        expected.append([deal, 0, 0, played.hand_scores[0][0]])
    assert len(expected) > 25 and read_cell(3 + 256 * 2) == (2, 3)
    assert positions(rules, "greedy", 25).to_numpy().tolist() == expected
    assert positions(rules, PlainGreedy, 25).to_numpy().tolist() == expected


def test_the_chart_knows_what_other_rules_would_score():
    _, worth = solve(positions(rummy_env.rules("gin"), "simple", 500), players=2, band=None)
    for name, agent in (("at_once", "greedy"), ("gin_only", "greedy:knock=0")):
        hands = simulate("gin", [agent, "simple"], hands=1000, seed=3, workers=1).hands
        assert worth[name] == pytest.approx(hands["score_0"][hands["seat_0"] == 0].mean())


def test_at_a_score_the_chart_is_in_the_chance_of_winning_the_match():
    rules = rummy_env.rules("gin")
    points, chances = (positions(rules, "greedy", 60, (85, 60), by_chance) for by_chance in (False, True))
    assert chances.equals(positions(rules, PlainGreedy, 60, (85, 60), True))
    points, chances = points["points"], chances["points"]
    assert ((chances == 100) == (points >= 15)).all()
    assert ((chances == 0) == (points <= -40)).all()
    assert chances[points.sort_values().index].is_monotonic_increasing
    assert set(chances[points == -25]) <= {50}


def test_the_chart_says_what_it_is_of(tmp_path):
    rules = rummy_env.rules("knock", knock_bonus=5)
    found = knock_study(rules, knocks=[30], matches=2, chart_hands=900, totals="40,-40", out=tmp_path, **QUICK)
    figure = load(tmp_path).plot(name="chart")
    title = " ".join(figure.get_suptitle().split())
    assert all(part in title for part in ("Knock Rummy", "knock_bonus=5", "40 to -40", "900 hands"))
    assert "matches" not in title and "chance of winning the match" in figure.get_supxlabel()
    assert "with gin" not in " ".join(found.notes)
    assert 50 < (chance := found.chart_scores["by_the_chart"][0]) < 100
    assert float(found._for_papers()["chart_scores"]["by_the_chart"][0].partition("% ± ")[0]) == pytest.approx(
        chance, abs=0.5
    )


@pytest.mark.parametrize(
    ("knocks", "best", "beyond"),
    [
        ([0, "knock=0,early=3", "knock=0,early=6", 9], "knock=0,early=6", ["early above 6"]),
        ([0, "knock=0,early=3", "knock=0,early=6", 9], "knock=0,early=3", []),
        ([0, 5, 9], "knock=0", []),
        ([0, 5, 9], "knock=9", []),
        (["own", 3, 5], "knock=3", ["knock below 3"]),
        (["own", 3, 5], "knock=5", ["knock above 5"]),
    ],
)
def test_the_edges_of_a_grid(knocks, best, beyond):
    assert list(edges(best, named_knocks(knocks), rummy_env.rules("gin"))) == beyond


def test_a_study_warns_of_a_best_rule_on_the_edge():
    notes = knock_study("knock", knocks=[2, 10], hands=200, chart_hands=0, **QUICK).notes
    assert "Warning: knock=10 is on the edge of the grid, so a rule with knock above 10 may do better." in notes


def test_a_planted_rule_of_thumb_is_found_again():
    chance = np.random.default_rng(0)
    most = {"turn": 10, "deadwood": 10, "gin_outs": 5, "low_discards": 5, "near_target": 2}
    facts = pd.DataFrame({name: chance.integers(0, top, 3000) for name, top in most.items()})

    def fitted(gains):
        return fit(facts.assign(gain=gains, first=True), "turn")

    assert fitted(np.where(THUMB.knocks(facts), 1, -1) + chance.normal(size=3000)) == THUMB
    assert THUMB.in_words() == (
        "your turn number plus twice your outs to gin is 4 or less; raise that limit by 1 for each ace, two or three "
        "in the discard pile, and by 3 if you are within 15 points of winning"
    )
    assert fitted(np.where(facts["turn"] >= 6, 1, -1)).in_words() == "your turn number is 6 or more"
    assert fitted(1).knocks(facts).all() and not fitted(-1).knocks(facts).any()
    assert fit(facts[:0].assign(gain=1, first=True), "turn") == fitted(-1)


def test_a_rule_of_thumb_passes_up_a_good_knock_for_a_better_one():
    hands = pd.DataFrame({"turn": [1, 2, 3] * 50, "gain": [1, 5, 2] * 50, "first": [True, False, False] * 50})
    assert fit(hands, "turn").in_words() == "your turn number is 2 or more"


def test_the_chances_that_a_rule_is_fitted_to_are_those_of_a_real_match():
    rules, agents = rummy_env.rules("gin"), tuple(map(rummy_agents.make, ("champion:knock=0", "champion")))
    chances = ChancesJob(Setup(rules, match=True), agents, 5, range(1))()
    reached = chances[chances.groupby(chances["first"].cumsum())["would_knock"].cumsum() == chances["would_knock"]]
    game, expected = Game._at(Setup(rules, match=True), 5, 2**31, 0), []
    eager = rummy_agents.make("champion:knock=9").bind(rules)
    players = [agents[1].bind(rules, seat) for seat in range(2)]
    while not game.is_over:
        view = game.view()
        action = players[view.seat].act(view)
        if view.seat == 0 and (knock := eager.act(view)).kind == "knock":
            left = rummy_env.arrange(rules, set(view.hand) - {knock.card}).deadwood
            expected += [[view.own_turn, left, view.gin_outs, action.kind == "knock"]] * (left > 0)
            action = knock if action.kind == "knock" else action
        game.play(action)
    assert reached[["turn", "deadwood", "gin_outs", "would_knock"]].to_numpy().tolist() == expected != []


@pytest.mark.parametrize(
    ("totals", "pile", "move"),
    [("0,0", "6S KC", "knock"), ("0,0", "2S KC", "knock"), ("0,0", "9C KC", "discard"), ("85,0", "9C KC", "knock")],
)
def test_a_rule_of_thumb_is_played_as_it_reads(totals, pile, move):
    """In turn 2, with 7S and TD gone, 2S and 6S would make gin."""
    agent = rummy_agents.make("greedy", knock_rule=THUMB_RULE)
    view = rummy_env.Position("gin", "3S 4S 5S 7C 7D 7H JD QD KD AC KH", pile=f"7S TD {pile}", totals=totals).view()
    assert view.own_turn == 2
    assert agent.bind("gin").act(view) == f"{move} KH"


def test_by_default_the_champion_plays_judges_and_is_summed_up_in_a_rule(tmp_path):
    found = knock_study("knock-standard", hands=60, chart_hands=0, thumb_games=600, workers=1, out=tmp_path)
    assert list(found.matrix.columns[[0, -3, -2, -1]]) == ["champion", "rule of thumb", "simple", "expert"]
    assert found.matrix.shape == (8, 10) and found.matrix.loc["its own", "champion"] == 0
    assert found.notes[0].startswith("Against strong play, knock if you")
    assert found.thumb_scores["agreement_rate"][0] > 0.7
    duel = load(tmp_path / "rule_of_thumb" / "0000").summary["mean_score"][0]
    assert [found.thumb_scores["mean_score"][0], found.matrix.loc["rule of thumb", "champion"]] == pytest.approx(
        [duel] * 2
    )


def test_waiting_is_worth_the_best_later_knock():
    hands = [[(1, 9, 5), (2, 7, 8), (3, 2, 1), -4], [(1, 3, 6), (2, 2, -1), 2]]
    chart, worth = solve(rows(*hands * 4), players=2, band=5)
    columns = ["turn", "least_deadwood", "most_deadwood", "positions", "knock_score", "wait_score", "gain"]
    assert chart[columns].to_numpy().tolist() == [
        [1, 1, 5, 4, 6, 2, 4],
        [1, 6, 10, 4, 5, 8, -3],
        [2, 1, 5, 4, -1, 2, -3],
        [2, 6, 10, 4, 8, 1, 7],
        [3, 1, 5, 4, 1, -4, 5],
    ]
    assert (worth["by_the_chart"], worth["at_once"], worth["gin_only"]) == (7, 5.5, -1)


def test_the_chart_finds_no_profit_in_noise():
    chance = np.random.default_rng(0)
    noise = [[*((turn, chance.integers(1, 200), chance.normal()) for turn in range(1, 6)), 0] for _ in range(2000)]
    _, worth = solve(rows(*noise), players=2, band=1)
    assert worth["by_the_chart_low"] < 0 < worth["by_the_chart_high"] < 0.1


def test_every_way_to_write_a_rule_gives_the_same_play(tmp_path):
    (tmp_path / "mine.py").write_text("def low(view, deadwood):\n    return deadwood <= 4\n")
    compiled = rummy_agents.knock_rule(lambda view, deadwood: deadwood <= 4)
    forms = [np.int64(4), " 4 ", "knock = 4", {"knock": 4}, compiled, f"{tmp_path}/mine.py::low"]
    found = knock_study("gin", knocks=dict(enumerate(forms)), hands=8, chart_hands=0, **QUICK)
    assert (found.matrix.drop(columns="simple") == 0).all(axis=None)
    assert found.matrix["simple"].nunique() == 1


@pytest.mark.parametrize(
    ("text", "name", "parameters"),
    [
        ("mine=rules.py::careful", "mine", {"knock_rule": "rules.py::careful"}),
        (" mine = knock=0, early=3", "mine", {"knock": 0, "early": 3}),
        ("at once=9", "at once", {"knock": 9}),
        ("best=Own", "best", {}),
        ("knock_rule=rules.py::careful", "rules.py::careful", {"knock_rule": "rules.py::careful"}),
        ("early=3,knock=0", "early=3,knock=0", {"early": 3, "knock": 0}),
    ],
)
def test_a_rule_may_have_a_label(text, name, parameters):
    assert named_knocks([text]) == {name: parameters}


def test_an_opponent_that_fails_in_the_chart_is_named_with_its_record():
    @rummy_agents.policy(games="knocking")
    def always_draws(view, params, memory, rng):
        return 0

    with pytest.raises(rummy_agents.AgentError, match="'always_draws' in seat 1 moved illegally") as failure:
        positions(rummy_env.rules("gin"), always_draws, 5)
    assert failure.value.record.hands[0].actions[-1] == "draw"


def test_a_study_file_resumes_and_loads_with_the_same_tables(tmp_path):
    file, out = tmp_path / "study.toml", tmp_path / "out"
    keys = (
        'kind = "knock-study"\ngame = "knock"\nbase = "greedy"\npanel = ["simple"]\nhands = 200\nchart_hands = 3000\n'
    )
    file.write_text(f'{keys}[knocks]\n"$bold$" = 45\nshy = {{knock = 10, early = 1}}\n')
    whole = run(file, out=out, workers=2)
    for lost in ("findings.json", "positions/000001.parquet", "tables/0001/hands/000000.parquet"):
        (out / lost).unlink()
    for found in (run(file, out=out, workers=1), load(out)):
        assert found.notes == whole.notes
        for name, table in whole.tables.items():
            pd.testing.assert_frame_equal(found.tables[name], table)
    assert {path.name for path in out.glob("*.png")} == {"matrix.png", "chart.png"}
    file.write_text(file.read_text().replace("45", "46"))
    with pytest.raises(RummyError, match="differs in its knocks"):
        run(file, out=out)


def test_the_smallest_study_has_no_intervals_and_no_faults(tmp_path):
    found = knock_study("gin", base="greedy", knocks=[3], panel=[], hands=1, out=tmp_path, workers=1)
    assert found.summary["mean_score_low"].isna().all()
    assert load(tmp_path).chart.empty
    assert all(len(table) for table in found._shown().values())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"game": "kentucky"}, "game: nobody knocks in kentucky"),
        ({"base": "random"}, "base: .*unknown parameter 'knock'"),
        ({"base": "greedy:early=2"}, "base: it only plays the cards, so set early in a knock rule"),
        ({"knocks": []}, "knocks: needs at least one"),
        ({"knocks": "5"}, "knocks: needs a list"),
        ({"knocks": [2.5]}, "knocks: 2.5 is not a knock rule"),
        ({"knocks": [-1]}, "knocks: .*must be from 0 to 999"),
        ({"knocks": ["erly=3"]}, "knocks: .*did you mean 'early'"),
        ({"knocks": ["patient=0"]}, "knocks: .*takes a label as in mine=knock=5"),
        ({"knocks": [5], "reference": "4"}, "reference: unknown rule '4'"),
        ({"knocks": [5, "knock=5"]}, "knocks: two rules are called 'knock=5'"),
        ({"knocks": range(10**9)}, "knocks: a study is limited to 40"),
        ({"panel": ["simple", "simple"]}, "panel: two opponents are called 'simple'"),
        ({"panel": ["planner"]}, "panel: planner cannot play gin"),
        ({"hands": 10, "matches": 10}, "hands: .*not both"),
        ({"chart_hands": 10**7}, "chart_hands: "),
        ({"measure": "style"}, "measure: "),
        ({"totals": "85"}, "totals: .*must be 2 numbers"),
        ({"totals": "100,0"}, "totals: the match is won at 100"),
        ({"base": "greedy", "thumb_games": 10}, "thumb_games: .*the champion"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(keys, message, tmp_path):
    with pytest.raises(RummyError, match=f"^{message}"):
        knock_study(**{"game": "gin", "out": tmp_path / "out"} | keys)
    assert not (tmp_path / "out").exists()


def test_the_command(rummy):
    words = ("knock-study", "gin", "--base", "expert", "--hands", 40, "--chart-hands", 200, "--workers", 1)
    assert "Best replies, by points a hand" in rummy(*words)
    found = rummy.json(*words, "--rule", "knock_limit=20", "--panel", "them=greedy", "--measure", "wins")
    assert list(found["matrix"]) == ["knock=0", "knock=0,early=3,early_limit=20", "knock=5", "knock=10", "knock=20"]
    assert (found["measure"], found["chart_scores"][0]["opponent"]) == ("hand_win_rate", "them")
    assert "'soon' is not a knock rule" in rummy.refusal(*words, "--knock", "soon")
