"""The browser that tests and benchmarks drive."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, sync_playwright

PLAIN_HOST = "plain.test"  # loopback under a name that is not a secure context, like a school's intranet


@contextmanager
def chromium() -> Iterator[Browser]:
    """The `chromium` on PATH if there is one, else Playwright's own. It can reach loopback only."""
    rules = f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with (
        sync_playwright() as playwright,
        closing(
            playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[rules])
        ) as browser,
    ):
        yield browser
