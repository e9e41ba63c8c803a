"""Typed positions: those of real play are accepted and read alike, and impossible ones are refused with the reason."""

import random

import pytest

import rummy_agents
from rummy_env import Game, Position, RummyError, rules
from rummy_env._rules.cards import NAMES

TEN = "7H 8H 9H KS KD KC 2C 3C AD 2S"
ELEVEN, THIRTEEN = f"{TEN} QD", f"{TEN} QD 5S 6D"
SETS = "4C 4D 4H / 5C 5D 5H"


def typed(view, pile_before=()):
    """What a player at seat 0 would type, looking at the table."""
    details, seats, last = view.details, range(view.rules.players), view.history[-1] if view.history else None
    owners = details.get("meld_owners", ())
    told = {
        "melds": {
            seat: " / ".join(" ".join(meld) for meld, owner in zip(view.table, owners, strict=True) if owner == seat)
            for seat in seats
        },
        "known": {seat: list(view.known[seat]) for seat in seats},
    }
    taken = last.card if last and last.action.kind == "take" else None
    if taken and last.action.card:
        taken = " ".join(pile_before[len(view.discard_pile) :])
    for card in (taken or "").split():
        told["known"][0].remove(card)
    if view.contract:
        told["calls"] = {seat: view.rules.may_i_limit - details["calls_left"][seat] for seat in seats}
        told |= {"contract": int(view._record["contract"]) + 1, "phase": view.phase, "caller": details.get("caller")}
        told["discarder"] = int(view._record["discarder"]) if view.phase in ("kentucky", "may-i") else None
    if view.rules.take_discard == "deep":
        told["phase"] = view.phase
    if view.rules.oklahoma:
        told["upcard"] = (view.history[0].card if last else view.discard_pile[0]) or None
    sizes = dict(enumerate(view.hand_sizes))
    return Position(
        view.rules,
        view.hand,
        pile=view.discard_pile,
        taken=taken,
        sizes=sizes,
        turns=view.turns,
        dealer=view.dealer,
        **told,
    )


def moves(view):
    """The legal moves, but for the numbers of melds, which go by seat in a typed position."""
    return sorted((action.kind, action.card or "", action.stands_for or "") for action in view.legal_actions())


@pytest.mark.parametrize(
    "played",
    [
        rules("gin", players=3),
        rules("gin-oklahoma"),
        rules("knock"),
        rules("traditional", players=3, reshuffles=0),
        rules("kalooki-51", reshuffles=0),
        rules("kalooki-40-standard", reshuffles=0),
        rules("kentucky"),
        rules("gin-tiny", turn_limit=20),
        rules("basic", reshuffles=0),
        rules("rummy-500", players=3),
        rules("contract-rummy", reshuffles=0),
        rules("romme", reshuffles=0),
    ],
    ids=lambda played: played.name,
)
def test_positions_of_real_play_are_read_alike(played):
    checked, pile = 0, ()
    for seed in range(6):
        game = Game(played, seed=seed, contract=seed + 1 if played.contracts else None)
        player = rummy_agents.make("greedy").bind(played, seed=seed)
        while not game.is_over:
            view = game.view()
            # Only the history tells of a lay-down in this turn, or of a discard that is no longer on offer.
            if view.seat == 0 and view.legal_actions() != ["draw"] and not just_laid(view):
                posed = typed(view, pile).view()
                for fact in ("phase", "hand", "known", "hand_sizes", "stock_size", "discard_pile"):
                    assert getattr(posed, fact) == getattr(view, fact)
                assert (sorted(posed.table), moves(posed)) == (sorted(view.table), moves(view))
                assert posed.details.get("knock_limit") == view.details.get("knock_limit")
                assert every_card(posed.sample(seed)) == every_card(game)
                checked += 1
            deep_takes = [action for action in view.legal_actions() if action.kind == "take" and action.card]
            pile = view.discard_pile
            game.play(deep_takes[0] if deep_takes else player.act(view))
    assert checked > 5


