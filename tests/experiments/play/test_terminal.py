"""`rummy play`."""

import pytest

import rummy_agents
import rummy_env
from rummy_experiments._play.session import Session
from tests.experiments.play.conftest import BOTS, SHANGHAI

IDLE = f"[bold]idle={BOTS}::Idle"
KNOCKER, DEFENDER = "AS 2S 3S 7C 7D 7H JD QD KD 4C", "4S 5S AH 2H 3H TC JC QC KC 9H"


def test_a_bad_move_is_explained_and_asked_again(play, stack, tmp_path):
    stack(KNOCKER, DEFENDER, upcard="6D", stock="TH")
    typed = "\ufeff7h\r\n\r\nD\r\nk 4c\r\n1x\r\nhelp\r\nrules\r\nhint\r\nKnock 10♥\r\n"
    said = play(typed, "gin", IDLE, "--adviser", "greedy", "--samples", 20, "--out", tmp_path / "hand.jsonl")
    lines = [
        "cannot discard 7H: a turn begins with draw or take",
        "draw, take",
        "[7C 7D 7H] [JD QD KD] [AS 2S 3S] 4C TH   deadwood 14, just picked up TH",
        "cannot knock with 4C: it leaves 10 deadwood, and the limit is 9",
        "'1x' is not a move: type discard or knock, or help",
        "knock_limit=9",
        "  knock TH  ",
        "You knock and win.",
        "[bold]idle lays off 4S 5S.",
        "[bold]idle pays 9 − 4 = 5.",
    ]
    assert [said.index(line) for line in lines] == sorted(said.index(line) for line in lines)
    assert "9H" not in said.partition("You knock")[0]
    assert rummy_env.Record.load(tmp_path / "hand.jsonl").replay().hand_scores == [(5, -5)]


@pytest.mark.parametrize("game", [*(game for game in rummy_env.games() if "standard" not in game), str(SHANGHAI)])
def test_a_whole_hand_of_each_game(rummy, monkeypatch, tmp_path, game):
    sessions, begin = [], Session.__init__
    monkeypatch.setattr(Session, "__init__", lambda self, *args: sessions.append(self) or begin(self, *args))
    player = rummy_agents.make("greedy").bind(game)
    monkeypatch.setattr("builtins.input", lambda prompt: player.act(sessions[0].view).lower())
    said = rummy("play", game, "greedy", "--seed", 5, "--out", tmp_path / "hand.jsonl")
    played = rummy_env.Record.load(tmp_path / "hand.jsonl").replay()
    assert played.is_over
    assert f"{abs(played.totals[0]):g}." in said.rpartition("  You: ")[2].replace("nothing", "0")
    assert "cannot" not in said


@pytest.mark.parametrize("leaving", ["", "quit\n", "\n"])
def test_leaving_a_match_keeps_its_finished_hands(play, stack, tmp_path, leaving):
    stack(KNOCKER, DEFENDER, stock="TH")
    said = play(f"d\nk\n{leaving}", "gin", IDLE, "--match", "--out", tmp_path / "match.jsonl")
    assert ("Hand 2, playing to 100" in said) == (leaving == "\n")
    assert rummy_env.Record.load(tmp_path / "match.jsonl").replay().totals == (5, 0)


def test_several_opponents_set_the_size_of_the_table(play):
    said = play("", "knock", IDLE, "random", IDLE, "--seed", 1, "--rule", "hand_size=5")
    assert "[bold]idle 3:  5 cards" in said


def test_what_cannot_be_played_is_refused_before_the_deal(rummy, tmp_path):
    assert "planner cannot play gin" in rummy.refusal("play", "gin", "planner")
    assert "needs 1 opponent or 3, not 2" in rummy.refusal("play", "gin", "greedy", "greedy", "--players", 4)
    assert "exists already" in rummy.refusal("play", "gin", "greedy", "--out", tmp_path)
    assert "there is no folder" in rummy.refusal("play", "gin", "greedy", "--out", tmp_path / "lost" / "hand.jsonl")


@pytest.mark.parametrize(
    ("game", "typed", "said"),
    [
        ("gin", "k", "no 'knock' is open to you; to be told why, type knock CARD"),
        ("kalooki-51", "l 6h", "adding to the table comes only after opening with melds worth 51"),
        ("kalooki-51", "s 9h", "adding to the table comes only after opening with melds worth 51"),
        ("kalooki-51", "m 7h 8h 9h, ks kd kc", "put / between melds"),
        ("kalooki-51", "m [2h 3h 4h] [4s 4d 4c]", "total 21, and opening needs 51"),
    ],
)
def test_a_shortened_move_that_fits_nothing(play, stack, game, typed, said):
    stack("7H 8H 9H KS KD KC 2H 3H 4H 4S 4D 4C 6H" if game != "gin" else "AS 3D 5H 7C 9S JD KH 2C 4S 6D", None)
    assert said in play(f"d\n{typed}\n", game, IDLE, "--seed", 1)


def test_a_kentucky_hand_is_sorted_for_its_contract(play, stack):
    stack("KS KS JK 7H 7D 7S 2C 3C 4C 9D JH", None, None, None)
    assert "[7D 7H 7S] 2C 3C 4C 9D JH KS KS JK " in play("", "kentucky", IDLE, "--contract", 1)


@pytest.mark.parametrize("typed", ["t 9h", "Take the pile down to 9♥"])
def test_the_pile_is_taken_down_to_a_card(play, stack, typed):
    stack("7H 8H KS 2C 4D", None, upcard="9H", stock="QC 3S JD 5C", dealer=0)
    said = play(f"t\nks\n{typed}\n2c\nl\n", "rummy-500", IDLE, "--rule", "hand_size=5", "--seed", 1)
    lines = [
        "Draw from the stock, or take QC. Or take the pile down to 9H.",
        "You take QC",
        "3S, on top of KS 9H",
        "You take the pile down to 9H.",
        "just picked up 9H 3S KS",
        "You took 9H, so put it on the table.",
        "9H was taken to meld, and must reach the table first",
        "You meld 7H 8H 9H.",
        "(dealer, 24 down)",
    ]
    assert [said.index(line) for line in lines] == sorted(said.index(line) for line in lines)
