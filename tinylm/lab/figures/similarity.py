"""One token's nearest neighbours, and a flat map of the whole vocabulary."""

from typing import Any

import numpy as np

from tinylm.lab.figures.cosine import compared, has_cosine
from tinylm.lab.figures.flat_map import HEIGHT, WIDTH, spots
from tinylm.lab.scene import Scene
from tinylm.sampling import ranked

NEIGHBOURS = 7


def data(scene: Scene) -> dict[str, Any]:
    word, _ = compared(scene)
    defined = has_cosine(scene)
    order = ranked(np.where(defined, scene["cosines"], -2)).tolist()
    return {
        "word": word,
        "neighbours": [id for id in order if id != word][:NEIGHBOURS],
        "defined": defined,
        "spots": spots(scene, [word, *(id for id in order if id != word)]),
        "size": (WIDTH, HEIGHT),
    }
