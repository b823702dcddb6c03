"""Start-up of the built site beside stock Pyodide, in one browser: `python -m benchmarks.startup`."""

import gzip
from collections.abc import Iterable
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Browser, BrowserContext

from site_builder.build import build_site
from site_builder.downloads import PINS, npm_file, wheel
from site_builder.folders import write_folder
from site_builder.runtime.jobs import PYODIDE_FILES
from tests.browser.chromium import chromium
from tests.browser.host import Host, hosting

# Both pages end by setting the same attribute, and this notes when, on the page's own clock.
NOTE_WHEN_LIVE = """
window.live = new Promise((resolve, reject) => new MutationObserver(() => {
  const { state } = document.documentElement.dataset;
  if (state === "live") resolve(performance.now());
  if (state === "failed") reject(new Error("Python did not start"));
}).observe(document, { subtree: true, attributeFilter: ["data-state"] }));
"""
STOCK_PAGE = """<!doctype html><link rel="icon" href="data:,"><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage(new URL("WHEEL", location).href);
pyodide.runPython("import numpy");
document.documentElement.dataset.state = "live";
</script>"""
SETTLE_MS = 1000  # for the browser to finish opening a tab, and for late requests to be counted


def stock_site() -> dict[str, bytes]:
    wheel_name = PINS["wheels"]["numpy"]["url"].rpartition("/")[2]
    files = {name: npm_file("pyodide", name) for name in [*PYODIDE_FILES, "python_stdlib.zip"]}
    return files | {
        wheel_name: wheel("numpy"),
        "index.html": STOCK_PAGE.replace("WHEEL", wheel_name).encode(),
    }


def visit(context: BrowserContext, host: Host) -> tuple[float, set[str]]:
    """Milliseconds from navigation until the page is live, and the files that it asked for."""
    with closing(context.new_page()) as page:
        page.add_init_script(NOTE_WHEN_LIVE)
        page.wait_for_timeout(SETTLE_MS)
        host.requests.clear()
        page.goto(host.url, wait_until="commit")
        elapsed = page.evaluate("live")
        page.wait_for_timeout(SETTLE_MS)
    return elapsed, set(takewhile("service-worker.js".__ne__, host.requests))  # the offline copy follows


def files_to_copy(browser: Browser, host: Host) -> set[str]:
    """What a first visit downloads in all, the offline copy included."""
    with closing(browser.new_context()) as context:
        host.requests.clear()
        page = context.new_page()
        page.goto(host.url)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    return set(host.requests)


def files_to_read(browser: Browser, host: Host) -> set[str]:
    """What the page needs in order to be read, fonts included: all that it loads with scripts off."""
    with closing(browser.new_context(java_script_enabled=False)) as context:
        host.requests.clear()
        context.new_page().goto(host.url, wait_until="networkidle")
    return set(host.requests)


def gzipped_size(host: Host, names: Iterable[str]) -> int:
    """As from a host that gzips whatever that makes smaller."""
    contents = [(host.folder / name).read_bytes() for name in names]
    return sum(min(len(data), len(gzip.compress(data, 6))) for data in contents)


def spread(times: list[float]) -> str:
    return f"{median(times):,.0f} ms ({min(times):,.0f} to {max(times):,.0f})"


def compare(browser: Browser, ours: Host, stock: Host, runs: int) -> None:
    stock_visits, first_visits, second_visits = [], [], []
    for _ in range(runs):  # in turns, so that a busy moment slows both
        with closing(browser.new_context()) as context:
            stock_visits.append(visit(context, stock))
        with closing(browser.new_context()) as context:
            first_visits.append(visit(context, ours))
            second_visits.append(visit(context, ours))

    print(f"Chromium {browser.version}, loopback, no HTTP caching; median and range of {runs} runs")
    for label, host, visits in [
        ("stock Pyodide, to `import numpy`", stock, stock_visits),
        ("tinylm, first visit, to live", ours, first_visits),
        ("tinylm, second visit, to live", ours, second_visits),
    ]:
        size = gzipped_size(host, visits[-1][1])
        print(f"{label:34}{spread([time for time, _ in visits]):30}{size / 1e6:6.2f} MB gzipped")
    speed_up = median(time for time, _ in stock_visits) / median(time for time, _ in first_visits)
    runtime_again = [name for name in second_visits[-1][1] if name.endswith(".bin")]
    print(f"first visit: {speed_up:.2f} times as soon as stock")
    print(f"before the page can be read: {gzipped_size(ours, files_to_read(browser, ours)) / 1e3:.0f} kB")
    copied = files_to_copy(browser, ours) - first_visits[-1][1]
    print(f"afterwards, for the offline copy: {gzipped_size(ours, copied) / 1e3:.0f} kB")
    print(f"runtime downloaded on a second visit: {gzipped_size(ours, runtime_again)} bytes")


@click.command()
@click.option("--runs", type=click.IntRange(1), default=7, show_default=True)
def main(runs: int) -> None:
    with TemporaryDirectory() as scratch:
        our_folder, stock_folder = Path(scratch, "tinylm"), Path(scratch, "stock")
        write_folder(our_folder, build_site())
        write_folder(stock_folder, stock_site())
        with hosting(our_folder) as ours, hosting(stock_folder) as stock, chromium() as browser:
            compare(browser, ours, stock, runs)


if __name__ == "__main__":
    main()
