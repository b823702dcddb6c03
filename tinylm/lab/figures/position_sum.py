"""Embedding + position = input: for the whole text if the model is narrow, and otherwise for one token."""

from typing import Any

from tinylm.lab.grids import NARROW, in_use, largest, matrix, stack, stream_lines
from tinylm.lab.scene import Scene
from tinylm.translation import gettext

NAMES = ("embeddings", "positions", "input")


def data(scene: Scene) -> dict[str, Any]:
    if scene.model.width <= NARROW:
        scale = largest(*(scene[name] for name in NAMES))
        return {"tables": [matrix(scene, name, scale=scale) for name in NAMES]}
    lines = stream_lines(NAMES, scene.position)
    return {"tables": [stack(scene, lines, gettext("one token"), in_use(scene, lines), total=True)]}
