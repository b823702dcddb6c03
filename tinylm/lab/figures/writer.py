"""The text as it is written, each token tinted by the probability that the model gave it."""

from collections.abc import Sequence
from typing import Any

from tinylm.lab.digits import shade
from tinylm.lab.scene import Scene

ALTERNATIVES = 6


def loop_length(ids: Sequence[int]) -> int:
    """How many tokens at the end repeat the ones just before them. One token must come three times."""
    for length in range(1, len(ids) // 2 + 1):
        repeats = 3 if length == 1 else 2
        if list(ids[-length * repeats :]) == list(ids[-length:]) * repeats:
            return length
    return 0


def data(scene: Scene) -> dict[str, Any]:
    chances = scene["probabilities"]
    tints = [""] + [shade(chances[i, id] or 1e-9, 1) for i, id in enumerate(scene.ids[1:])]
    alternatives: list[int] = []
    if scene.position:
        alternatives = scene.likeliest(ALTERNATIVES, scene.position - 1)
        if (own := scene.ids[scene.position]) not in alternatives:
            alternatives[-1] = own
    return {
        "tints": tints,
        "first_written": len(scene.ids) - len(scene.experiment.written),
        "repeating": loop_length(scene.all_ids) if scene.experiment.written else 0,
        "alternatives": alternatives,
    }
