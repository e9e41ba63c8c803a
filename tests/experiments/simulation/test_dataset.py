"""Datasets of decisions, checked against games played through the public API."""

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import rummy_agents
import rummy_env
from rummy_experiments import dataset, load

CARDS = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]


class Spy:
    """Plays as `greedy` does, through `act`, and notes what it saw and did."""

    seen = []  # noqa: RUF012

    def act(self, view):
        move = rummy_agents.make("greedy").bind(view.rules, view.seat, 0).act(view)
        self.seen.append((view, move))
        return str(move)


class Lowest:
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


@pytest.mark.parametrize("game", ["gin", "traditional"])
def test_rows_are_what_the_player_saw_and_did(game, tmp_path):
    Spy.seen.clear()
    rows = dataset(game, [Spy], hands=4, out=tmp_path / "python", workers=1, history=True).arrays()
    assert np.array_equal(rows["observation"], [rummy_env.observe(view) for view, _ in Spy.seen])
    assert rows["action"].tolist() == [move.id for _, move in Spy.seen]
    assert rows["seat"].tolist() == [view.seat for view, _ in Spy.seen]
    longest = rows["history"].shape[1]
    assert np.array_equal(rows["history"], [rummy_env.observe_history(view, longest) for view, _ in Spy.seen])
    legal = [[action.id for action in view.legal_actions()] for view, _ in Spy.seen]
    assert [np.flatnonzero(mask).tolist() for mask in rows["mask"]] == legal

    compiled = dataset(game, ["greedy"], hands=4, out=tmp_path / "compiled", history=True, compact=True).arrays()
    assert [name for name in rows if not np.array_equal(rows[name], compiled[name])] == ["agent"]


def test_hidden_cards_and_outcomes_replay_each_hand(tmp_path):
    rows = dataset("gin", ["greedy", "random"], hands=6, out=tmp_path, hidden=True).arrays()
    own = rows["observation"][:, rummy_env.observation_layout("gin").slices["hand"]]
    deals = set()
    for deal in range(6):
        first, *_ = at = np.flatnonzero(rows["deal"] == deal)
        held = [[CARDS[card] for card in plane.nonzero()[0]] for plane in (own[first], rows["hidden_hands"][first, 0])]
        stock, seat = [CARDS[card] for card in rows["stock"][first] if card >= 0], int(rows["seat"][first])
        [upcard] = set(CARDS) - {*held[0], *held[1], *stock}
        cards = rummy_env.Deal(hands=held[:: -1 if seat else 1], upcard=upcard, stock=stock, dealer=1 - seat)
        game = rummy_env.Game("gin", deal=cards)
        for action in rows["action"][at]:
            game.play(action)
        [outcome] = game.outcomes
        assert rows["score"][at].tolist() == [outcome.scores[seat] for seat in rows["seat"][at]]
        assert set(rows["ending"][at]) == {outcome.ending}
        deals.add(tuple(stock))
    assert len(deals) == 6
    assert set(zip(rows["agent"], rows["seat"], strict=True)) == {(a, s) for a in ("greedy", "random") for s in (0, 1)}


def test_a_move_with_no_id_is_not_labelled_as_another(tmp_path):
    class Keeper(Spy):
        def act(self, view):
            move, best = super().act(view), rummy_env.arrange(view.rules, view.hand)
            if move != "lay-down" or view.table or len(best.melds) < 2:
                return move
            odd.append(len(Spy.seen) - 1)
            return f"lay-down keeping {' '.join(best.melds[1])}" if len(odd) % 2 else f"meld {' '.join(best.melds[0])}"

    odd = []
    Spy.seen.clear()
    actions = dataset("traditional", [Keeper], hands=40, out=tmp_path, workers=1).arrays("action")["action"]
    assert len(odd) > 1
    assert actions.tolist() == [-100 if row in odd else move.id for row, (_, move) in enumerate(Spy.seen)]


def test_it_resumes_and_is_the_same_with_any_workers(tmp_path, monkeypatch, rummy):
    monkeypatch.setattr("rummy_experiments._simulation.dataset._PART_MICROSECONDS", 200)
    whole = dataset("gin", [Lowest, "greedy"], hands=15, out=tmp_path, workers=1)
    before = pd.read_parquet(tmp_path / "decisions", columns=["deal", "action", "score"])
    assert len(whole.files) > 1
    assert len(whole) == len(before) == len(load(tmp_path))
    whole.files[-1].unlink()
    with pytest.raises(rummy_env.RummyError, match="not finished"):
        load(tmp_path)
    dataset("gin", [Lowest, "greedy"], hands=15, out=tmp_path, workers=1)
    assert before.equals(pd.read_parquet(tmp_path / "decisions", columns=["deal", "action", "score"]))

    words = ("dataset", "gin", "greedy", "--hands", "2e1")
    files = [rummy.json(*words, "--workers", n, "--out", tmp_path / f"by-{n}")["files"] for n in (1, 2)]
    assert pq.read_table(files[0]) == pq.read_table(files[1])


@pytest.mark.parametrize("compact", [False, True])
def test_shuffled_batches_have_every_row_once(compact, tmp_path, monkeypatch):
    monkeypatch.setattr("rummy_experiments._simulation.dataset._PART_MICROSECONDS", 12)
    data = dataset("gin", ["greedy", "simple"], hands=30, out=tmp_path, history=True, compact=compact, workers=1)
    whole, small = data.arrays(agent="simple"), data.arrays("observation", agent="simple", compact=True)
    assert np.array_equal(data.layout.expand(small["observation"]), whole["observation"])
    assert (len(data.files) > 5, small["observation"][0].nbytes) == (True, 696)

    def order(seed):
        batches = list(data.shuffled(size=16, pool=150, seed=seed, agent="simple"))
        assert {len(batch["deal"]) for batch in batches[:-1]} == {16}
        assert len(set(batches[0]["deal"])) > 4
        places = [
            np.searchsorted(whole["deal"] * 999 + whole["decision"], it["deal"] * 999 + it["decision"])
            for it in batches
        ]
        for at, batch in zip(places, batches, strict=True):
            assert np.array_equal(batch["history"], whole["history"][at, : batch["history"].shape[1]])
            assert all(np.array_equal(batch[name], whole[name][at]) for name in whole.keys() - {"history"})
        return np.concatenate(places).tolist()

    assert sorted(order(1)) == list(range(len(whole["deal"])))
    assert order(1) == order(1) != order(2)


def test_refusals(tmp_path, rummy):
    made = dataset("gin", ["greedy"], hands=2, out=tmp_path)
    with pytest.raises(rummy_env.RummyError, match="observation"):
        made.arrays("observations")
    with pytest.raises(rummy_env.RummyError, match="greedy"):
        made.arrays(agent="gredy")
    assert "differs in its features" in rummy.refusal(
        "dataset", "gin", "greedy", "--hands", 2, "--features", "--out", tmp_path
    )
    assert "no report" in rummy.refusal("report", tmp_path)
    made.files[0].write_bytes(made.files[0].read_bytes()[:500])
    with pytest.raises(rummy_env.RummyError, match="damaged"):
        made.arrays()
