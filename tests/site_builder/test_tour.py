"""The ten-minute tour, and what else a newcomer is told to do, works as its words say."""

import pytest

from site_builder.course import read_course
from site_builder.templates import site_environment
from tests.site_builder.test_lectures import favourite, scene_of
from tests.tinylm.lab.drawn import act, figure, having, lesson, of_class, tree, words
from tests.tinylm.lab.stage_checks import bring
from tinylm.lab import models
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures.limits import address
from tinylm.lab.link import read_link
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene


def test_the_tour_starts_from_the_first_page_and_shows_only_there():
    (start,) = having(tree(lesson(Experiment(), "index")), "data-present")
    touring = read_link(start.get("data-present"))
    assert of_class(tree(lesson(touring, "index")), "slide")
    assert not of_class(tree(lesson(touring, "teach")), "slide")
    assert not of_class(tree(lesson(read_link("show=lecture:0"), "index")), "slide")


def test_a_course_without_the_tour_does_not_offer_it(tmp_path):
    (tmp_path / "site.toml").write_text('lectures = ["short"]\n')
    page = Page(site_environment(read_course(tmp_path)), Scene(Experiment()), "index")
    assert "data-present" not in page.whole()["main"]


@pytest.mark.parametrize("weight", ["-0.5", "-2"])
def test_a_negative_weight_brings_the_cat_back_in(weight):
    outdoors = scene_of("Meaning is a row of numbers").experiment
    assert favourite(Scene(act(outdoors, "set-weight", "embedding:3,3", weight))) == "mat"


def test_the_arc_finds_either_action_and_the_prediction_follows():
    ran = scene_of("Words look back")
    sat = Scene(act(ran.experiment, "type-text", value="the cat sat on the"))
    assert [each["blocks.0.attention.weights"][0, -1].argmax() for each in (ran, sat)] == [2, 2]
    assert [favourite(ran), favourite(sat)] == ["grass", "mat"]


def test_one_address_is_recalled_and_one_made_up():
    both = address.data(scene_of("Likely is not the same as true"))["both"]
    assert [each["truth"] in str(each["answer"]) for each in both] == [True, False]


@pytest.mark.parametrize("name", ["twins", "contexts"])
def test_the_example_offered_to_a_real_model_does_repeat_a_token(name):
    start = Experiment(bring("EleutherAI/pythia-14m"), "One two")
    (example,) = having(of_class(figure(start, name), "empty")[0], "data-action")
    assert Scene(act(start, "type-text", value=example.get("data-value"))).twins
    assert "are different tokens" in words(figure(Experiment(start.model), name))
    assert "are different tokens" not in words(figure(start, name))
    models.release_models("")
