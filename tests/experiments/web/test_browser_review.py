"""Reviewing a hand, in the browser."""

from playwright.sync_api import expect

import rummy_experiments
from tests.experiments.web.visitor import PHONE


def test_a_click_leads_from_a_blunder_to_its_position(visitor):
    page = visitor.page
    record = rummy_experiments.simulate("gin", ["random", "expert"], hands=2, seed=4, records="all").record(0)
    blunder = rummy_experiments.review(record).moves.query("label == 'blunder'").iloc[0]
    visitor.upload(record)
    page.get_by_role("button", name="Review").click()
    page.wait_for_selector(".review .blunder")
    page.set_viewport_size(PHONE)
    assert visitor.fits
    page.locator(".review a:has(.blunder)").first.click()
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
