"""Numbers that vary from student to student, and are the same on every platform."""

import math
import random
import unicodedata
import zlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from tinylm.arrays import Array

Item = TypeVar("Item")
MOST_DRAWN = 100_000


def plain_id(student: str) -> str:
    """Case, spacing and full-width digits make no difference."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def seed_of(student: str) -> int:
    return zlib.crc32(plain_id(student).encode(errors="replace")) % 1_000_000_000


class Dice:
    """Everything rests on `random()`: Python promises its sequence, but not that of `choice` or NumPy's."""

    def __init__(self, *key: object) -> None:
        self._next = random.Random(repr(key)).random

    def whole(self, low: int, high: int) -> int:
        return low + int(self._next() * (high - low + 1))

    def some(self, items: Sequence[Item], count: int) -> list[Item]:
        """Different places of the sequence, in any order."""
        if count > len(items):
            raise ValueError(f"there are not {count} different values to draw")
        places: dict[int, None] = {}
        while len(places) < count:
            places[self.whole(0, len(items) - 1)] = None
        return [items[place] for place in places]

    def wholes(self, *shape: int, low: int = -3, high: int = 3) -> Array:
        if math.prod(shape) > MOST_DRAWN:
            raise ValueError(f"an array may hold at most {MOST_DRAWN:,} random numbers")
        return np.array([self.whole(low, high) for _ in range(math.prod(shape))]).reshape(shape)

    def numbers(self, *shape: int, low: float = -3, high: float = 3) -> Array:
        """With one decimal."""
        return self.wholes(*shape, low=round(low * 10), high=round(high * 10)) / 10

    def shares(self, count: int) -> Array:
        """Whole hundredths that sum to 1."""
        return np.diff([0, *sorted(self.some(range(1, 100), count - 1)), 100]) / 100
