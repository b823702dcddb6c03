"""The residual stream of one token as a ledger: what each part of the model added, and the total."""

from typing import Any

from tinylm.arrays import Array
from tinylm.lab.axes import Heading, writers
from tinylm.lab.grids import Line, in_use, stack, stream_lines
from tinylm.lab.scene import BLOCK, Scene
from tinylm.lab.tensors import derived
from tinylm.translation import gettext, translatable


@derived(translatable("added by a head"), "head", "position", "width")
def head_updates(scene: Scene) -> Array:
    mixed = scene[BLOCK + "attention.mixed"]
    heads, _, head_size = mixed.shape
    return mixed @ scene[BLOCK + "attention.output"].reshape(heads, head_size, -1)


def data(scene: Scene) -> dict[str, Any]:
    lines = [
        Line(Heading(each.title), each.name, (*each.lead, scene.position, None)) for each in writers(scene)
    ]
    lines += stream_lines([BLOCK + "output"], scene.position)
    only = None if scene.choice("zeros", 2) else in_use(scene, lines)
    return {"table": stack(scene, lines, gettext("residual stream"), only, total=True)}
