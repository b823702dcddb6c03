import re

import numpy as np
import pytest
from hypothesis import given, settings

from tests.tinylm.lab.drawn import act, everything, figure, having, of_class, page, tree, words
from tests.tinylm.lab.experiments import SEEDED, experiments
from tinylm import Address, load
from tinylm.lab.actions import ACTIONS
from tinylm.lab.axes import writers
from tinylm.lab.code import actions as code_actions  # noqa: F401 (registers them)
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import FIGURES
from tinylm.lab.figures.writer import loop_length
from tinylm.lab.link import read_link, write_link
from tinylm.lab.scene import Scene

both_models = pytest.mark.parametrize("model", ["tiny", "readable"])

TEXTS = {
    "empty": "",
    "blank": " \t\n\n",
    "unknown only": "123 ???",
    "one token": "cat",
    "one token again and again": "the the the the",
    "over the context": "the cat sat on the mat. " * 20,
    "one long word": "a" * 10_000,
    "markup": "the <img src=x onerror=alert(1)> {{7*7}} \"'></textarea> %(x)s cat",
    "other scripts": "नमस्ते 鬱 한글 👩🏽‍🔬 the q\u0301x x² cat",
}


def assert_sound(html):
    root = tree(html)
    for listing in root.iter("pre"):
        if listing.get("class") != "result":
            listing.clear()
    attributes = " ".join(value for element in root.iter() for value in element.attrib.values())
    assert not re.findall(r"(?i)\b(?:nan|inf)\b|\ufffd", " ".join(root.itertext()) + attributes)
    assert not root.findall(".//img") + having(root, "onerror")


def filled(model, value_of):
    """An Experiment in which every weight is edited."""
    weights = load(model).weights
    cells = [Address(name, at) for name in weights for at in np.ndindex(weights[name].shape)]
    return Experiment(model, edits={model: {cell: value_of(cell) for cell in cells}})


@both_models
@pytest.mark.parametrize("text", TEXTS)
def test_every_page_is_sound_on_an_odd_text(model, text):
    assert_sound(everything(Experiment(model, TEXTS[text])))


@both_models
@pytest.mark.parametrize(
    "value_of",
    [lambda cell: 0.0, lambda cell: 1e4, lambda cell: (-1) ** sum(cell.at) * 1e4, lambda cell: 1e-200],
    ids=["zero", "largest", "both signs", "minute"],
)
def test_every_page_is_sound_with_extreme_weights(model, value_of):
    assert_sound(everything(filled(model, value_of)))


@both_models
@pytest.mark.parametrize(
    "link",
    [
        "temperature=0",
        "temperature=1e-45",
        "temperature=1e-19&top_p=0",
        "temperature=100&top_k=1",
        "text=&written=0,0",
        "token=999&show=head:99,word:99,other:99,swap:99,merges:999,matrix:99,at.embedding:999,at.neuron:99",
        "off=logits&off=nothing:1&off=input:99",
    ],
)
def test_every_page_is_sound_with_extreme_settings(model, link):
    assert_sound(everything(read_link(f"model={model}&{link}")))


@both_models
def test_every_control_names_an_action_whose_result_fits_in_a_link(model):
    start = act(act(Experiment(model), "write"), "ask", "logits:0,0")
    controls = [each for each in having(tree(everything(start)), "data-action") if each.tag != "select"]
    controls = [each for each in controls if "data-fetch-model" not in each.attrib]  # these need a download
    calls = {
        (each.get("data-action"), each.get("data-name", ""), each.get("data-value", each.get("value", "")))
        for each in controls
    }
    assert len(calls) > 50
    for action, name, value in calls:
        after = ACTIONS[action](start, name, value)
        assert read_link(write_link(after)) == after


def test_every_figure_is_on_some_page():
    root = tree(everything(Experiment("readable")))
    assert {each.get("data-figure") for each in having(root, "data-figure")} == set(FIGURES)


