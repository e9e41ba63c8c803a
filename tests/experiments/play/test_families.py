"""How a person's hand is grouped and counted, and which keys a game has."""

import random

import pytest

import rummy_env
from rummy_env import Deal, Game, rules
from rummy_experiments._family.narration import Names
from rummy_experiments._family.presenter import presenter_of
from rummy_experiments._play.session import parse_move
from rummy_experiments._web.payloads import scene
from tests.experiments.play.conftest import SHANGHAI


def dealt(played, cards, **options):
    return Game(played, deal=Deal(dealer=played.players - 1, hands=[cards, *[None] * (played.players - 1)]), **options)


@pytest.mark.parametrize(
    ("contract", "cards", "melds", "loose"),
    [
        (1, "KS KS JK 7H 7D 7S 2C 3C 4C 9D JH", ["7D 7H 7S"], "2C 3C 4C 9D JH KS KS JK"),
        (2, "5H 6H 7H 7D 7S 2C 3C 4C 9D JH JK", ["7D 7H 7S"], "2C 3C 4C 9D 5H 6H JH JK"),
        (2, "4H 5H 6H 7H 7D 7S 7C 2C 9D JH KS", ["4H 5H 6H 7H", "7C 7D 7S"], "2C 9D JH KS"),
        (3, "4H 5H 7H JK JK 9C TC KS KD KC 2D", ["4H 5H JK=6H 7H"], "9C TC KC 2D KD KS JK"),
    ],
)
def test_a_kentucky_hand_is_grouped_by_its_contract(contract, cards, melds, loose):
    view = dealt(rules("kentucky"), cards, contract=contract).view(0)
    hand = presenter_of(view.rules).grouped(view)
    assert (list(map(" ".join, hand.melds)), " ".join(hand.unmelded)) == (melds, loose)


@pytest.mark.parametrize(
    "played",
    [
        rules("kentucky", wild_deuces=True, hand_size=15),
        rules("kentucky", repeat_suits=False, runs_may_touch=False, hand_size=15),
        rules(SHANGHAI, hand_size=15),
    ],
)
def test_a_contract_is_shown_whole_exactly_when_it_can_be_laid(played):
    chance, whole = random.Random(1), 0
    pool = [card for card in played.pack if card[1] in "HK" or card[0] in "78"]
    for contract in [*range(1, 11)] * 5:
        game = dealt(played, chance.sample(pool, 15), contract=contract, seed=1)
        game.play("draw")
        view = game.view()
        is_whole = len(presenter_of(played).grouped(view).melds) == len(view.contract.sets + view.contract.runs)
        assert is_whole == ("lay-down" in view.legal_actions()), view
        whole += is_whole
    assert whole > 3


@pytest.mark.parametrize(("game", "players"), [("kalooki-40", 5), ("traditional", 2), ("kentucky", 4)])
def test_a_hand_counts_what_it_would_be_charged(game, players):
    played = rules(game, players=players)
    for seed in range(5):
        view, *others = map(Game(played, seed=seed).view, range(players))
        hands = [view.hand, "", *(other.hand for other in others[1:])]
        charged = rummy_env.showdown(played, hands, 1, table=[""] * players if played.contracts else None)
        assert presenter_of(played).count_text(view) == f"{charged.hands[0].deadwood} points in hand"


MIXES = [
    rules("rummy-500", players=3, may_i_limit=2, table_call=True, swaps="replay", wild_deuces=True),
    rules("contract-rummy", take_discard="deep", scoring="tabled", empty_stock="take-or-pass"),
    rules("basic", players=3, take_discard="to-meld", may_i_limit=1, lay_off="next-turn", upcard=False),
]


@pytest.mark.parametrize("game", [*rummy_env.games(), *MIXES], ids=str)
def test_every_move_has_its_kind_listed_and_a_question_and_is_read_as_it_is_typed(game):
    chance, presenter = random.Random(1), presenter_of(rules(game))
    played = Game(game, seed=1)
    for _ in range(120):
        if played.is_over:
            break
        view = played.view()
        moves = presenter.legal_moves(view)
        assert {move.kind for move in moves} <= set(presenter.move_kinds(view.rules))
        assert presenter.question(view, "abcdef").endswith(".")
        move = chance.choice([move for move in moves if move.kind not in ("knock", "drop")])
        assert parse_move(move.lower(), view) == move
        played.play(move)
    assert scene(played, 0, Names("abcdef"[: played.rules.players]))["story"]
