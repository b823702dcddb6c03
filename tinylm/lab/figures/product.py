"""A matrix product, one cell at a time: a token's row meets a column of the query matrix."""

from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.axes import Heading
from tinylm.lab.figures.projections import head_columns
from tinylm.lab.grids import NARROW, Line, in_use, matrix, stack
from tinylm.lab.scene import BLOCK, Scene
from tinylm.lab.tensors import derived
from tinylm.translation import gettext, translatable

MATRIX, RESULT = BLOCK + "attention.query", BLOCK + "attention.queries"


def slot_and_column(scene: Scene) -> tuple[int, int]:
    """The chosen slot of the head's queries, and its column in the matrix, where all heads stand in a row."""
    columns = head_columns(scene)
    unedited = np.asarray(scene["input"])[scene.position] @ scene.base.weights[MATRIX][:, columns]
    slot = scene.choice("slot", len(columns), int(unedited.argmax()))
    return slot, columns[slot]


@derived(translatable("product"), "width")
def row_by_column(scene: Scene) -> Array:
    return scene["input"][scene.position] * scene[MATRIX][:, slot_and_column(scene)[1]]


def data(scene: Scene) -> dict[str, Any]:
    slot, column = slot_and_column(scene)
    lines = [
        Line(Heading(gettext("row")), "input", (scene.position, None)),
        Line(Heading(gettext("column"), concept="query"), MATRIX, (None, column)),
        Line(Heading(gettext("product")), "row_by_column", (None,)),
    ]
    tables = []
    if scene.model.width <= NARROW:
        tables = [
            matrix(scene, "input"),
            matrix(scene, MATRIX, marked_column=column),
            matrix(scene, RESULT, scene.head, marked_column=slot),
        ]
    pairs = stack(scene, lines, gettext("row meets column"), in_use(scene, lines), total=True)
    return {"slot": slot, "tables": tables, "pairs": pairs}
