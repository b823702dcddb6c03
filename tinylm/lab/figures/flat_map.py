"""Rows of the embedding table flattened onto a plane, with labels that do not collide."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.scene import Scene
from tinylm.translation import gettext

WIDTH, HEIGHT, MARGIN = 400, 380, 36
LETTER, LINE = 7.4, 14  # the size of a label's characters
SAME_SPOT = 1.5
NAMED_IN_A_SPOT = 2
LONGEST_LABEL = 16
TILTS, FIRST_TILT = 60, 0.2

Box = tuple[float, float, float, float]  # left, top, width, height


class Spot(NamedTuple):
    """Tokens that lie on top of each other, and where their shared label goes if there is room for it."""

    ids: list[int]
    x: float
    y: float
    label: str
    offset: tuple[float, float] | None


def main_directions(rows: Array) -> list[Array]:
    """Two principal components, by power iteration: the browser would need LAPACK for `np.linalg.svd`.

    It works on the rows' products with each other, which are few however wide the model is.
    """
    rest = rows - rows.mean(axis=0)
    directions = []
    for _ in range(2):
        spread = rest @ rest.T
        for _ in range(10):
            spread /= np.trace(spread) or 1
            spread = spread @ spread
        direction = np.linspace(1, 2, len(spread)) ** 2 @ spread @ rest
        direction /= (
            np.copysign(np.sqrt(direction @ direction), direction @ np.linspace(1, 2, len(direction))) or 1
        )
        rest = rest - np.outer(rest @ direction, direction)
        directions.append(direction)
    return directions


def _squared_distances(points: Array) -> Array:
    products = points @ points.T
    return products.diagonal() + products.diagonal()[:, None] - 2 * products


def _unit(values: Array) -> Array:
    return values / (np.sqrt((values * values).sum()) or 1)


@lru_cache(maxsize=2)
def _map_axes(rows_as_bytes: bytes, width: int) -> Array:
    """The plane of the main directions, tilted until few unlike rows fall close together: (width, 2)."""
    rows = np.array(sorted(set(map(tuple, np.frombuffer(rows_as_bytes).reshape(-1, width).tolist()))))
    apart = _squared_distances(rows)
    near = apart.mean() / 100 or 1
    plane = np.stack(main_directions(rows), axis=-1)
    plane += np.sin(np.arange(plane.size)).reshape(-1, 2) / (5 * width**0.5)  # rows in one spot never part
    for size in np.linspace(FIRST_TILT, 0, TILTS):
        points = rows @ plane
        crowding = apart / (_squared_distances(points) + near) ** 2
        tilt = rows.T @ (crowding.sum(axis=1)[:, None] * points - crowding @ points)
        across, down = (plane + size * _unit(tilt - plane @ (plane.T @ tilt))).T
        across = _unit(across)
        plane = np.stack([across, _unit(down - across * (across @ down))], axis=-1)
    return plane


def places(scene: Scene, ids: Iterable[int]) -> dict[int, list[float]]:
    """The axes come from the unedited model, so that an edit moves one point and not the whole map."""
    in_order = np.array(sorted(ids))
    before, now = (
        np.asarray(model.weights["embedding"][in_order], float) for model in (scene.base, scene.model)
    )
    axes = _map_axes(before.tobytes(), scene.model.width)
    both = np.concatenate([now, before]) @ axes
    low, extent = both.min(axis=0), np.ptp(both, axis=0)
    points = (now @ axes - low) / np.where(extent, extent, 1) * (
        np.array([WIDTH, HEIGHT]) - 2 * MARGIN
    ) + MARGIN
    return dict(zip(in_order.tolist(), points.tolist(), strict=True))


def spots(scene: Scene, by_importance: list[int]) -> list[Spot]:
    points = places(scene, by_importance)
    groups: list[list[int]] = []
    for id in by_importance:
        x, y = points[id]
        near = (g for g in groups if abs(points[g[0]][0] - x) + abs(points[g[0]][1] - y) < SAME_SPOT)
        if group := next(near, None):
            group.append(id)
        else:
            groups.append([id])
    taken: list[Box] = [(points[group[0]][0] - 8, points[group[0]][1] - 3, 16, 6) for group in groups]
    found: list[Spot] = []
    for group in groups:
        label = " ".join(scene.vocabulary[id][:LONGEST_LABEL] for id in group[:NAMED_IN_A_SPOT])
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
