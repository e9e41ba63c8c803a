"""Indian Rummy in the terminal."""

import pytest

import rummy_env
from rummy_env import Deal, Game, rules
from rummy_experiments._family.narration import Names
from rummy_experiments._family.presenter import presenter_of
from rummy_experiments._play.score_explanation import explain_score
from tests.experiments.play.conftest import BOTS

IDLE = f"idle={BOTS}::Idle"
READY = "2H 3H 4H 9C TC 7D KS KD KC 5S 5D 5C 5H"  # with sevens wild
NO_RUN = "AC AD 3C 4D 6S 8H 8S 9D JH QC QD 7C JK"


def test_a_hand_is_declared_and_replayed(play, rummy, stack, tmp_path):
    stack(READY, NO_RUN, cut="7H", upcard="2S", stock="QS")
    said = play("help\ndeclare qs\nd\ndrop\nde 2h\nDe Q♠\n", "indian", IDLE, "--out", tmp_path / "hand.jsonl")
    lines = [
        "Cut 7H: 7s and jokers are wild.",
        "Draw from the stock, take 2S, or drop out and pay 20.",
        "declare 7H                  de 7h",
        "a turn begins with draw, take or drop",
        "count 10, just picked up QS",
        "You can declare.",
        "cannot drop: you have drawn",
        "cannot declare with 2H: the rest of the hand leaves QS outside its melds",
        "You declare.",
        "Count: 3 + 4 + 6 + 8 + 8 + 9 + 10 + 10 + 10 + 10 + 10 = 88, capped at 80.",
        "idle pays 40, half of that, having had no turn.",
    ]
    assert [said.index(line) for line in lines] == sorted(said.index(line) for line in lines)
    assert rummy_env.Record.load(tmp_path / "hand.jsonl").replay().hand_scores == [(40, -40)]
    assert "Cut card: 7H" in rummy("replay", tmp_path / "hand.jsonl")


def test_a_middle_drop_shows_no_cards(play, stack):
    stack(NO_RUN, READY, cut="7H", stock="2S 7C")
    said = play("n\n2s\nt\ndro\n", "indian", IDLE)
    assert "7C is wild and cannot be taken. Draw from the stock, or drop out and pay 40." in said
    assert "cannot take 7C" in said
    assert "You drop and leave one player, who wins.\n  You: dropped out\n    You pay 40 for a middle drop." in said


@pytest.mark.parametrize(
    ("cards", "lines"),
    [
        (NO_RUN, ["With no pure run, every card counts.", "b pays 80."]),
        ("AS 2S 3S 8C 8D 8H 4C 4D 6H 6C 2D 2C AD", ["With no second run, all but the pure run counts.", "b pays 58."]),
        ("AS 2S 3S 8C 8D 8H JH QH JK 6C 6D 6H 3D", ["Count: 3.", "b pays 3."]),
        ("AS 2S 3S 4S 8C 8D 8H JH QH JK 6C 6D 6H", ["Count: 0.", "b pays 2, the least that anybody pays."]),
    ],
)
def test_what_a_loser_pays_is_explained(cards, lines):
    game = Game(rules("indian", players=3), deal=Deal(2, [None, cards, READY], stock="9S 9H QS", cut="7H"))
    for action in ("drop", "draw", "discard 9S", "draw", "declare 9H"):
        game.play(action)
    dropper, loser, winner = (seat.lines for seat in explain_score(game, Names("abc")).seats)
    assert set(lines) <= set(loser)
    assert (dropper, winner) == (["a pays 20 for a first drop."], [f"c collects {20 - game.outcomes[0].scores[1]:g}."])


@pytest.mark.parametrize(
    ("meld", "name"),
    [
        ("QH KH AH", "pure run"),
        ("6H 7H 8H", "pure run"),
        ("5H 7D=6H 7H", "run"),
        ("5H 7H 7H", "set"),
        ("QH JK JK", "set"),
    ],
)
def test_a_meld_is_named(meld, name):
    assert presenter_of(rules("indian")).meld_name(tuple(meld.split())) == name


def test_a_pool_charges_a_drop_and_forbids_one_that_would_put_a_player_out(play):
    said = play("drop\n\ndrop\nd\n", "indian-pool", IDLE, "--rule", "pool=21", "--match", "--seed", 1)
    lines = [
        "Hand 1, playing to a pool of 21",
        "drop out and lose 20.",
        "You lose 20 for a first drop.",
        "idle loses nothing.",
        "Totals — You: −20; idle: 0.",
        "A drop would put you out, so is not allowed.",
        "cannot drop: it would put you out of the pool",
    ]
    assert [said.index(line) for line in lines] == sorted(said.index(line) for line in lines)
