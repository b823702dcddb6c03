"""The types that the forward pass is written in, and how its dotted names nest."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
else:
    Array = np.ndarray

Hook: TypeAlias = Callable[[str, Array], Array]
Weights: TypeAlias = Mapping[str, Array]
Trace: TypeAlias = dict[str, Array]


def unchanged(name: str, value: Array) -> Array:
    """The hook that does nothing."""
    return value


def hook_under(hook: Hook, part: str) -> Hook:
    """The hook as one part of the model calls it: "scores" arrives as "attention.scores"."""
    return lambda name, value: hook(f"{part}.{name}", value)


def weights_under(weights: Weights, part: str) -> Weights:
    """The weights of one part of the model, by their short names: "attention.key" becomes "key"."""
    prefix = f"{part}."
    return {name.removeprefix(prefix): value for name, value in weights.items() if name.startswith(prefix)}
