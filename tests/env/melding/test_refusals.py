"""An illegal move is refused with the rule that it breaks, and changes nothing."""

import pytest

import rummy_env
from rummy_env import Deal, Game, IllegalAction
from tests.env.melding.positions import Position

TABLE = ("5H 6H JK=7H", "9C 9D 9S", "4C 4D 4H 4S")
CLOSED = Position("kalooki-51", "KS KD KC 6C 6D 6S 8H 7H 2C AC 3C JK", TABLE, opened=False)
POOR = Position("kalooki-51", "2S 3S 4S 8H KD", opened=False)
OPEN = Position("kalooki-51", "KS KS KD KC KH QH AH 2H 3H 9C 8H 7H JK JK", TABLE)
ACE_HIGH = Position("kalooki-40", "AH 2H 3H JK 9C")
LAST_CARDS = Position("traditional", "7S 8S 9S", ("4S 5S 6S",))
LAST_CARD = Position("traditional", "7S", ("4S 5S 6S",))
OWING = Position("kalooki-40-standard", "8H 8C 8D 9H 2S", ("TH JH QH KH",), owed="8C")
CONTRACT = {"sets": (3,), "runs": (4,), "wilds": 1}
UNLAID = Position("kentucky", "KS KS KD 5H 6H 7H 8H 9H JK JK 2C", ("9C 9D 9S",), opened=False, contract=CONTRACT)
LAID = Position("kentucky", "KS KS KD 7H 2C", ("5H 6H JK=7H 8H",), contract=CONTRACT)


def refuses(game, action, reason):
    before = game._state.tobytes()
    with pytest.raises(IllegalAction) as refusal:
        game.play(action)
    assert reason in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert game._state.tobytes() == before


@pytest.mark.parametrize(
    ("position", "action", "reason"),
    [
        (CLOSED, "meld KS KD KC / 6C 6D 6S", "these melds total 48, and opening needs 51"),
        (CLOSED, "meld AC 2C 3C", "these melds total 6,"),
        (CLOSED, "layoff 8H 0", "only after opening with melds worth 51"),
        (CLOSED, "swap 7H 0", "only after opening"),
        (CLOSED, "meld KS KD KC / KS KD KC", "you hold only 1 of KS"),
        (CLOSED, "draw", "you have drawn"),
        (CLOSED, "discard QD", "QD is not in your hand"),
        (CLOSED, "may-i", "kalooki-51 has no such move"),
        (CLOSED, "knock KS", "has no such move"),
        (CLOSED, "start-set KS", "melding='manual'"),
        (POOR, "lay-down", "total at most 9, and opening needs 51"),
        (OPEN, "meld KS KD", "at least 3 cards"),
        (OPEN, "meld KS KS KD", "repeats a suit"),
        (OPEN, "meld KS KD KC KH JK", "at most 4 cards"),
        (OPEN, "meld KH AH 2H", "turns the corner"),
        (OPEN, "meld 7H 8H QH", "not consecutive"),
        (OPEN, "meld 7H 8H 9C", "neither a set"),
        (OPEN, "meld 8H JK 7H", "as in JK=8H"),
        (OPEN, "meld JK JK JK", "needs a natural card"),
        (OPEN, "meld 7H 8H KS=9H", "KS is not wild"),
        (OPEN, "layoff QH 0", "QH does not fit 5H 6H JK=7H, which takes 4H or 8H"),
        (OPEN, "layoff 9C 1", "which takes 9H"),
        (OPEN, "layoff JK 0", "name the end of 5H 6H JK=7H: JK=4H or JK=8H"),
        (OPEN, "layoff JK=9H 0", "9H does not fit"),
        (OPEN, "layoff JK 2", "is full"),
        (OPEN, "layoff 8H 3", "numbered 0 to 2"),
        (OPEN, "swap 8H 0", "only for 7H"),
        (OPEN, "swap 9C 1", "has no joker"),
        (ACE_HIGH, "meld AH 2H 3H", "an ace is always high"),
        (ACE_HIGH, "meld JK=AH 2H 3H", "an ace is always high"),
        (LAST_CARDS, "meld 7S 8S 9S", "one card must be kept for the discard"),
        (LAST_CARD, "layoff 7S 0", "one card must be kept for the discard"),
        (LAST_CARD, "lay-down", "one card must be kept for the discard"),
        (OWING, "discard 2S", "8C was taken to meld"),
        (UNLAID, "meld KS KS KD", "laid whole and at exactly those sizes"),
        (UNLAID, "meld KS KS KD / 5H 6H 7H 8H 9H", "exactly those sizes"),
        (UNLAID, "meld KS KS JK / 5H 6H 7H JK=8H", "too many wild cards"),
        (UNLAID, "layoff 9H 0", "only after laying the contract"),
        (LAID, "meld KS KS KD", "no further melds"),
        (LAID, "swap 7H 0", "kentucky has no joker swaps"),
        (LAID, "lay-down", "nothing melds or lays off"),
    ],
)
def test_plays(position, action, reason):
    refuses(position.game(), action, reason)


