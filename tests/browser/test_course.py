"""A teacher's course in the browser: figures with their own state, pictures, own models, and `serve`."""

import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from site_builder.build import Site
from site_builder.course import read_course
from site_builder.folders import read_folder
from site_builder.one_file import ONE_FILE
from site_builder.output import publish
from site_builder.preview import Preview
from site_builder.server import open_server
from tests.browser.reader import assert_predicts, cell, go_to, open_live, reach, write
from tests.site_builder.course import courses
from tinylm.lab.link import read_link
from tinylm.lab.saved import write_file

LESSON = """\
# One

![Teal](a.jpg) Yours is “{{ scene.text }}”.

[embedding_table](#model=tiny&text=the+cat+sat+on+the)

First: {{ favourite() }}

[chances](#model=readable&text=the+frog)

Second: {{ scene.text }} [More](#text=the+frog+sat)
"""
SETTINGS = """\
stages = ["one", "tokens"]
models = ["tiny", "grassy.json", "mine"]
examples = ["the dog"]
builtin_exercises = false
"""
TRAINED = read_folder(Path(__file__).parents[1] / "tinylm/training/version_1")
HAS_PICTURE = "document.querySelector('#main img')?.naturalWidth === 4"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {"site.toml": SETTINGS, "lessons/one.md": LESSON, "a.jpg": courses.image("JPEG")}
    files["grassy.json"] = write_file(read_link("edit=tiny:embedding:3,3,2"))
    files |= {f"mine/{name}": data for name, data in TRAINED.items()}
    built = Site(read_course(courses.write(tmp_path_factory.mktemp("course"), files)), engine=courses.ENGINE)
    built.documents = {name: draw for name, draw in built.documents.items() if "/" not in name}
    publish(built.files(offline=True), folder := tmp_path_factory.mktemp("site"))
    return folder


def test_each_figure_keeps_its_own_state(page, site_url):
    open_live(page, site_url + "one.html")
    write(page, "the dog ran")
    cell(page.locator("[data-place]").first, "embedding:3,3").click()
    page.keyboard.type("2\n")
    expect(page.get_by_text("First:")).to_contain_text("grass")
    assert_predicts(page, "edit=tiny:embedding:3,3,2")

    page.get_by_role("button", name="More", exact=True).click()
    expect(page.get_by_text("Second:")).to_contain_text("the frog sat")
    assert_predicts(page, "model=readable&text=the+frog+sat")
    expect(page.locator("#model")).to_have_value("readable")
    page.click("#undo")
    expect(page.locator(".place-state input").last).to_have_value("the frog")
    expect(page.get_by_text("First:")).to_contain_text("grass")
    expect(page.get_by_text("Yours is")).to_contain_text("“the dog ran”")
    assert "one.html#model=tiny&text=the%20dog%20ran&until=v&place=one.5." in page.url

    page.reload()
    assert_predicts(page, "text=the+dog+ran")
    expect(page.get_by_text("First:")).to_contain_text("grass")
    page.click("#redo")
    expect(page.get_by_text("Second:")).to_contain_text("the frog sat")
    go_to(page, "tokens")
    assert_predicts(page, "text=the+dog+ran")
    go_to(page, "one")
    expect(page.get_by_text("First:")).to_contain_text("grass")
    page.get_by_role("button", name="Start over").first.click()
    expect(page.get_by_text("First:")).to_contain_text("mat")
    page.get_by_role("button", name="A figure’s own text").click()
    expect(page.locator("#text")).to_have_value("the dog ran")
    reach(page)
    assert "place=one.5." not in page.url


def test_the_one_file_has_the_courses_pictures_and_models(page, site, watch):
    watch.allowed.append(url := (site / ONE_FILE).as_uri())
    open_live(page, url)
    go_to(page, "one")
    page.wait_for_function(f"() => {HAS_PICTURE}")
    assert page.locator("#model optgroup option").all_inner_texts() == ["tiny", "grassy", "mine"]
    write(page, "the cat sat on the")
    page.select_option("#model", "grassy")
    assert_predicts(page, "edit=tiny:embedding:3,3,2")
    page.select_option("#model", "mine")
    reach(page)
    assert "model=mine" in page.url


def test_the_open_page_follows_each_save(page, tmp_path, watch):
    preview = Preview(courses.write(tmp_path, {}), lambda course: [], print, courses.ENGINE)
    preview.build()
    with open_server(preview.file, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        watch.allowed.append(server.url)
        page.goto(server.url + "one.html#text=cat")
        for text, shown, words in [
            ("::: tyr", "#course-mistake", "Did you mean “try”?"),
            ("You typed {{ scene.text }}.", "#main", "You typed cat."),
        ]:
            (tmp_path / "lessons/one.md").write_text(text, encoding="utf-8")
            preview.rebuild()
            expect(page.locator(shown)).to_contain_text(words, timeout=60_000)
        expect(page.locator("#course-mistake")).to_be_hidden()
        page.close()
        server.shutdown()
