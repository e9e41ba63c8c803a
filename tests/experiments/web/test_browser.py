"""Playing at the table, in Chromium."""

import pytest
from playwright.sync_api import expect

import rummy_env
from tests.experiments.web.conftest import MARKUP
from tests.experiments.web.visitor import DEFENDER, DESKTOP, KNOCKER, PHONE


@pytest.mark.parametrize(
    ("game", "players", "screen"),
    [
        ("gin", 2, DESKTOP),
        ("knock", 5, PHONE),
        ("traditional", 3, PHONE),
        ("kalooki-51", 2, DESKTOP),
        ("kalooki-40", 2, PHONE),
        ("kentucky", 3, PHONE),
        ("gin-tiny", 2, DESKTOP),
    ],
)
def test_a_whole_hand(visitor, game, players, screen):
    page = visitor.page
    page.set_viewport_size(screen)
    opponent = (
        "idle" if game in ("knock", "gin-tiny") else "greedy"
    )  # which could knock before the visitor's first turn
    visitor.deal(game, opponent, seed=5, players=players, play="1" if game == "kentucky" else "hand")
    dealt = visitor.hand
    while not visitor.is_over:
        assert visitor.fits
        assert screen is DESKTOP or visitor.too_small == []
        visitor.play_a_move()
    assert visitor.fits
    assert screen is DESKTOP or visitor.too_small == []

    record = visitor.download()
    shown = [float(text.replace("−", "-")) for text in page.locator(".showdown .score").all_inner_texts()]
    assert shown == pytest.approx(record.replay().totals, abs=0.005)
    assert sorted(dealt) == sorted(rummy_env.Game(rummy_env.rules(game, players=players), seed=5).view(0).hand)


def test_a_match_by_keyboard_with_a_hint_and_a_reload(visitor, stack):
    stack(KNOCKER, DEFENDER, upcard="6D", stock="TH")
    page = visitor.page
    page.emulate_media(reduced_motion="no-preference")
    visitor.deal("gin", "idle", seed=1, play="match", knock_limit=4)
    expect(page.locator("#heading")).to_contain_text("Knock with 4 or less")
    visitor.press("d")
    page.reload()
    expect(page.locator(".own .plate")).to_contain_text("deadwood 14")
    assert (page.locator(".hand .brace").count(), visitor.marked("knock")) == (3, ["TH"])

    page.keyboard.press("h")
    page.wait_for_selector(".values")
    expect(page.locator(".values li")).to_have_count(12)
    page.keyboard.press("r")
    assert "".join(card[0] for card in visitor.hand) == "A234777TJQK"
    for key in ["ArrowLeft"] * 4 + ["Space"]:
        page.keyboard.press(key)
    expect(page.locator("[data-action^=knock]")).to_contain_text("Knock with 10♥leaves 4")
    visitor.press("k")

    expect(page.locator(".showdown")).to_contain_text("idle lays off 4♠ 5♠.Deadwood: 9.idle pays 9 − 4 = 5.")
    expect(page.locator(".scores tfoot td")).to_have_text(["Total", "5", "0"])
    visitor.press("Enter")
    expect(page.locator("#heading")).to_contain_text("Hand 2")


def test_opening_laying_off_and_swapping_by_clicks(visitor, stack):
    stack("7H 8H JK KS KD KC KH 9H 2C 4D 6S TC QD", None, stock="JK")
    page = visitor.page
    visitor.deal("kalooki-51", "idle", seed=1)
    visitor.click("button.stock")
    visitor.pick("KS", "KD", "2C")
    expect(page.locator(".question")).to_contain_text("neither a set")
    page.keyboard.press("Escape")

    visitor.pick("KS", "KD", "KC")
    expect(page.locator(".question")).to_have_text("These melds total 30, and opening needs 51.")
    page.get_by_role("button", name="Set aside").click()
    assert visitor.offered() == []  # Lay down would put down other melds than the player's
    page.keyboard.press("l")
    expect(page.get_by_role("alert")).to_contain_text("You are choosing melds of your own.")
    expect(page.locator(".question")).to_have_text("These melds total 30, and opening needs 51. Pick the next meld.")
    visitor.pick("JK", "8H", "7H")
    expect(page.locator("[data-meld]")).to_have_count(2)
    visitor.click("[data-meld='7H 8H JK=9H']")
    assert (visitor.marked("swap"), sorted(visitor.marked("layoff"))) == (["9H"], ["JK", "KH"])

    for card, place in [("KH", 0), ("9H", 1)]:
        visitor.pick(card)
        expect(page.locator("button.meld")).to_have_attribute("aria-label", f"Meld {place}")
        visitor.click("button.meld")
    visitor.pick("JK")
    expect(page.locator("[data-action^=layoff] kbd")).to_have_text(["1", "2"])
    page.keyboard.press("o")
    expect(page.get_by_role("alert")).to_contain_text("press the number on its button")
    visitor.press(page.inner_text("[data-action='layoff JK=6H 1'] kbd"))
    assert visitor.cards(".melds") == ["KC", "KD", "KH", "KS", "JK", "7H", "8H", "9H"]
    visitor.pick("QD")
    visitor.click("button.discards")
    assert sorted(visitor.hand) == ["2C", "4D", "6S", "JK", "TC"]


