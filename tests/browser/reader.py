"""Use a page as a reader does, and compare what it shows with what CPython computes."""

import pytest
from playwright.sync_api import Locator, Page, expect

from tinylm.lab.link import read_link
from tinylm.lab.scene import Scene

START_MS = 60_000


def reach(page: Page, state: str = "live") -> None:
    page.wait_for_selector(f"html[data-state={state}]", state="attached", timeout=START_MS)


def open_live(page: Page, url: str) -> None:
    page.goto(url)
    reach(page)


def figure(page: Page, name: str) -> Locator:
    return page.locator(f"[data-figure={name}]").first


def cell(within: Page | Locator, address: str) -> Locator:
    return within.locator(f'[data-cell="{address}"]:visible').first


def go_to(page: Page, name: str) -> None:
    page.locator(f'nav a[href^="{name}.html"]').first.click()
    expect(page.locator("html")).to_have_attribute("data-page", name)
    reach(page)


def assert_predicts(page: Page, link: str) -> None:
    """Once live, the page's next tokens are those of the state that this link describes."""
    reach(page)
    shown = page.locator("#next [data-token]").evaluate_all(
        "items => items.map(({dataset}) => [Number(dataset.token), Number(dataset.p)])"
    )
    chances = Scene(read_link(link))["probabilities"][-1]
    assert [p for _, p in shown] == pytest.approx(sorted(chances, reverse=True)[:5], abs=1e-5), page.url
    assert [p for _, p in shown] == pytest.approx([chances[id] for id, _ in shown], abs=1e-5), page.url
