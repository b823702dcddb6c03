"""ReLU and its smooth relatives side by side, drawn by the functions that the models run."""

from typing import Any

import numpy as np

from tinylm import forward, parts
from tinylm.arrays import Array
from tinylm.lab import models
from tinylm.lab.axes import Heading, axis
from tinylm.lab.figures.real.examples import GPT2
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import derived
from tinylm.translation import translatable

REACH = 4  # the sums that are drawn, on either side of zero
NOTCHES = 10  # of a slider, for each unit
RULES: dict[str, parts.Activation] = {"ReLU": forward.relu, "GELU": parts.gelu, "SiLU": parts.silu}
TITLES = {"forward.relu": "ReLU", "parts.gelu": "GELU", "parts.tanh_gelu": "GELU", "parts.silu": "SiLU"}


def slid(scene: Scene, choice: str, start: float) -> dict[str, Any]:
    """A slider's state. A choice is a whole number from 0, so it counts notches from the left."""
    most = 2 * REACH * NOTCHES
    notch = scene.choice(choice, most + 1, round((start + REACH) * NOTCHES))
    return {"choice": choice, "notch": notch, "most": most, "value": (notch - REACH * NOTCHES) / NOTCHES}


def title_of(scene: Scene) -> str:
    """The name of the rule by which this model's neurons fire."""
    return TITLES.get(scene.anatomy.activation, scene.anatomy.activation.rpartition(".")[2])


def rules(scene: Scene) -> dict[str, parts.Activation]:
    """GPT-2 has a GELU of its own."""
    return RULES | {"GELU": parts.tanh_gelu} if scene.anatomy.activation == "parts.tanh_gelu" else RULES


@axis
def rule(scene: Scene) -> list[Heading]:
    return [Heading(title) for title in RULES]


@derived(translatable("weighted sum"), "rule", source="chosen")
def tried_sums(scene: Scene) -> Array:
    return np.full(len(RULES), slid(scene, "sum", -1)["value"])


@derived(translatable("neuron output"), "rule")
def tried_outputs(scene: Scene) -> Array:
    sums = scene["tried_sums"]
    return np.concatenate([activate(sums[i : i + 1]) for i, activate in enumerate(rules(scene).values())])


def curve(activate: parts.Activation, reach: float = REACH) -> str:
    """An SVG path, with up negative."""
    along = np.linspace(-reach, reach, 41)
    return "M" + " ".join(f"{x:.3g},{-y:.3f}" for x, y in zip(along, activate(along), strict=True))


def data(scene: Scene) -> dict[str, Any]:
    return {
        "offered": models.offer(GPT2),
        "curves": {title: curve(activate) for title, activate in rules(scene).items()},
        "own": title_of(scene),
        "sum": slid(scene, "sum", -1),
    }