def test_a_swap_before_opening_is_refused_with_the_rule(visitor, stack):
    mine, theirs = "9H 2C 4D 6S TC QD AC 3D 5S 7C 9D JS KH", "7H 8H JK TH KS KD KC 2S 4C 6D 8S JC AD"
    stack(mine, theirs, dealer=0, stock="QS 3H")
    page = visitor.page
    visitor.deal("kalooki-51", "eager", seed=1, players=2)
    visitor.press("d")
    for attempt in (lambda: page.keyboard.press("s"), page.locator(".meld:has([data-card=JK])").click):
        page.keyboard.press("Escape")
        if not page.locator(".hand [aria-pressed=true]").count():
            visitor.pick("9H")
        attempt()
        expect(page.get_by_role("alert")).to_have_text(
            "Adding to the table comes only after opening with melds worth 51."
        )


def test_a_knock_that_leaves_no_deadwood_is_called_gin(visitor, stack):
    stack(KNOCKER, "5S 6S AH 2H 3H TC JC QC KC 9H", stock="4S")
    page = visitor.page
    visitor.deal("gin", "idle", seed=1)
    visitor.press("d")
    expect(page.locator(".question")).to_have_text("You can go gin: knock with 4♣.")
    visitor.pick("4S")
    expect(page.locator("[data-action^=knock]")).to_contain_text("Knock with 4♠leaves 4")
    visitor.pick("4C")
    expect(page.locator("[data-action^=knock] > span")).to_have_text("Go gin with 4♣")
    visitor.press("k")
    expect(page.locator(".story li").first).to_have_text("You draw and go gin with 4♣.")


@pytest.mark.parametrize("screen", [DESKTOP, PHONE])
def test_six_seats_fit_the_match_panel_and_the_showdown(visitor, screen):
    page = visitor.page
    page.set_viewport_size(screen)
    visitor.deal("indian", "greedy", seed=3, players=6, play="match", first_drop=160)
    visitor.press("o")
    lines = (
        "all => all.map(it => { const r = new Range(); r.selectNodeContents(it); return r.getClientRects().length })"
    )
    assert set(page.locator(".scores td").evaluate_all(lines)) == {1}
    assert visitor.fits and page.locator(".sheet").evaluate("it => it.scrollWidth <= it.clientWidth")
    buttons, seats = page.locator(".showdown .actions"), page.locator(".showdown li").all()
    expect(buttons).to_be_in_viewport(ratio=1)
    assert buttons.bounding_box()["y"] + buttons.bounding_box()["height"] <= seats[0].bounding_box()["y"]
    if screen is DESKTOP:
        expect(seats[-1]).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_hint_comes_into_sight_beside_the_hand(visitor):
    visitor.page.set_viewport_size(PHONE)
    visitor.deal("gin", "idle", seed=1)
    visitor.press("d")
    visitor.page.get_by_role("button", name="Hint").click()
    for part in (".values", ".hand"):
        expect(visitor.page.locator(part)).to_be_in_viewport(ratio=1)


def test_the_calls_of_kentucky(visitor, stack):
    loose = "AC 3C 5D TD QH 2S 4S 6H 8H JS KD"
    stack("7H 7D 7S 9C 9D 9S 2C 3D 4H 5S KC", loose, loose, stock="QS 7C 6C 8D JH")
    page = visitor.page
    visitor.deal("kentucky", "eager", seed=1, players=3, play="1")
    visitor.press("d")
    visitor.press("l")
    visitor.pick("QS")
    visitor.press("x")  # the last seat calls for it, is allowed, and draws 7C too; the next throws 6C

    expect(page.locator(".question")).to_have_text("May I? Ask for 6♣, with a card from the stock, or pass.")
    visitor.press("m")  # it comes with 8D, and the last seat throws JH
    expect(page.locator(".question")).to_contain_text("eager 1 asks “May I?” for J♥")
    assert sorted(visitor._data(".hand .fresh", "card")) == ["6C", "8D"]
    told = "You get 6♣, and an extra card from the stock. You picked up 6♣ and 8♦."
    expect(page.locator(".news")).to_have_text(told)
    visitor.press("t")
    assert "JH" in visitor.hand

    stack("7H 7D 7S 9C 9D 9S 2C 3D 4H 5S KC", loose, loose, stock="QS 7C")
    visitor.deal("kentucky", "idle", seed=1, players=3, play="1")
    visitor.press("d")
    visitor.press("l")
    visitor.pick("QS")
    visitor.press("x")
    expect(page.locator(".question")).to_have_text("7♣ fits the table. Call Kentucky, or pass.")
    visitor.click("button.meld")
    expect(page.locator(".own .plate")).to_contain_text("35 down")


