"""The coming draw: top-k and top-p cut the bars, and a dart lands on what is left."""

from itertools import accumulate
from typing import Any

from tinylm.arrays import Array
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import derived
from tinylm.sampling import cut, draw, ranked, survivors
from tinylm.translation import translatable

SHOWN = 8


@derived(translatable("chance after the cut"), "vocabulary")
def cut_chances(scene: Scene) -> Array:
    sampler = scene.experiment.sampler
    return cut(scene["probabilities"][-1], sampler.top_k, sampler.top_p)


def data(scene: Scene) -> dict[str, Any]:
    sampler, chances = scene.experiment.sampler, scene["cut_chances"]
    dart = sampler.dart(len(scene.all_ids))
    drawn = draw(chances, dart)
    ids = scene.likeliest(SHOWN)
    order = ranked(chances).tolist()
    widths = chances[order].tolist()
    stretches = zip(order, accumulate(widths), widths, strict=True)
    return {
        "ids": ids if drawn in ids else [*ids[:-1], drawn],
        "stays": survivors(scene["probabilities"][-1], sampler.top_k, sampler.top_p),
        "dart": dart,
        "drawn": drawn,
        "stretches": [
            (id, end - width, width) for id, end, width in stretches if width > 0.002 or id == drawn
        ],
    }
