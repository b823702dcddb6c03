"""One neuron opened up: its weighted sum, its threshold, the ReLU, and what it writes."""

from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.axes import Heading
from tinylm.lab.grids import Line, stack
from tinylm.lab.scene import BLOCK, MLP, Scene
from tinylm.lab.tensors import derived
from tinylm.translation import gettext, translatable


def chosen_neuron(scene: Scene) -> int:
    """The reader's choice, or else the one that fires most for the selected token."""
    strongest = int(np.asarray(scene[MLP + "neurons"])[scene.position].argmax())
    return scene.choice("at.neuron", len(scene.labels.neurons), strongest)


@derived(translatable("product"), "width")
def neuron_terms(scene: Scene) -> Array:
    return scene[BLOCK + "middle"][scene.position] * scene[MLP + "input"][:, chosen_neuron(scene)]


@derived(translatable("added by one neuron"), "width")
def neuron_update(scene: Scene) -> Array:
    neuron = chosen_neuron(scene)
    return scene[MLP + "neurons"][scene.position, neuron] * scene[MLP + "output"][neuron]


def _wired(scene: Scene, weights: Line) -> list[int] | None:
    if scene.choice("zeros", 2):
        return None
    return np.flatnonzero((weights.values(scene) != 0) | (weights.values(scene.base.weights) != 0)).tolist()


def data(scene: Scene) -> dict[str, Any]:
    if not scene.labels.neurons:
        return {"neuron": None}
    neuron = chosen_neuron(scene)
    reads = [
        Line(Heading(gettext("in the stream")), BLOCK + "middle", (scene.position, None)),
        Line(Heading(gettext("weight")), MLP + "input", (None, neuron)),
        Line(Heading(gettext("product")), "neuron_terms", (None,)),
    ]
    writes = [
        Line(Heading(gettext("weight")), MLP + "output", (neuron, None)),
        Line(Heading(gettext("× output")), "neuron_update", (None,)),
    ]
    excess = scene.value(MLP + "sums", (scene.position, neuron)) - scene.value(MLP + "threshold", (neuron,))
    return {
        "neuron": neuron,
        "reads": stack(scene, reads, gettext("1. Read"), _wired(scene, reads[1]), total=True),
        "writes": stack(scene, writes, gettext("3. Write"), _wired(scene, writes[0]), total=True),
        "on_the_curve": excess / max(2.0, abs(excess)),  # from -1 to 1
    }
