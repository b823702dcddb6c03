"""The check that every browser test relies on can fail."""

from playwright.sync_api import Page

from tests.browser.bare_site import bare_site  # noqa: F401
from tests.browser.conftest import Watch
from tests.browser.host import Host


def test_errors_and_stray_requests_are_problems(page: Page, host: Host, watch: Watch) -> None:
    page.goto(host.url + "no-policy.html")
    assert watch.problems() == []
    with page.expect_event("pageerror"):
        page.evaluate("console.error('logged'); void setTimeout(() => { throw new Error('thrown') })")
    page.evaluate("fetch('/outside')")

    problems = "\n".join(watch.problems())
    assert all(word in problems for word in ["logged", "thrown", f"left the site: {host.origin}/outside"])
    watch.expect_errors()
    assert len(watch.problems()) == 1  # a stray request is never expected
    watch.strays.clear()
