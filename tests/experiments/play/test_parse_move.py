"""Moves as people type them."""

import pytest

from rummy_env import Deal, Game, IllegalAction, rules
from rummy_experiments._play.session import parse_move

HANDS = {
    "gin": "AS 2S 3S 7C 7D 7H JD QD KD 4C",
    "kalooki-51": "7H 8H JK KS KD KC QS QD QC QH 2C 9H JK",
}
OPENED = ("draw", "meld KS KD KC / JK=6H 7H 8H")


def position(game, *moves):
    players = rules(game).players
    played = Game(game, seed=1, deal=Deal(dealer=players - 1, hands=[HANDS[game], *[None] * (players - 1)], stock="TH"))
    for move in moves:
        played.play(move)
    return played.view()


@pytest.mark.parametrize(
    ("game", "moves", "meant", "forms"),
    [
        ("gin", (), "draw", ["d", " DRAW ", "dr", "n", "Draw from the stock."]),
        ("gin", (), "take", ["t", "y", "Yes!"]),
        ("gin", ("draw",), "discard TH", ["10h", "Th", "10♥", "10♥️", "d 10h", "discard, th", "Discard the 10H"]),
        ("gin", ("draw",), "knock TH", ["k", "k 10h", "knock with TH"]),
        ("kalooki-51", ("draw",), "lay-down", ["l", "lay down", "Lay-Down", "laydown"]),
        (
            "kalooki-51",
            ("draw",),
            "meld 7H 8H JK=9H / KC KD KS",
            ["m 7h 8h jk / kc kd ks", "7h,8h,joker/kc kd ks", "meld 7h 8h jk = 9h / kc kd ks"],
        ),
        ("kalooki-51", OPENED, "meld 9H TH JK=JH", ["m 9h 10h jk"]),
        ("kalooki-51", OPENED, "layoff 9H 1", ["l 9h", "lay off 9h on meld 1", "9h 1"]),
        ("kalooki-51", OPENED, "layoff JK=5H 1", ["l jk=5h"]),
        ("kalooki-51", OPENED, "layoff JK 0", ["l jk 0"]),
    ],
)
def test_a_move_may_be_typed_in_many_ways(game, moves, meant, forms):
    view = position(game, *moves)
    assert [parse_move(form, view) for form in forms] == [meant] * len(forms)


@pytest.mark.parametrize(
    ("game", "moves", "text", "cause"),
    [
        ("gin", (), "shuffle", "'shuffle' is not a move: type draw or take, or help"),
        ("gin", ("draw",), "d", "say which: discard 4C, "),
        ("kalooki-51", OPENED, "l jk 1", "say which: layoff JK=5H 1, layoff JK=9H 1"),
        ("kalooki-51", ("draw",), "m 8h jk 7h", "say which: JK=6H 7H 8H, 7H 8H JK=9H"),
        ("kalooki-51", ("draw",), "m 7h 8h kc", "neither a set"),
        ("kalooki-51", ("draw",), "m 7h qh jk", "is not a run"),
    ],
)
def test_nothing_is_guessed(game, moves, text, cause):
    with pytest.raises(IllegalAction, match=cause):
        parse_move(text, position(game, *moves))
