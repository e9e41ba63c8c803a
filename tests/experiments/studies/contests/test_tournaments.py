import itertools
import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from rummy_env import Record, RummyError, rules
from rummy_experiments import load, simulate, tournament
from rummy_experiments._studies.contests import pairings

FIELD = ["greedy", "patient=greedy:knock=0", "simple", "random"]
SIX_GAMES = {"gin": 4, "knock": 5, "traditional": 6, "kalooki-51": 5, "kalooki-40": 2, "kentucky": 3}


class Late:
    """Plays its first legal move, and fails once it has been dealt two aces."""

    def act(self, view):
        assert view.turns > 1 or sum(card[0] == "A" for card in view.hand) < 2, "two aces"
        return view.legal_actions()[0]


class Cheat:
    def act(self, view):
        return "knock AS"


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    return tournament("gin", FIELD, matches=60, seed=4, workers=1, out=folder), folder


def test_each_table_is_the_simulation_of_its_agents(league):
    found, folder = league
    alone = simulate("gin", FIELD[:2], matches=60, seed=4, workers=1)
    assert load(folder / "tables" / "0000").hands.equals(alone.hands)
    assert found.cross_table.loc["greedy", "patient"] == pytest.approx(alone.summary["match_win_rate"][0])
    pair = found.pairs.set_index(["agent", "opponent"]).loc["greedy", "patient"]
    assert pair[["difference", "difference_low", "difference_high"]].tolist() == pytest.approx(alone.difference())


def test_standings_are_the_sums_of_the_rows(league):
    found, folder = league
    hands, matches = [], []
    for table in sorted((folder / "tables").iterdir()):
        result = load(table)
        for place, name in enumerate(result.summary["agent"]):
            hands.append(pd.DataFrame({"agent": name, "score": result.hands[f"score_{place}"]}))
            matches.append(pd.DataFrame({"agent": name, "win": result.matches[f"win_{place}"]}))
    standings, won = found.standings.set_index("agent"), pd.concat(matches).groupby("agent")["win"].mean()
    assert standings["mean_score"].to_dict() == pytest.approx(dict(pd.concat(hands).groupby("agent")["score"].mean()))
    assert standings["match_win_rate"].to_dict() == pytest.approx(dict(won))
    assert list(standings.index) == list(won.sort_values(ascending=False).index)
    assert list(standings["place"]) == [1, 2, 3, 4]


def test_one_who_never_wins_has_a_finite_rating_and_a_wide_interval(league):
    standings = league[0].standings.set_index("agent")
    widths = standings["rating_high"] - standings["rating_low"]
    assert standings.loc["random", "match_win_rate"] == 0
    assert np.isfinite(standings.filter(like="rating")).all(axis=None)
    assert widths["random"] > 500 > 2 * widths["patient"]


def test_a_folder_opens_as_what_was_returned(league):
    found, folder = league
    opened = load(folder)
    assert (opened.title, opened.notes, opened.facts) == (found.title, found.notes, found.facts)
    for name, frame in found.tables.items():
        pd.testing.assert_frame_equal(opened.tables[name], frame, check_dtype=len(frame) > 0)


def test_the_measure_decides_the_places():
    def winner(measure):
        found = tournament("gin-standard", FIELD[:2], hands=20_000, measure=measure, workers=1)
        return found.standings["agent"][0]

    assert (winner(None), winner("points"), winner("wins")) == ("patient", "patient", "greedy")


@pytest.mark.parametrize("format", ["round-robin", "gauntlet", "knockout"])
@pytest.mark.parametrize(("game", "players"), SIX_GAMES.items())
def test_every_format_plays_every_game(game, players, format):
    short = rules(game, turn_limit=1) if players == 6 else game  # a cycle of six is 720 hands
    found = tournament(short, ["random", "greedy", "greedy"], players=players, format=format, hands=40, workers=1)
    assert set(found.standings["agent"]) == {"random", "greedy", "greedy (2)"}
    assert players == 6 or found.standings["agent"][0] != "random"
    assert np.allclose(found.places.sum(axis=0), 1)
    assert np.allclose(found.places.sum(axis=1), 1)