@pytest.mark.parametrize(
    "played", [rules("gin", players=3), rules("gin", rediscard=True), rules("kalooki-51"), rules("kentucky")], ids=repr
)
def test_the_turns_of_players_who_often_take_the_discard_are_accepted(played):
    most_turns = 0
    for seed in range(8):
        game, rng = Game(played, seed=seed, contract=1 if played.contracts else None), random.Random(seed)
        while not game.is_over and (view := game.view()).turns < 14:
            legal = view.legal_actions()
            if view.seat == 0 and legal != ["draw"] and not just_laid(view):
                most_turns = max(most_turns, typed(view).view().turns)
            game.play("take" if "take" in legal and rng.random() < 0.7 else rng.choice(legal))
    assert most_turns > 10


def just_laid(view):
    return view.phase == "discard" and view.history[-1].action.kind in ("meld", "layoff", "swap")


def every_card(game):
    """The cards of the hands and the stock."""
    held = [game.view(seat).hand for seat in range(game.rules.players)]
    return sorted([*map(NAMES.get, game._stock.tolist()), *(card for hand in held for card in hand)])


def test_what_is_left_out_is_worked_out():
    view = Position("kalooki-51", f"{THIRTEEN} 9C", pile="4S", melds={1: "TS JS JK / AC AH AS"}).view()
    assert (view.phase, view.drawn, view.hand_sizes, view.stock_size) == ("discard", "9C", (14, 7), 78)
    assert (view.table[0], view.details["opened"]) == (("TS", "JS", "JK=QS"), (False, True))
    assert Position("gin-standard", TEN, pile="4S").view().legal_actions() == ["take", "pass"]
    assert Position("gin-standard", TEN, pile="4S 5S").view().legal_actions() == ["draw", "take"]


def test_the_size_of_the_stock_stands_for_the_pile():
    whole = Position("gin", TEN, pile=rest_of_pack(12)).view()
    assert Position("gin", TEN, pile=rest_of_pack(12), stock=20).view() == whole
    view = Position("gin", TEN, pile=rest_of_pack(12)[-1:], stock=20).view()
    assert (view.stock_size, view.turns, view.dealer) == (20, whole.turns, whole.dealer)
    assert view.legal_actions() == whole.legal_actions()
    in_play = [every_card(view.sample(seed)) for seed in range(30)]
    assert {len(set(cards)) for cards in in_play} == {40}
    assert set(rules("gin").pack) - set().union(*in_play) == set(view.discard_pile)
    assert Position("gin", ELEVEN, stock=20).view().phase == "discard"


def test_forgotten_discards_return_in_a_reshuffle():
    game = Position("traditional", TEN, pile="4S", stock=1).view().sample(0)
    game.play("draw")
    game.play("discard 7H")
    assert game.view().stock_size == 104 - 20 - 1
    assert sorted([*every_card(game), "7H"]) == sorted([*every_card(game.view().sample(1)), "7H"])
    assert sorted([*every_card(game), "7H"]) == sorted(rules("traditional").pack)


def test_cards_as_people_type_them():
    loose = Position("gin", "\ufeff7♥, 8h,9H ks kd kc\r\n2c 3c ad 2s", pile=["10d", "4♠"], known={1: "q♦"})
    assert loose.view() == Position("gin", TEN, pile="TD 4S", known={1: "QD"}).view()


def rest_of_pack(count):
    return [card for card in rules("gin").pack if card not in TEN][:count]


def test_the_last_discard_of_knock_rummy():
    assert Position("knock", TEN, pile=rest_of_pack(32)).view().phase == "take-or-pass"


