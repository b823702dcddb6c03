"""From queries and keys to attention weights, in four steps."""

from typing import Any

from tinylm.lab.grids import largest, matrix, token_window
from tinylm.lab.scene import ATTENTION, Scene
from tinylm.translation import gettext


def data(scene: Scene) -> dict[str, Any]:
    rows, columns = token_window(scene, "queries", 6), token_window(scene, "keys", 6)
    scale = largest(scene[ATTENTION + "products"][scene.head])
    steps = (
        ("products", gettext("1. Compare"), False, scale),
        ("scores", gettext("2. Scale"), False, scale),
        ("scores", gettext("3. Mask"), True, scale),
        ("weights", gettext("4. Softmax"), True, 1.0),
    )
    view: dict[str, Any] = {"rows": rows.indices, "columns": columns.indices}
    tables = [
        matrix(scene, ATTENTION + name, scene.head, title=title, masked=masked, scale=scale, **view)
        for name, title, masked, scale in steps
    ]
    return {"tables": tables, "rows": rows, "columns": columns}
