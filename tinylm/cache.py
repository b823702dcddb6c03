"""The key/value cache: all that a new token needs from earlier ones is their keys and values."""

import numpy as np

from tinylm.arrays import Array

KEYS_AND_VALUES = (".attention.keys", ".attention.values")  # how the names of what is kept end


class KeyValueCache:
    """A hook that puts the keys and values of earlier passes before those of this one."""

    def __init__(self, room: int) -> None:
        self.room = room  # the most positions that it will hold
        self.length = 0
        self._kept: dict[str, Array] = {}

    def advance(self, count: int) -> Array:
        """Begin a pass over the next `count` tokens, and return their positions."""
        self.length += count
        return np.arange(self.length - count, self.length)

    def __call__(self, name: str, value: Array) -> Array:
        if not name.endswith(KEYS_AND_VALUES):
            return value
        *heads, count, head_size = value.shape
        if name not in self._kept:
            self._kept[name] = np.empty_like(value, shape=(*heads, self.room, head_size), order="C")
        so_far = self._kept[name][..., : self.length, :]
        so_far[..., -count:, :] = value
        return so_far