@pytest.mark.parametrize(
    ("game", "hand", "told", "reason"),
    [
        ("gin", "7H 8H", {}, "seat 0 holds 2 cards, and would hold 10 before drawing"),
        ("gin", f"{ELEVEN} 5S", {}, "holds 12 cards, and would hold 11 after drawing"),
        ("gin", "", {}, "holds no cards"),
        ("gin", TEN, {"pile": "7H"}, "7H is there 2 times"),
        ("gin", TEN, {"pile": "JK"}, "not in this game's pack"),
        ("gin", TEN, {"pile": ""}, "the pile is empty"),
        ("gin", TEN, {"pile": rest_of_pack(30)}, "the hand is void at 2"),
        ("knock", TEN, {"pile": rest_of_pack(34)}, "2 more cards than the pack"),
        ("gin", TEN, {"known": {2: "5S"}}, "a seat in known"),
        ("gin", TEN, {"known": "5S"}, "mapping by seat"),
        ("gin", TEN, {"known": {1: rest_of_pack(11)}}, "holds 10 cards, not 11"),
        ("gin", ELEVEN, {"taken": "5S"}, "took 5S, and it is not in the hand"),
        ("gin", ELEVEN, {"taken": "QD", "phase": "draw"}, "the phase is discard"),
        ("gin", TEN, {"melds": {1: SETS}}, "no melds on the table"),
        ("gin", TEN, {"sizes": {1: 9}}, "seat 1 holds 9 cards, and would hold 10"),
        ("gin", TEN, {"phase": "offer"}, "its phase is draw"),
        ("gin", TEN, {"phase": "drw"}, "did you mean 'draw'"),
        ("gin", TEN, {"pile": "4S 5S 6S", "turns": 1}, "at least 2 turns"),
        ("gin", TEN, {"known": {1: "5S 6S"}, "turns": 1}, "at least 2 turns"),
        ("gin", TEN, {"turns": 24}, "24 turns and 0 draws from the stock, so a seat must hold a card that it took"),
        ("gin", ELEVEN, {"pile": "4S 5S", "turns": 24}, "24 turns and 1 draw from the stock"),
        ("traditional", TEN, {"turns": 24}, "24 turns and 0 draws"),
        ("kentucky", ELEVEN, {"contract": 1, "turns": 24}, "24 turns and 1 draw"),
        ("kalooki-40", THIRTEEN, {"pile": "4S 4D 4H", "turns": 3}, "3 turns and 2 draws .* never allow taking"),
        ("gin", TEN, {"turns": 200}, "cut off"),
        ("gin", TEN, {"contract": 1}, "no contracts"),
        ("gin", TEN, {"stock": 32}, "at most 31 cards for the stock"),
        ("gin", TEN, {"stock": -1}, "stock must be a whole number"),
        ("gin", TEN, {"stock": 2}, "the hand is void at 2"),
        ("gin", TEN, {"stock": 20, "pile": ""}, "give the pile's top card"),
        ("gin-oklahoma", TEN, {"stock": 20}, "give the first up-card"),
        ("traditional", TEN, {"melds": {1: "4C 5D 6H"}}, "neither a set"),
        ("traditional", "7H 8H", {"melds": {1: SETS}}, "the table has 6 cards, and 14 have left the hands"),
        ("traditional", TEN, {"phase": "may-i"}, "has no calls"),
        ("kalooki-51", THIRTEEN, {"melds": {1: SETS}}, "melds total 27, and opening needs 51"),
        ("kalooki-40", f"{THIRTEEN} 9C", {"taken": "9C"}, "never allow taking"),
        ("kalooki-40-standard", f"{THIRTEEN} 9C", {"taken": "9C"}, "9C cannot be melded"),
        ("kentucky", ELEVEN, {}, "which contract"),
        ("kentucky", ELEVEN, {"contract": 2, "melds": {1: SETS}, "sizes": {1: 4}}, "have left the hands"),
        ("kentucky", ELEVEN, {"contract": 2, "melds": {1: f"{SETS} 5S"}}, "melds are not a set of 3 and a run"),
        ("kentucky", ELEVEN, {"contract": 1, "phase": "kentucky"}, "only after laying its contract"),
        (
            "kentucky",
            "7H 8H 9H KS KD",
            {"contract": 1, "phase": "kentucky", "melds": {0: SETS}, "pile": "9C"},
            "no meld",
        ),
        ("kentucky", "7H 8H 9H KS KD", {"contract": 1, "melds": {0: f"{SETS} 5S"}}, "give the phase"),
        ("kentucky", ELEVEN, {"contract": 1, "phase": "may-i", "discarder": 3}, "from 1 to 2"),
        ("kentucky", ELEVEN, {"contract": 1, "phase": "answer", "calls": {1: 3}}, "seat 1 has no call of May I left"),
    ],
)
def test_impossible_positions(game, hand, told, reason):
    with pytest.raises(RummyError, match=reason):
        Position(game, hand, **{"pile": "4S"} | told).view()