def test_identical_agents_tie():
    found = tournament("knock", ["simple", "random", "simple", "greedy"], hands=240, workers=1)
    twins = found.standings.set_index("agent").loc[["simple", "simple (2)"]]
    assert twins["place"].nunique() == twins["rating"].nunique() == 1


def test_identical_agents_tie_beside_a_careless_one():
    found = tournament("knock", ["simple", "random", "simple"], players=3, hands=30_000, anchor="simple", workers=1)
    twin = found.standings.set_index("agent").loc["simple (2)"]
    assert -4 < twin["rating_low"] < 0 < twin["rating_high"] < 4


def test_a_gauntlet_seats_its_challenger_at_every_table():
    found = tournament("gin", FIELD, format="gauntlet", hands=100, workers=1)
    assert found.meetings.groupby("table")["agent"].first().tolist() == ["greedy"] * 3
    assert found.cross_table.notna().sum(axis=1).to_dict() == {"greedy": 3, "patient": 1, "simple": 1, "random": 1}
    assert found.anchor == "greedy"


@pytest.mark.parametrize(("entrants", "seats"), list(itertools.product(range(2, 14), range(2, 7))))
def test_fixtures_are_fair(entrants, seats):
    tables = pairings.round_robin(range(entrants), seats)
    assert len(tables) == pairings.round_robin_size(entrants, seats)
    assert {len(table) for table in tables + pairings.gauntlet(range(entrants), seats)} == {seats}
    met = Counter(pair for table in tables for pair in itertools.permutations(table, 2) if pair[0] != pair[1])
    assert (len(met), len(set(met.values()))) == (entrants * (entrants - 1), 1)

    *rounds, final = pairings.knockout(entrants, seats)
    assert final.size == min(entrants, seats)
    for heats, size, out in rounds:
        assert heats * size <= entrants and 0 < out <= size / 2
        entrants -= heats * out
    assert entrants == final.size


def test_a_knockout_sends_on_the_winners():
    agents = [f"greedy:knock={limit}" for limit in (0, 2, 4, 6, 9)]
    found = tournament("gin", agents, format="Knockout", hands=50, workers=1)
    meetings = found.meetings
    assert meetings.groupby("round")["table"].nunique().tolist() == [1, 2, 1]
    for (round, _), table in meetings.groupby(["round", "table"]):
        loser = table["agent"][table["mean_score"].idxmin()]
        assert meetings["round"][meetings["agent"] == loser].max() == round
    assert found.standings["place"].tolist() == [1, 2, 3, 3, 5]


def test_repeats_give_the_chance_of_each_place():
    found = tournament("gin", FIELD[::2], hands=2, repeats=300, workers=1)
    scores = found.meetings.query("agent == 'greedy'")["mean_score"]
    assert scores.nunique() > 30
    assert found.places.loc["greedy", "1"] == pytest.approx((scores > 0).mean() + (scores == 0).mean() / 2)


def test_equals_have_equal_chances_in_a_knockout():
    found = tournament("gin", ["greedy"] * 3, format="knockout", hands=2, repeats=300, workers=1)
    assert np.allclose(found.places, 1 / 3, atol=0.09)


