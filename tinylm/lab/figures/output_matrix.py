"""How a head's mix gets back into the stream, and the sum that makes the final vector."""

from typing import Any

from tinylm.lab.axes import Heading
from tinylm.lab.figures.projections import head_columns, lines_in_use
from tinylm.lab.grids import Line, in_use, matrix, stack, stream_lines
from tinylm.lab.scene import BLOCK, Scene
from tinylm.translation import gettext

OUTPUT = BLOCK + "attention.output"


def data(scene: Scene) -> dict[str, Any]:
    position, columns = scene.position, lines_in_use(scene, OUTPUT, 0)
    token = Heading(scene.tokens[position], True)
    mix = Line(token, BLOCK + "attention.mixed", (scene.head, position, None))
    update = Line(token, "head_updates", (scene.head, position, None))
    parts = ["input", BLOCK + "attention.update", *([BLOCK + "mlp.update"] if scene.labels.neurons else [])]
    summed = stream_lines([*parts, BLOCK + "output"], position)
    return {
        "mix": stack(scene, [mix], gettext("mix of values")),
        "weights": matrix(scene, OUTPUT, rows=head_columns(scene), columns=columns),
        "update": stack(scene, [update], gettext("added by the head"), columns, upright=False),
        "summed": stack(
            scene, summed, gettext("the residual sum"), in_use(scene, summed), total=True, upright=False
        ),
    }
