"""The table of embeddings, with the text's rows marked, and the rows that the text's ids pick out of it."""

from typing import Any

from tinylm.lab.grids import NARROW, matrix, token_window, window
from tinylm.lab.scene import Scene


def data(scene: Scene) -> dict[str, Any]:
    own_row = scene.ids[scene.position] if scene.ids else 0
    rows = window(scene, "embedding", len(scene.vocabulary), 10, own_row - 2)
    looked_up = None
    if scene.ids and scene.model.width <= NARROW:
        looked_up = matrix(scene, "embeddings", rows=token_window(scene, "text", 12).indices)
    return {
        "table": matrix(
            scene, "embedding", rows=rows.indices, marked=own_row if scene.ids else None, used=scene.ids
        ),
        "window": rows,
        "looked_up": looked_up,
    }
