"""The lead, split among the embeddings, the heads and the MLPs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tinylm import analysis
from tinylm.addresses import Address
from tinylm.analysis.attribution import direction, input_names
from tinylm.arrays import Array
from tinylm.lab.axes import Heading, axis, name_of
from tinylm.lab.figures.investigate.contrast import contrast_of, labels_of
from tinylm.lab.figures.investigate.parts import Part, part_map, parts_of, printer_for, strongest
from tinylm.lab.figures.investigate.studies import answered, per_scene, study_of, untouched
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import Table, derived, tables
from tinylm.translation import gettext, translatable

BARS = 9
ROUNDING = 0.005  # of the lead or of a logit, whichever is more: packed weights round their products


class Bar(NamedTuple):
    """A step of a waterfall. One that is `at` no place in the tensor stands for several numbers."""

    name: str
    value: float
    at: int | None = None
    part: Part | None = None


@axis
def lead_part(scene: Scene) -> list[Heading]:
    """The parts come first, so that their numbers are their indices here."""
    inputs = [name_of(scene, Address(name)) for name in input_names(study_of(scene), scene.position)]
    names = [*(part.name for part in parts_of(scene)), *inputs, gettext("constants")]
    return list(map(Heading, names))


@derived(translatable("worth to the lead"), "width")
def lead_direction(scene: Scene) -> Array:
    return direction(study_of(scene), contrast_of(scene))[0]


def directed(scene: Scene) -> analysis.Study:
    """The study, with its direction under a name that "why?" can show."""
    study, asked = study_of(scene), contrast_of(scene)
    study.directions[asked] = scene["lead_direction"], direction(study, asked)[1]
    return study


@derived(translatable("share of the lead"), "lead_part")
def lead_by_part(scene: Scene) -> Array:
    def in_a_row() -> Array:
        found = analysis.attribute(directed(scene), contrast_of(scene))
        parts = np.concatenate([found.heads, found.mlps[:, None]], axis=-1) if scene.neurons else found.heads
        return np.concatenate([parts.reshape(-1), found.inputs, np.reshape(found.constant, 1)])

    return answered(scene, ("parts", contrast_of(scene)), in_a_row)


@per_scene
def picked(scene: Scene) -> Part:
    """The reader's choice, or else the part that pushes the token hardest while nothing is switched off."""
    parts = parts_of(scene)
    if (chosen := scene.experiment.choices.get("part", len(parts))) < len(parts):
        return parts[chosen]
    return parts[untouched(scene)["lead_by_part"][: len(parts)].argmax()]


def waterfall(scene: Scene) -> list[Bar]:
    values, parts = scene["lead_by_part"], parts_of(scene)
    every = [
        Bar(heading.text, value, i, parts[i] if i < len(parts) else None)
        for i, (heading, value) in enumerate(zip(lead_part(scene), values.tolist(), strict=True))
    ]
    if len(every) <= BARS:
        bars = [*every[len(parts) : -1], *every[: len(parts)], *(every[-1:] if every[-1].value else [])]
    else:
        bars = sorted((every[i] for i in strongest(values, BARS - 1)), key=lambda bar: -bar.value)
        rest = gettext("%(count)s others") % {"count": len(every) - len(bars)}
        bars.append(Bar(rest, float(values.sum()) - sum(bar.value for bar in bars)))
    whole = scene.value("lead", ())
    if abs(missing := whole - float(values.sum())) > ROUNDING * max(1, abs(whole)):
        bars.append(Bar(gettext("unexplained"), missing))
    return bars


def data(scene: Scene) -> dict[str, Any]:
    bars, parts = waterfall(scene), parts_of(scene)
    totals = np.cumsum([0, *(bar.value for bar in bars)]).tolist()
    values = scene["lead_by_part"][: len(parts)]
    by_layer = values.reshape(scene.layers, -1)
    title, printer = gettext("by layer and head"), printer_for(by_layer)
    return {
        "bars": list(zip(bars, totals, totals[1:], strict=False)),
        "low": min(totals),
        "high": max(totals),
        "map": part_map(scene, title, by_layer, printer, picked(scene)) if scene.layers > 1 else None,
        "picked": picked(scene),
        "pair": labels_of(scene),
        "most": parts[values.argmax()] if values.max() >= ROUNDING else None,
        "least": parts[values.argmin()] if values.min() <= -ROUNDING else None,
        "has_constants": any(bar.name == gettext("constants") for bar in bars),
        "is_explained": bars[-1].name != gettext("unexplained"),
    }


@tables("attribution")
def attribution_tables(scene: Scene) -> Iterator[Table]:
    title = gettext("lead of %(token)s over %(rival)s") % labels_of(scene)
    parts = zip((heading.text for heading in lead_part(scene)), scene["lead_by_part"].tolist(), strict=True)
    yield [["", gettext("share of the lead")], *parts, [title, scene.value("lead", ())]]
