"""The position waves, drawn through the heights that the model samples."""

from functools import cache, partial
from typing import Any, cast

import numpy as np

from tinylm.lab.scene import Scene
from tinylm.model import Model

SHORTEST = 12  # positions drawn, however short the text
STEPS = 5  # points on a curve for each position


def _place(model: Model) -> partial[Any]:
    return cast("partial[Any]", model.architecture.embed).keywords["place"]


@cache
def curves(model: Model, span: int) -> dict[int, str]:
    """An SVG path for each dimension that carries a wave."""
    along = np.linspace(-0.5, span - 0.5, span * STEPS + 1)
    heights = _place(model)(along)
    return {
        dimension: "M" + " ".join(f"{x:.2f},{-y:.2f}" for x, y in zip(along, wave, strict=True))
        for dimension, wave in enumerate(heights.T)
        if wave.any()
    }


def data(scene: Scene) -> dict[str, Any]:
    span = max(scene.last + 1, SHORTEST)
    speeds = _place(scene.base).keywords["speeds"]
    return {"span": span, "curves": curves(scene.base, span), "speeds": speeds}
