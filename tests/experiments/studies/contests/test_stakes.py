import numpy as np
import pandas as pd
import pytest

from rummy_env import RummyError, rules
from rummy_experiments import load, stakes

COMPANY = ["greedy", "simple", "random", "late=greedy:knock=4"]
COMING_AND_GOING = {"rounds": 60, "joins": {"late": 21}, "leaves": {"random": 10, "greedy": 40}}


@pytest.mark.parametrize("kitty", [False, True])
def test_money_is_the_stake_times_the_stored_hands(kitty, tmp_path):
    found = stakes(rules("gin", stake=0.25), COMPANY, kitty=kitty, workers=1, out=tmp_path, **COMING_AND_GOING)
    won, seats = pd.Series(0.0, found.money.columns), []
    for folder in sorted(tmp_path.glob("rounds/*/*")):
        result = load(folder)
        seats.append((result.rules.players, result.hands["deal"].nunique()))
        for place, name in enumerate(result.summary["agent"]):
            won[name] += 0.25 * result.hands[f"{'kitty' if kitty else 'score'}_{place}"].sum()
    assert seats == [(3, 10), (2, 10), (3, 20), (2, 20)]
    assert found.standings.set_index("agent")["winnings"].to_dict() == pytest.approx(won.to_dict())
    assert found.money.ffill().iloc[-1].to_dict() == pytest.approx(won.to_dict())
    spans = {name: (money.first_valid_index(), money.last_valid_index()) for name, money in found.money.items()}
    assert spans == {"greedy": (1, 40), "simple": (1, 60), "random": (1, 10), "late": (21, 60)}
    assert load(tmp_path).money.equals(found.money)


@pytest.mark.parametrize("game", ["knock", "kalooki-51", "kentucky"])
def test_money_is_conserved(game):
    found = stakes(game, ["greedy", "greedy", "random"], rounds=10, workers=1)
    assert np.allclose(found.money.sum(axis=1), 0)
    assert found.standings["agent"].iloc[-1] == "random"


def test_one_who_is_broke_leaves_at_once(tmp_path):
    keys = {"rounds": 40, "bankroll": 500, "joins": {"late": 31}, "workers": 1, "out": tmp_path}
    found = stakes("gin", ["greedy", "random", COMPANY[3]], **keys)
    purse = found.money["random"].dropna()
    assert purse.iloc[-1] <= 0 < purse.iloc[:-1].min()
    assert found.standings.set_index("agent")["status"]["random"] == "broke"
    assert f"In {30 - len(purse)} rounds too few players were left for a game." in found.notes
    assert found.money.loc[31:, ["greedy", "late"]].notna().all(axis=None)
    assert stakes("gin", ["greedy", "random", COMPANY[3]], **keys).money.equals(found.money)


def test_one_who_fails_is_sent_away():
    found = stakes("gin", ["greedy", "bot=exec:false", "simple"], rounds=20, joins={"bot": 6}, workers=1)
    assert found.forfeits[["agent", "round"]].to_numpy().tolist() == [["bot", 6]]
    assert found.standings.set_index("agent")["rounds"].to_dict() == {"greedy": 20, "simple": 20, "bot": 0}
    assert len(found.plot().axes[0].get_legend().get_texts()) == 2


def test_the_command(rummy):
    words = "stakes", "gin", "greedy", "simple", "greedy:knock=3", "--rounds", 9, "--kitty"
    printed = rummy.json(*words, "--joins", "greedy:knock=3=4", "--leaves", "simple = 7")
    rounds = {row["agent"]: row["rounds"] for row in printed["standings"]}
    assert rounds == {"greedy": 9, "simple": 7, "greedy:knock=3": 6}
    assert "NAME=ROUND" in rummy.refusal(*words, "--joins", "simple")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"joins": {"lat": 3}}, "joins: unknown agent 'lat'; did you mean 'late'"),
        ({"joins": {"late": 99}}, "joins: late has round 99, and there are only 60"),
        ({"leaves": {"late": 5}}, "leaves: late leaves after round 5, before it has joined"),
        ({"leaves": {"random": 5, "greedy": 5}}, "leaves: round 6 has 1 at the table, which seats 2 to 4"),
        ({"players": 3, "leaves": {}}, "joins: round 21 has 4 at the table, which seats 2 to 3"),
        ({"game": "knock", "kitty": True}, "kitty: knock has none"),
        ({"game": rules("gin", hand_size=13), "leaves": {}}, "rules: 4 hands of 13"),
        ({"rounds": 10**9}, "rounds: 4 agents can play at most 5,000,000"),
    ],
)
def test_a_mistake_is_named(keys, message):
    with pytest.raises(RummyError, match=message):
        stakes(**{"game": "gin", "agents": COMPANY, **COMING_AND_GOING} | keys)
