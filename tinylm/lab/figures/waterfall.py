"""One logit split into parts that add up to it: by who wrote them, and by what they are about."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.axes import feature_groups, writers
from tinylm.lab.scene import BLOCK, Scene
from tinylm.lab.tensors import derived
from tinylm.translation import translatable


def candidate(scene: Scene) -> int:
    return scene.choice("at.candidate", len(scene.vocabulary), scene.likeliest(1, scene.position)[0])


def _row(scene: Scene) -> Array:
    return scene[scene.model.architecture.output_table][candidate(scene)]


@derived(translatable("part of the logit"), "writer")
def logit_by_writer(scene: Scene) -> Array:
    entries = np.stack([scene[writer.name][(*writer.lead, scene.position)] for writer in writers(scene)])
    return entries @ _row(scene)


@derived(translatable("part of the logit"), "group")
def logit_by_group(scene: Scene) -> Array:
    final, row = scene[BLOCK + "output"][scene.position], _row(scene)
    return np.stack([final[group] @ row[group] for group in feature_groups(scene).values()])


def data(scene: Scene) -> dict[str, Any]:
    totals = {
        name: [0.0, *accumulate(scene[name].tolist())] for name in ("logit_by_writer", "logit_by_group")
    }
    every = [total for running in totals.values() for total in running]
    return {
        "candidate": candidate(scene),
        "falls": {name: list(pairwise(running)) for name, running in totals.items()},
        "low": min(every),
        "high": max(every),
    }
