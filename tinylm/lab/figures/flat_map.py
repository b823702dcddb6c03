"""The embedding table flattened onto a plane, with labels that do not collide."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.scene import Scene
from tinylm.model import Model
from tinylm.translation import gettext

WIDTH, HEIGHT, MARGIN = 420, 320, 36
LETTER, LINE = 7.4, 14  # the size of a label's characters
SAME_SPOT = 1.5
NAMED_IN_A_SPOT = 2
DIRECTIONS_TRIED = 4

Box = tuple[float, float, float, float]  # left, top, width, height


class Spot(NamedTuple):
    """Tokens that lie on top of each other, and where their shared label goes if there is room for it."""

    ids: list[int]
    x: float
    y: float
    label: str
    offset: tuple[float, float] | None


def _main_directions(rows: Array) -> list[Array]:
    """The principal components, by power iteration: the browser would need LAPACK for `np.linalg.svd`."""
    rest = rows - rows.mean(axis=0)
    directions = []
    for _ in range(DIRECTIONS_TRIED):
        spread = rest.T @ rest
        for _ in range(10):
            spread = spread @ spread / np.trace(spread) ** 2
        direction = spread @ np.linspace(1, 2, len(spread))
        direction /= np.sqrt(direction @ direction)
        rest = rest - np.outer(rest @ direction, direction)
        directions.append(direction)
    return directions


def _squared_distances(points: Array) -> Array:
    return ((points[:, None] - points) ** 2).sum(axis=-1)


@cache
def map_axes(model: Model) -> Array:
    """The two main directions that least often put unlike rows close together: (width, 2).

    They come from the unedited model, so that an edit moves one point and not the whole map.
    """
    rows = np.array(sorted(set(map(tuple, model.weights["embedding"].tolist()))))
    apart = _squared_distances(rows)
    planes = [np.stack(pair, axis=-1) for pair in combinations(_main_directions(rows), 2)]
    return min(
        planes, key=lambda plane: (apart / (_squared_distances(rows @ plane) + apart.mean() / 50)).sum()
    )


def places(scene: Scene) -> list[list[float]]:
    axes = map_axes(scene.base)
    points = scene["embedding"] @ axes
    both = np.concatenate([points, scene.base.weights["embedding"] @ axes])
    low, high = both.min(axis=0), both.max(axis=0)
    return ((points - low) / (high - low) * (np.array([WIDTH, HEIGHT]) - 2 * MARGIN) + MARGIN).tolist()


def spots(scene: Scene, by_importance: list[int]) -> list[Spot]:
    points = places(scene)
    groups: list[list[int]] = []
    for id in by_importance:
        x, y = points[id]
        near = (g for g in groups if abs(points[g[0]][0] - x) + abs(points[g[0]][1] - y) < SAME_SPOT)
        if group := next(near, None):
            group.append(id)
        else:
            groups.append([id])
    taken: list[Box] = [(points[group[0]][0] - 3, points[group[0]][1] - 3, 6, 6) for group in groups]
    found: list[Spot] = []
    for group in groups:
        label = " ".join(scene.vocabulary[id] for id in group[:NAMED_IN_A_SPOT])
        if more := len(group[NAMED_IN_A_SPOT:]):
            label = gettext("%(tokens)s +%(count)s more") % {"tokens": label, "count": more}
        x, y = points[group[0]]
        offset = _free_offset(x, y, len(label) * LETTER, taken)
        if not found:  # the first label is shown even if it covers a point
            offset = offset or _free_offset(x, y, len(label) * LETTER, [])
        if offset:
            taken.append((x + offset[0], y + offset[1], len(label) * LETTER, LINE))
        found.append(Spot(group, x, y, label, offset))
    return sorted(found, key=lambda spot: min(spot.ids))


def _free_offset(x: float, y: float, width: float, taken: list[Box]) -> tuple[float, float] | None:
    """From a point to the top left corner of a label that covers nothing."""
    beside = [(dx, dy - LINE / 2) for dy in (0, -7, 7) for dx in (9, -9 - width)]
    for dx, dy in [*beside, (-width / 2, -LINE - 4), (-width / 2, 4)]:
        left, top = x + dx, y + dy
        covers = (
            left < x0 + w and x0 < left + width and top < y0 + h and y0 < top + LINE for x0, y0, w, h in taken
        )
        if 0 <= left <= WIDTH - width and not any(covers):
            return dx, dy
    return None
