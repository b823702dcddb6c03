"""The dialog behind "Embed", and whether what it writes works when pasted."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, expect

from site_builder.downloads import npm_file
from tests.browser.embedding import (
    Course,
    course_fixture,  # noqa: F401
    expect_prediction,
    expect_state,
)

NASTY = """the dog ran on the "></iframe><img src=x onerror=alert(1)> {{7*7}} &amp;"""


def open_dialog(page: Page, figure: str) -> Locator:
    page.click(f"[data-figure={figure}] [data-embed]")
    return page.get_by_role("dialog", name="Embed this figure")


def choose(dialog: Locator, part: str, choice: str) -> None:
    dialog.get_by_role("radiogroup", name=part).get_by_label(choice).check()


def test_the_snippet_shows_the_state_and_the_choices(
    new_page: Callable[..., Page], course: Course, site_url: str
) -> None:
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{site_url}attention.html")
    expect_state(page, "live")
    dialog = open_dialog(page, "attention")
    assert f'src="{site_url}embed/attention.html"' in dialog.locator("textarea").input_value()
    page.keyboard.press("Escape")
    expect(page.locator("[data-figure=attention] [data-embed]")).to_be_focused()

    page.fill("#text", NASTY)
    expect_prediction(page, NASTY)
    dialog = open_dialog(page, "attention")
    choose(dialog, "Text", "Locked")
    choose(dialog, "Model", "Hidden")
    expect(dialog).to_contain_text("only on your computer")
    dialog.get_by_label("address of the published site").fill(f"{course.site}index.html#text=the")
    dialog.get_by_role("button", name="Copy").click()
    expect(dialog.get_by_text("Copied.")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.count("<") == 2 and "{" not in copied

    (frame,) = course.show(page, f'<div style="width:690px">{copied}</div>')
    expect_prediction(frame, NASTY)
    expect(page.locator("iframe")).to_have_attribute("title", "Who looks at whom · tinylm")
    assert frame.url.startswith(f"{course.site}embed/attention.html?hide=model&lock=text#")
    expect(frame.locator("#text")).to_have_value(NASTY)
    expect(frame.locator("#text")).not_to_be_editable()
    assert 0 <= frame.evaluate("innerHeight - document.body.offsetHeight") < 50


def test_a_forbidden_clipboard_leaves_the_snippet_selected(
    new_page: Callable[..., Page], course: Course
) -> None:
    page = new_page(viewport={"width": 320, "height": 568})
    page.add_init_script("document.execCommand = () => false")
    page.goto(f"{course.site}tokens.html")  # plain HTTP, where there is no navigator.clipboard
    dialog = open_dialog(page, "token_strip")
    expect(dialog.get_by_text("only on your computer")).to_be_hidden()
    dialog.get_by_label("Add a script").check()
    dialog.get_by_role("button", name="Copy").click()
    expect(dialog.get_by_text("would not copy")).to_be_in_viewport()
    selected = page.evaluate("String(getSelection())")
    assert selected.startswith("<iframe") and selected.endswith(course.script)
    assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    page.evaluate(npm_file("axe-core", "axe.min.js").decode())
    assert page.evaluate("axe.run('dialog[open]', {iframes: false}).then((r) => r.violations)") == []


def test_a_folder_asks_for_its_published_address(page: Page, site: Path, watch: Any) -> None:
    watch.allowed.append(site.as_uri())
    page.goto((site / "tokens.html").as_uri())
    dialog = open_dialog(page, "token_strip")
    address = dialog.get_by_label("address of the published site")
    address.fill("not an address")
    expect(address).to_have_attribute("aria-invalid", "true")
    address.fill("school.example/ai")
    assert (
        'src="https://school.example/ai/embed/token_strip.html"' in dialog.locator("textarea").input_value()
    )
