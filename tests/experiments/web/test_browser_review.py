"""Reviewing hands, matches and typed games, in the browser."""

from pathlib import Path

from playwright.sync_api import expect

import rummy_env
import rummy_experiments
from tests.experiments.web.visitor import PHONE


def test_a_click_leads_from_a_blunder_to_its_position(visitor):
    page = visitor.page
    record = rummy_experiments.simulate("gin", ["random", "expert"], hands=2, seed=4, records="all").record(0)
    blunder = rummy_experiments.review(record).moves.query("label == 'blunder'").iloc[0]
    visitor.upload(record)
    page.get_by_role("button", name="Review").click()
    page.get_by_label("Moves of").select_option(str(blunder["seat"]))
    page.set_viewport_size(PHONE)
    assert visitor.fits
    page.locator(".review .found a:has(.blunder)").first.click()
    page.wait_for_selector(f"[data-moment='{blunder['move']}']")
    assert sorted(visitor.cards(".own")) == sorted(record.replay(moves=int(blunder["move"])).view().hand)
    expect(page.locator(".values li.played")).to_have_count(1)


def test_the_table_offers_a_review_after_each_hand(visitor):
    visitor.deal("knock", seed=1)
    assert visitor.page.get_by_role("button", name="Review").count() == 0
    visitor.play_hand()
    visitor.page.keyboard.press("v")
    expect(visitor.page.locator(".review tbody tr")).to_have_count(2)
    expect(visitor.page.locator(".review tbody td").first).to_have_text("You")
    assert "person" not in visitor.page.inner_text("dialog")


def test_a_whole_match_is_graphed_and_its_blunders_can_be_tried_again(visitor):
    page = visitor.page
    result = rummy_experiments.simulate(
        rummy_env.rules("gin", target=70), ["person=random", "greedy"], matches=2, seed=4
    )
    record = rummy_env.Record(tuple(result.record(hand).hands[0] for hand in range(result.matches["hands"][0])))
    moves = rummy_experiments.review(record, player="me").moves
    worst = moves[moves["label"].isin(["mistake", "blunder"])]
    assert worst["hand"].nunique() > 1
    visitor.upload(record)
    page.get_by_role("button", name="Review").click()
    expect(page.locator(".graph circle")).to_have_count(int((moves["label"] != "good").sum()))
    assert len(page.get_attribute(".graph polyline", "points").split()) == len(moves) + 1

    page.get_by_role("link", name=f"Try the {len(worst)} worst moves again").click()
    for number, error in enumerate(worst[:2].itertuples(), start=1):
        page.get_by_text(f"Position {number} of {len(worst)}").wait_for()
        assert sorted(visitor.hand) == sorted(record.replay(error.hand, error.move).view().hand)
        for action, label in ((error.action, error.label), (error.best, "good")):
            assert page.locator(".values").count() == 0
            visitor.pick(*action.split()[1:])
            page.click(f"[data-action='{action}']")
            expect(page.locator(f".question .{label}")).to_be_visible()
        expect(page.locator(".values li").first).to_contain_text(f"{error.best_win_chance:.1%}")
        page.keyboard.press("n")


def test_a_real_game_is_typed_in_and_an_impossible_line_is_pointed_out(visitor):
    page = visitor.page
    page.goto(visitor.address)
    page.get_by_role("button", name="Type in a real game").click()
    example = page.input_value("textarea")
    assert example in (Path(__file__).parents[3] / "docs/review.md").read_text(encoding="utf-8")
    page.fill("textarea", example.replace("discard 4H", "discard 7H"))
    page.get_by_role("button", name="Review").click()
    expect(page.locator("dialog .problem")).to_contain_text("line 9")
    assert page.evaluate("getSelection().toString()") == "Ann: draw, discard 7H"
    page.fill("textarea", example)
    page.get_by_role("button", name="Review").click()
    expect(page.locator(".review .found a").last).to_contain_text("Better: Knock with Q♦")
    expect(page.locator(".review tbody tr")).to_have_count(1)
