"""Fixtures for tests that drive the built site in a browser.

`page` fails its test on any console error, page error, or request that leaves the site. A test that
provokes errors names them: `watch.expect_errors("404")`. `new_page(**options)` gives a watched page in a
context of its own, with Playwright's context options. `host` is the server: see host.py.
Pages make no offline copy, whose requests would come at any moment, unless `service_workers="allow"`.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, Page, Request

from site_builder.output import publish
from tests.browser.chromium import PLAIN_HOST, chromium
from tests.browser.host import Host, hosting


class Watch:
    """Collects what went wrong in the browser."""

    def __init__(self, site_url: str) -> None:
        self.allowed = [site_url, site_url.replace("127.0.0.1", PLAIN_HOST), "data:", "blob:", "about:"]
        self.errors: list[str] = []
        self.strays: list[str] = []
        self.expected: list[str] = []

    def expect_errors(self, *patterns: str) -> None:
        """Let errors that match these regular expressions pass; any error, if none is given."""
        self.expected += patterns or [""]

    def follow(self, context: BrowserContext) -> None:
        context.on("console", self._on_console)
        context.on("weberror", lambda event: self.errors.append(str(event.error)))
        context.on("request", self._on_request)

    def problems(self) -> list[str]:
        errors = [error for error in self.errors if not any(re.search(each, error) for each in self.expected)]
        return errors + [f"A request left the site: {url}" for url in self.strays]

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.errors.append(f"{message.text[:2000]} ({message.location['url'][:200]})")

    def _on_request(self, request: Request) -> None:
        if not request.url.startswith(tuple(self.allowed)):
            self.strays.append(request.url)


@pytest.fixture(scope="session")
def site(tmp_path_factory: pytest.TempPathFactory) -> Path:
    from site_builder.build import build_site

    folder = tmp_path_factory.mktemp("site")
    publish(build_site(offline=True), folder)
    return folder


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with chromium() as browser:
        yield browser


@pytest.fixture
def host(site: Path) -> Iterator[Host]:
    with hosting(site) as host:
        yield host


@pytest.fixture
def site_url(host: Host) -> str:
    """Ends in /a/b/."""
    return host.url


@pytest.fixture
def watch(site_url: str) -> Watch:
    return Watch(site_url)


@pytest.fixture
def new_page(browser: Browser, watch: Watch) -> Iterator[Callable[..., Page]]:
    with ExitStack() as contexts:

        def open_page(**options: Any) -> Page:
            context = contexts.enter_context(closing(browser.new_context(**options)))
            if options.get("service_workers") != "allow":
                context.add_init_script("delete Navigator.prototype.serviceWorker")
            watch.follow(context)
            return context.new_page()

        yield open_page
        problems = watch.problems()
    assert not problems


@pytest.fixture
def page(new_page: Callable[..., Page]) -> Page:
    return new_page()
