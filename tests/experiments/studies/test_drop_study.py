import pandas as pd
import pytest

import rummy_agents
import rummy_env
from rummy_env._game.setup import Setup
from rummy_experiments import drop_study, load
from rummy_experiments._games.indian.stopping import read_cell
from rummy_experiments._studies.stopping import Waiting

RULES = rummy_env.rules("indian", players=3)


class Quitter:
    def act(self, view):
        return "drop" if view.phase == "draw" else view.legal_actions()[0]


def positions(base, hands):
    waiting = Waiting(RULES, (rummy_agents.make(base), rummy_agents.make("greedy")), 3)
    return pd.concat([job() for job in waiting.jobs(hands)], ignore_index=True)


def test_each_noted_position_is_as_it_stands_in_a_game():
    expected, player = [], rummy_agents.make("greedy").bind(RULES)
    for deal in range(10):
        game, turn = rummy_env.Game._at(Setup(RULES), 3, 0, deal), 0
        while not game.is_over:
            view = game.view()
            if view.seat == 0 and view.phase == "draw":
                cards = [*view.hand, *view.discard_pile[-1:] * ("take" in view.legal_actions())]
                wilds = sum(card == "JK" or card[0] == view.details["wild_rank"] for card in cards)
                best, turn = rummy_env.arrange(RULES, cards, cut=view.details["cut"]), turn + 1
                expected.append([turn, bool(best.melds), min(wilds, 3), best.distance, -20 if turn == 1 else -40])
            game.play(player.act(view))
    rows = positions("greedy", 10).query("turn > 0")
    found = rows.assign(**read_cell(rows["cell"]))[["turn", "pure_run", "wilds", "to_replace", "points"]]
    assert found.to_numpy().tolist() == expected


@pytest.mark.parametrize("base", ["planner:drop=0", Quitter])
def test_the_base_is_never_let_drop(base):
    assert positions(base, 4).groupby("deal")["turn"].max().min() > 1


def test_dropping_pays_when_it_is_cheap_and_not_when_it_is_dear(tmp_path, rummy):
    cheap = drop_study(rummy_env.rules("indian", first_drop=2), base="greedy", hands=1500, out=tmp_path, workers=1)
    assert cheap.scores["gain_low"][0] > 0
    assert "pay 2 to drop" in load(tmp_path).notes[0]
    table = load(tmp_path / "tables" / "0000")
    assert len(table.hands) == 200 and table.record(199).replay().is_over
    assert "first_drop=2" in cheap.plot().get_suptitle()
    dear = ("--rule", "first_drop=80", "--rule", "middle_drop=80", "--workers", 1)
    assert rummy.json("drop-study", "--base", "greedy", "--hands", 300, *dear)["scores"][0]["gain"] == 0
    assert "nobody drops in gin" in rummy.refusal("drop-study", "gin")


def test_a_study_too_small_for_a_chart_says_so():
    with pytest.raises(rummy_env.RummyError, match="too few hands"):
        drop_study(base="greedy", hands=1, workers=1).plot()
