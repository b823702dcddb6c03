"""Who looks at whom: a head's pattern as arcs between the tokens, and as a grid."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from tinylm.arrays import Array
from tinylm.lab.grids import matrix
from tinylm.lab.rasters import deepest_weight
from tinylm.lab.scene import Scene
from tinylm.sampling import ranked
from tinylm.translation import gettext

LETTER, PADDING, NARROWEST = 9.6, 20, 42  # the room for a token, in pixels at the usual text size
HEIGHT = 64
FAINTEST, FAINTEST_OF_OTHERS = 0.01, 0.25
MOST_IN_A_TABLE = 6
WIDEST_LINE = 950  # beyond this, only some tokens of a trained model's text get arcs
NEIGHBOURS, FAVOURITES = 8, 4
ROWS_PICTURED = 32


class Arc(NamedTuple):
    path: str
    weight: float


def arc(start: float, end: float) -> str:
    if start == end:
        return f"M{start - 4:.0f} {HEIGHT}c-13 -26 21 -26 8 0"
    top = HEIGHT - (HEIGHT - 6) * 4 / 3 * min(1, 0.4 + abs(start - end) / 360)
    return f"M{start:.0f} {HEIGHT}C{start:.0f} {top:.0f} {end:.0f} {top:.0f} {end:.0f} {HEIGHT}"


def _room(token: str) -> float:
    return max(NARROWEST, len(token) * LETTER + PADDING)


def _with_gaps(positions: Sequence[int], count: int) -> Iterator[int | None]:
    """None stands for tokens that are left out."""
    for before, position in zip([-1, *positions], [*positions, count], strict=True):
        if position > before + 1:
            yield None
        if position < count:
            yield position


def _in_line(scene: Scene, weights: Array) -> Sequence[int]:
    """Of a long text: the selected token's neighbours, and the tokens that it looks at most."""
    if scene.is_hand_set or sum(map(_room, scene.tokens[: WIDEST_LINE // NARROWEST + 1])) <= WIDEST_LINE:
        return range(len(scene.ids))
    favourites = [key for key in ranked(weights, FAVOURITES).tolist() if weights[key] >= FAINTEST]
    return sorted({*scene.stretch(NEIGHBOURS, 0), *favourites})


def data(scene: Scene) -> dict[str, Any]:
    selected, name, rows = scene.position, scene.attention + "weights", scene.stretch(ROWS_PICTURED)
    patterns = scene.rows(name, rows)
    shown = _in_line(scene, patterns[scene.head, selected - rows.start])
    line = list(_with_gaps(shown, len(scene.ids)))
    tight = [PADDING if i is None else _room(scene.tokens[i]) for i in line]
    widths = [round(width * (1.5 if len(line) <= 8 else 1)) for width in tight]
    centres = {i: end - width / 2 for i, end, width in zip(line, accumulate(widths), widths, strict=True)}

    def arcs(head: int, query: int, faintest: float) -> list[Arc]:
        weights = patterns[head, query - rows.start].tolist()
        return [
            Arc(arc(centres[query], centres[key]), weights[key]) for key in shown if weights[key] >= faintest
        ]

    def drawn(head: int) -> dict[str, Any]:
        others = [query for query in shown if query != selected and None not in line]
        title, fits = gettext("the same as a grid"), len(scene.ids) <= MOST_IN_A_TABLE
        return {
            "index": head,
            "arcs": arcs(head, selected, FAINTEST),
            "others": "".join(
                each.path for query in others for each in arcs(head, query, FAINTEST_OF_OTHERS)
            ),
            "table": matrix(scene, name, head, title=title, masked=True, scale=1) if fits else None,
            "pattern": patterns[head, :, : rows.stop] if scene.hides_future else patterns[head],
        }

    return {
        "heads": [drawn(head) for head in (range(scene.heads) if scene.is_hand_set else [scene.head])],
        "scale": deepest_weight(rows.stop),
        "line": line,
        "rows": rows,
        "widths": widths,
        "least": round(sum(tight) * 0.88),
        "height": HEIGHT,
    }
