"""The text as it is written, each token tinted by the probability that the model gave it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.digits import shade
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import THEN
from tinylm.sampling import probabilities, ranked

ALTERNATIVES = 6


def loop_length(ids: Sequence[int]) -> int:
    """How many tokens at the end repeat the ones just before them. One token must come three times."""
    for length in range(1, len(ids) // 2 + 1):
        repeats = 3 if length == 1 else 2
        if list(ids[-length * repeats :]) == list(ids[-length:]) * repeats:
            return length
    return 0


@lru_cache(maxsize=2)
def _remembered(model_state: object) -> dict[tuple[int, ...], Array]:
    """The logits after each text met so far, for as long as the model stays as it is."""
    return {}


def chances_then(scene: Scene) -> list[float | None]:
    """Each token's probability when it came next. The very first token never did."""
    if not scene.cut:
        return [None, *(scene["probabilities"][i, id] for i, id in enumerate(scene.ids[1:]))]
    # The context has slid since, so the current run no longer holds those predictions.
    now = scene.experiment
    logits = _remembered((now.model, frozenset(now.own_edits.items()), now.off))
    texts = [tuple(scene.seen_before(position)) for position in range(len(scene.ids))]
    for text in set(logits) - set(texts):
        del logits[text]
    for text in set(texts) - set(logits):
        logits[text] = scene.model.run(text, scene.switch_off, ["logits"])["logits"][-1]
    chances = probabilities(np.stack([logits[text] for text in texts]), now.sampler.temperature)
    return [chances[position, id] for position, id in enumerate(scene.ids)]


def data(scene: Scene) -> dict[str, Any]:
    name = THEN + "probabilities" if scene.cut else "probabilities"
    row = len(scene.seen_before(scene.position)) - 1
    alternatives = ranked(scene[name][row])[:ALTERNATIVES].tolist() if row >= 0 else []
    if alternatives and (own := scene.ids[scene.position]) not in alternatives:
        alternatives[-1] = own
    return {
        "tints": ["" if chance is None else shade(chance or 1e-9, 1) for chance in chances_then(scene)],
        "first_written": len(scene.ids) - len(scene.experiment.written),
        "repeating": loop_length(scene.all_ids) if scene.experiment.written else 0,
        "alternatives": alternatives,
        "name": name,
        "row": row,
    }
