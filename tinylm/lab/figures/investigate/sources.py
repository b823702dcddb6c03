"""Inside the picked part: a head's share by the tokens that it read, or an MLP's by its neurons."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tinylm import analysis
from tinylm.arrays import Array
from tinylm.lab.axes import Along, Heading, axis
from tinylm.lab.figures.investigate.attribution import ROUNDING, directed, picked
from tinylm.lab.figures.investigate.contrast import contrast_of, labels_of
from tinylm.lab.figures.investigate.parts import Part, mode_of, parts_of, strongest
from tinylm.lab.figures.investigate.studies import answered
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import Table, derived, tables
from tinylm.part_names import neuron_name
from tinylm.translation import gettext, translatable

ALL_ROWS, SOME_ROWS = 16, 8


@axis
def lead_source(scene: Scene) -> Along:
    part = picked(scene)
    if part.head is None:
        return Along(scene.neurons, lambda i: Heading(neuron_name(scene.base, part.layer, i)))
    return Along(len(shares(scene, part)), lambda i: Heading(scene.tokens[i], True, note=str(i)))


def split_of(scene: Scene, part: Part) -> analysis.Split:
    def split() -> analysis.Split:
        if part.head is None:
            return analysis.by_neuron(directed(scene), contrast_of(scene), part.layer)
        return analysis.by_source(directed(scene), contrast_of(scene), part.layer, part.head)

    return answered(scene, (part.address, contrast_of(scene)), split)


def shares(scene: Scene, part: Part) -> Array:
    return split_of(scene, part).parts


@derived(translatable("share of the lead"), "lead_source")
def lead_by_source(scene: Scene) -> Array:
    return shares(scene, picked(scene))


def _causes(scene: Scene, part: Part) -> tuple[str, tuple[int, ...]]:
    """Where the attention weights or the neurons' outputs behind the shares are."""
    if part.head is None:
        return f"blocks.{part.layer}.mlp.neurons", (scene.position,)
    return f"blocks.{part.layer}.attention.weights", (part.head, scene.position)


def data(scene: Scene) -> dict[str, Any]:
    part = picked(scene)
    values, constant = split_of(scene, part)
    name, at = _causes(scene, part)
    causes = scene.part(name, at)[: len(values)]
    shown = strongest(values, SOME_ROWS)
    if part.head is not None:
        shown = sorted({*shown, *strongest(causes, 2)}) if len(values) > ALL_ROWS else [*range(len(values))]
    rest = float(values.sum() - values[shown].sum())
    total = scene.value("lead_by_part", (part.number,))
    ends = [0, rest, constant, total, *values[shown].tolist()]
    return {
        "part": part,
        "parts": parts_of(scene),
        "pair": labels_of(scene),
        "inside": {
            "part": part,
            "rows": [(i, lead_source(scene)[i], float(causes[i]), float(values[i])) for i in shown],
            "cause": (name, at),
            "busiest": float(np.abs(causes[shown]).max(initial=0)) or 1.0,
            "others": len(values) - len(shown),
            "rest": rest,
            "constant": constant,
            "low": min(ends),
            "high": max(ends),
            "decimals": 3 if 0.001 < max(map(abs, ends)) < 0.2 else 2,
        },
        "is_silenced": mode_of(scene.experiment, [part.address]) != "on",
        "most_seen": int(causes.argmax()),
        "most_said": int(np.abs(values).argmax()) if np.abs(values).max() >= ROUNDING else None,
    }


@tables("sources")
def sources_tables(scene: Scene) -> Iterator[Table]:
    part = picked(scene)
    values, constant = split_of(scene, part)
    cause = gettext("neuron output") if part.head is None else gettext("attention weight")
    lines = zip(lead_source(scene), scene.part(*_causes(scene, part)).tolist(), values.tolist(), strict=False)
    yield [
        [part.name, "", cause, gettext("share of the lead")],
        *([i, heading.text, *numbers] for i, (heading, *numbers) in enumerate(lines)),
        ["", gettext("constant"), "", constant],
        ["", gettext("total"), "", scene.value("lead_by_part", (part.number,))],
    ]
