"""WCAG 2.2 AA on every page, embed, dialog and exercise, in both themes, and at 320 px and 200% zoom."""

import re

import pytest
from playwright.sync_api import Page, expect

from tests.browser import coding
from tests.browser.access import FOLDS, assert_accessible, listen, own_faults, screen, show
from tests.browser.reader import START_MS, figure, go_to, open_live, reach
from tests.tinylm.lab.drawn import PAGES
from tests.tinylm.lab.stage_checks import bring
from tinylm.lab import models
from tinylm.lab.figures import FIGURES

GPT2 = "openai-community/gpt2"
EDITED = "&edit=readable:embedding:0,0,2&off=blocks.0.attention.mixed:1&why=logits:4,20"
# Every model meets both themes, and a narrow and a wide screen.
STATES = {
    "tiny": ("", (320, "light"), (1280, "dark")),
    "readable": ("model=readable" + EDITED, (320, "dark"), (1280, "light")),
    "trained": ("model=trained", (640, "light"), (320, "dark")),
    "gpt2": (
        f"model={GPT2}&text=When Mary and John went to the store, John gave a drink to",
        (320, "light"),
        (1280, "dark"),
    ),
}


def change_screen(page: Page, width: int, scheme: str) -> None:
    page.set_viewport_size(screen(width, scheme)["viewport"])
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def assert_accessible_twice(page: Page, within: str = "html") -> None:
    for each in ((320, "dark"), (1280, "light")):
        change_screen(page, *each)
        assert_accessible(page, within)


@pytest.fixture(scope="module", params=STATES)
def state(request):
    if request.param == "gpt2":
        bring(GPT2)
    yield STATES[request.param]
    models.release_models("")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_with_its_folds_open(page, site_url, state, name):
    link, *screens = state
    repeated = "" if name == "embeddings" else ":not(:has([data-figure=all_weights]))"  # it ends every page
    show(page, site_url, name, link, FOLDS + repeated)
    for each in screens:
        change_screen(page, *each)
        assert_accessible(page)
    change_screen(page, 640, "light")
    assert own_faults(page) == []


@pytest.mark.parametrize("name", FIGURES)
def test_an_embed(page, site_url, name):
    show(page, site_url, f"embed/{name}", folds=FOLDS)
    assert_accessible_twice(page)


def test_the_worksheets(page, site, site_url):
    sheets = sorted(site.glob("worksheets/*.html"))
    assert sheets
    for sheet in sheets:
        page.goto(f"{site_url}worksheets/{sheet.name}")
        assert_accessible_twice(page)


def test_what_floats_over_a_page(page, site_url):
    open_live(page, site_url + "embeddings.html")
    openers = {
        "[data-share]": "dialog[open]",
        "[data-embed]": "dialog[open]",
        ".masthead [data-exercise-overview]": "dialog[open]",
        "[data-weight]": "#editor",
        "#next .number": ".why",
        ".figure-tools summary": ".figure-tools [open]",
    }
    for opener, floating in openers.items():
        change_screen(page, 320, "dark")
        page.locator(opener).first.press("Enter")
        expect(page.locator(floating)).to_be_visible(timeout=START_MS)
        reach(page)
        assert_accessible_twice(page, floating)
        page.keyboard.press("Escape")
        if floating != ".figure-tools [open]":
            expect(page.locator(floating)).to_be_hidden()
            expect(page.locator(opener).first).to_be_focused()
    page.evaluate("document.querySelector('#models').showModal()")
    assert_accessible_twice(page, "#models")


def test_the_code_editor_and_its_error(page, site_url):
    open_live(page, site_url + "attention.html")
    section = coding.run(page, "forward.attend", "def attend(queries, keys, values, hook):\n    return 1 / 0")
    expect(section.locator(".code-failure")).to_be_visible()
    assert_accessible_twice(page, ".code[open]")


@pytest.mark.parametrize("term", ["#opening .term", "#main > p .term", "figcaption .term"])
def test_a_definition(page, site_url, term):
    show(page, site_url, "index", "model=trained")
    page.locator(term).first.press("Enter")
    expect(page.locator(":popover-open dfn")).to_be_visible()
    assert_accessible_twice(page)
    page.keyboard.press("Escape")
    expect(page.locator(":popover-open")).to_have_count(0)
    expect(page.locator(term).first).to_be_focused()


