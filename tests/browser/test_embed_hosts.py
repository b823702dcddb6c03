"""The recipes of docs/embedding.md, as they are written there, inside the real tools."""

import subprocess
import sys
from typing import Any

from playwright.sync_api import Page, expect

from site_builder.downloads import npm_file
from site_builder.folders import write_folder
from tests.browser.embedding import (
    PATIENCE,
    Course,
    course_fixture,  # noqa: F401
    embeds_in,
    expect_prediction,
    expect_state,
    fits,
    is_dark,
    until,
)
from tests.manual.reading import blocks


def recipe(course: Course, heading: str, language: str) -> str:
    (found,) = blocks(language, "docs/embedding.md", heading)
    return found.text.replace("https://you.github.io/course/", course.site)


def build(course: Course, sources: dict[str, str], *command: str) -> None:
    write_folder(course.host.folder, {name: text.encode() for name, text in sources.items()})
    subprocess.run([sys.executable, "-m", *command], cwd=course.host.folder, check=True)


def test_mkdocs(page: Page, course: Course, watch: Any) -> None:
    watch.expect_errors("setting 'disabled'")  # its dark mode misses highlight.js, which comes from a CDN
    theme = "theme: {name: mkdocs, highlightjs: false, color_mode: dark}"
    sources = {
        "mkdocs.yml": f"site_name: Course\n{theme}\n{recipe(course, 'MkDocs', 'yaml')}",
        "docs/week1.md": f"# Week 1\n\n{recipe(course, 'Embedding a figure', 'html')}\nMore text.",
    }
    build(course, sources, "mkdocs", "build", "--strict", "--quiet")
    page.goto(f"{course.host.url}site/week1/index.html")
    (frame,) = embeds_in(page)
    expect_prediction(frame, "the dog ran on the")
    until(frame, lambda: fits(frame) and is_dark(frame))
    page.evaluate("document.documentElement.dataset.bsTheme = 'light'")  # as its switch does
    until(frame, lambda: not is_dark(frame))


def test_sphinx(page: Page, course: Course, watch: Any) -> None:
    watch.expect_errors("favicon")
    sources = {
        "conf.py": recipe(course, "Sphinx", "python"),
        "index.rst": f"Week 1\n======\n\n{recipe(course, 'Sphinx', 'rst')}",
    }
    build(course, sources, "sphinx", "-qW", ".", "html")
    page.emulate_media(color_scheme="dark")  # the theme stays light, and so should the embed
    page.goto(f"{course.host.url}html/index.html")
    (frame,) = embeds_in(page)
    until(frame, lambda: fits(frame) and not is_dark(frame))
    frame.fill("#text", "the dog")
    expect_prediction(frame, "the dog")


def test_reveal(page: Page, course: Course) -> None:
    files = {name: npm_file("reveal.js", f"dist/{name}") for name in ("reveal.js", "reveal.css")}
    write_folder(course.host.folder, files)
    deck = f"""<link rel="stylesheet" href="reveal.css"><script src="reveal.js"></script>
        <div class="reveal"><div class="slides">
        <section>Title</section>{recipe(course, "reveal.js", "html")}<section>End</section>
        </div></div><script>Reveal.initialize()</script>"""
    (frame,) = course.show(page, deck)
    page.wait_for_selector(".reveal.ready")
    page.keyboard.press("ArrowRight")
    expect_prediction(frame, "the dog ran on the")
    assert is_dark(frame)
    page.keyboard.press("ArrowRight")  # the embed has started, and has not taken the keys
    expect(page.locator("section.present")).to_have_text("End")

    page.keyboard.press("ArrowLeft")
    frame.fill("#text", "the dog")
    expect_prediction(frame, "the dog")
    page.mouse.click(5, 5)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("section.present")).to_have_text("Title")
    page.keyboard.press("ArrowRight")
    expect(frame.locator("#text")).to_have_value("the dog")
    expect_state(frame, "live")


def test_the_example_of_messages(page: Page, course: Course) -> None:
    course.show(page, f"{course.iframe('attention.html')}<script>{recipe(course, 'Messages', 'js')}</script>")
    expect(page).to_have_title("the cat ran on the → grass", timeout=PATIENCE)


def test_the_host_script(page: Page, course: Course) -> None:
    course.show(
        page, recipe(course, "Embedding a figure", "html") + recipe(course, "The host script", "html")
    )
    (frame,) = embeds_in(page)
    until(frame, lambda: fits(frame))
