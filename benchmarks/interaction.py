"""From a key, a drag or a click to the painted update: `python -m benchmarks.interaction`."""

import random
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import click
import numpy as np
from playwright.sync_api import Locator, Page

import tinylm
from site_builder.build import build_site
from site_builder.folders import write_folder
from site_builder.templates import PAGES
from tests.browser.chromium import chromium
from tests.browser.coding import opened
from tests.browser.host import hosting
from tinylm.rewriting import source_of

# The clock runs from the input event's own time stamp to the end of the frame that paints Python's reply.
# The shell encodes each request and decodes each reply, which is where this listens.
STOPWATCH = """
window.times = [];
let happened, asked;
for (const type of ["keydown", "pointermove", "click"]) addEventListener(type, (event) => {
  if (type !== "pointermove" || event.buttons) happened ??= event.timeStamp;
}, true);
const { stringify, parse } = JSON;
JSON.stringify = (value, ...rest) => {
  const isNew = value?.regions && (value.action || value.whole) && happened; // not one sent again
  if (isNew) [asked, happened] = [happened, undefined];
  return stringify(value, ...rest);
};
JSON.parse = (...given) => {
  const [value, start] = [parse(...given), asked];
  if (value?.regions && start !== undefined) {
    asked = undefined;
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => times.push(performance.now() - start);
      channel.port2.postMessage(0);
    });
  }
  return value;
};
window.restart = () => { times.length = 0; happened = undefined; };
"""
STAGES = [page for page in PAGES if page != "teach"]
KEY_GAPS_MS = (60, 300)  # uneven, so that some keys fall while the rest of the page is being drawn
DRAG_MS = 33
EDITED = "forward.attend"
TYPED = " dog ran on"
RHYTHM = random.Random(0)


def full_context(model_name: str) -> str:
    model = tinylm.load(model_name)
    return model.tokenizer.decode(
        model.tokenizer.encode(" ".join(model.labels.examples * 3))[: model.context]
    )


def settle(page: Page) -> None:
    page.wait_for_timeout(50)
    page.wait_for_selector("html[data-state=live]")


def bring_into_view(part: Locator) -> None:
    part.evaluate("part => part.scrollIntoView({ block: 'center' })")


def type_words(page: Page, figure: Locator) -> None:
    page.evaluate("text.focus({ preventScroll: true }); text.selectionStart = text.value.length; restart()")
    for key in TYPED:
        page.keyboard.type(key)
        page.wait_for_timeout(RHYTHM.uniform(*KEY_GAPS_MS))


def drag_weight(page: Page, figure: Locator) -> None:
    weights = figure.locator("[data-weight]")
    if weights.count() and (box := weights.first.bounding_box()):
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        for step in range(1, 21):
            page.mouse.move(x + 6 * step, y)
            page.wait_for_timeout(DRAG_MS)
        page.mouse.up()


def ask_why(page: Page, figure: Locator) -> None:
    numbers = figure.locator("[data-cell]:not([data-weight]):visible")
    if numbers.count():
        numbers.last.click()
        settle(page)
        page.keyboard.press("Escape")


GESTURES: dict[str, Callable[[Page, Locator], None]] = {
    "keystroke": type_words,
    "drag": drag_weight,
    "why": ask_why,
}


def measure(page: Page, rounds: int) -> Iterator[tuple[str, str, list[float]]]:
    """Each gesture in front of each figure of each page: its kind, its place, and its times."""
    for stage in STAGES[1:] + STAGES[:1]:
        page.evaluate("restart()")
        page.locator(f".masthead a[href^='{stage}.html']").click()
        settle(page)
        yield "stage to stage", stage, page.evaluate("times")
        for figure in page.locator("figure:visible").all():
            for kind, gesture in GESTURES.items():
                bring_into_view(figure)
                page.evaluate("restart()")
                gesture(page, figure)
                settle(page)
                times = page.evaluate("times")
                yield kind, str(figure.get_attribute("data-figure")), times[:1] if kind == "why" else times
                if kind == "drag" and times:
                    page.click("[data-action=reset]")
                    settle(page)
    for stage in (STAGES[1:] + STAGES[:1]) * rounds:
        page.evaluate("restart()")
        page.locator(f".masthead a[href^='{stage}.html']").click()
        settle(page)
        yield "stage to stage", stage, page.evaluate("times")
    yield from run_code(page)


def run_code(page: Page) -> Iterator[tuple[str, str, list[float]]]:
    """A new edit each time, after one that waits for the standard library to arrive."""
    page.locator(".masthead a[href^='attention.html']").click()
    settle(page)
    for scale in range(21):
        section = opened(page, EDITED)
        section.locator("textarea").fill(source_of(EDITED).replace("head_size**0.5", str(scale + 3)))
        page.evaluate("restart()")
        section.locator("[data-run]").click()
        settle(page)
        yield "edited code", EDITED, page.evaluate("times")[:1] if scale else []


@click.command()
@click.option("--model", "models", multiple=True, default=("tiny", "readable"), show_default=True)
@click.option("--rounds", default=4, show_default=True, help="Further tours of the pages.")
def main(models: tuple[str, ...], rounds: int) -> None:
    """Time each kind of gesture with the model's context full."""
    with TemporaryDirectory() as folder:
        write_folder(Path(folder), build_site())
        with chromium() as browser, hosting(Path(folder)) as host:
            click.echo("model     gesture          count  median     p95  slowest place (its median)")
            for model in models:
                with closing(browser.new_page(viewport={"width": 1280, "height": 800})) as page:
                    page.add_init_script(STOPWATCH)
                    page.goto(f"{host.url}#model={model}&text={quote(full_context(model))}")
                    settle(page)
                    found: dict[str, dict[str, list[float]]] = {}
                    for kind, place, times in measure(page, rounds):
                        if times:
                            found.setdefault(kind, {}).setdefault(place, []).extend(times)
                for kind, places in found.items():
                    every = np.concatenate(list(places.values()))
                    slowest, where = max((np.median(times), place) for place, times in places.items())
                    middle, high = np.percentile(every, [50, 95])
                    figures = f"{len(every):6} {middle:4.0f} ms {high:4.0f} ms"
                    click.echo(f"{model:9} {kind:15} {figures}  {where} ({slowest:.0f} ms)")


if __name__ == "__main__":
    main()
