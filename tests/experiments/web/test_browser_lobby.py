"""The lobby, in Chromium."""

import re

from playwright.sync_api import expect

import rummy_env
from tests.experiments.web.visitor import COMPILING_MS, DEFENDER, KNOCKER, PHONE


def enter(visitor):
    visitor.page.goto(visitor.address)
    return ready(visitor.page)


def ready(page):
    expect(page.get_by_role("button", name="Deal")).to_be_enabled(timeout=COMPILING_MS)
    return page


def test_house_rules_last_through_every_change_and_into_the_next_game_and_the_seed_does_not(visitor):
    page = enter(visitor)
    visitor.set_rule("undercut_bonus", 13)
    page.get_by_role("switch", name="Oklahoma").check()
    page.select_option("[name=players]", "3")
    page.select_option("[name=variant]", "gin-standard")
    page.check("input[value=knock]")
    expect(page.locator("details")).to_contain_text("Kept for other games, as this one has no such rule: Oklahoma.")
    page.check("input[value=gin]")
    for seat in ready(page).locator("[name=opponent]").all():
        seat.select_option("idle")
    page.fill("[name=seed]", "12")
    page.get_by_role("button", name="Deal").click()
    page.get_by_role("button", name="Rules", exact=True).click()
    expect(page.locator("dialog")).to_contain_text(re.compile("oklahoma=true.*undercut_bonus=13", re.I | re.S))

    enter(visitor)
    expect(page.get_by_label("Undercut bonus")).to_have_value("13")
    expect(page.get_by_role("switch", name="Oklahoma")).to_be_checked()
    expect(page.get_by_label("Seed")).to_have_value("")
    page.get_by_role("button", name="Reset house rules").click()
    expect(page.get_by_label("Undercut bonus")).to_have_value("25")


def test_each_house_rule_has_a_label_help_and_a_fitting_control(visitor):
    page = enter(visitor)
    page.set_viewport_size(PHONE)
    page.click("summary")
    for game in ("kalooki-51", "gin"):
        page.check(f"input[value={game}]")
        options = {
            name: it for name, it in rummy_env.rules(game).options.items() if name not in ("players", "contracts")
        }
        expect(ready(page).locator(".option")).to_have_count(len(options))
        shown = page.locator(".option").evaluate_all(
            """(all) => all.map((it) => [it.dataset.option, it.querySelector("[name]").type,
                it.querySelector("span").innerText, it.querySelector(".help").innerText])"""
        )
        for name, control, label, help in shown:
            assert control == {bool: "checkbox", str: "select-one"}.get(type(options[name]), "text")
            assert label[0].isupper() and "_" not in label and help.endswith(".")
        assert (visitor.fits, visitor.too_small) == (True, [])
        expect(page.get_by_role("button", name="Deal")).to_be_in_viewport(ratio=1)
    visitor.set_rule("knock_limit", "lots")
    expect(page.locator(".problem")).to_contain_text("Knock limit: ")


def test_an_emptied_option_means_what_its_box_then_shows(visitor):
    visitor.deal("gin", "idle", seed=1, knock_limit="", big_gin_bonus="")
    expect(visitor.page.locator("#heading")).to_contain_text("Knock with 9 or less")
    boxes = [enter(visitor).locator(f"[name={name}]") for name in ("knock_limit", "big_gin_bonus")]
    assert [box.get_attribute("placeholder") for box in boxes] == ["9", "none"]


def test_only_agents_that_can_play_the_rules_are_offered(visitor):
    page = enter(visitor)
    page.select_option("[name=variant]", "gin-standard")
    page.select_option("[name=opponent]", "ppo")
    page.select_option("[name=players]", "3")
    expect(page.locator(".problem")).to_have_text("ppo cannot play these rules, so another agent is seated.")
    assert "ppo" not in page.locator("[name=opponent] option").all_inner_texts()


def test_an_open_game_shows_its_state_and_closing_it_asks_first(visitor, stack):
    stack(KNOCKER, DEFENDER, stock="TH")
    page = visitor.page
    visitor.deal("gin", "idle", seed=1)
    visitor.deal("gin", "idle", seed=1, play="match")
    visitor.play_hand()
    visitor.press("n")
    rows = enter(visitor).locator(".panel:has-text('Open games') li")
    expect(rows.first).to_contain_text(re.compile(r"You: 5; idle: 0Hand 2 · last played \d+:\d\d"))
    before = rows.count()

    rows.first.get_by_role("button").dblclick()
    page.get_by_role("button", name="Cancel").click()
    rows.first.get_by_role("button").click()
    page.get_by_role("button", name="Close the game").dblclick()
    expect(rows).to_have_count(before - 1)
    expect(page.locator("dialog")).to_have_count(0)
    page.reload()
    expect(rows).to_have_count(before - 1)
    expect(rows.first).to_contain_text("You: 0; idle: 0Hand 1")
