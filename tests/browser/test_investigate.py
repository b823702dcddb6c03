import pytest
from playwright.sync_api import Page, expect

from tests.browser.reader import START_MS, assert_predicts, figure, go_to, open_live, open_real, reach
from tests.browser.real_models import PYTHIA, site  # noqa: F401


def press(within, label: str) -> None:
    within.get_by_role("button", name=label).first.click()
    reach(within.page)


def test_an_investigation_then_a_switch_that_shows_on_every_page(page: Page, site_url: str):
    open_live(page, f"{site_url}why.html")
    case = figure(page, "unlabelled_heads")
    for label in ("Begin", "Next: Ducks", "Next: Frog"):
        press(case, label)
        expect(case.locator(".case-steps")).to_be_in_viewport()
    expect(case).to_contain_text("Attribution points to head 2")

    press(figure(page, "switch_off"), "mean")
    expect(page.locator(".flags")).to_contain_text("head 2 at its mean")
    expect(case).to_contain_text("no longer be true")
    go_to(page, "attention")
    expect(page.locator(".flags")).to_contain_text("at its mean")
    assert_predicts(page, "model=readable&text=the frog sat on the&mean=blocks.0.attention.mixed:2")
    assert "mean=blocks.0.attention.mixed:2" in page.url

    for _ in range(4):
        page.keyboard.press("Control+z")
        reach(page)
    assert_predicts(page, "model=tiny")


@pytest.mark.slow
def test_a_real_model_takes_a_typed_rival_and_a_sweep_that_stops(page: Page, site_url: str):
    open_real(page, f"{site_url}why.html#model={PYTHIA}&text={'The cat sat down. ' * 200}It sat on the")
    rival = page.get_by_label("Its rival")
    rival.fill("moon")
    rival.press("Enter")
    expect(figure(page, "attribution").locator("figcaption")).to_contain_text("▁moon", timeout=START_MS)
    expect(figure(page, "lens").locator(".to-come")).to_have_count(0, timeout=START_MS)

    sweep = figure(page, "head_sweep")
    press(sweep, "Run all 24")
    expect(sweep.locator(".to-come")).not_to_have_count(24, timeout=START_MS)
    press(sweep, "Pause")
    left = sweep.locator(".to-come").count()
    assert 0 < left < 24
    expect(sweep.get_by_role("button", name="Resume")).to_be_focused()
    page.keyboard.press("Enter")
    expect(sweep.locator(".to-come")).not_to_have_count(left, timeout=START_MS)

    sweep.locator('td[title^="head 5.1"]').click()
    expect(figure(page, "sources").locator(".total")).to_contain_text("head 5.1", timeout=START_MS)
