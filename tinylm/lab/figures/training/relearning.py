"""`tiny`'s words on a map as it relearns, beside its loss and the likeness of cat and dog."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.figures.flat_map import main_directions
from tinylm.lab.figures.training.plots import Axis, Plot, Point, up_to
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import Table
from tinylm.lab.training import relearning
from tinylm.lab.training.by_hand import on_tiny
from tinylm.translation import gettext

MARGIN = 0.14  # of the map, around the points


class Trail(NamedTuple):
    word: str
    points: list[Point]
    is_followed: bool
    is_named_beneath: bool


def _flattened(tables: Array) -> tuple[Array, Plot]:
    """All moments share one plane, that of the last, so that only the words move: (moment, word, 2)."""
    rows = tables[-1] + np.eye(*tables[-1].shape) * 1e-3  # rows that are all alike have no main direction
    points = tables @ np.stack(main_directions(rows)[:2], axis=-1)
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    margin = (high - low) * MARGIN + 1e-3
    return points, Plot(*map(Axis, (low - margin).tolist(), (high + margin).tolist()))


def _has_neighbour_above(points: Array, plane: Plot) -> list[bool]:
    """A word is written on the side away from the point nearest to it."""
    spans = [axis.high - axis.low for axis in (plane.x, plane.y)]
    gaps = np.linalg.norm((points[:, None] - points) / spans, axis=-1) + np.diag([np.inf] * len(points))
    heights = [(y, id) for id, y in enumerate(points[:, 1].tolist())]
    return [heights[nearest] > own for own, nearest in zip(heights, gaps.argmin(axis=-1), strict=True)]


def _moments(scene: Scene) -> list[relearning.Moment]:
    return relearning.so_far(scene.experiment) or [relearning.moment(0, on_tiny(scene).model)]


def data(scene: Scene) -> dict[str, Any]:
    moments, words = _moments(scene), on_tiny(scene).vocabulary
    is_scrambled = bool(relearning.so_far(scene.experiment))
    whole = relearning.course(scene.experiment.choices["scramble"]) if is_scrambled else moments
    points, plane = _flattened(np.stack([each.weights["embedding"] for each in whole]))
    steps, beneath = Axis(0, relearning.STEPS), _has_neighbour_above(points[len(moments) - 1], plane)
    return {
        "is_scrambled": is_scrambled,
        "now": moments[-1],
        "first": moments[0],
        "index": len(moments) - 1,
        "last": relearning.STEPS // relearning.STRIDE,
        "plane": plane,
        "trails": [
            Trail(word, points[: len(moments), id].tolist(), word in ("cat", "dog"), beneath[id])
            for id, word in enumerate(words)
        ],
        "loss_chart": Plot(steps, up_to(max(3, moments[0].loss))),
        "losses": [(each.step, each.loss) for each in moments],
        "guessing": math.log(len(words)),
        "least": relearning.least_loss(),
        "cosine_chart": Plot(steps, Axis(-1, 1)),
        "cosines": [(each.step, each.cosine) for each in moments if each.cosine is not None],
    }


def tables(scene: Scene) -> Iterator[Table]:
    yield [
        [gettext("step"), gettext("loss"), gettext("cosine similarity of cat and dog")],
        *([m.step, m.loss, gettext("undefined") if m.cosine is None else m.cosine] for m in _moments(scene)),
    ]
