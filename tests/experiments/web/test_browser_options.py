"""The ways of scoring, games from files, and a pile that may be taken deep, in Chromium."""

import pytest
from playwright.sync_api import expect

import rummy_env
from tests.experiments.web.conftest import served
from tests.experiments.web.visitor import PHONE

LOOSE = ["2C", "3H", "5C", "6H", "8C", "8D", "TC", "TH", "QC", "KH", "AH", "AD", "QH"]


@pytest.mark.parametrize(
    ("game", "hand", "deal", "told"),
    [
        ("basic", "AS 2S 3S 4S 7C 7D 7H JD QD KD", {"stock": "5S"}, "idle pays 2 × 72 = 144."),
        (
            "rummy-500",
            "7H 8H AS 2S 3S 4S 5S 6S JD QD KD 4C 4D",
            {"upcard": "9H", "stock": "4H", "dealer": 0},
            "You score 87 on the table − 0 in hand = 87.",
        ),
        ("contract-rummy", "7C 7D 7H 7S 7C 9C 9D 9H 9S 9D", {"stock": "KS 2D 3D 7D"}, "idle 1 loses 72."),
        ("romme", "TS JS QS KS 7C 7D 7H 2D 3D 4D 5D 6D JK", {"stock": "9H"}, "idle loses 2 × 104 = 208."),
        ("indian-pool", "AS 2S 3S 4S 7C 8C 9C JD QD KD 5H 5D 5S", {"stock": "6D", "cut": "4H"}, "idle loses 36, half"),
    ],
)
def test_a_hand_is_played_out_and_its_score_explained(visitor, stack, game, hand, deal, told):
    players = rummy_env.rules(game).spec.players[0]
    stack(hand, LOOSE[: len(hand.split())], *[None] * (players - 2), **deal)
    page = visitor.page
    page.set_viewport_size(PHONE)
    visitor.deal(game, "idle", seed=1, players=players, play="match")
    visitor.play_hand()
    assert told in page.inner_text(".showdown") and (visitor.fits, visitor.too_small) == (True, [])
    totals = [float(text.replace("−", "-")) for text in page.locator(".scores tfoot td").all_inner_texts()[1:]]
    assert totals == list(visitor.download().replay().totals)


def test_a_game_from_a_file_is_offered_first_and_played(visitor, make_app, stack, tmp_path):
    stack("AS 2S 3S 4S 5S 6S 7S 8S 9S TS 7C 7D 7H JD QD", None, stock="KD")
    file = tmp_path / "ours.toml"
    file.write_text('name = "Çağla’s Rummy"\nbase = "basic"\nhand_size = 15\nscoring = "penalty"\n', encoding="utf-8")
    page = visitor.page
    with served(make_app(file)) as visitor.address:
        page.goto(visitor.address)
        expect(page.locator(".tile:has(:checked)")).to_contain_text("Çağla’s Rummy")
        expect(page.locator("[name=players] option")).to_have_text(["2", "3"])
        visitor.deal("ours.toml", "idle", seed=1, play="match", target=7)
        expect(page.locator("#heading")).to_have_text("Çağla’s RummyHand 1, playing to −7")
        visitor.play_hand()
        assert visitor.download().replay().rules == rummy_env.rules(file, target=7)


@pytest.fixture
def deep_pile(monkeypatch):
    """The next game begins after 26 discards, so that its first up-card would bring a hand of 13 to 40 cards."""

    def late(*args, **options):
        deal = rummy_env.Deal(dealer=1, hands=["7H 8H AC 3C 5C 9C JC KC 2D 4D 6D TD QD", None], upcard="9H")
        game = rummy_env.Game(*args, deal=deal, **options)
        for _ in range(26):
            game.play("draw")
            game.play(f"discard {game.view().drawn}")
        return game

    monkeypatch.setattr("rummy_experiments._web.games.Game", late)


def test_a_click_takes_the_pile_down_to_a_card_and_forty_cards_can_be_played_on_a_phone(visitor, deep_pile):
    page = visitor.page
    page.set_viewport_size(PHONE)
    visitor.deal("rummy-500", "idle", seed=1)
    pile, held = visitor.cards(".discards"), visitor.hand
    assert (len(pile), pile[0], visitor.offered(), visitor.fits) == (27, "9H", ["draw", "take"], True)
    page.locator(".discards span.card:not([data-card=JK])").first.click(position={"x": 9, "y": 30})
    expect(page.get_by_role("alert")).to_contain_text("may be taken only if it can reach the table")

    visitor.take_down_to("9H")
    assert sorted(visitor.hand) == sorted(held + pile) and (visitor.fits, visitor.too_small) == (True, [])
    expect(page.locator(".question")).to_have_text("You took 9♥, so put it on the table.")
    visitor.pick("7H", "8H", "9H")
    page.locator(".hand .card").last.scroll_into_view_if_needed()
    expect(page.locator("[data-meld]")).to_be_in_viewport(ratio=1)
    visitor.click("[data-meld]")
    assert (visitor.cards(".melds"), len(visitor.hand)) == (["7H", "8H", "9H"], 37)

    visitor.pick("QD")
    visitor.click("button.discards")  # and the other seat draws the last of the stock
    expect(page.locator(".question")).to_contain_text("The stock is empty. Take")
    visitor.press("p")
    expect(page.locator(".story li").first).to_have_text("You pass, which ends the hand.")
    assert "You score 24 on the table − " in page.inner_text(".showdown") and visitor.fits
