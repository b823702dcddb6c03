"""The tints and rivals of written tokens."""

import numpy as np
import pytest

from tests.tinylm.lab.drawn import act, figure, of_class
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import writer
from tinylm.lab.scene import Scene


@pytest.mark.parametrize("model", ["tiny", "readable"])
def test_a_token_keeps_the_chance_that_it_was_written_with_after_the_context_slides(model):
    experiment, chances = Experiment(model, "the cat"), []
    for _ in range(40):
        chances.append(Scene(experiment)["probabilities"][-1].max())
        experiment = act(experiment, "write")
    scene = Scene(act(experiment, "select", value="3"))
    assert scene.cut
    tints = writer.chances_then(scene, range(len(scene.ids)))
    assert np.allclose(list(tints.values()), chances[-scene.model.context :])
    shown = writer.data(scene)
    assert shown["alternatives"][0] == scene.ids[3]
    assert scene[shown["name"]][shown["row"], scene.ids[3]] == pytest.approx(tints[3])


def test_the_bars_look_ahead_until_a_token_is_written_or_selected():
    def after_clicking(experiment, nth):
        button = list(of_class(figure(experiment, "writer"), "alternatives")[0].iter("button"))[nth]
        return act(experiment, *(button.get(f"data-{key}", "") for key in ("action", "name", "value")))

    written = after_clicking(Experiment(), 1)
    assert Scene(written).text == "the cat sat on the grass"
    assert Scene(after_clicking(written, 0)).text == "the cat sat on the mat"
    assert Scene(after_clicking(act(Experiment(), "select", value="2"), 1)).text == "the cat ran"