@pytest.mark.parametrize(
    ("name", "start", "width", "scheme"),
    [
        ("teach", "Present", 1280, "light"),
        ("index", "ten-minute tour", 1280, "light"),
        ("index", "ten-minute tour", 320, "dark"),
    ],
)
def test_every_slide_of_a_lecture(new_page, site_url, name, start, width, scheme):
    page = new_page(**screen(width, scheme), reduced_motion="reduce")
    open_live(page, f"{site_url}{name}.html")
    page.get_by_role("button", name=start).first.click()
    page.wait_for_selector(".slide")
    reach(page)
    seen: list[list[str]] = []
    while (shown := page.locator(".slide").all_inner_texts()) and shown not in seen:
        seen.append(shown)
        assert_accessible(page)
        for term in page.locator(".slide .term:visible").all()[:1]:
            term.press("Enter")
            assert_accessible(page, ":popover-open")
            page.keyboard.press("Escape")
        page.keyboard.press("PageDown")
        reach(page)
    assert len(seen) > 5


@pytest.mark.parametrize("name", [name for name in PAGES if name != "teach"])
def test_the_exercises(page, site_url, name):
    open_live(page, f"{site_url}{name}.html")
    page.evaluate("document.querySelectorAll('.exercises, .exercise').forEach((fold) => fold.open = true)")
    expect(page.get_by_text("This exercise appears as soon as")).to_have_count(0, timeout=START_MS)
    reach(page)
    assert_accessible_twice(page, ".exercises")


def test_a_running_job_is_silent_and_its_result_is_told_once(page, site_url):
    open_live(page, site_url + "training.html")
    run = figure(page, "training_run")
    listen(page)
    run.get_by_role("button", name="Start", exact=True).press("Enter")
    expect(run.locator("[data-step]")).to_have_attribute(
        "data-step", re.compile(r"^([3-9]|\d\d)\d"), timeout=START_MS
    )
    assert page.evaluate("heard") == []
    page.keyboard.press("Enter")  # the same button now pauses
    expect(page.locator("#voice")).to_contain_text("held-out loss", timeout=START_MS)
    assert len(page.evaluate("heard")) == 1
    assert_accessible_twice(page, "[data-figure=training_run]")


def test_the_keyboard_works_the_wall_a_chart_the_lens_and_the_sorter(page, site_url):
    open_live(page, site_url + "attention.html#model=trained")
    figure(page, "heads").locator(".map").press("ArrowDown")
    expect(page.locator("#voice")).to_contain_text("head 0.1")
    figure(page, "projections").locator(".map").first.press("ArrowDown")
    expect(page.locator("#voice")).to_contain_text("Rows: 1–")
    tokens = figure(page, "calculation").get_by_role("toolbar")
    tokens.locator('[tabindex="0"]').press("Home")
    page.keyboard.press("Enter")
    expect(tokens.get_by_role("button").first).to_have_attribute("aria-pressed", "true")

    go_to(page, "why")
    lens = figure(page, "lens").get_by_role("grid")
    lens.locator('[tabindex="0"]').focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(lens.locator("thead button").nth(1)).to_have_attribute("aria-pressed", "true")

    go_to(page, "training")
    figure(page, "slopes").locator('td[tabindex="0"]').first.press("Control+Home")
    page.keyboard.press("Enter")
    expect(figure(page, "slopes").locator("td[data-action]").first).to_have_attribute("aria-current", "true")

    go_to(page, "limits")
    corner = figure(page, "sorter").get_by_role("button", name="Put it here").first
    corner.press("Enter")
    expect(corner).to_have_attribute("aria-pressed", "true")
    expect(corner).to_be_focused()


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", ["attention", "why", "generation"])
def test_forced_colours_keep_the_data_and_the_selection(new_page, site_url, name, scheme):
    page = new_page(forced_colors="active", color_scheme=scheme)
    show(page, site_url, name, "model=trained")
    backgrounds = "(all) => all.map((each) => getComputedStyle(each).backgroundColor)"
    paper = page.locator("body").evaluate_all(backgrounds)[0]
    marks = page.locator(
        ".track i, .figure :is(.p8, .n8):not(path), .options [aria-pressed=true], .stages [aria-current]"
    )
    shown = marks.evaluate_all(backgrounds)
    assert shown and not {paper, "rgba(0, 0, 0, 0)"} & set(shown)
    assert_accessible(page)
