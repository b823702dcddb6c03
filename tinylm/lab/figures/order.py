"""The prediction for the reader's text, and for the same with two neighbours swapped."""

from typing import Any

import numpy as np

from tinylm.lab.scene import Scene
from tinylm.lab.tensors import SWAPPED

SWAPS_OFFERED = 30
TOKENS_SHOWN = 12
LISTED = 4


def data(scene: Scene) -> dict[str, Any]:
    if not scene.swaps:
        return {}
    own, swapped = (scene.row(run + "probabilities", scene.last) for run in ("", SWAPPED))
    first = max(0, min(scene.swap - 2, scene.last + 1 - TOKENS_SHOWN))
    favourites = [*scene.likeliest(LISTED - 1), int(swapped.argmax()), *scene.likeliest(LISTED)]
    return {
        "listed": list(dict.fromkeys(favourites))[:LISTED],
        "swaps": sorted({scene.swap, *scene.swaps[-SWAPS_OFFERED:]}),
        "shown": range(first, min(first + TOKENS_SHOWN, scene.last + 1)),
        "gap": float(np.abs(own - swapped).max()),
        "is_off": scene.is_off("positions") and scene.anatomy.positions != "rotary",
    }
