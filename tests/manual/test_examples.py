"""Every block in the README and the docs works, and shows what it really gives."""

import json
import subprocess
from pathlib import Path

import pytest

from site_builder import cli
from site_builder.build import Site
from site_builder.course import read_course
from site_builder.errors import CourseError
from site_builder.folders import read_folder, write_folder
from site_builder.languages import read_language
from site_builder.sources import web_folder
from tests.manual.reading import PAGES, ROOT, Block, blocks, quoted, table
from tests.manual.running import DOWNLOADING, INSTALLING, RECIPES, commands, run_python
from tests.site_builder.course.courses import ENGINE, answer, write
from tests.tinylm.lab.drawn import tree, words
from tinylm.lab.exercises.hand_in import read_hand_in
from tinylm.lab.exercises.seeds import seed_of
from tinylm.lab.link import read_link
from tinylm.lab.saved import read_file
from tinylm.lab.scene import Scene

IMAGES = {f"images/{name}": data for name, data in read_folder(web_folder() / "starter/images").items()}
COURSE = {block.file: block.text for block in blocks() if block.file}
# The recipes are few, and each needs its own tool. These are the ones that have a test.
TESTED_RECIPES = [
    ("Embedding a figure", "html"),
    ("The host script", "html"),
    ("MkDocs", "yaml"),
    ("Sphinx", "rst"),
    ("Sphinx", "python"),
    ("reveal.js", "html"),
    ("Messages", "js"),
]


def site_with(folder, lesson=COURSE["lessons/welcome.md"]):
    """Making it draws each lesson and slide, and solves each exercise."""
    texts = COURSE | {"lessons/welcome.md": lesson}
    write_folder(folder, IMAGES | {name: text.encode() for name, text in texts.items()})
    return Site(read_course(folder), engine=ENGINE)


def test_no_block_is_left_out():
    """Those with a file's name make up one course. tests/heavy/test_manual.py runs `sh` and `bat`."""
    assert [(each.heading, each.language) for each in blocks(page=RECIPES)] == TESTED_RECIPES
    others = [each for each in blocks() if each.page != RECIPES and not each.file]
    assert {each.language for each in others} == {"python", "sh", "bat", "json", "url", "console"}
    assert {each.heading for each in blocks("bat")} == {INSTALLING}
    files = [each.file for each in blocks() if each.file]
    assert len(files) == len(set(files))


@pytest.mark.parametrize("page", [page for page in PAGES if page != RECIPES and blocks("python", page)])
def test_python(page):
    run_python(each for each in blocks("python", page) if each.heading != DOWNLOADING)


@pytest.mark.parametrize("line", ["1 + 1  # 3", "[0.26]  # [0.2]: words", "'mat'  # 'cat'", "[1.0]  # 1.0"])
def test_a_wrong_value_is_noticed(line):
    with pytest.raises(AssertionError, match=r"is .*, not"):
        run_python([Block("", "", "python", "", line)])


@pytest.mark.parametrize("command", commands(), ids=" ".join)
def test_a_command_is_understood(command, tmp_path, monkeypatch):
    program, *arguments = command
    if program == "make":
        subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True, capture_output=True)
    else:
        assert program == "tinylm"
        monkeypatch.chdir(tmp_path)
        (tmp_path / "book.txt").touch()
        cli.main.commands[arguments[0]].make_context(program, arguments[1:])


def test_the_files_make_a_course(tmp_path):
    site = site_with(tmp_path)
    assert site.notes == []  # such as one on a file that is not used
    assert len(site.course.exercises) == sum(block.text.count("\nkind: ") for block in blocks("text"))
    assert "This model has 4 dimensions" in words(tree(answer(site, page="welcome")["whole"]["main"]))


@pytest.mark.parametrize("block", blocks("po"), ids=lambda block: block.file)
def test_a_catalogue_is_used_whole(tmp_path, block):
    code = block.file.removeprefix("locales/").removesuffix(".po")
    settings = f'language = "{code}"\nstages = ["teach"]\nlectures = ["short"]'
    language = read_language(read_course(write(tmp_path, {"site.toml": settings, block.file: block.text})))
    assert language.warnings == ()
    for line in block.text.splitlines():
        if line.startswith("msgstr"):
            assert line.split('"')[1] in str(json.loads(language.for_browser))


def test_the_message_about_a_mistake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson = COURSE["lessons/welcome.md"].replace('figure("attention")', 'figure("atention")')
    with pytest.raises(CourseError) as caught:
        site_with(Path("my-course"), lesson)
    assert [f"{caught.value}\n"] == [block.text for block in blocks("console")]


def test_what_the_tables_tell_a_teacher_to_write(tmp_path):
    placed = [row[0] for row in table("docs/courses.md", "Figures", "Write")]
    live = [" ".join(quoted(row[0])) for row in table("docs/courses.md", "Live values", "Write")]
    lesson = "\n\n".join([*quoted(*placed), *live]).replace('"name"', '"dog-logit"')
    page = answer(site_with(tmp_path, lesson), page="welcome")["whole"]["main"]
    assert "{{" not in words(tree(page)) and "{%" not in words(
        tree(page)
    )  # none was taken for ordinary writing


@pytest.mark.parametrize("block", blocks("json"), ids=lambda block: block.heading)
def test_a_file_opens(block):
    if json.loads(block.text)["format"] == "tinylm hand-in":
        hand_in = read_hand_in(block.text.encode())
        assert hand_in.seed == seed_of(hand_in.student)
    else:
        assert Scene(read_file(block.text.encode()))["embedding"][1, 0] == 2.5


def test_a_link_opens_and_so_does_each_key():
    for block in blocks("url"):
        page, _, fragment = block.text.strip().partition(".html#")
        assert page in read_course().settings.stages and Scene(read_link(fragment)).ids
    for keys, _, example in table("docs/formats.md", "Links", "Key"):
        for key, value in zip(quoted(keys), quoted(example), strict=True):
            link = f"{key}={value}"
            assert (read_link(link) == read_link("")) == (key == "v"), link
