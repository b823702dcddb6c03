"""One head's query, key and value matrices, and what they make of the text."""

from typing import Any

import numpy as np

from tinylm.lab.grids import NARROW, matrix, token_window
from tinylm.lab.scene import ATTENTION, Scene

PAIRS = (("query", "queries"), ("key", "keys"), ("value", "values"))


def head_columns(scene: Scene) -> range:
    size = len(scene.labels.heads[scene.head].match_slots)
    return range(scene.head * size, (scene.head + 1) * size)


def lines_in_use(scene: Scene, name: str, axis: int) -> list[int] | None:
    """The dimensions that the head touches, before or after edits. None means all of them."""
    if scene.model.width <= NARROW or scene.choice("zeros", 2):
        return None
    used = (scene[name] != 0) | (scene.base.weights[name] != 0)
    return np.flatnonzero(used.take(head_columns(scene), axis).any(axis)).tolist()


def data(scene: Scene) -> dict[str, Any]:
    window = token_window(scene, "text")
    tables = [
        (
            matrix(
                scene,
                ATTENTION + weight,
                rows=lines_in_use(scene, ATTENTION + weight, 1),
                columns=head_columns(scene),
            ),
            matrix(scene, ATTENTION + result, scene.head, rows=window.indices),
        )
        for weight, result in PAIRS
    ]
    return {"tables": tables, "window": window}
