"""The site in Spanish, and in a made-up language that is longer than English and runs right to left."""

import pytest
from playwright.sync_api import expect

from site_builder.build import build_site
from site_builder.course import read_course
from site_builder.output import publish
from site_builder.templates import PAGES
from tests.browser.reader import assert_predicts, cell, figure, go_to, live, open_live, write
from tests.pseudo_locale import pseudo_course

WIDTHS = (360, 1280)
# Words that leave the window or their box, or lie on other words. What a reader can scroll to is in view.
MISFITS = """(selector) => {
  const faults = new Set(), seen = [], root = document.querySelector(selector), SLACK = 2;
  const tag = (element) => [element.localName, ...element.classList].join(".");
  const name = (element) =>
    [element.closest("[data-figure]")?.dataset.figure, tag(element.parentElement), tag(element)].join(" ");
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    const text = texts.currentNode, element = text.parentElement;
    if (!/[^\\P{L}A-Za-z]|[a-z]{4}/u.test(text.data)) continue;
    if (element.closest(".unseen, .skip, svg, math, option, pre")) continue;
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    let clipped = element;
    while (clipped !== root && getComputedStyle(clipped).overflowX === "visible") {
      clipped = clipped.parentElement;
    }
    if (clipped !== root) continue;
    const layer = element.closest(".embed-actions, .hill"); // these stay in view, over what scrolls past
    const box = element.closest("button, figure, dialog, .box, .why, body").getBoundingClientRect();
    range.selectNodeContents(text);
    for (const { left, right, top, height } of range.getClientRects()) {
      if (left < box.left - SLACK || right > box.right + SLACK) faults.add(`sticks out: ${name(element)}`);
      const line = { left, right, middle: top + height / 2, height, element, layer };
      for (const other of seen) {
        if (other.layer !== layer) continue;
        const across = Math.min(right, other.right) - Math.max(left, other.left);
        if (across > SLACK && Math.abs(other.middle - line.middle) < Math.min(height, other.height) / 2) {
          faults.add(`overlap: ${name(element)} and ${name(other.element)}`);
        }
      }
      seen.push(line);
    }
  }
  const [field, tools] = ["#text", "#undo"].map((id) => document.querySelector(id).getBoundingClientRect());
  if (field.right > tools.left + SLACK && tools.right > field.left + SLACK) faults.add("crowded bar");
  if (document.querySelector(".stages").clientWidth < innerWidth / 3) faults.add("no room for the stages");
  const scrolled = root === document.body ? document.documentElement : root;
  if (scrolled.scrollWidth > scrolled.clientWidth) faults.add("scrolls sideways");
  return [...faults];
}"""
UNFOLD = "document.querySelectorAll('main details.more:not(.code)').forEach((each) => each.open = true)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    spanish, folder = tmp_path_factory.mktemp("spanish"), tmp_path_factory.mktemp("languages")
    (spanish / "site.toml").write_text('language = "es"\n')
    for course in (read_course(spanish), pseudo_course(tmp_path_factory.mktemp("pseudo"))):
        publish(build_site(course=course), folder / course.settings.language)
    return folder


def misfits(page, within="body"):
    found = []
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("scrollTo(0, 0)")
        found += [f"{width}: {fault}" for fault in page.evaluate(MISFITS, within)]
    return found


def test_the_browsers_python_speaks_spanish(page, site_url):
    open_live(page, f"{site_url}es/tokens.html")
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.locator(".colophon")).to_contain_text("Traducido del inglés por un modelo de lenguaje")
    for text, caption in (("cat", "recibe 1 número, y"), ("the dog", "recibe 2 números, y")):
        write(page, text)
        expect(figure(page, "token_strip")).to_contain_text(caption)
    go_to(page, "attention")
    expect(page.locator("h1")).to_have_text("¿Cómo usa una palabra a sus vecinas?")
    assert_predicts(page, "text=the+dog")
    assert misfits(page) == []

    page.add_style_tag(content="h1 { white-space: nowrap } .figure-tools { position: absolute }")
    assert {fault.split(":")[1].strip() for fault in misfits(page)} >= {"sticks out", "overlap"}


@pytest.mark.slow
def test_long_right_to_left_text_fits_on_every_page_and_in_every_dialog(new_page, site_url):
    page, found = new_page(reduced_motion="reduce"), {}
    open_live(page, f"{site_url}he/index.html#model=readable")
    for name in PAGES:
        page.locator(f'.masthead a[href^="{name}.html"]').first.click()
        live(page, name)
        page.evaluate(UNFOLD)
        live(page)
        found[name] = misfits(page)
    go_to(page, "attention")
    for opener in ("[data-share]", "[data-embed]", "[data-exercise-overview]"):
        page.locator(opener).first.click()
        expect(page.locator("dialog[open]")).to_be_visible()
        live(page)
        found[opener] = misfits(page, "dialog[open]")
        page.keyboard.press("Escape")
    cell(page, "blocks.0.attention.weights:0,4,3").click()
    expect(page.locator(".why")).to_be_visible()
    found["why"] += misfits(page, ".why")
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_the_page_is_mirrored_but_tensors_tokens_and_code_are_not(page, site_url):
    def runs_rightwards(locator):
        first, second = (locator.nth(nth).bounding_box()["x"] for nth in (0, 1))
        return first < second

    open_live(page, f"{site_url}he/attention.html")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    assert not runs_rightwards(page.locator(".stages a"))
    assert not runs_rightwards(figure(page, "attention").locator(".figure-head > *"))
    assert runs_rightwards(page.locator("#next li"))
    assert runs_rightwards(figure(page, "calculation").locator(".controls .token"))
    assert runs_rightwards(figure(page, "scores").locator("td[data-cell]"))
    for selector in ("pre", "math", "#text"):
        expect(page.locator(selector).first).to_have_css("direction", "ltr")
