"""Saving, loading and replaying records, and refusing damaged ones."""

import json
import random

import pytest

import rummy_env
from rummy_env import Game, Record, RecordError
from rummy_env._game.replay import replayed


def played(game, moves=10_000):
    choose = random.Random(0).choice
    while moves and not game.is_over:
        game.play(choose(game.legal_actions()))
        moves -= 1
    return game


@pytest.fixture(scope="module")
def match():
    return played(Game(rummy_env.rules("knock", players=3, rounds=3, knock_bonus=7), seed=1, match=True))


@pytest.fixture(scope="module")
def reshuffled():
    game = played(Game("traditional", players=6, seed=1))
    assert game.record().hands[0].reshuffled
    return game


def altered(game, number, change):
    """A game's record, with `change` made to the JSON of one hand."""
    hands = [json.loads(line) for line in str(game.record()).splitlines()]
    change(hands[number])
    return "\n".join(map(json.dumps, hands))


def test_a_match_comes_back_whole(match, tmp_path):
    match.record().save(tmp_path / "match.jsonl")
    again = Record.load(tmp_path / "match.jsonl").replay()
    assert (again.rules, again.outcomes, again.totals) == (match.rules, match.outcomes, match.totals)
    assert again.winners == match.winners
    assert again.record() == match.record()
    assert [path.name for path in tmp_path.iterdir()] == ["match.jsonl"]


def test_one_hand_of_a_match_replays_alone(match):
    assert Record(match.record().hands[2:]).replay().totals == match.totals


def test_a_reshuffled_stock_comes_from_the_record_and_not_from_a_seed(reshuffled):
    assert reshuffled.record().replay().outcomes == reshuffled.outcomes


def test_a_replay_can_stop_at_any_move():
    game, views = Game("gin", seed=5), []
    for _ in range(6):
        views.append(game.view())
        played(game, 1)
    record = Record.parse(str(game.record()))
    assert (record.hands[0].ending, record.hands[0].scores) == (None, None)
    assert [record.replay(moves=moves).view() for moves in range(6)] == views
    assert played(record.replay()).record() == played(game).record()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "\n  \n"),
        lambda text: text.rstrip(),
        lambda text: text.replace("TH", "10♥").replace('"draw"', '" Draw"'),
    ],
    ids=["byte-order mark", "Windows", "blank lines", "no last line end", "typed cards"],
)
def test_a_file_as_people_save_it(match, saved, tmp_path):
    text = saved(str(match.record()))
    (tmp_path / "match.jsonl").write_bytes(text.encode())
    assert Record.load(tmp_path / "match.jsonl").replay().record() == match.record()
    assert Record.parse(text).replay().record() == match.record()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda hand: hand.pop("format"), "line 2, is damaged: format"),
        (lambda hand: hand.update(format=2, novelty=1), "reads version 1, not 2"),
        (lambda hand: hand.pop("actions"), "line 2, is damaged: actions: field required"),
        (lambda hand: hand.update(score=[]), "line 2, is damaged: score"),
        (lambda hand: hand.update(scores=[float("nan")] * 3), "line 2, is damaged: scores"),
        (lambda hand: hand.update(game="poker"), "hand 1 of the record: unknown game 'poker'"),
        (lambda hand: hand["rules"].update(players=50), "2 to 5 players"),
        (lambda hand: hand["rules"].update(knock_bonus=8), "cannot go on to this hand"),
        (lambda hand: hand.update(agents=["one"]), "1 agents for 3 players"),
        (lambda hand: hand["deal"].update(stock=""), "the deal is incomplete"),
        (lambda hand: hand["deal"].update(upcard=hand["deal"]["stock"][:2]), "is there 2 times"),
        (lambda hand: hand["match"].update(totals=[0, 0, 0]), "do not follow from the hand before"),
        (lambda hand: hand["actions"].insert(0, "pass"), "hand 1 of the record: action 0: cannot pass"),
        (lambda hand: hand["actions"].append("draw"), "the game is over"),
        (lambda hand: hand["actions"].pop(), "its actions stop before the hand ends"),
        (lambda hand: hand.update(scores=[1, 2, -3]), r"it gives the scores \[1.0, 2.0, -3.0\]"),
        (lambda hand: hand.update(scores=None), "it has no scores"),
        (lambda hand: hand.update(ending="void"), "it gives the ending 'void'"),
        (lambda hand: hand.update(reshuffled=["AS"]), "a reshuffled stock that play never reaches"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(match, change, reason):
    with pytest.raises(RecordError, match=reason):
        Record.parse(altered(match, 1, change)).replay()


@pytest.mark.parametrize(
    ("kept", "reason"),
    [
        ((0, 2), "line 4, hand 1 of the record: a hand is missing: match.hand goes from 0 to 2"),
        ((0, 1, 1, 2), "line 6, hand 2 of the record: a hand is repeated"),
    ],
)
def test_a_gap_in_a_match_is_refused_with_its_line(match, kept, reason):
    lines = str(match.record()).splitlines()
    with pytest.raises(RecordError, match=reason):
        Record.parse("".join(f"\n{lines[number]}\n" for number in kept)).replay()


@pytest.mark.parametrize("kept", [(1,), (0, 1), (1, 2), (0, 1, 0, 1, 2), (0, 1, 2, 2)])
def test_a_match_may_begin_late_or_stop_early(match, kept):
    hands = tuple(match.record().hands[number] for number in kept)
    assert [game.hand_scores[-1] for _, game in replayed(Record(hands))] == [hand.scores for hand in hands]


def test_a_match_begins_from_nothing(match):
    with pytest.raises(RecordError, match="line 1, hand 0 of the record: it is the first hand"):
        Record.parse(altered(match, 0, lambda hand: hand["match"].update(totals=[9999, 0, 0]))).replay()


@pytest.mark.parametrize("stocks", [[], ["AS 2S"]])
def test_a_reshuffled_stock_must_be_the_discards(reshuffled, stocks):
    with pytest.raises(RecordError, match="reshuffled stock 0 is not made of the discards"):
        Record.parse(altered(reshuffled, 0, lambda hand: hand.update(reshuffled=stocks))).replay()


def test_no_changed_character_gets_past_with_another_result_or_a_traceback(match):
    text, chance = str(Record(match.record().hands[:1])), random.Random(1)
    for _ in range(400):
        at = chance.randrange(len(text))
        try:
            again = Record.parse(text[:at] + chance.choice(["", *'019-AHe",[{ ']) + text[at + 1 :]).replay()
        except RecordError:
            continue
        assert again.hand_scores == match.hand_scores[:1]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "cannot read .*: No such file"),
        (b"\n", "holds no hands"),
        (b"\x89PNG", "not UTF-8 text"),
        (b'{"format": 1, "ga', "line 1, is damaged: it is not one whole hand in JSON"),
        (b'{"deal": ' + b"[" * 100_000, "line 1, is damaged"),
        (b"eggs\nmilk", "is not a record"),
        (b'{\n  "format": 1,\n  "kind": "simulate"\n}', "is not a record"),
        (b'{"format": 1, "kind": "simulate"}', "is not a record"),
        (b" " * 2_000_001, "limited to 2,000,000 characters"),
    ],
    ids=["missing", "empty", "binary", "cut short", "deep", "text", "a manifest", "other JSON", "long"],
)
def test_a_file_that_is_no_record(content, reason, tmp_path):
    if content:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(RecordError, match=reason):
        Record.load(tmp_path / "file")


def test_a_sampled_game_has_no_record():
    with pytest.raises(RecordError, match="a sampled game has no record"):
        Game("gin", seed=1).view().sample(1).record()
