"""Replays, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import rummy_env
import rummy_experiments
from tests.experiments.web.conftest import PLAYTHROUGHS
from tests.experiments.web.visitor import PHONE


@pytest.fixture(scope="module")
def run():
    """Hands in which two agents change seats, and the bold one is sometimes undercut."""
    result = rummy_experiments.simulate("gin", ["bold=greedy", "shy=greedy:knock=0"], hands=40, seed=1, workers=1)
    return result, rummy_env.Record(tuple(result.record(hand).hands[0] for hand in range(40)))


def at_move(page, number):
    page.wait_for_selector(f"[data-moment='{number}']")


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
    page.get_by_label("Ask").select_option("greedy")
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
    assert visitor.fits

    page.keyboard.press("End")
    expect(page.locator(".showdown li")).to_have_count(then.rules.players)
    assert visitor.download() == record


def test_a_damaged_upload_is_refused_with_its_line(visitor, run):
    lines = str(run[1]).splitlines()
    lines[5] = json.dumps(json.loads(lines[5]) | {"scores": [9999, -9999]})
    visitor.upload("\n".join(lines))
    expect(visitor.page.get_by_role("alert")).to_contain_text("line 6, hand 5 of the record: it gives the scores")


def test_values_that_fail_replace_those_of_the_move_before(visitor, run):
    page = visitor.page
    visitor.upload(run[1])
    page.get_by_label("All cards up").check()
    page.get_by_label("Ask").select_option("unsure")
    expect(page.locator(".values li")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".problem")).to_contain_text("raised ValueError: too hard")
    assert page.locator(".values").count() == 0


def test_the_move_that_was_played_is_in_sight_however_low_it_ranks(visitor):
    page, game = visitor.page, rummy_env.Game("gin", seed=1)
    game.play("draw")
    game.play(game.legal_actions()[0])  # which the opinionated agent ranks last of 11
    visitor.upload(game.record())
    page.get_by_label("All cards up").check()
    page.get_by_label("Ask").select_option("opinionated")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".values li")).to_have_count(11)
    expect(page.locator(".values li:last-child.played")).to_be_in_viewport(ratio=0.9)


def test_the_keys_work_after_a_click_on_any_control(visitor, run):
    page = visitor.page
    visitor.upload(run[1])
    at_move(page, 0)
    for moves, label in enumerate(["Ask", "Seat", "Move", "Hand, 0 to 39", "All cards up"], start=1):
        page.get_by_label(label, exact=label == "Move").focus()
        page.keyboard.press("ArrowRight")
        at_move(page, moves)
        page.keyboard.press("p")
        page.get_by_role("button", name="Pause").wait_for()
        page.keyboard.press("p")
        page.get_by_label("Move", exact=True).fill(str(moves))  # in case it played on meanwhile
        at_move(page, moves)
    expect(page.get_by_label("Ask")).to_have_value("")


def test_the_same_agent_is_watched_in_the_next_hand(visitor, run):
    page, (first, second) = visitor.page, run[1].hands[:2]
    assert first.agents == second.agents[::-1]
    visitor.upload(run[1])
    expect(page.locator(".own .plate strong")).to_have_text(first.agents[0])
    page.get_by_label("Hand, 0 to 39").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Seat")).to_have_value("1")
    expect(page.locator(".own .plate strong")).to_have_text(first.agents[0])


def test_finding_where_an_agent_was_undercut(visitor, run):
    page, (result, record) = visitor.page, run
    undercut = result.hands.query("ending == 'undercut' and knocker == 0").index.tolist()
    assert undercut
    visitor.upload(record)
    page.get_by_role("button", name="Find hands").click()
    page.select_option("dialog [name=agent]", "bold")
    page.select_option("dialog [name=ending]", label="got undercut")
    expect(page.locator(".found b")).to_have_text([f"Hand {hand}" for hand in undercut])
    page.locator(".found a").last.click()
    expect(page.get_by_label("Hand, 0 to 39")).to_have_value(str(undercut[-1]))
    expect(page.locator(".own .plate strong")).to_have_text("bold")
    page.keyboard.press("End")
    expect(page.locator(".showdown h2")).to_have_text("bold knocks and is undercut.")
    page.keyboard.press("f")
    expect(page.locator(".found b")).to_have_count(len(undercut))


def test_moves_are_numbered_as_the_commands_count_them(visitor, rummy):
    page, path = visitor.page, PLAYTHROUGHS / "gin.jsonl"
    visitor.upload(path.read_text())
    page.get_by_label("Move", exact=True).fill("5")
    played = rummy.json("advise", path, "--move", 5, "--agent", "greedy", "--samples", 2)["played"]
    assert played == rummy_env.Record.load(path).hands[0].actions[5]
    expect(page.locator(".question")).to_contain_text(re.compile(f"^Move 5, by .*: {played.split()[0]}", re.I))
    page.keyboard.press("End")
    page.wait_for_selector(".showdown")
    printed = re.findall(r"^ *([\d–]+)  Seat", rummy("replay", path), re.M)
    assert page.locator(".move-numbers").all_inner_texts() == printed[::-1]


def test_a_tall_showdown_leaves_the_step_buttons_in_sight_and_a_phone_can_read_it(visitor):
    page = visitor.page
    visitor.upload((PLAYTHROUGHS / "kentucky.jsonl").read_text())
    page.get_by_label("All cards up").check()
    page.get_by_label("Ask").select_option("idle")
    page.keyboard.press("End")
    page.wait_for_selector(".showdown")
    expect(page.get_by_role("button", name="Back")).to_be_in_viewport(ratio=1)
    page.set_viewport_size(PHONE)
    assert (visitor.fits, visitor.too_small) == (True, [])
    page.keyboard.press("ArrowLeft")
    page.wait_for_selector(".beliefs")
    assert (visitor.fits, visitor.too_small) == (True, [])
