"""The text as it is written, each token tinted by the probability that the model gave it."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

from tinylm.chat import stop_ids
from tinylm.lab.digits import shade
from tinylm.lab.figures.token_strip import clusters_between, text_window
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import THEN
from tinylm.rewriting import running
from tinylm.sampling import probabilities, ranked

ALTERNATIVES = 6
ROWS_AT_ONCE = 16  # a row is as long as the vocabulary
LONGEST_LOOP = 100


def loop_length(ids: Sequence[int]) -> int:
    """How many tokens at the end repeat the ones just before them. One token must come three times."""
    for length in range(1, min(len(ids) // 2, LONGEST_LOOP) + 1):
        repeats = 3 if length == 1 else 2
        if list(ids[-length * repeats :]) == list(ids[-length:]) * repeats:
            return length
    return 0


def _is_rerun(scene: Scene) -> bool:
    """Once the context has slid, each earlier prediction takes a run of its own: too many for most models."""
    return bool(scene.cut) and scene.is_hand_set


@lru_cache(maxsize=2)
def _remembered(state: Hashable) -> dict[tuple[int, ...], float]:
    """The probability of the last token of each text in view, for as long as the model stays as it is."""
    return {}


def chances_then(scene: Scene, positions: range) -> dict[int, float]:
    """Each token's probability when it came next. The very first token never did."""
    temperature, is_rerun = scene.experiment.sampler.temperature, _is_rerun(scene)
    # The reader's code may let a token see later ones.
    known = _remembered((scene.key, temperature, tuple(scene.ids) if running() else ()))
    texts = {
        at: (*(scene.seen_before(at) if is_rerun else scene.ids[:at]), scene.ids[at])
        for at in positions
        if at or is_rerun
    }
    for text in known.keys() - texts.values():
        del known[text]
    new = [at for at, text in texts.items() if text not in known]
    if is_rerun:
        for *before, id in map(texts.__getitem__, new):
            known[*before, id] = float(probabilities(scene.next_logits(before), temperature)[id])
    elif new:
        for first in range(new[0], new[-1] + 1, ROWS_AT_ONCE):
            batch = range(first, min(first + ROWS_AT_ONCE, new[-1] + 1))
            rows = scene.rows("probabilities", range(batch.start - 1, batch.stop - 1))
            known |= {texts[at]: float(row[scene.ids[at]]) for at, row in zip(batch, rows, strict=True)}
    return {at: known[text] for at, text in texts.items()}


def data(scene: Scene) -> dict[str, Any]:
    name, row = "probabilities", scene.position - 1
    is_ahead = not scene.experiment.written and scene.experiment.token is None  # nothing to look back at yet
    if is_ahead:
        row = scene.last
    elif _is_rerun(scene):
        name, row = THEN + name, len(scene.seen_before(scene.position)) - 1
    alternatives = ranked(scene.row(name, row), ALTERNATIVES).tolist() if row >= 0 else []
    if alternatives and not is_ahead and (own := scene.ids[scene.position]) not in alternatives:
        alternatives[-1] = own
    view, written = text_window(scene, "writer"), scene.experiment.written
    clusters = [
        (cluster, shown)
        for cluster, pieces in clusters_between(scene, view.indices.start, view.indices.stop)
        if (shown := [piece for piece in pieces if piece.id is not None and piece.position >= 0])
    ]
    return {
        "window": view,
        "clusters": clusters,
        "tints": {at: shade(chance or 1e-9, 1) for at, chance in chances_then(scene, view.indices).items()},
        "are_tints_recent": bool(scene.cut) and not _is_rerun(scene),
        "first_written": len(scene.ids) - len(written),
        "repeating": loop_length(scene.all_ids) if written else 0,
        "has_ended": bool(written) and written[-1] in stop_ids(scene.model.tokenizer),
        "is_ahead": is_ahead,
        "alternatives": alternatives,
        "name": name,
        "row": row,
    }
