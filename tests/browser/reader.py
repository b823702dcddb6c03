"""What the hosting tests do on a page."""

import numpy as np
from playwright.sync_api import Frame, Page

import tinylm
from tinylm.lab.experiment import Experiment

TEXT = "the dog sat on the"


def live(page: Page | Frame, name: str | None = None) -> None:
    """Wait until the page shows the current state, and is the one named."""
    page.wait_for_selector(
        "html[data-state=live]" + (f"[data-page={name}]" if name else ""), state="attached"
    )


def write(page: Page | Frame, text: str = TEXT) -> None:
    page.fill("#text", text)
    live(page)


def go_to(page: Page | Frame, name: str) -> None:
    page.click(f".stages a[href*={name}]")
    live(page, name)


def predicts(page: Page | Frame, text: str = TEXT) -> bool:
    """Whether the best guess on show is the default model's for this text."""
    best = page.locator("#next [data-token]").first
    return is_best_guess(text, best.get_attribute("data-token") or "", best.get_attribute("data-p") or "")


def is_best_guess(text: str, token: str, chance: str) -> bool:
    model = tinylm.load(Experiment().model)
    logits = model.run(model.tokenizer.encode(text))["logits"][-1]
    expected = 1 / np.exp(logits - logits.max()).sum()
    return int(token) == logits.argmax() and abs(float(chance) - expected) < 1e-5
