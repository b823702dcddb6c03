import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from site_builder.course import read_course
from site_builder.course.look import accents, contrast, read_colour
from site_builder.errors import CourseError
from site_builder.folders import read_folder
from site_builder.models import pack_models
from site_builder.templates import PAGES
from tests.site_builder.course.courses import SETTINGS, answer, mistake, site_of, write
from tests.tinylm.checkpoints.samples import GPT2, files_for
from tinylm import catalogue, load
from tinylm.lab.link import read_link
from tinylm.lab.saved import write_file

TYPED = 'title = "Café “Ada”"\nstages = [\n  "one",  # mine\n  "tokens",\n]\n'
CURLY = "title = “Café “Ada””\nstages\xa0= [\n  ‘one’,  # mine\n  “tokens”,\n]\n"
RTF = (
    r"{\rtf1\ansi\ansicpg1252\cocoartf2761{\fonttbl\f0\fswiss\fcharset0 Helvetica;}"
    "\n\\f0\\fs24 title = \\'93Caf\\'e9 \\'93Ada\\'94\\'94\\\nstages = [\\'93one\\'94, \\'93tokens\\'94]}"
)
TRAINED = read_folder(Path(__file__).parents[2] / "tinylm/training/version_1")


def test_the_built_in_site_is_a_course():
    assert tuple(read_course().lessons) == PAGES
    assert read_course().setup.left_out == []


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("site.toml", TYPED.encode("utf-8-sig")),
        ("site.toml", TYPED.replace("\n", "\r\n").encode("utf-16")),
        ("site.toml", TYPED.replace("\n", "\r").replace("é", "e\u0301").encode()),
        ("site.toml.txt", CURLY.encode()),
        ("Site.TOML", TYPED.encode("utf-16-be")),
        ("site.toml.rtf", RTF.encode()),
    ],
)
def test_settings_read_the_same_however_they_were_saved(tmp_path, name, data):
    (write(tmp_path, {}) / "site.toml").unlink()
    (tmp_path / name).write_bytes(data)
    course = read_course(tmp_path)
    assert (course.settings.title, list(course.lessons)) == ("Café “Ada”", ["index", "one", "tokens"])


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ('\ntitel = "A"', 2, "“titel” is not a setting. Did you mean “title”?"),
        ('colour = "red"', 1, "Did you mean “accent”?"),
        ('[site]\ntitle = "A"', 1, "Remove the heading [site]"),
        ("title = My course", 1, 'Write title = "My course"'),
        ('title = "A"\ntitle = "B"', 2, "keep one of the two"),
        ('logo = "images\\logo.png"', 1, "with / in place of"),
        ("title = 7", 1, 'title: “7” is the wrong kind of value. Write, say, title = "My course"'),
        (
            'stages = [\n"one",\n"atention",\n]',
            3,
            "stages: “atention” is none of the lessons. Did you mean “attention”?",
        ),
        ('stages = ["one", "one.md"]', 1, "listed twice"),
        ('accent = "tael"', 1, "Did you mean “teal”?"),
        ('models = ["gpt2"]', 1, "Did you mean “openai-community/gpt2”?"),
        ('models = ["models/absent"]', 1, "is not a model"),
        ("models = []", 1, "is empty"),
        ('logo = "absent.png"', 1, "is not a file of this course"),
        ('examples = ["hello world"]', 1, "has no word that tiny, the first small model, knows."),
        ("version = 2\nnew = 1", 1, "Upgrade tinylm."),
        ('\ntitle = "Café"'.encode("cp1252"), 2, "with the encoding UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, settings, line, words):
    error = mistake(tmp_path, {"site.toml": settings})
    assert (error.file, error.line) == (str(tmp_path / "site.toml"), line)
    assert words in str(error)


def test_long_rich_text_is_refused(tmp_path):
    assert "Make Plain Text" in mistake(tmp_path, {"lessons/one.md": RTF[:-1] + "a" * 60_000 + "}"}).fix


def test_a_folder_that_is_no_course_says_how_to_start_one(tmp_path):
    with pytest.raises(CourseError, match="tinylm init"):
        read_course(tmp_path)
    with pytest.raises(CourseError, match="Did you mean “mine”"):
        read_course(write(tmp_path / "mine", {}).with_name("mien"))


def test_stages_come_in_the_order_given_and_no_link_leads_to_one_left_out(tmp_path):
    stages = 'title = "A <b>"\nstages = ["prediction", "Week 1", "attention", "why", "teach"]'
    site = site_of(tmp_path, {"site.toml": stages, "lessons/Week 1.md": "[Go](tokens.html) [on](why.md)"})
    pages = ["index", "prediction", "week-1", "attention", "why", "teach"]
    assert list(site.course.lessons) == pages
    linked = set()
    for page in ["index", "week-1", "attention", "teach", "embed/journey"]:
        reply = answer(site, page=page, regions=["stages"])
        linked |= set(
            re.findall(r'href="(?:\.\./)?([\w-]+)\.html', reply["whole"]["opening"] + reply["whole"]["main"])
        )
    assert linked <= set(pages) and {"attention", "why", "week-1"} <= linked
    assert re.findall(r'href="([\w-]+)\.html', reply["regions"]["stages"]) == pages
    assert "A &lt;b&gt;" in reply["regions"]["stages"]
    assert site.notes == [
        f"{tmp_path / 'lessons/one.md'} is not published, since stages in site.toml does not list it."
    ]


def test_readers_start_with_the_first_model_and_example(tmp_path):
    site = site_of(
        tmp_path, {"site.toml": 'models = ["readable", "tiny"]\nexamples = ["the frog", "a duck"]'}
    )
    reply = answer(site, page="index", regions=["flags"])
    assert reply["link"].startswith("model=readable&text=the%20frog&")
    assert "Try: a duck" in reply["regions"]["flags"]
    assert 'data-value="text=a%20duck"' in reply["whole"]["opening"] + reply["whole"]["main"]


def test_any_accent_is_legible_in_both_themes():
    draw = random.Random(0).random
    for colour in [(1, 1, 0), (1, 1, 1), (0, 0, 0), *((draw(), draw(), draw()) for _ in range(30))]:
        light, dark = map(read_colour, accents(colour))
        assert contrast(light, read_colour("#f3f0e9")) >= 4.5 <= contrast(dark, read_colour("#23262c"))
    assert contrast(read_colour("#767676"), read_colour("white")) == pytest.approx(4.54, abs=0.005)
    assert accents(read_colour("1a6b54"))[0] == "#1a6b54"


def test_a_model_edited_in_the_browser_becomes_one_of_the_menu(tmp_path):
    saved = write_file(read_link("edit=tiny:embedding:3,3,2"))
    files = {"site.toml": 'models = ["models/My grass.json", "tiny"]', "models/My grass.json": saved}
    site = site_of(tmp_path, files)
    with site.in_use():
        changed = catalogue.load("My-grass").weights["embedding"] != load("tiny").weights["embedding"]
    assert np.argwhere(changed).tolist() == [[3, 3]]
    assert (
        "Likeliest next token: grass"
        in answer(site, page="index", regions=["announcement"])["regions"]["announcement"]
    )
    assert site.models.manifest()["builtIn"][:2] == ["My-grass", "tiny"]
    assert "My-grass" not in catalogue.MODELS


@pytest.mark.parametrize(
    ("link", "words"),
    [("text=cat", "changes no weight"), ("edit=tiny:embedding:3,3,2&off=positions", "parts off")],
)
def test_a_saved_file_that_is_not_just_weights_is_refused(tmp_path, link, words):
    files = {"site.toml": 'models = ["mine.json"]', "mine.json": write_file(read_link(link))}
    assert words in str(mistake(tmp_path, files))


def test_a_small_trained_model_loads_unasked_and_a_checkpoint_is_packed(tmp_path):
    files = {f"mine/{name}": data for name, data in (TRAINED | {"notes.txt": b"private"}).items()}
    files |= {f"big/{name}": data for name, data in files_for(GPT2).items()}
    course = read_course(write(tmp_path, files | {"site.toml": 'models = ["mine", "big"]'}))
    assert course.models.trained == {"mine": TRAINED}
    assert [model.name for model in pack_models([], course)] == course.models.real == ["big"]
    (tmp_path / "big/model.safetensors").write_bytes(b"cut")
    with pytest.raises(CourseError, match="line 1, models: “big” cannot be used"):
        pack_models([], course)


def test_the_version_follows_what_is_graded_and_nothing_else(tmp_path):
    exercise = "[sum]\ntitle: A sum\nkind: number\nquestion: One and one?\nanswer: 2\n"
    first = read_course(write(tmp_path, {"exercises/one.txt": exercise}))
    assert [each.id for each in first.exercises] == ["sum"]
    assert replace(first, exercises=()).version != first.version
    reworded = {"lessons/one.md": "Other words.", "site.toml": SETTINGS + 'title = "B"'}
    assert read_course(write(tmp_path, reworded)).version == first.version
    assert (
        read_course(write(tmp_path, {"exercises/one.txt": exercise.replace("2", "3")})).version
        != first.version
    )
