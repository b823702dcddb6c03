"""The shipped lectures: every slide draws, and what its words say about a model is true."""

import re

import numpy as np
import pytest

from site_builder.lectures import compile_lecture, lecture_templates
from site_builder.templates import site_environment
from tests.tinylm.lab.drawn import act
from tinylm.lab.link import read_link
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene

ENVIRONMENT = site_environment()
LECTURES = ENVIRONMENT.get_template("lectures.html").module.LECTURES
SLIDES = {
    slide["title"]: (number, index, slide)
    for number, lecture in enumerate(LECTURES)
    for index, slide in enumerate(lecture["slides"])
}


def scene_of(title, more=""):
    number, index, slide = SLIDES[title]
    return Scene(read_link(f"{slide['link']}&show=lecture:{number},lecture.slide:{index}{more}"))


def favourite(scene, position=None):
    return scene.vocabulary[scene.likeliest(1, position)[0]].lstrip("▁")


def test_a_slide_is_a_heading_a_caption_a_state_and_maybe_an_answer():
    source = (
        "---\ntitle: T\n---\n## One\nFirst.\n\n[waves](#text=cat)\n\n"
        "## Two\nAsk?\n\n[order](https://example.org/positions.html#model=tiny)\n\n*Answer.*\n"
    )
    lecture = compile_lecture(source)
    templates, messages = lecture_templates([lecture]), lecture.messages
    assert ENVIRONMENT.from_string(templates["lectures.html"]).module.LECTURES[0]["slides"] == [
        {"title": "One", "figure": "waves", "link": "text=cat", "asks": False},
        {"title": "Two", "figure": "order", "link": "model=tiny", "asks": True},
    ]
    assert "{% block answer_0_1 %}<p><em>Answer.</em></p>" in templates["captions.html"]
    assert set(messages) == {"T", "One", "First.", "Two", "Ask?", "*Answer.*"}


@pytest.mark.parametrize("title", SLIDES)
def test_each_slide_draws_its_figure_and_hides_only_what_it_asks_about(title):
    slide = SLIDES[title][2]
    page, block = ("index", "tour") if LECTURES[SLIDES[title][0]]["is_tour"] else ("teach", "slide")
    html = Page(ENVIRONMENT, scene_of(title), page).block("presenter.html", block)
    assert re.findall(r'data-figure="(\w+)"', html) == [slide["figure"]]
    assert 'class="empty"' not in html
    assert ("veiled" in html) == slide["asks"]
    revealed = Page(ENVIRONMENT, scene_of(title, ",lecture.revealed:1"), page).block("presenter.html", block)
    assert "veiled" not in revealed


@pytest.mark.parametrize(
    ("title", "token"),
    [
        ("Guess first", "grass"),
        ("Meaning is a row of numbers", "grass"),
        ("What comes next?", "mat"),
        ("Each word looks back", "grass"),
        ("The knowledge is in the numbers", "grass"),
        ("A word needs its neighbours", "grass"),
        ("Three heads, three jobs", "swim"),
    ],
)
def test_the_answers_fit_their_sentences(title, token):
    assert favourite(scene_of(title)) == token


def test_the_ducks_lose_their_plural_without_the_subject_head():
    scene = scene_of("Three heads, three jobs", "&off=blocks.0.attention.mixed:1")
    swim, swims = scene["probabilities"][-1, scene.model.tokenizer.encode("swim swims")]
    assert swim < 1.1 * swims


def test_the_swap_makes_no_difference_until_positions_are_on():
    def gap(scene):
        return np.abs(scene["probabilities"][-1] - scene["swapped.probabilities"][-1]).max()

    assert gap(scene_of("Without positions, a heap of words")) < 1e-12
    assert gap(scene_of("Without positions, a heap of words", "&off=")) > 0.05


def test_the_two_thes_expect_an_animal_and_a_place():
    scene = scene_of("Same word, different vector")
    assert [favourite(scene, position) for position in scene.twins] == ["cat", "mat"]
    assert scene["blocks.0.mlp.neurons"][list(scene.twins), 0].round(2).tolist() == [0, 1]


def test_a_few_steps_make_grass_overtake_mat():
    scenes = [scene_of("Every weight takes a step")]
    for _ in range(5):
        scenes.append(Scene(act(scenes[-1].experiment, "descend")))
    assert (favourite(scenes[0]), favourite(scenes[-1])) == ("mat", "grass")
    assert scenes[-1].experiment.choices["lecture.slide"] == scenes[0].experiment.choices["lecture.slide"]