def test_names_stay_text(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH")
    page = visitor.page
    visitor.deal("gin", MARKUP, seed=1, play="match")
    expect(page.locator(".opponent strong")).to_have_text(MARKUP)
    visitor.play_hand()
    expect(page.locator(".showdown")).to_contain_text(f"{MARKUP} pays")
    page.get_by_role("link", name="Replay").click()
    expect(page.locator("aside")).to_contain_text(f"gin against {MARKUP}")
    page.get_by_role("link", name="Rummy Lab").click()
    expect(page.locator(".shelf a").first).to_have_text(f"gin against {MARKUP}")


def test_refusals_and_a_failed_agent_are_shown(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH")
    page = visitor.page
    visitor.deal("gin", "broken", seed=1)
    visitor.press("d")
    visitor.pick("TH")
    page.keyboard.press("x")
    expect(page.locator(".question")).to_contain_text("'broken' in seat 1 raised KeyError")
    assert visitor.download().hands[0].actions == ("draw", "discard TH")
    page.get_by_role("link", name="New game").click()
    expect(page.get_by_role("button", name="Deal")).to_be_visible()

    page.goto(f"{visitor.address}#/game/lost")
    expect(page.locator("main")).to_contain_text("That game is not open")
    page.get_by_role("link", name="Back to the lobby").click()
    page.set_input_files("[type=file]", {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"eggs"})
    expect(page.get_by_role("alert")).to_contain_text("is not a record")


def double_click(visitor, selector):
    """Two clicks on one spot, slow enough for the page to have changed in between."""
    page, box = visitor.page, visitor.page.locator(selector).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    visitor.move(lambda: (page.mouse.down(), page.mouse.up()))
    return lambda: (page.mouse.down(click_count=2), page.mouse.up(click_count=2))


def changes_made_by(visitor, act):
    """The requests that `act` sends to change the game. Asking for the rules afterwards shows that all have gone."""
    page, sent = visitor.page, []
    page.on("request", listener := lambda request: request.method != "GET" and sent.append(request.url))
    act()
    page.get_by_role("button", name="Rules", exact=True).click()
    page.get_by_role("button", name="Close").click()
    page.remove_listener("request", listener)
    return sent


def test_a_double_click_on_the_discards_throws_a_card_and_takes_none(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH 2C")
    visitor.deal("gin", "idle", seed=1)
    visitor.press("d")
    visitor.pick("TH")
    second_click = double_click(visitor, "button.discards")
    expect(visitor.page.locator("button.discards")).to_be_visible()
    assert changes_made_by(visitor, second_click) == []
    assert sorted(visitor.hand) == sorted(KNOCKER.split())


def test_neither_a_double_click_nor_a_held_key_skips_the_showdown(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH")
    page = visitor.page
    visitor.deal("gin", "idle", seed=1, play="match")
    visitor.press("d")
    visitor.pick("TH")
    second_click = double_click(visitor, "[data-action^=knock]")
    page.get_by_role("button", name="Next hand").hover()  # wherever the layout has put it
    assert changes_made_by(visitor, second_click) == []

    page.get_by_role("button", name="Rules", exact=True).focus()
    page.keyboard.down("Enter")
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Next hand").focus()
    assert changes_made_by(visitor, lambda: (page.keyboard.down("Enter"), page.keyboard.up("Enter"))) == []
    assert visitor.is_over


def test_a_failed_request_for_a_move_is_shown_and_can_be_tried_again(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH 2C")
    page = visitor.page
    visitor.deal("gin", "idle", seed=1)
    visitor.press("d")
    visitor.pick("TH")
    page.route("**/agent-move?*", lambda route: route.abort())
    page.keyboard.press("x")
    expect(page.locator(".question")).to_contain_text("No move came from idle. The server does not answer")
    page.unroute("**/agent-move?*")
    page.evaluate("document.querySelector('[data-key=retry]')?.click()")  # unless the page has just tried by itself
    expect(page.locator(".question")).to_have_text("Draw from the stock, or take 2♣.")


def test_the_match_panel_adds_up_and_the_seed_is_shown_at_the_end(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH")
    page = visitor.page
    visitor.deal("gin", "idle", seed=77, play="match", target=5, box_bonus=20, game_bonus=100)
    assert "77" not in page.inner_text("main")
    visitor.play_hand()
    expect(page.locator(".scores :is(tbody, tfoot) tr")).to_have_text(
        ["1+50", "Box bonus+200", "Game bonus+1000", "Total1250"]
    )
    expect(page.locator(".seed")).to_have_text("Seed 77")


def test_keys_have_help_and_say_why_they_do_nothing(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH")
    page, alert = visitor.page, visitor.page.get_by_role("alert")
    visitor.deal("gin", "idle", seed=1)
    page.keyboard.press("?")
    expect(page.locator("dialog dt")).to_have_text(["← →", "Space", *"DTXKHRVN?", "Esc"])
    page.keyboard.press("d")  # which is not for the table while a dialog is open
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)

    page.keyboard.press("k")
    expect(alert).to_contain_text("That move is not open to you now. Draw from the stock")
    visitor.press("d")
    page.keyboard.press("x")
    expect(alert).to_have_text("Pick one card first.")
    page.keyboard.press("k")
    expect(alert).to_have_text("Pick one card first. It can be made with 10♥.")
    page.keyboard.press("h")
    expect(page.locator(".legend span")).to_have_text(["points to expect", "margin of error"])


def test_the_chosen_sort_lasts_through_moves_reloads_and_games(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH")
    visitor.deal("gin", "idle", seed=1)
    visitor.page.keyboard.press("r")
    visitor.press("d")
    visitor.page.reload()
    visitor.page.wait_for_selector(".hand")
    assert "".join(card[0] for card in visitor.hand) == "A234777TJQK"
    visitor.deal("gin", "idle", seed=1)
    assert "".join(card[0] for card in visitor.hand) == "A234777JQK"


def test_on_a_phone_the_rules_open_at_their_beginning(visitor):
    page = visitor.page
    page.set_viewport_size(PHONE)
    visitor.deal("kentucky", "idle", seed=4, play="1")
    page.get_by_role("button", name="Rules", exact=True).click()
    assert page.locator("dialog").evaluate("it => [it.scrollHeight > it.clientHeight, it.scrollTop]") == [True, 0]


def test_a_plate_counts_the_melds_that_are_still_held(visitor, stack):
    stack("7H 8H 9H KS KD KC 2C 3D 4S 5C 6D TS JK", None)
    visitor.deal("kalooki-40", "idle", seed=5)
    expect(visitor.page.locator(".own .plate")).to_contain_text(f"{24 + 30 + 20 + 10 + 25} points in hand")


def test_a_meld_that_the_contract_forbids_is_neither_grouped_nor_offered(visitor, stack):
    stack("KS KS JK 7H 7D 7S 2C 3C 4C 9D JH", None, None, None, stock="QS")
    page = visitor.page
    visitor.deal("kentucky", "idle", seed=4, play="1")
    visitor.press("d")
    assert sorted(visitor.cards(".group:has(.brace)")) == ["7D", "7H", "7S"]
    for cards, reason in [("KS KS JK", "too many wild cards"), ("2C 3C 4C", "no part of the contract")]:
        visitor.pick(*cards.split())
        expect(page.locator(".question")).to_contain_text(reason)
        assert page.locator("[data-meld]").count() == 0
        page.keyboard.press("Escape")


def test_indian_rummy_marks_its_wild_cards_and_is_declared_by_key(visitor, stack):
    stack("2H 3H 4H 9C TC 7D KS KD KC 5S 5D 5C 5H", None, cut="7H", upcard="2S", stock="QS")
    page = visitor.page
    page.set_viewport_size(PHONE)
    visitor.deal("indian", "idle", seed=1)
    expect(page.locator("#heading")).to_contain_text("Cut 7♥: 7s and jokers are wild")
    expect(page.locator(".hand .brace")).to_have_text(["pure run", "run", "set", "set"])
    expect(page.locator(".hand .wild")).to_have_attribute("aria-label", "7 of diamonds, wild")
    assert (visitor.cards(".cut"), visitor.fits, visitor.too_small) == (["7H"], True, [])
    visitor.press("d")
    assert visitor.marked("declare") == ["QS"]
    visitor.pick("QS")
    visitor.press("k")
    expect(page.locator(".showdown h2")).to_have_text("You declare.")
    assert visitor.download().hands[0].actions == ("draw", "declare QS")


def test_after_a_drop_the_hand_goes_on_without_the_player(visitor):
    page = visitor.page
    visitor.deal("indian", "idle", seed=1, players=3, turn_limit=4)
    visitor.press("o")
    expect(page.locator(".showdown li").first).to_contain_text("Dropped out")
    assert visitor.cards(".showdown li:first-child") == []
    page.get_by_role("link", name="Replay").click()
    page.get_by_label("Seat").select_option("1")
    page.get_by_label("Move", exact=True).fill("6")
    expect(page.locator(".opponent.out")).to_have_text("Youdropped for 20")
