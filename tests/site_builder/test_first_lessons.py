"""The first six lessons keep to the design: few controls at a time, and each “Try it” under its figure."""

from functools import cache
from itertools import pairwise

import pytest

from tests.tinylm.lab.drawn import figure, having, lesson, of_class, tree, words
from tinylm.lab.experiment import Experiment

LESSONS = ("index", "tokens", "embeddings", "positions", "attention", "mlp")

every_model = pytest.mark.parametrize("model", ["tiny", "readable", "trained"])


@cache
def drawn(model):
    text = "the cat sat on the mat . the dog ran on the"  # too long for a grid to hold
    return tree("".join(lesson(Experiment(model, text), name) for name in LESSONS))


def controls_in(root):
    found = of_class(root, "control") + of_class(root, "switch")
    return found + [each for each in root if "button" in each.get("class", "").split()]


@every_model
def test_a_figure_shows_three_controls_at_most(model):
    for each in having(drawn(model), "data-figure"):
        shown = sum(len(controls_in(row)) for row in of_class(each, "controls"))
        folded = sum(len(controls_in(fold)) for fold in of_class(each, "more-controls"))
        assert shown - folded <= 3 or each.get("data-figure") == "all_weights", each.get("data-figure")


@every_model
def test_no_prose_parts_a_try_box_from_its_figure(model):
    root = drawn(model)
    boxes, figures = of_class(root, "try"), having(root, "data-figure")
    inner = {part for whole in boxes + figures for part in whole.iter("p")}
    flow = [
        each for each in root.iter() if each in boxes + figures or (each.tag == "p" and each not in inner)
    ]
    above = [before for before, each in pairwise(flow) if each in boxes[1:]]  # the first stands over the bar
    assert above and [words(each) for each in above if each not in figures] == []


def test_a_text_of_unknown_words_is_told_the_known_ones():
    assert "the, cat, dog, sat, ran, on, mat, grass" in words(
        figure(Experiment(text="hello you"), "pipeline")
    )
