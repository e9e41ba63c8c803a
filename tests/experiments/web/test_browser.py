"""The page, in Chromium."""

import os
import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import rummy_env
from tests.experiments.web.conftest import MARKUP, PLAYTHROUGHS
from tests.experiments.web.visitor import COMPILING_MS, Visitor

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
KNOCKER, DEFENDER = "AS 2S 3S 7C 7D 7H JD QD KD 4C", "4S 5S AH 2H 3H TC JC QC KC 9H"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which(os.environ.get("RUMMY_CHROMIUM") or "chromium")
    if not chromium:
        give_up = pytest.fail if os.environ.get("RUMMY_NEED_CHROMIUM") else pytest.skip
        give_up("there is no chromium on PATH or at RUMMY_CHROMIUM")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def address(make_app):
    server = uvicorn.Server(uvicorn.Config(make_app(), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def watched(browser, address):
    """One page for all the tests, painted small since that is most of their cost; and what goes wrong on it."""
    page, faults = browser.new_page(device_scale_factor=0.25), []
    page.set_default_timeout(COMPILING_MS)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    page.on("response", lambda response: response.status < 500 or faults.append(response.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    return page, faults


@pytest.fixture
def visitor(watched, address):
    """The page must raise no error, and fetch nothing from elsewhere."""
    page, faults = watched
    faults.clear()
    page.set_viewport_size(DESKTOP)
    page.emulate_media(reduced_motion="reduce")
    yield Visitor(page, address)
    assert faults == []


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    return rummy_env.Record.load(download.value.path())


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("game", "players", "screen"),
    [
        ("gin", 2, DESKTOP),
        ("knock", 5, PHONE),
        ("traditional", 3, PHONE),
        ("kalooki-51", 2, DESKTOP),
        ("kalooki-40", 2, PHONE),
        ("kentucky", 3, PHONE),
    ],
)
def test_a_whole_hand(visitor, game, players, screen):
    page = visitor.page
    page.set_viewport_size(screen)
    opponent = "idle" if game == "knock" else "greedy"  # which could knock before the visitor's first turn
    visitor.deal(game, opponent, seed=5, players=players, play="1" if game == "kentucky" else "hand")
    dealt = visitor.hand
    while not visitor.is_over:
        assert fits(page)
        visitor.play_a_move()
    assert fits(page)

    record = downloaded(page)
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
    visitor.pick("JK", "8H", "7H")
    expect(page.locator("[data-meld]")).to_have_count(2)
    visitor.click("[data-meld='7H 8H JK=9H']")
    assert (visitor.marked("swap"), sorted(visitor.marked("layoff"))) == (["9H"], ["JK", "KH"])

    for card, place in [("KH", 0), ("9H", 1)]:
        visitor.pick(card)
        expect(page.locator("button.meld")).to_have_attribute("aria-label", f"Meld {place}")
        visitor.click("button.meld")
    visitor.pick("JK")
    visitor.click("[data-action='layoff JK=6H 1']")
    assert visitor.cards(".melds") == ["KC", "KD", "KH", "KS", "JK", "7H", "8H", "9H"]
    visitor.pick("QD")
    visitor.click("button.discards")
    assert sorted(visitor.hand) == ["2C", "4D", "6S", "JK", "TC"]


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
    assert {"6C", "8D"} <= set(visitor.hand)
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


def test_a_replay(visitor):
    page, path = visitor.page, PLAYTHROUGHS / "gin.jsonl"
    record = rummy_env.Record.load(path)
    then = record.replay(moves=3)
    page.goto(visitor.address)
    page.set_input_files("[type=file]", path)
    page.wait_for_selector("[data-moment='0']")
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    page.wait_for_selector("[data-moment='3']")
    waiting = (then.seat + 1) % then.rules.players
    page.get_by_label("Seat").select_option(str(waiting))
    page.get_by_label("Ask an agent").select_option("greedy")
    page.get_by_text("Another seat is to move").wait_for()
    assert sorted(visitor.cards(".own")) == sorted(then.view(waiting).hand)
    assert sorted(visitor.cards(f"[data-zone='seat {then.seat}']")) == sorted(then.view(0).known[then.seat])

    page.get_by_label("All cards up").check()
    page.wait_for_selector(".values")
    page.reload()
    expect(page.locator(".values li")).to_have_count(len(then.legal_actions()))
    assert sorted(visitor.cards(f"[data-zone='seat {then.seat}']")) == sorted(then.view().hand)
    assert page.locator(".beliefs .held").count() == sum(then.view().hand_sizes) - len(then.view().hand)
    page.set_viewport_size(PHONE)
    assert fits(page)

    page.keyboard.press("End")
    expect(page.locator(".showdown li")).to_have_count(then.rules.players)
    assert downloaded(page) == record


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
    assert downloaded(page).hands[0].actions == ("draw", "discard TH")

    page.goto(f"{visitor.address}#/game/lost")
    expect(page.locator("main")).to_contain_text("That game is not open")
    page.get_by_role("link", name="Back to the lobby").click()
    page.set_input_files("[type=file]", {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"eggs"})
    expect(page.get_by_role("alert")).to_contain_text("is not a record")
