"""A teacher's first week, with an installed tinylm: from `init` to a table of marks."""

import csv
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.browser.embedding import course_fixture, expect_prediction  # noqa: F401
from tests.browser.reader import open_live, reach
from tests.browser.test_embed_dialog import open_dialog
from tests.browser.test_exercises import answer, listed, opened, sign_in
from tests.site_builder.course.courses import image
from tests.site_builder.installed import install, run

pytestmark = pytest.mark.slow

LESSON = """\
# Semana 1

![The board](images/Mi pizarra (2).png "La pizarra")

[attention](#model=tiny&text=the cat ran on the)

Little [perplexity]{.term} here.
"""
EXERCISE = """\
[twice]
title: Twice
kind: number
pick: n = 2 to 99
question: What is twice {{ n }}?
answer: 2 * n
"""
MISSED_BY = {"Ana Díaz": 0, "Bo": 1, "Chen": 0}


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    """The course's folder, and a way to run tinylm in it."""
    home = tmp_path_factory.mktemp("teacher") / "Mis clases de año"
    home.mkdir()
    command, options = install(home)
    run(command, "init", "Curso de PLN", **options)
    folder = home / "Curso de PLN"
    return folder, lambda *arguments: run(command, *arguments, **options | {"cwd": folder})


@pytest.fixture(scope="module")
def site(teacher):
    folder, tinylm = teacher
    settings = (folder / "site.toml").read_text(encoding="utf-8")
    for old, new in (
        ("My course", "PLN & más"),
        ('"first-lesson"', '"Semana 1"'),
        ('"trained"', '"models/Mi modelo"'),
    ):
        settings = settings.replace(old, new)
    written = {
        "site.toml": settings,
        "lessons/Semana 1.md": LESSON,
        "exercises/Semana 1.txt": EXERCISE,
        "glossary.toml": 'perplexity = "How lost a model is."',
        "book.txt": "the cat sat on the mat. " * 200,
    }
    for name, text in written.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "images/Mi pizarra (2).png").write_bytes(image())
    tinylm("train", "book.txt", "--out", "models/Mi modelo", "--steps", 2, "--layers", 1)
    tinylm("build", "--scorm")
    return folder / "site"


def test_the_lesson_shows_what_was_written_and_its_figure_can_be_embedded(page, site_url, course):
    open_live(page, f"{site_url}semana-1.html")
    expect(page).to_have_title("Semana 1 · PLN & más")
    assert page.locator(".lesson-picture img").evaluate("picture => picture.naturalWidth") == 4
    page.select_option("[data-action=use-model]", "Mi-modelo")
    expect(page.locator("#next li").first).not_to_contain_text("mat")
    reach(page)
    page.get_by_role("button", name="perplexity").click()
    expect(page.get_by_text("How lost a model is.")).to_be_visible()
    page.keyboard.press("Escape")

    dialog = open_dialog(page, "attention")
    dialog.get_by_label("address of the published site").fill(course.site)
    expect(dialog.locator("textarea")).to_have_value(re.compile(f"{course.site}.*cat%20ran"))
    (frame,) = course.show(page, dialog.locator("textarea").input_value())
    expect_prediction(frame, "the cat ran on the")


def test_the_starters_lecture_can_be_given(page, site_url):
    open_live(page, f"{site_url}teach.html")
    page.get_by_role("button", name="Present").first.click()
    expect(page.locator(".slide.veiled")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator(".slide .answer")).to_be_visible()
    expect(page.locator(".slide .answer")).to_contain_text("grass")


def test_three_students_hand_in_and_are_marked(new_page, site_url, teacher):
    folder, tinylm = teacher
    asked = {}
    for student, missed_by in MISSED_BY.items():
        open_live(page := new_page(), f"{site_url}semana-1.html")
        sign_in(page, student)
        exercise = opened(page, "twice")
        asked[student] = int(re.findall(r"\d+", exercise.locator(".exercise-question").inner_text())[0])
        answer(exercise, str(2 * asked[student] + missed_by))
        listed(page).locator("[data-exercise-overview]").click()
        with page.expect_download() as download:
            page.click("[data-hand-in=file]")
        download.value.save_as(folder / "hand-ins" / download.value.suggested_filename)
        page.close()

    tinylm("grade", ".", "hand-ins", "--out", "marks.csv")
    with (folder / "marks.csv").open(encoding="utf-8-sig") as marks:
        points = {row["student"]: row["twice"] for row in csv.DictReader(marks)}
    assert points == {"Ana Díaz": "1", "Bo": "0", "Chen": "1"}

    tinylm("worksheets", "--student", "Bo")
    (page := new_page()).set_content((folder / "worksheets/worksheets.html").read_text(encoding="utf-8"))
    expect(page.get_by_text(f"What is twice {asked['Bo']}?")).to_be_visible()


def test_the_package_holds_the_site_and_none_of_the_folders_own_files(site):
    with ZipFile(site.with_suffix(".zip")) as package:
        names = package.namelist()
    assert {"imsmanifest.xml", "semana-1.html"} <= set(names)
    assert not [name for name in names if re.search(r"book|\.md$|\.toml$|\.whl$|answer-key", name)]
