"""Who looks at whom: each head's pattern as arcs between the tokens, and as a grid."""

from itertools import accumulate
from typing import Any, NamedTuple

from tinylm.lab.grids import matrix
from tinylm.lab.scene import BLOCK, Scene
from tinylm.translation import gettext

WEIGHTS = BLOCK + "attention.weights"
LETTER, PADDING, NARROWEST = 9.6, 20, 42  # the room for a token, in pixels at the usual text size
HEIGHT = 64
FAINTEST, FAINTEST_OF_OTHERS = 0.01, 0.25
MOST_IN_A_TABLE = 6


class Arc(NamedTuple):
    path: str
    weight: float


def arc(start: float, end: float) -> str:
    if start == end:
        return f"M{start - 4:.0f} {HEIGHT}c-13 -26 21 -26 8 0"
    top = HEIGHT - (HEIGHT - 6) * 4 / 3 * min(1, 0.4 + abs(start - end) / 360)
    return f"M{start:.0f} {HEIGHT}C{start:.0f} {top:.0f} {end:.0f} {top:.0f} {end:.0f} {HEIGHT}"


def data(scene: Scene) -> dict[str, Any]:
    selected = scene.position
    stretch = 1.5 if len(scene.tokens) <= 8 else 1
    tight = [max(NARROWEST, len(token) * LETTER + PADDING) for token in scene.tokens]
    widths = [round(width * stretch) for width in tight]
    centres = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    heads = []
    for head, pattern in enumerate(scene[WEIGHTS].tolist()):
        own = [
            Arc(arc(centres[selected], centres[key]), weight) for key, weight in enumerate(pattern[selected])
        ]
        others = "".join(
            arc(centres[query], centres[key])
            for query, row in enumerate(pattern)
            for key, weight in enumerate(row)
            if weight >= FAINTEST_OF_OTHERS and query != selected
        )
        title = gettext("the same as a grid")
        fits = len(pattern) <= MOST_IN_A_TABLE
        heads.append(
            {
                "arcs": [each for each in own if each.weight >= FAINTEST],
                "others": others,
                "table": matrix(scene, WEIGHTS, head, title=title, masked=True, scale=1) if fits else None,
            }
        )
    return {"heads": heads, "widths": widths, "least": round(sum(tight) * 0.88), "height": HEIGHT}
