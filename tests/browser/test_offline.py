"""The offline copy, deploys, and what a visit sends and leaves behind."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Page, Request

from site_builder.templates import PAGES
from tests.browser.conftest import Watch
from tests.browser.host import Host
from tests.browser.reader import TEXT, go_to, live, predicts, write
from tests.browser.test_page_training import adopted, press
from tests.tinylm.lab.training.tab import SMALL, fields

KEPT = """async () => {
  const shelves = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  return (await Promise.all(shelves.map((shelf) => shelf.keys()))).flat().map(({ url }) => url);
}"""


@pytest.fixture
def page(new_page: Callable[..., Page]) -> Page:
    return new_page(service_workers="allow")


def until(page: Page, condition: Callable[[], object]) -> None:
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    raise TimeoutError


def first_visit(page: Page, host: Host) -> None:
    page.goto(host.url)
    live(page)
    until(page, lambda: page.evaluate("!!navigator.serviceWorker.controller"))


def is_kept(page: Page, name: str, holding: str = "") -> bool:
    text = page.evaluate("async (name) => (await caches.match(name))?.text()", name)
    return text is not None and holding in text


def parts_among(urls: list[str]) -> set[str]:
    return set(re.findall(r"assets/([\w-]+)\.\w+\.bin", " ".join(urls)))


def deploy(host: Host, folder: Path) -> str:
    """Serve a later build, whose script and lab have new names. Return its stamp."""
    old = re.findall(r'"build": "(\w+)"', (host.folder / "index.html").read_text(encoding="utf-8"))[0]
    shutil.copytree(host.folder, folder, ignore=shutil.ignore_patterns("*.bin.js", "*-offline.html", "embed"))
    changes = {old: old[::-1]}
    for file in [*folder.glob("assets/shell.*"), *folder.glob("assets/lab.*")]:
        changes[file.name] = file.rename(
            file.with_name(re.sub(r"\.\w{12}\.", f".{'0' * 12}.", file.name))
        ).name
    for file in folder.glob("*.html"):
        text = re.sub("|".join(changes), lambda found: changes[found[0]], file.read_text(encoding="utf-8"))
        file.write_text(text, encoding="utf-8")
    host.folder = folder
    return changes[old]


@pytest.mark.slow
def test_after_one_visit_every_page_works_offline(page: Page, host: Host) -> None:
    first_visit(page, host)
    runtime = [name for name in host.requests if name.endswith(".bin")]
    assert len(runtime) == len(set(runtime))
    before = host.requests[: host.requests.index("service-worker.js")]
    assert parts_among(before) == {"boot", "course", "interpreter", "lab", "libraries", "worker"}
    assert not parts_among(page.evaluate(KEPT)) & {*parts_among(before), "rest"}
    page.goto(host.url + "embed/attention.html")
    until(page, lambda: sum(bool(re.search(r"/embed[/.]|/fonts\.", url)) for url in page.evaluate(KEPT)) == 3)

    host.misbehave("*", "unreachable")
    for name in PAGES:
        page.goto(f"{host.url}{name}.html?from=mail")
        if name in ("training", "limits", "why", "teach"):  # these need late parts
            live(page)
        assert page.get_attribute("html", "data-page") == name
    page.goto(f"{host.url}training.html#{fields(**SMALL)}")
    press(page, "training_run", "Start")
    adopted(page)
    page.goto(host.url + "attention.html#model=trained&why=logits:0,0")
    page.wait_for_selector(".why", timeout=60_000)
    for name in ["", "embed/attention.html"]:
        page.goto(host.url + name)
        write(page)
        assert predicts(page)


@pytest.mark.slow
def test_the_copy_answers_for_a_host_that_is_silent_or_broken(page: Page, host: Host) -> None:
    first_visit(page, host)
    for fault, name in ("broken", "tokens"), ("silent", "attention"):
        host.misbehave("*.html", fault)
        page.goto(f"{host.url}{name}.html")
        live(page, name)


def test_a_deploy_never_mixes_versions(page: Page, host: Host, tmp_path: Path) -> None:
    first_visit(page, host)
    build = deploy(host, tmp_path / "next")
    host.misbehave("*.woff2", "missing")  # the formulas' font must now come from the copy
    host.requests.clear()
    go_to(page, "attention")
    write(page)
    assert predicts(page)
    assert not [name for name in host.requests if name.endswith((".html", ".bin"))]
    assert "error" not in page.evaluate("document.fonts.ready.then((all) => [...all].map((f) => f.status))")
    host.behave()

    page.reload()
    assert build in page.content()
    live(page, "attention")
    assert predicts(page)
    until(page, lambda: is_kept(page, f"{PAGES[-1]}.html", build))
    assert all(is_kept(page, f"{name}.html", build) for name in PAGES)
    assert [url for url in page.evaluate(KEPT) if "/shell." in url] == [
        f"{host.url}assets/shell.{'0' * 12}.js"
    ]


def test_pages_of_a_later_build_stay_out_of_the_copy(page: Page, host: Host, tmp_path: Path) -> None:
    host.misbehave("assets/lab.*", "held")
    page.goto(host.url)
    until(page, lambda: any(name.startswith("assets/lab.") for name in host.sent))
    deploy(host, tmp_path / "next")
    host.release()
    live(page)
    until(page, lambda: f"{PAGES[-1]}.html" in host.sent)
    page.wait_for_timeout(500)
    assert page.evaluate(KEPT) == []


def test_retry_reloads_a_tab_whose_files_are_gone(
    page: Page, host: Host, watch: Watch, tmp_path: Path
) -> None:
    watch.expect_errors("404")
    host.misbehave("assets/lab.*", "missing")
    page.goto(host.url)
    page.fill("#text", TEXT)
    page.wait_for_selector("html[data-state=failed]")
    build = deploy(host, tmp_path / "next")
    host.behave()
    page.click("#retry")
    live(page)
    assert build in page.content()
    assert predicts(page)


def test_wrong_types_cost_only_the_offline_copy(page: Page, host: Host) -> None:
    for pattern in ["*.js", "*.bin", "*.woff2"]:
        host.misbehave(pattern, "wrong-mime")
    page.goto(host.url)
    live(page)
    write(page)
    assert predicts(page)
    until(page, lambda: "service-worker.js" in host.sent)
    page.wait_for_timeout(500)
    assert host.requests.count("service-worker.js") == 1
    assert page.evaluate(KEPT) == []


def test_what_is_typed_stays_in_the_tab(page: Page, host: Host) -> None:
    """`watch` fails any test in which a request leaves the site."""
    requests: list[Request] = []
    page.context.on("request", lambda request: requests.append(request))
    first_visit(page, host)
    write(page, "the zebrafish sat")
    go_to(page, "attention")
    page.reload()
    live(page)

    sent = [each for each in requests if each.url.startswith("http")]
    assert {each.method for each in sent} == {"GET"}
    assert "zebrafish" not in str([(each.url.partition("#")[0], each.headers) for each in sent])
    assert "zebrafish" not in str(page.evaluate(KEPT))
    assert page.context.cookies() == []
    assert page.evaluate("localStorage.length") == 0
    assert set(page.evaluate("Object.keys(sessionStorage)")) == {
        "tinylm tab",
        "tinylm id",
        "tinylm line",
        "tinylm lines",
        "tinylm drafts",
    }
    assert [each["name"] for each in page.evaluate("indexedDB.databases()")] == ["tinylm-runtime"]
