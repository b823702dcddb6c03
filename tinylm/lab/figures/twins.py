"""One token at two positions, before and after its position is added."""

from typing import Any

from tinylm.lab.axes import headings
from tinylm.lab.grids import Line, in_use, stack
from tinylm.lab.scene import Scene
from tinylm.translation import gettext


def twin_lines(scene: Scene, name: str) -> list[Line]:
    tokens = headings(scene, name, 0)
    return [Line(tokens[position], name, (position, None)) for position in scene.twins or ()]


def data(scene: Scene) -> dict[str, Any]:
    if not scene.twins:
        return {"tables": [], "differ": False}
    before, after = twin_lines(scene, "embeddings"), twin_lines(scene, "input")
    only = in_use(scene, before + after)
    return {
        "tables": [
            stack(scene, before, gettext("embedding"), only),
            stack(scene, after, gettext("input"), only),
        ],
        "differ": bool((after[0].values(scene) != after[1].values(scene)).any()),
    }