def test_a_play_may_not_strand_the_card_taken_to_meld():
    game = OWING.game()
    game.play("layoff 9H 0")
    refuses(game, "layoff 8H 0", "could then no longer reach the table")


@pytest.mark.parametrize(
    ("position", "steps", "reason"),
    [
        (POOR, ["start-run 2S"], "you could not then open with 51"),
        (CLOSED, ["start-set JK"], "starts with a natural card"),
        (CLOSED, ["add KS"], "first start a meld"),
        (CLOSED, ["start-set KS", "end-meld"], "at least 3 cards"),
        (CLOSED, ["start-set KS", "discard 2C"], "first finish the meld KS"),
        (CLOSED, ["start-set KS", "add 6C"], "6C does not fit KS"),
        (CLOSED, ["start-set KS", "add KD", "add KC", "end-meld", "discard 2C"], "must be completed in this turn"),
        (OPEN, ["layoff-on 0", "discard 9C"], "first add a card to meld 0"),
        (OPEN, ["swap-on 1"], "has no joker"),
        (OPEN, ["swap-on 0", "add 8H"], "only for 7H"),
        (LAST_CARDS, ["start-run 7S"], "keep a card for the discard"),
        (LAID, ["start-set KS"], "no further melds"),
    ],
)
def test_steps(position, steps, reason):
    game = position.game("manual")
    for step in steps[:-1]:
        game.play(step)
    refuses(game, steps[-1], reason)


def test_taking_the_discard():
    hand = "2C 4C 6C 8C TC QC 3D 5D 7D 9D JD KD 2H"
    deal = Deal(dealer=1, hands=[hand, None], upcard="2S")
    refuses(Game("kalooki-40", deal=deal), "take", "never taken")
    refuses(Game("kalooki-40-standard", deal=deal), "take", "only if it can reach the table")
    refuses(Game("kentucky"), "take", "no up-card")
    game = Game("kalooki-51", deal=deal)
    refuses(game, "lay-down", "a turn begins with draw or take")
    game.play("take")
    refuses(game, "discard 2S", "identical to the card taken")


def test_calls():
    hands = ["KS KD KC 7H 7S 7D KH 2C 3D 5S 9C", "4C 4D 4H 8S 8C 8D 7C 2D 3H 5C JC", None]
    game = Game("kentucky", players=3, seed=1, deal=Deal(dealer=2, hands=hands, stock="QC QD"))
    for action in ("draw", "meld KS KD KC / 7H 7S 7D", "discard KH"):
        game.play(action)
    refuses(game, "kentucky KH 0", "only a player who has laid the contract")
    refuses(game, "take", "whether to call May I on KH")
    game.play("may-i")
    refuses(game, "draw", "seat 2 has called May I on KH")
    game.play("allow")
    refuses(game, "take", "has been claimed")
    game.play("draw")
    game.play("discard 7C")
    refuses(game, "kentucky 7C 0", "7C does not fit")
    refuses(game, "kentucky KH 0", "the discard is 7C")


@pytest.mark.parametrize("position", [CLOSED, OPEN, OWING, UNLAID, LAID])
def test_every_id_is_played_or_refused(position):
    game = position.game("manual")
    for _ in range(3):
        legal = {action.id for action in game.legal_actions()}
        for id in set(range(game._setup.action_count)) - legal:
            refuses(game, id, "")
        game.play(max(legal))
        if game.view().phase != "discard":
            break


@pytest.mark.parametrize("typed", ["meld 7h, 8♥, joker", "MELD jk = 9h 8h 7h", "meld 8H JK=9H 7H"])
def test_melds_as_people_type_them(typed):
    game = OPEN.game()
    game.play(typed)
    assert game.view().table[-1] == ("7H", "8H", "JK=9H")


@pytest.mark.parametrize(
    ("game", "hands", "more", "reason"),
    [
        ("traditional", ["", "", "KS"], {}, "only one player can go out"),
        ("traditional", ["2C", "KS"], {"knocker": 0}, "still holds 2C"),
        ("traditional", ["2C", "KS"], {"one_turn": True}, "needs a player who went out"),
        ("traditional", ["", "JK"], {}, "not in this game's pack"),
        ("kentucky", ["", "KS", "2C"], {}, "scores the table too"),
        ("kentucky", ["", "KS", "2C"], {"table": ["KS KS KD", "", ""]}, "KS is there 3 times"),
    ],
)
def test_showdowns(game, hands, more, reason):
    with pytest.raises(rummy_env.RummyError, match=reason):
        rummy_env.showdown(game, hands, **more)
