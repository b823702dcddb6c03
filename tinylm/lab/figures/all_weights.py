"""Any weight of the model, wherever the reader is."""

from typing import Any

from tinylm.lab.axes import Heading
from tinylm.lab.grids import Line, matrix, stack, window
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import about
from tinylm.translation import gettext


def data(scene: Scene) -> dict[str, Any]:
    names = list(scene.model.weights)
    chosen = scene.choice("matrix", len(names))
    name, titles = names[chosen], [gettext(about(name).title) for name in names]
    rows = window(scene, f"weights{chosen}", len(scene[name]), 8, 0)
    if scene[name].ndim == 1:
        table = stack(scene, [Line(Heading(""), name, (None,))], titles[chosen], rows.indices, upright=True)
    else:
        table = matrix(scene, name, rows=rows.indices)
    return {"titles": titles, "chosen": chosen, "window": rows, "table": table}
