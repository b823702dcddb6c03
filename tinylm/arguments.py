"""Checks on what a caller passes in, so that a slip is named where it is made and not deep inside NumPy."""

import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from tinylm.addresses import Address
from tinylm.arrays import Array, Weights
from tinylm.errors import InputError

LARGEST_WEIGHT = 1e38  # within float32
AN_EDIT = {("embedding", (7, 2)): 3.0}


def wrong(code: str, name: str, value: object, **more: object) -> InputError:
    """The value is quoted as Python writes it, so that "3" can be told from 3."""
    return InputError(code, name=name, value=reprlib.repr(value), **more)


def is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def whole(name: str, value: Any) -> int:
    if not is_whole(value):
        raise wrong("needs_whole", name, value)
    return int(value)


def count(name: str, value: Any) -> int:
    if whole(name, value) < 0:
        raise wrong("negative", name, value)
    return int(value)


def number(name: str, value: Any) -> float:
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, int | float):
        raise wrong("needs_number", name, value)
    return value


def string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong("needs_string", name, value)
    return value


def listed(name: str, values: Any) -> list[Any]:
    """A string or an Address can be looped over too, but is one thing."""
    if (
        isinstance(values, str | Address)
        or not isinstance(values, Iterable)
        or getattr(values, "ndim", 1) == 0
    ):
        raise wrong("needs_list", name, values)
    return list(values)


def addresses(name: str, parts: Any) -> list[Address]:
    for part in (parts := listed(name, parts)):
        if not isinstance(part, Address):
            raise wrong("needs_parts", name, part)
    return parts


def index(name: str, value: int, size: int) -> int:
    """An index from 0, given one that may count from the end."""
    if not -size <= whole(name, value) < size:
        raise InputError("no_such_part", axis=name, index=value, last=size - 1)
    return int(value) % size


def hook_result(name: str, value: Array, returned: Any) -> Array:
    """What a hook returned for `value`. None leaves it as it was, and a number or a row fills it."""
    if returned is None or returned is value:
        return value
    if getattr(returned, "shape", None) == np.shape(value):
        return returned
    try:
        return np.full_like(value, returned)
    except (TypeError, ValueError):
        found = f"shape {returned.shape}" if hasattr(returned, "shape") else reprlib.repr(returned)
        raise InputError("bad_hook_result", name=name, shape=np.shape(value), value=found) from None


def cells_by_weight(
    edits: Mapping[Address, float], weights: Weights
) -> dict[str, dict[tuple[int, ...], float]]:
    """Sort edits by the weight that they change. Each must put a finite number in one cell."""
    if not isinstance(edits, Mapping):
        raise wrong("bad_edit", "edits", edits, example=AN_EDIT)
    cells: dict[str, dict[tuple[int, ...], float]] = {}
    for key, value in edits.items():
        match key:
            case (str(name), tuple(at)) if all(map(is_whole, at)):
                address = f"{name}:{','.join(map(str, at))}"
            case _:
                raise wrong("bad_edit", "edits", {key: value}, example=AN_EDIT)
        if name not in weights or not Address(name, at).is_cell_of(weights[name]):
            raise InputError("unknown_weight", address=address)
        if not abs(number(address, value)) < LARGEST_WEIGHT:
            raise wrong("needs_number", address, value)
        cells.setdefault(name, {})[at] = value
    return cells
