"""Typed moves, and the melds and lay-offs that are offered."""

import itertools
import random

import pytest

import rummy_agents
from rummy_env import Deal, Game, IllegalAction, rules
from rummy_experiments._play.manual_melds import additions, readings
from rummy_experiments._play.parse_move import understood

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
    assert [understood(form, view) for form in forms] == [meant] * len(forms)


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
        understood(text, position(game, *moves))


@pytest.mark.parametrize(
    ("played", "cards", "melds"),
    [
        (rules("traditional"), "KS AS QS", ["QS KS AS"]),
        (rules("kalooki-51"), "JK 2D 3D", ["JK=AD 2D 3D", "2D 3D JK=4D"]),
        (rules("kalooki-40"), "JK 2D 3D", ["2D 3D JK=4D"]),
        (rules("kalooki-51"), "JK AC JK", ["AC JK JK", "AC JK=2C JK=3C", "JK=QC JK=KC AC"]),
        (rules("kentucky", wild_deuces=True), "5S 2H 7S", ["5S 2H=6S 7S"]),
        (rules("kentucky"), "5S 5S 5H", ["5S 5S 5H"]),
    ],
)
def test_picked_cards_have_every_reading(played, cards, melds):
    assert list(map(" ".join, readings(played, cards.split()))) == melds


@pytest.mark.parametrize("played", [rules("kalooki-40"), rules("kentucky", wild_deuces=True)], ids=repr)
def test_any_cards_have_a_reading_or_a_reason(played):
    chance, pool = random.Random(1), [card for card in played.pack if card[1] in "HK" or card[0] == "7"]
    found = 0
    for size in [1, 2, *[3, 3, 4] * 200, *range(5, 25)]:
        cards = chance.sample(pool, size)
        try:
            melds = readings(played, cards)
        except IllegalAction:
            continue
        found += 1
        assert all(sorted(word[:2] for word in meld) == sorted(cards) for meld in melds)
    assert found > 10


def tables_after(game, actions):
    found = set()
    for action in actions:
        try:
            (after := game.copy()).play(action)
        except IllegalAction:
            continue
        found.add((after.view().table, after.view().hand))
    return found


@pytest.mark.parametrize("played", [rules("kalooki-40"), rules("kentucky", wild_deuces=True)], ids=repr)
def test_the_additions_offered_are_all_that_the_game_accepts(played):
    offered = 0
    for seed in range(2):
        game = Game(played, seed=seed, contract=3 if played.contracts else None)
        agent = rummy_agents.make("greedy").bind(played, seed=seed)
        while not game.is_over:
            view = game.view()
            if view.phase == "discard" and view.table and "lay-down" in view.legal_actions():
                wilds = {card for card in view.hand if card == "JK" or (card[0] == "2" and played.wild_deuces)}
                words = [*set(view.hand), *map("=".join, itertools.product(wilds, set(played.pack)))]
                every = itertools.product(("layoff", "swap"), words, map(str, range(len(view.table))))
                found = additions(view)
                assert tables_after(game, found) == tables_after(game, map(" ".join, every))
                assert len(found) == len(tables_after(game, found))
                offered += len(found)
            game.play(agent.act(view))
    assert offered > 5
