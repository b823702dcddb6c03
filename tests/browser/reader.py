"""Use a page as a reader does, and compare what it shows with what CPython computes."""

import pytest
from playwright.sync_api import Frame, Locator, Page, expect

from tinylm.lab.link import read_link
from tinylm.lab.scene import Scene

START_MS = 60_000
TEXT = "the dog sat on the"
NEXT_TOKENS = "[...document.querySelectorAll('#next li')].map(({dataset}) => [+dataset.token, +dataset.p])"


def reach(page: Page | Frame, state: str = "live") -> None:
    page.wait_for_selector(f"html[data-state={state}]", state="attached", timeout=START_MS)


def live(page: Page | Frame, name: str | None = None) -> None:
    """Wait until the page shows the current state, and is the one named."""
    if name:
        expect(page.locator("html")).to_have_attribute("data-page", name, timeout=START_MS)
    reach(page)


def write(page: Page | Frame, text: str = TEXT) -> None:
    page.fill("#text", text)
    reach(page)


def open_live(page: Page, url: str) -> None:
    page.goto(url)
    reach(page)


def open_real(page: Page, url: str) -> None:
    """Open a link to a real model, and agree to its download."""
    page.goto(url)
    page.click("[data-action=load-model]")
    reach(page)


def figure(page: Page, name: str) -> Locator:
    return page.locator(f"[data-figure={name}]").first


def stop_at(shown: Locator) -> None:
    """Scroll to a figure, which starts its run if it has one."""
    shown.evaluate("figure => figure.scrollIntoView({block: 'center'})")


def cell(within: Page | Locator, address: str) -> Locator:
    return within.locator(f'[data-cell="{address}"]:visible').first


def go_to(page: Page, name: str) -> None:
    page.locator(f'nav a:is([href^="{name}.html"], [href$="page={name}"])').first.click()
    live(page, name)


def is_prediction(shown: list[list[float]], link: str) -> bool:
    """Whether `NEXT_TOKENS` gave those of the state that this link describes."""
    chances = Scene(read_link(link))["probabilities"][-1]
    best, own = sorted(chances, reverse=True)[:5], [chances[int(id)] for id, _ in shown]
    return all([p for _, p in shown] == pytest.approx(expected, abs=1e-5) for expected in (best, own))


def predicts(page: Page | Frame, text: str = TEXT) -> bool:
    return is_prediction(page.evaluate(NEXT_TOKENS), f"text={text}")


def assert_predicts(page: Page, link: str) -> None:
    reach(page)
    shown = page.evaluate(NEXT_TOKENS)
    assert is_prediction(shown, link), (shown, page.url)