@both_models
@pytest.mark.parametrize("text", ["", "123"])
def test_with_no_token_no_result_is_shown_and_an_example_is_offered(model, text):
    root = tree(everything(Experiment(model, text)))
    assert not [each for each in having(root, "data-cell") if "logits" in each.get("data-cell")]
    assert not having(root, "data-token")
    assert of_class(root, "empty")[0].find(".//button").get("data-value") == load(model).labels.prompt


@both_models
def test_untidy_text_is_read_like_clean_text(model):
    assert Scene(Experiment(model, "“The\u00a0Cat” SAT")).ids == Scene(Experiment(model, "the cat sat")).ids


def test_an_unknown_word_is_struck_out():
    strip = figure(Experiment(text="the giraffe sat"), "token_strip")
    assert [words(each) for each in strip.iter("s")] == ["giraffe"]


def test_the_cut_at_the_context_is_announced():
    assert "last 12 of 15" in page(Experiment(text="cat " * 15)).region("flags")


def test_the_cosine_with_a_row_of_zeros_is_undefined():
    experiment = read_link("edit=tiny:embedding:1,0,0;1,1,0;1,2,0;1,3,0&show=word:1,other:2")
    assert "undefined" in words(figure(experiment, "cosine"))
    assert "undefined" not in words(figure(read_link("show=word:1,other:2"), "cosine"))


def test_only_an_edited_weight_is_marked():
    root = tree(everything(read_link("edit=tiny:embedding:1,2,9")))
    assert {(each.get("data-cell"), words(each)) for each in of_class(root, "edited")} == {
        ("embedding:1,2", "9")
    }


@both_models
def test_every_weight_can_be_reached_for_editing(model):
    weights, reached = load(model).weights, set()
    for i, weight in enumerate(weights.values()):
        for row in range(0, len(weight), 8):
            drawn = figure(read_link(f"model={model}&show=matrix:{i},at.weights{i}:{row}"), "all_weights")
            reached |= {each.get("data-cell") for each in having(drawn, "data-weight")}
    assert len(reached) == load(model).parameters


def test_the_caption_follows_the_chosen_head_and_an_edit():
    last_head = read_link("model=readable&text=the+frog+sat+on+the&show=head:2")
    edited = act(last_head, "set-weight", "embedding:0,10", "50")
    before, after = (words(figure(each, "attention").find(".//figcaption")) for each in (last_head, edited))
    assert "topic" in before
    assert "▁frog" in before
    assert "▁frog" not in after


@settings(SEEDED, max_examples=40)
@given(experiments)
def test_the_ledger_adds_up_to_the_final_vector(experiment):
    scene = Scene(experiment)
    entries = sum(scene[writer.name][writer.lead] for writer in writers(scene))
    np.testing.assert_allclose(entries, scene[scene.final], rtol=0, atol=1e-12 if scene.is_hand_set else 1e-3)


@settings(SEEDED, max_examples=40)
@given(experiments)
def test_both_waterfalls_add_up_to_the_logit(experiment):
    scene = Scene(experiment)
    falls = of_class(figure(experiment, "waterfall"), "waterfall")
    assert len(falls) == 2
    for fall in falls:
        cells = [each.get("data-cell").split(":") for each in having(fall, "data-cell")]
        *parts, logit = (scene.value(name, tuple(map(int, at.split(",")))) for name, at in cells)
        assert cells[-1][0] == "logits"
        assert sum(parts) == pytest.approx(logit, rel=1e-12, abs=1e-11 if scene.is_hand_set else 1e-3)


@pytest.mark.parametrize(
    ("ids", "length"), [([], 0), ([1, 1], 0), ([2, 1, 1, 1], 1), ([3, 1, 2, 1, 2], 2), ([1, 2, 1, 2, 3], 0)]
)
def test_a_loop_is_a_run_that_repeats_at_the_end(ids, length):
    assert loop_length(ids) == length
