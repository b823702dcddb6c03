"""A reader's whole visit: every page, every kind of control on it, and the tools around them."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import quote

from playwright.sync_api import Page

from benchmarks.features import CASES, GPT2, duration, print_table
from benchmarks.features.slowing import Line, slow_network, slow_processor
from benchmarks.interaction import EDITED, STAGES, STOPWATCH, bring_into_view, settle
from benchmarks.startup import NOTE_WHEN_LIVE
from site_builder.build import build_site
from site_builder.folders import write_folder
from site_builder.models import pack_models
from tests.browser.chromium import chromium
from tests.browser.coding import opened
from tests.browser.host import hosting
from tests.browser.reader import figure
from tinylm.rewriting import source_of

PRESSING = Path(__file__).with_name("pressing.js").read_text()
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
BUSY_LOOP = """() => {
  const began = performance.now();
  for (let i = 0, x = 1; i < 1e8; i++) globalThis.x = x = x * 31 + i | 0;
  return performance.now() - began;
}"""
LOAD = "[data-action=load-model]:visible"
JOB_MS, PATIENCE_MS = 30_000, 600_000


class Visit:
    def __init__(self, page: Page, line: Line) -> None:
        self.page, self.line = page, line
        self.times: dict[str, list[tuple[float, str]]] = defaultdict(list)  # each with where it was taken
        page.set_default_timeout(PATIENCE_MS)
        for script in (STOPWATCH, NOTE_WHEN_LIVE, PRESSING + "window.pressEverything = pressEverything"):
            page.add_init_script(script)

    def painted(self, feature: str, do: Callable[[], object], where: str = "") -> None:
        """On the page's clock: from the event to the frame that shows Python's answer."""
        self.page.evaluate("restart()")
        do()
        self.page.wait_for_function("() => times.length")
        self.times[feature].append((self.page.evaluate("times[0]"), where))
        settle(self.page)

    def waited(self, feature: str, do: Callable[[], object]) -> None:
        """On our clock, so with the driver's delay."""
        began = perf_counter()
        do()
        self.times[feature].append(((perf_counter() - began) * 1000, ""))

    def arrive(self, model: str, text: str) -> None:
        page = self.page
        page.goto(self.line.url, wait_until="commit")
        live = page.evaluate("live")
        self.times["first visit, until it can be read"].append((page.evaluate(FIRST_PAINT), ""))
        self.times["first visit, until live"].append((live, ""))
        page.evaluate("link => location.hash = link", f"model={model}&text={quote(text)}")
        if model == GPT2:
            was_slow, self.line.is_slow = self.line.is_slow, False  # 128 MB would take 11 minutes
            page.wait_for_selector(LOAD)
            self.waited("load the model", self._load)
            self.line.is_slow = was_slow
        settle(page)

    def _load(self) -> None:
        self.page.dispatch_event(LOAD, "click")
        settle(self.page)

    def go_to(self, stage: str, feature: str) -> None:
        link = self.page.locator(f".masthead a[href^='{stage}.html']")
        self.painted(feature, partial(link.dispatch_event, "click"), stage)

    def use_page(self, stage: str) -> None:
        page = self.page
        self.go_to(stage, "open a page, the first time")
        bring_into_view(page.locator("figure:visible").first)
        page.evaluate("text.focus({ preventScroll: true }); text.selectionStart = text.value.length")
        for key in ("s", "Backspace"):
            self.painted("a key", partial(page.keyboard.press, key), stage)
        for kind, painted, ended in page.evaluate("pressEverything", JOB_MS):
            self.times["“why?”" if kind.endswith("why") else "a control"].append((painted, kind))
            if ended:
                self.times["a job, to its end"].append((ended, kind))

    def use_tools(self) -> None:
        page = self.page
        self.go_to("embeddings", "open a page again")
        page.locator("[data-weight]:visible").first.click()
        page.keyboard.type("2")
        self.painted("edit a weight", partial(page.keyboard.press, "Enter"))
        self.go_to("attention", "open a page again")
        for kind in ("csv", "svg", "png"):
            self.waited("export a figure", partial(self._export, kind))
        for feature, scale in (("run edited code, the first time", 3), ("run it again", 4)):
            section = opened(page, EDITED)
            section.locator("textarea").fill(source_of(EDITED).replace("head_size**0.5", str(scale)))
            self.painted(feature, section.locator("[data-run]").click)

    def _export(self, kind: str) -> None:
        with self.page.expect_download():
            figure(self.page, "attention").locator(f"[data-export={kind}]").dispatch_event("click")

    def figures(self) -> dict[str, str]:
        """The median and, after a stroke, the slowest."""
        shown = {}
        for feature, times in self.times.items():
            (slowest, where), middle = max(times), median(ms for ms, _ in times)
            shown[feature] = duration(middle) + (f" / {duration(slowest)}" if times[1:] else "")
            if where:
                print(f"  the slowest of {len(times)} times “{feature}”: {where}", flush=True)
        return shown


def main(is_slowed: bool = False) -> None:
    with TemporaryDirectory() as folder, ExitStack() as stack:
        write_folder(Path(folder), build_site(packed=pack_models([GPT2])))
        browser, host = stack.enter_context(chromium()), stack.enter_context(hosting(Path(folder)))
        line = Line(host.url, is_slow=False)
        if is_slowed:
            for pattern in ("*.html", "*.js"):
                host.misbehave(pattern, "compressed")  # as hosts do
            blank = stack.enter_context(closing(browser.new_page()))
            usual = min(blank.evaluate(BUSY_LOOP) for _ in range(3))
            line = stack.enter_context(slow_network(host.url))
            stack.enter_context(slow_processor(browser))
            slowed = median(blank.evaluate(BUSY_LOOP) for _ in range(5))
            print(f"A loop takes {slowed / usual:.1f} times as long")
        columns = {}
        for label, (model, text) in list(CASES.items())[:: 2 if is_slowed else 1]:  # slowed, the short texts
            print(label, flush=True)
            with closing(browser.new_page(viewport={"width": 1280, "height": 800})) as page:
                visit = Visit(page, line)
                visit.arrive(model, text)
                for stage in STAGES[1:]:
                    visit.use_page(stage)
                for stage in STAGES:
                    visit.go_to(stage, "open a page again")
                visit.use_tools()
            columns[label] = visit.figures()
    print_table("On the page, slowed" if is_slowed else "On the page", columns)
