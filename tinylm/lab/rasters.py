"""A matrix as a small picture."""

import numpy as np
from markupsafe import Markup

from tinylm.arrays import Array
from tinylm.lab.digits import LEVELS, shade
from tinylm.lab.grids import largest


def raster(values: Array, masked: bool = False) -> Markup:
    """A matrix as SVG squares of side 1. One path for each shade keeps the DOM small."""
    levels = np.rint(values / largest(values) * LEVELS).astype(int).tolist()
    squares: dict[int, list[str]] = {}
    for row, line in enumerate(levels):
        for column, level in enumerate(line):
            if level:
                squares.setdefault(level, []).append(f"M{column} {row}h1v1h-1z")
    height, width = values.shape
    paths = [f'<path class="p0" d="M0 0h{width}v{height}H0z"/>']
    if masked:
        paths.append(f'<path class="masked" d="M1 0{"v1h1" * (width - 1)}V0z"/>')
        starts = np.linspace(1, width, 14)[:-1]
        stripes = "".join(f"M{x:.2f} 0L{width} {width - x:.2f}" for x in starts)
        paths.append(f'<path class="hatch" d="{stripes}"/>')
    paths += [
        f'<path class="{shade(level, LEVELS)}" d="{"".join(d)}"/>' for level, d in sorted(squares.items())
    ]
    if max(height, width) <= 12:
        gaps = [f"M{x} 0v{height}" for x in range(1, width)] + [f"M0 {y}h{width}" for y in range(1, height)]
        paths.append(f'<path class="gaps" d="{"".join(gaps)}"/>')
    return Markup("".join(paths))
