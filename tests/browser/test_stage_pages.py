"""The stage pages' own controls, with a real model in the browser."""

from playwright.sync_api import Page, expect

from tests.browser.reader import figure, open_real, reach
from tests.browser.real_models import PYTHIA, site  # noqa: F401


def test_search_then_neighbours_then_cold_and_hot(page: Page, site_url: str) -> None:
    open_real(page, f"{site_url}tokens.html#model={PYTHIA}&text=the")
    vocabulary = figure(page, "vocabulary")
    vocabulary.get_by_role("searchbox").press_sequentially("monday")
    expect(vocabulary.locator(".vocabulary button").first).to_contain_text("▁Monday")
    expect(vocabulary.get_by_role("searchbox")).to_be_focused()
    vocabulary.locator(".vocabulary button").first.click()
    expect(page.locator("#text")).to_have_value("the Monday")

    page.locator("nav.stages").get_by_role("link", name="Embeddings").click()
    similarity = figure(page, "similarity")
    similarity.get_by_role("searchbox").fill("Monday")
    similarity.locator(".neighbours").get_by_role("button", name="▁Friday").click()
    expect(similarity.locator("figcaption")).to_contain_text("most like ▁Friday")
    expect(similarity.get_by_role("searchbox")).to_have_value("")

    page.locator("nav.stages").get_by_role("link", name="Generation").click()
    temperatures = figure(page, "temperatures")
    temperatures.get_by_role("button", name="Write both").click()  # a large model waits to be asked
    expect(temperatures.get_by_role("button", name="Draw both again")).to_be_visible(timeout=30_000)
    reach(page)
    cold, hot = temperatures.locator(".continuation").all_inner_texts()
    assert cold != hot
    assert min(len(cold), len(hot)) >= len("the") + 24
