"""One token's nearest neighbours, and a flat map of the whole vocabulary."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.figures.cosine import compared, has_cosine
from tinylm.lab.scene import Scene
from tinylm.model import Model
from tinylm.sampling import ranked

WIDTH, HEIGHT, MARGIN = 380, 290, 42
LETTER, LINE = 7.9, 15  # the size of a label's characters
NEIGHBOURS = 7
SAME_SPOT = 7
NAMED_IN_A_SPOT = 3


class Spot(NamedTuple):
    """Tokens that lie on top of each other, and where their shared label goes."""

    ids: list[int]
    x: float
    y: float
    label: str
    offset: tuple[float, float]


@cache
def map_axes(model: Model) -> Array:
    """The two directions in which the distinct rows differ most, by power iteration: (width, 2).

    They come from the unedited model, so that an edit moves one point and not the whole map.
    """
    rows = np.array(sorted(set(map(tuple, model.weights["embedding"].tolist()))))
    rows -= rows.mean(axis=0)
    axes = []
    for _ in range(2):
        spread, axis = rows.T @ rows, np.linspace(1, 2, model.width)
        for _ in range(200):
            axis = spread @ axis
            axis /= np.sqrt(axis @ axis)
        rows -= np.outer(rows @ axis, axis)
        axes.append(axis)
    return np.stack(axes, axis=-1)


def places(scene: Scene) -> list[list[float]]:
    axes = map_axes(scene.base)
    points = scene["embedding"] @ axes
    both = np.concatenate([points, scene.base.weights["embedding"] @ axes])
    low, high = both.min(axis=0), both.max(axis=0)
    size = np.array([WIDTH, HEIGHT])
    scale = ((size - 2 * MARGIN) / (high - low)).min()
    return ((points - (low + high) / 2) * scale + size / 2).tolist()


def spots(scene: Scene, first: int) -> list[Spot]:
    points = places(scene)
    groups: list[list[int]] = []
    for id in (first, *(id for id in range(len(points)) if id != first)):
        x, y = points[id]
        near = (g for g in groups if abs(points[g[0]][0] - x) + abs(points[g[0]][1] - y) < SAME_SPOT)
        if group := next(near, None):
            group.append(id)
        else:
            groups.append([id])
    taken = [(points[group[0]][0] - 4, points[group[0]][1] - 4, 8.0, 8.0) for group in groups]
    found = []
    for group in groups:
        label = " ".join(scene.vocabulary[id] for id in group[:NAMED_IN_A_SPOT])
        label += f" +{len(group) - NAMED_IN_A_SPOT}" if len(group) > NAMED_IN_A_SPOT else ""
        x, y = points[group[0]]
        found.append(Spot(group, x, y, label, _free_offset(x, y, len(label) * LETTER, taken)))
    return sorted(found, key=lambda spot: min(spot.ids))


def _free_offset(
    x: float, y: float, width: float, taken: list[tuple[float, float, float, float]]
) -> tuple[float, float]:
    """Where a label's top left corner goes, from its point, to cover the least. Its box is then taken."""

    def cost(offset: tuple[float, float]) -> float:
        left, top = x + offset[0], y + offset[1]
        outside = max(0, -left, left + width - WIDTH, -top, top + LINE - HEIGHT) * 10 * LINE
        return outside + sum(
            max(0, min(left + width, x0 + w) - max(left, x0)) * max(0, min(top + LINE, y0 + h) - max(top, y0))
            for x0, y0, w, h in taken
        )

    beside = [(dx, dy - LINE / 2) for dy in (0, -9, 9, -18, 18) for dx in (8, -8 - width)]
    candidates = [*beside[:2], (-width / 2, -LINE - 5), (-width / 2, 5), *beside[2:]]
    best = next((offset for offset in candidates if not cost(offset)), None) or min(candidates, key=cost)
    taken.append((x + best[0], y + best[1], width, LINE))
    return best


def data(scene: Scene) -> dict[str, Any]:
    word, _ = compared(scene)
    defined = has_cosine(scene)
    order = ranked(np.where(defined, scene["cosines"], -2)).tolist()
    return {
        "word": word,
        "neighbours": [id for id in order if id != word][:NEIGHBOURS],
        "defined": defined,
        "spots": spots(scene, word),
        "size": (WIDTH, HEIGHT),
    }
