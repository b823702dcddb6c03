"""The site where it may not `fetch`: in a folder, as one file, and in a sandboxed frame."""

import shutil
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from site_builder.one_file import ONE_FILE
from tests.browser.conftest import Watch
from tests.browser.host import Host
from tests.browser.reader import TEXT, go_to, live, predicts, write

FONTS_LOADED = "document.fonts.ready.then((fonts) => [...fonts].filter((f) => f.status === 'loaded').length)"


@pytest.fixture
def folder(site: Path, tmp_path: Path, watch: Watch) -> Path:
    folder = Path(shutil.copytree(site, tmp_path / "My Course é#1"))
    watch.allowed = [folder.as_uri(), "data:", "blob:", "about:"]
    return folder


@pytest.mark.parametrize("name", ["index.html", ONE_FILE])
def test_it_is_live_from_disk(new_page: Callable[..., Page], folder: Path, name: str) -> None:
    if name == ONE_FILE:
        shutil.rmtree(folder / "assets")
    url = (folder / name).as_uri()
    page = new_page(offline=True)
    page.goto(url)
    live(page)
    assert page.evaluate(FONTS_LOADED) >= 2
    go_to(page, "tokens")
    assert page.url.startswith(f"{url}#model=")
    write(page)
    go_to(page, "attention")
    assert predicts(page)

    page.reload()
    live(page, "attention")
    assert page.input_value("#text") == TEXT
    assert predicts(page)
    expect(page.locator("#notice")).to_be_hidden()
    address = page.url
    page.go_back()
    live(page, "tokens")
    assert predicts(page)

    page.goto("about:blank")
    page.goto(address.replace("dog", "cat"))
    live(page, "attention")
    assert predicts(page, TEXT.replace("dog", "cat"))


def test_a_link_in_the_one_file_waits_for_python(page: Page, host: Host) -> None:
    page.add_init_script("""addEventListener("load", () => {
      window.stateAtClick = document.documentElement.dataset.state;
      document.querySelector(".stages a[href*=mlp]")?.click();
    })""")
    page.goto(f"{host.url}{ONE_FILE}#page=nowhere")
    live(page, "mlp")
    assert page.evaluate("stateAtClick") == "loading"
    assert host.requests == [ONE_FILE]


@pytest.mark.parametrize("code", ["missing", "damaged"])
def test_a_bad_file_on_disk_is_named(page: Page, folder: Path, watch: Watch, code: str) -> None:
    watch.expect_errors("ERR_FILE_NOT_FOUND", "Invalid or unexpected token", "Script error")
    [script] = folder.glob("assets/lab.*.js")
    whole = script.read_bytes()
    script.unlink()
    if code == "damaged":
        script.write_bytes(whole[:1000])
    page.goto((folder / "index.html").as_uri())
    expect(page.locator(f"#failure [data-code={code}]")).to_be_visible(timeout=30_000)
    expect(page.locator("#failure code")).to_contain_text("lab.")
    script.write_bytes(whole)
    page.click("#retry")
    live(page)


def test_a_sandboxed_frame_needs_no_cors_header(page: Page, host: Host) -> None:
    frame_tag = '<iframe sandbox="allow-scripts" width="900" height="700" src="embed/attention.html">'
    page.route("**/course", lambda route: route.fulfill(body=frame_tag, content_type="text/html"))
    page.goto(host.url + "course")
    frame = page.frames[1]
    write(frame)
    assert frame.evaluate("origin") == "null"
    assert predicts(frame)
    assert frame.evaluate(FONTS_LOADED) >= 1


def test_readers_over_http_download_none_of_this(page: Page, host: Host) -> None:
    page.goto(host.url)
    live(page)
    others = [name for name in host.requests if not name.endswith((".bin", ".woff2"))]
    assert [name.partition(".")[0] for name in others] == ["index", "assets/shell"]
