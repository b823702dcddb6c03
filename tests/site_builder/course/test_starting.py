"""`tinylm init`, and what becomes of that course when it is built and served."""

import gzip
import json
import re
import subprocess
import sys
import threading
from queue import Queue

import pytest
from click.testing import CliRunner

from site_builder import cli
from site_builder.build import Site
from site_builder.course import read_course
from site_builder.course.starter import start_course
from site_builder.folders import read_folder, write_folder
from site_builder.preview import STATE, Preview
from tests.site_builder.course.courses import ENGINE, answer, write

SECRET = b"zanzibar"


def test_the_example_builds_without_a_note_and_says_what_is_true(tmp_path):
    assert CliRunner().invoke(cli.main, ["init", str(tmp_path / "My Course é#1")]).exit_code == 0
    site = Site(read_course(tmp_path / "My Course é#1"), engine=ENGINE)
    assert site.notes == [] and site.course.own_exercises
    html = answer(site, page="first-lesson")["whole"]["main"]
    assert re.findall(r"favours <[^>]*>(\w+)", html) == ["mat", "grass"]


def test_init_never_overwrites_and_adds_no_example_to_a_course(tmp_path):
    mine = {"lessons/first-lesson.md": b"mine", ".gitignore": b"mine"}
    write_folder(tmp_path, mine)
    written, kept = start_course(tmp_path)
    assert "site.toml" in written and set(kept) == set(mine)
    (tmp_path / "exercises/first-lesson.txt").unlink()
    before = read_folder(tmp_path)
    assert start_course(tmp_path)[0] == []
    assert read_folder(tmp_path) == before and mine.items() <= before.items()


def test_the_workflow_installs_a_tinylm_that_the_course_carries(tmp_path):
    start_course(course := tmp_path / "course")
    pattern = re.findall(r"pip install (\S+)", (course / ".github/workflows/pages.yml").read_text("utf-8"))[0]
    (wheel,) = course.glob(pattern)
    install = [
        "pip",
        "install",
        "-q",
        "--no-index",
        "--no-deps",
        "--no-compile",
        "--target",
        tmp_path / "there",
    ]
    subprocess.run([sys.executable, "-m", *install, wheel], check=True)
    check = (
        "import sys; sys.path[0] = 'there'; from site_builder.course import *; print(read_course().folder)"
    )
    printed = subprocess.check_output([sys.executable, "-c", check], cwd=tmp_path, text=True)
    assert printed.strip().endswith("web") and "there" in printed


def test_only_what_the_course_names_is_published(tmp_path):
    private = ["hand-ins/ada.json", "grades.csv", ".env", "images/key.svg", "lessons/answers.md", "key.pdf"]
    lesson = f"<!-- {SECRET.decode()} -->\n[Read](../My handout.pdf)"
    write(tmp_path, {**dict.fromkeys(private, SECRET), "lessons/one.md": lesson, "My handout.pdf": "shown"})
    site = Site(read_course(tmp_path), engine=ENGINE)
    site.documents = {name: draw for name, draw in site.documents.items() if not name.startswith("embed/")}
    files = site.files()
    own = [
        gzip.decompress(data)
        for name, data in files.items()
        if re.match(r"assets/(course|lesson).*bin$", name)
    ]
    assert len(own) >= 2 and not [data for data in (*own, *files.values()) if SECRET in data]
    assert [name for name in files if name.startswith("files/")] == ["files/my-handout.pdf"]
    assert b'href="files/my-handout.pdf"' in files["one.html"] and "tokens.html" not in files


def test_the_start_is_light_and_the_offline_copy_needs_no_large_part():
    site = Site(read_course(), engine=ENGINE)
    runtime, manifest = site.shared["runtime"], site.shared["site"]
    text_fonts = [url for url in manifest["assets"] if url.endswith(".woff2") and "math" not in url]
    around = ["index.html", site.shared["script"], *text_fonts]
    assert runtime.size + sum(len(gzip.compress(site.file(name), 6)) for name in around) < 6_000_000
    assert not [url for url in manifest["assets"] if re.match(r"assets/rest\.", url)]


@pytest.fixture
def following(tmp_path):
    said, stop = Queue(), threading.Event()
    preview = Preview(write(tmp_path, {}), lambda course: [], said.put, ENGINE)
    preview.build()
    preview.file("one.html")
    (thread := threading.Thread(target=preview.follow, args=[stop])).start()
    yield preview, said
    stop.set()
    thread.join()


def test_a_save_is_served_without_pyodide_and_a_broken_one_leaves_the_site(tmp_path, following, monkeypatch):
    preview, said = following
    monkeypatch.delattr(subprocess, "run")

    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return said.get(timeout=60), json.loads(preview.file(STATE))

    _, good = save("lessons/one.md", "New words.")
    assert b"New words." in preview.file("one.html")
    message, broken = save("lessons/one.md", "Newer.\n\n::: tyr")
    assert "one.md, line 3" in message and "one.md, line 3" in broken["mistake"]
    assert broken["version"] == good["version"] and b"New words." in preview.file("one.html")
    _, mended = save("lessons/one.md", "Mended.")
    assert mended["mistake"] == "" and mended["version"] != good["version"]
    save("site.toml", 'title = "Other"\nstages = ["one"]\nbuiltin_exercises = false')
    assert "· Other</title>" in preview.file("one.html").decode() and preview.file("attention.html") is None
    assert preview.file("site.toml") is None