@pytest.mark.parametrize("workers", [1, 2])
def test_failing_agents_forfeit_and_the_event_goes_on(workers):
    entrants = {"late": Late, "greedy": "greedy", "crash": "exec:false", "random": "random"}
    found = tournament("gin", entrants, hands=1_200, seed=0, workers=workers)
    assert list(found.standings["agent"]) == ["greedy", "random", "late", "crash"]
    reasons = set(zip(found.forfeits["agent"], found.forfeits["reason"].str[:31], strict=True))
    assert reasons == {("late", "raised AssertionError: two aces"), ("crash", "exited with status 1 before it ")}
    for forfeit in found.forfeits.itertuples():
        record = Record.parse(forfeit.record)
        assert record.hands[-1].agents[record.replay().seat] == forfeit.agent
    assert found.cross_table.loc["random", ["late", "crash"]].tolist() == [1, 1]
    alone = simulate("gin", ["greedy", "random"], hands=1_200, workers=1)
    assert found.standings["mean_score"][0] == pytest.approx(alone.summary["mean_score"][0])
    ratings = tournament("gin", ["greedy", "random"], hands=1_200, workers=1).standings["rating"].tolist()
    assert found.standings["rating"].tolist() == pytest.approx([*ratings, math.nan, math.nan], nan_ok=True)


def test_the_blameless_play_again_when_their_only_table_is_forfeited():
    found = tournament("knock", ["random", Cheat, "greedy"], players=3, hands=120, seed=0, workers=1)
    assert list(found.standings["agent"]) == ["greedy", "random", "Cheat"]
    assert found.standings["hands"].tolist() == [360, 360, 0]
    assert found.forfeits["reason"][0].startswith("moved illegally")


def test_a_forfeit_stands_when_the_run_is_given_again(tmp_path):
    class Once:
        def act(self, view):
            (tmp_path / "failed").touch()
            raise OSError("no luck")

    first = tournament("gin", [Once, "greedy"], hands=2_000, workers=1, out=tmp_path / "run")
    (tmp_path / "failed").unlink()
    assert tournament("gin", [Once, "greedy"], hands=2_000, out=tmp_path / "run").forfeits.equals(first.forfeits)
    assert not (tmp_path / "failed").exists()
    assert Record.load(tmp_path / "run/tables/0000/forfeit.jsonl").replay().seat is not None


def test_the_command_reports_a_hung_bot(rummy):
    bot = """slow=exec:sh -c 'echo {\\"action\\":\\"draw\\"}; exec sleep 60'"""
    printed = rummy("tournament", "gin", bot, "greedy", "--hands", 10, "--time-limit", 0.1, "--workers", 1)
    assert "did not answer within its time limit of 0.1 s" in printed
    assert "The record stops here" in rummy("replay", printed.split("rummy replay ")[1].split()[0])


def test_the_command_prints_json(rummy):
    printed = rummy.json("tournament", "gin", "greedy", "random", "--hands", 10, "--rule", "knock_limit=5")
    assert printed["standings"][0]["agent"] == "greedy"
    assert printed["cross_table"]["greedy"] == {"greedy": None, "random": 1.0}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"agents": ["greedy"]}, "agents: a contest needs at least two"),
        ({"agents": ["greedy", "planner"]}, "agents.1: planner cannot play gin"),
        ({"hands": None}, "hands: give the number of hands or"),
        ({"format": "swiss"}, "format: input should be 'round-robin', 'gauntlet' or 'knockout', not 'swiss'"),
        ({"anchor": "simpel"}, "anchor: unknown entrant 'simpel'; did you mean 'simple'"),
        ({"repeats": 10**9}, "repeats: this tournament has 6,000,000,000 tables"),
        ({"agents": ["greedy"] * 250, "players": 4}, "agents: this tournament has 158,882,750 tables"),
        ({"time_limit": 0}, "time_limit: input should be greater than 0"),
    ],
)
def test_a_mistake_is_refused_before_the_folder_is_made(keys, message, tmp_path):
    with pytest.raises(RummyError, match=message):
        tournament(**{"game": "gin", "agents": FIELD, "hands": 10, "out": tmp_path / "run"} | keys)
    assert not (tmp_path / "run").exists()


def test_an_agent_is_called_first_only_if_the_figures_tell_it_from_the_second():
    clear, close = (
        tournament("gin", ["greedy", other], hands=200, workers=1).notes for other in ("random", "greedy:knock=8")
    )
    assert clear[0].startswith("greedy is first on points") and "lead over random of +" in clear[1]
    assert "cannot tell them apart" in close[0] and "first" not in close[0]
