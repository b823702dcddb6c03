"""One neuron opened up: its weighted sum, the rule by which it fires, and what it writes."""

from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.actions import action, choose
from tinylm.lab.axes import Heading
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures.real.activations import REACH, curve, title_of
from tinylm.lab.grids import Line, stack
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import derived
from tinylm.lab.typed_numbers import read_whole
from tinylm.sampling import ranked
from tinylm.translation import gettext, translatable

LARGEST_TERMS = 6


def chosen_neuron(scene: Scene) -> int:
    """The reader's choice, or else the one that fires most for the selected token."""
    outputs = np.abs(np.asarray(scene.row(scene.mlp + "neurons", scene.position)))
    return scene.choice("at.neuron", len(outputs), int(outputs.argmax()))


@action
def pick_neuron(experiment: Experiment, name: str, typed: str) -> Experiment:
    last = max(Scene(experiment).neurons - 1, 0)
    return choose(experiment, "at.neuron", str(read_whole(typed, 0, last)))


@derived(translatable("product"), "width")
def neuron_terms(scene: Scene) -> Array:
    stream = scene.row(scene.read_by("mlp"), scene.position)
    return stream * scene[scene.mlp + "input"][:, chosen_neuron(scene)]


@derived(translatable("added by one neuron"), "width")
def neuron_update(scene: Scene) -> Array:
    neuron = chosen_neuron(scene)
    return scene.row(scene.mlp + "neurons", scene.position)[neuron] * scene[scene.mlp + "output"][neuron]


@derived(translatable("sum of the products"))
def neuron_total(scene: Scene) -> Array:
    return scene["neuron_terms"].sum()


def _shown(scene: Scene, weights: Line, products: Line) -> list[int] | None:
    """The dimensions that a hand-set neuron is wired to, or those that matter most to a trained one."""
    if not scene.is_hand_set:
        return sorted(ranked(np.abs(products.values(scene)), LARGEST_TERMS).tolist())
    if scene.choice("zeros", 2):
        return None
    return np.flatnonzero((weights.values(scene) != 0) | (weights.values(scene.base.weights) != 0)).tolist()


def data(scene: Scene) -> dict[str, Any]:
    if not scene.anatomy.mlp:
        return {"neuron": None}
    neuron, mlp = chosen_neuron(scene), scene.mlp
    read = gettext("normalised stream") if scene.anatomy.norm else gettext("in the stream")
    reads = [
        Line(Heading(read), scene.read_by("mlp"), (scene.position, None)),
        Line(Heading(gettext("weight")), mlp + "input", (None, neuron)),
        Line(Heading(gettext("product")), "neuron_terms", (None,)),
    ]
    writes = [
        Line(Heading(gettext("weight")), mlp + "output", (neuron, None)),
        Line(Heading(gettext("× output")), "neuron_update", (None,)),
    ]
    excess = scene.value(mlp + "sums", (scene.position, neuron))
    if scene.anatomy.has_thresholds:
        excess -= scene.value(mlp + "threshold", (neuron,))
    reach = max(REACH / 2, abs(excess))
    return {
        "neuron": neuron,
        "reads": stack(scene, reads, gettext("1. Read"), _shown(scene, *reads[1:]), total=True, upright=True),
        "writes": stack(scene, writes, gettext("3. Write"), _shown(scene, *writes), total=True, upright=True),
        "rule": title_of(scene),
        "curve": curve(scene.anatomy.activate, reach),
        "reach": reach,
        "excess": excess,
    }
