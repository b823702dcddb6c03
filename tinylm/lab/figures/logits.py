"""The final vector set against the row of each token that might come next."""

from typing import Any

import numpy as np

from tinylm.lab.axes import headings
from tinylm.lab.grids import NARROW, window
from tinylm.lab.scene import BLOCK, Scene
from tinylm.sampling import ranked


def data(scene: Scene) -> dict[str, Any]:
    name = scene.model.architecture.output_table
    final = scene[BLOCK + "output"][scene.position]
    # Rows and columns keep the unedited table's order, so that a weight does not move while it is dragged.
    original = scene.base.weights[name]
    order = ranked(original @ final).tolist() if name != "embedding" else list(range(len(original)))
    rows = window(scene, "logits", len(order), 8, 0)
    ids = [order[i] for i in rows.indices]
    dimensions = list(range(scene.model.width))
    if scene.model.width > NARROW and not scene.choice("zeros", 2):
        used = (original[ids] != 0) | (scene[name][ids] != 0)
        dimensions = np.flatnonzero(used.any(axis=0) & (final != 0)).tolist()
    return {
        "name": name,
        "window": rows,
        "ids": ids,
        "dimensions": dimensions,
        "names": headings(scene, name, 1),
    }
