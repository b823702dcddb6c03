"""Someone else's site, with embeds in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from playwright.sync_api import Frame, Page, expect

import tinylm
from tests.browser.chromium import PLAIN_HOST
from tests.browser.host import Host, hosting

PATIENCE = 30_000
RECORDER = "<script>heard = []; addEventListener('message', ({data}) => heard.push(data))</script>"


@dataclass
class Course:
    """Another origin than the tinylm site, which it knows as `site`."""

    host: Host
    site: str

    def iframe(self, address: str, attributes: str = "width=700 height=600") -> str:
        return f'<iframe src="{self.site}embed/{address}" style="border:0" {attributes}></iframe>'

    @property
    def script(self) -> str:
        return f'<script src="{self.site}embed/host.js"></script>'

    def show(self, page: Page, body: str) -> list[Frame]:
        """Open a page that keeps the messages it gets in `heard`, and return its embeds."""
        head = f'<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">{RECORDER}'
        (self.host.folder / "index.html").write_text(f"{head}<body>{body}", encoding="utf-8")
        page.goto(self.host.url)
        return embeds_in(page)


@pytest.fixture(name="course")
def course_fixture(tmp_path: Path, site_url: str, watch: Any) -> Iterator[Course]:
    with hosting(tmp_path) as host:
        watch.allowed.append(host.origin)
        yield Course(host, site_url.replace("127.0.0.1", PLAIN_HOST))


def embeds_in(page: Page) -> list[Frame]:
    frames = [element.content_frame() for element in page.query_selector_all("iframe")]
    return [frame for frame in frames if frame]


def expect_state(frame: Frame | Page, state: str) -> None:
    expect(frame.locator("html")).to_have_attribute("data-state", state, timeout=PATIENCE)


def expect_prediction(frame: Frame | Page, text: str, model: str = "tiny") -> None:
    """Wait until the first bar is what the model gives for this text."""
    loaded = tinylm.load(model)
    logits = loaded.run(loaded.tokenizer.encode(text))["logits"][-1]
    best = pytest.approx(1 / np.exp(logits - logits.max()).sum(), abs=1e-5)
    until(frame, lambda: best_chance(frame) == best)


def best_chance(frame: Frame | Page) -> float:
    return float(frame.locator("#next [data-p]").first.get_attribute("data-p") or "")


def until(frame: Frame | Page, holds: Callable[[], object]) -> None:
    for _ in range(PATIENCE // 50):
        if holds():
            return
        frame.wait_for_timeout(50)
    raise AssertionError("It never came true.")


def fits(frame: Frame) -> bool:
    return frame.evaluate("Math.abs(innerHeight - document.body.getBoundingClientRect().height) <= 1")


def is_dark(frame: Frame) -> bool:
    return frame.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128")
