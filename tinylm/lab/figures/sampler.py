"""The coming draw: top-k and top-p cut the bars, and a dart lands on what is left."""

from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import derived
from tinylm.sampling import cut, draw, ranked, survivors
from tinylm.translation import translatable

SHOWN = 8
NARROWEST = 0.002  # of the stretches that are drawn one by one
LETTER = 0.0105  # the share of the line that one letter of a label takes
WIDEST_TOP_K = 100  # on the slider: more can be typed


@derived(translatable("probability after the cut"), "vocabulary")
def cut_chances(scene: Scene) -> Array:
    sampler = scene.experiment.sampler
    return cut(scene.row("probabilities", scene.last), sampler.top_k, sampler.top_p)


def data(scene: Scene) -> dict[str, Any]:
    sampler, chances = scene.experiment.sampler, scene["cut_chances"]
    dart = sampler.dart(len(scene.all_ids))
    drawn = draw(chances, dart)
    ids = scene.likeliest(SHOWN)
    wide = ranked(chances, max(1, int(np.count_nonzero(chances > NARROWEST))))
    widths = chances[wide]
    has_room = [width > LETTER * len(scene.vocabulary[id]) for id, width in zip(wide, widths, strict=True)]
    return {
        "ids": ids if drawn in ids else [*ids[:-1], drawn],
        "stays": survivors(scene.row("probabilities", scene.last), sampler.top_k, sampler.top_p),
        "dart": dart,
        "drawn": drawn,
        "stretches": zip(wide, np.cumsum(widths) - widths, widths, strict=True),
        "labelled": [*has_room, False].index(False),
        "tail": max(0.0, 1 - float(widths.sum())),
        "in_tail": int(np.count_nonzero(chances)) - len(wide),
        "widest_top_k": min(WIDEST_TOP_K, len(chances)),
    }
