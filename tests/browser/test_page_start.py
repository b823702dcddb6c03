from collections.abc import Callable

import pytest
from playwright.sync_api import Page, expect

from site_builder.templates import PAGES
from tests.browser.conftest import Watch
from tests.browser.host import Fault, Host
from tests.browser.reader import assert_predicts, cell, figure, go_to, open_live, reach
from tests.tinylm.lab.drawn import having, is_printed_as, lesson, tree
from tests.tinylm.lab.experiments import random_experiment
from tinylm.lab.link import read_address, read_link, write_link
from tinylm.lab.scene import Scene

INTERPRETER = "assets/interpreter.*"
STAGES = PAGES[1:8]


@pytest.mark.parametrize("model", ["tiny", "readable"])
def test_every_stage_shows_the_numbers_that_cpython_computes(page: Page, site_url: str, model: str) -> None:
    experiment = random_experiment(3, model)
    link, scene = write_link(experiment), Scene(experiment)
    open_live(page, f"{site_url}#{link}")
    for name in STAGES:
        go_to(page, name)
        assert_predicts(page, link)
        shown = page.locator("#main [data-cell]").evaluate_all(
            "cells => cells.map((cell) =>"
            " [cell.dataset.cell, cell.textContent, cell.closest('[data-place]')?.dataset.original])"
        )
        assert len(shown) == len(having(tree(lesson(experiment, name)), "data-cell"))
        scenes = {own: Scene(read_link(own)) if own else scene for own in {own for *_, own in shown}}
        for address, text, own in shown:
            assert is_printed_as(scenes[own].value(*read_address(address)), text), (address, text)


@pytest.mark.parametrize("model", ["tiny", "readable"])
def test_unrounded_probabilities_agree_with_cpython(page: Page, site_url: str, model: str) -> None:
    open_live(page, f"{site_url}#model={model}&temperature=3")
    for text in ("the", "The dogs ran on the", "the cat sat on the mat. " * 9):
        page.fill("#text", text)
        assert_predicts(page, f"model={model}&temperature=3&text={text}")


def test_pages_are_complete_without_javascript(new_page: Callable[..., Page], site_url: str) -> None:
    page = new_page(java_script_enabled=False)
    for name in ("index", *STAGES):
        page.goto(f"{site_url}{name}.html")
        expect(page.locator("html")).to_have_attribute("data-state", "static")
        expect(page.locator("#text")).to_have_value("the cat sat on the")
        expect(page.locator("#next [data-token]").first).to_contain_text("mat")
        expect(page.locator("#main [data-figure]").first).to_be_visible()
        expect(page.locator("#failure")).to_be_hidden()
    page.locator("details.code summary").first.click()
    expect(page.locator("details.code pre").first).to_be_visible()


def test_loading_shows_progress_and_keeps_what_is_done_meanwhile(page: Page, host: Host) -> None:
    host.misbehave(INTERPRETER, "held")
    page.goto(host.url + "tokens.html")
    progress = page.get_by_role("progressbar")
    expect(progress).not_to_have_attribute("value", "0")
    assert 0 < float(progress.get_attribute("value") or "") < 1
    page.fill("#text", "the dog ran on")
    page.locator('nav a[href^="embeddings.html"]').first.click()
    page.wait_for_url("**/embeddings.html#*")
    expect(page.locator("#text")).to_have_value("the dog ran on")
    for address, typed in ("embedding:2,3", "3"), ("embedding:2,2", "abc"):
        cell(figure(page, "embedding_table"), address).click()
        page.keyboard.type(typed + "\n")
        expect(page.locator("#editor")).to_be_hidden()
    page.fill("#text", "the dog ran on the")
    host.release()
    assert_predicts(page, "text=the+dog+ran+on+the&edit=tiny:embedding:2,3,3")
    expect(page.locator("#text")).to_have_value("the dog ran on the")
    expect(page.locator("#notice")).to_contain_text("abc")
    expect(progress).to_be_hidden()


@pytest.mark.parametrize(("fault", "code"), [("missing", "missing"), ("cut-short", "damaged")])
def test_a_failed_start_says_why_and_retry_carries_on(
    page: Page, host: Host, watch: Watch, fault: Fault, code: str
) -> None:
    watch.expect_errors("404")
    host.misbehave(INTERPRETER, fault)
    page.goto(host.url)
    reach(page, "failed")
    expect(page.locator("#failure [data-code]:visible")).to_have_attribute("data-code", code)
    page.fill("#text", "the dog")
    host.behave()
    page.click("#retry")
    assert_predicts(page, "text=the+dog")
    expect(page.locator("#failure")).to_be_hidden()


def test_a_mangled_link_gives_the_default_page_with_a_notice(page: Page, site_url: str) -> None:
    open_live(page, site_url + "#model=readable&text=dog&edit=tiny:embedding:0")
    expect(page.locator("#notice")).to_contain_text("edit=tiny:embedding:0")
    expect(page.locator("#text")).to_have_value("the cat sat on the")
    assert_predicts(page, "")


@pytest.mark.parametrize(
    "link",
    ["", "model=readable&why=logits:4,20&text=" + "the+giraffes+sat+on+the+river+" * 5 + "9" * 80],
    ids=["default", "crowded"],
)
def test_no_page_scrolls_sideways_on_a_phone(new_page: Callable[..., Page], site_url: str, link: str) -> None:
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True)
    open_live(page, f"{site_url}#{link}")
    widths = {}
    for name in ("index", *STAGES):
        if name != "index":
            go_to(page, name)
        page.locator("#main details.more").evaluate_all("all => all.forEach((each) => each.open = true)")
        widths[name] = page.evaluate("document.documentElement.scrollWidth")
    assert {name: width for name, width in widths.items() if width > 360} == {}
