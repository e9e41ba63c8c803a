"""What follows an illegal move, and what a summary says when a limit decided a result."""

import re

import pytest

from rummy_agents import AgentError, policy
from rummy_env import Record, RummyError, compiled, rules
from rummy_experiments import compare, load, simulate, stakes, tournament


class Careless:
    """Answers wrongly at its first draw in a hand whose first card is an ace or a two, unless it is asked again."""

    was_refused = False

    def act(self, view):
        slips = view.turns < 2 and view.phase == "draw" and view.hand[0][0] in "A2" and not self.was_refused
        self.was_refused = False
        return "knock" if slips else view.legal_actions()[-1]

    def refused(self, reason):
        self.was_refused = True


@policy()
def always_illegal(view, params, memory, rng):
    return compiled.legal(view)[0] if compiled.turns(view) < 2 else 10**9


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path, **__: path.touch())


def play(on_illegal, agent=Careless, **keys):
    return simulate("knock", {"mine": agent, "greedy": "greedy"}, on_illegal=on_illegal, workers=1, **keys)


def test_each_answer_to_an_illegal_move(tmp_path):
    with pytest.raises(AgentError, match="moved illegally"):
        play("stop", hands=20)
    retried, random, forfeited = (play(each, hands=20, out=tmp_path / each) for each in ("retry", "random", "forfeit"))
    slips = forfeited.hands["ending"] == "forfeit"
    assert 0 < slips.sum() == forfeited.endings["forfeit"] < 20
    for result in (retried, random, forfeited, load(tmp_path / "forfeit")):
        assert result.summary["illegal_moves"].tolist() == [slips.sum(), 0]
    assert forfeited.summary["forfeit_rate"].tolist() == [slips.mean(), 0]
    assert forfeited.hands[slips][["score_0", "win_1"]].drop_duplicates().values.tolist() == [[-100, 1]]
    assert forfeited.hands["score_0"][~slips].equals(retried.hands["score_0"][~slips])
    assert not random.hands.equals(retried.hands)
    hand = int(slips.idxmax())
    assert load(tmp_path / "forfeit").record(hand, [Careless, "greedy"]).hands[0].scores is None
    assert load(tmp_path / "random").record(hand, [Careless, "greedy"]) == random.record(hand)
    with pytest.raises(RummyError, match="differs in its on_illegal"):
        play("random", hands=20, out=tmp_path / "retry")
    with pytest.raises(RummyError, match="'retry' or 'random', not 'rety'"):
        play("rety", hands=2)


def test_a_forfeit_loses_the_match_for_a_compiled_agent_too():
    result = play("forfeit", always_illegal, matches=4, records="all")
    last = result.hands.groupby(["match", "rotation"]).tail(1)
    assert (set(last["ending"]), result.summary["match_win_rate"].tolist()) == ({"forfeit"}, [0, 1])
    assert not result.record(int(last.index[0])).replay().is_over


def test_the_events_take_it_too():
    keys = {"game": "knock", "agents": [Careless, "greedy"], "workers": 1, "seed": 0}
    found = tournament(**keys, hands=20, on_illegal="Retry")
    slips = found.standings.set_index("agent")["illegal_moves"]["Careless"]
    assert slips > 0 == len(found.forfeits)
    assert any(note.startswith(f"Illegal answers from Careless: {slips},") for note in found.notes)
    assert len(tournament(**keys, hands=20, on_illegal="forfeit").forfeits) == 1
    assert stakes(**keys, rounds=10, on_illegal="random").forfeits.empty
    assert (
        compare("knock", Careless, "greedy", hands=20, seed=0, on_illegal="forfeit").summary["illegal_moves"][0]
        == slips
    )
    with pytest.raises(AgentError, match="moved illegally"):
        tournament(**keys, hands=20, on_illegal="stop")


@pytest.mark.parametrize("words", [("simulate", "--hands"), ("tournament", "--hands"), ("stakes", "--rounds")])
def test_a_failed_hand_is_kept_in_the_runs_folder(words, rummy, tmp_path):
    _, out, err = rummy.run(words[0], "gin", "exec:false", "greedy", words[1], 2, "--out", tmp_path)
    file = re.search(r"rummy replay (\S+jsonl)", out + err)[1]
    assert file.startswith(str(tmp_path))
    assert not Record.load(file).replay().is_over


def test_matches_that_the_cap_ended_are_counted_whatever_their_bonuses(rummy):
    short = rules("gin", max_hands=5, game_bonus=100, box_bonus=25)
    result = simulate(short, ["greedy", "simple"], matches=200, workers=1)
    won = result.hands.eval("won_0 = score_0 * win_0").eval("won_1 = score_1 * win_1").groupby(["match", "rotation"])
    capped = (won[["won_0", "won_1"]].sum().max(axis=1) < 100).sum()
    assert 0 < result.summary["capped"][0] == capped < (won.size() == 5).sum()
    for command in ("simulate", "tournament", "compare"):
        words = command, "gin", "greedy", "simple", "--matches", 4
        assert re.search(r"short of the target.*: 4\. .* max_hands", rummy(*words, "--rule", "target=5000"))
        assert re.search(r"cut off unscored: \d.* turn_limit", rummy(*words, "--rule", "turn_limit=2"))
        assert "raise the rule" not in rummy(*words)


def test_two_agents_that_happened_to_tie_get_an_interval_with_a_width():
    twins = {"one": "greedy", "other": "greedy:early_limit=9"}  # a parameter that does nothing without `early`
    result, league = simulate("gin", twins, hands=2e1), tournament("gin", twins, hands=2e1)
    assert result.difference().low < result.difference().mean == 0 < result.difference().high
    frames = [result.summary, league.standings, league.pairs, stakes("gin", twins, rounds=10).standings]
    for frame in frames:
        for low in frame.filter(regex="(?<!rating)_low$").dropna(axis=1):
            assert (frame[low] < frame[low.replace("_low", "_high")]).all(), low
    assert simulate("gin", ["greedy", "greedy"], hands=20).difference() == (0, 0, 0)
