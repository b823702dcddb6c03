"""Run a whole model on recorded arrays."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tinylm.arrays import Array, Hook
from tinylm.model import Model
from tinylm.recording.array import Recorded, named, source


def record(
    model: Model, ids: Sequence[int] | Array, hook: Hook | None = None, prefix: str = ""
) -> dict[str, Recorded]:
    """Like `model.run`, but recorded, and with the weights, "ids", "places" and named constants too.

    `prefix` goes before the addresses of the results, to tell two runs apart.
    """
    checked = model.readable(ids)
    weights = {name: source(weight, name, "weight") for name, weight in model.weights.items()}
    trace = {
        **weights,
        "ids": source(checked.copy(), prefix + "ids", "text"),
        "places": source(np.arange(checked.shape[-1]), prefix + "places", "text"),
    }

    def with_names(part: Any) -> Any:
        """Arrays bound to a part of the architecture, such as the waves' speeds, go by their keywords."""
        if not isinstance(part, partial):
            return part
        bound = {key: named(key, x) for key, x in part.keywords.items() if isinstance(x, np.ndarray)}
        trace.update(bound)
        return partial(part, **{key: with_names(x) for key, x in part.keywords.items()} | bound)

    def watch(name: str, value: Array) -> Array:
        if hook is not None and (returned := hook(name, value)) is not None:
            value = returned
        trace[name] = named(prefix + name, value)
        return Recorded(trace[name].step)  # a second array, so that a later `x += y` leaves the trace alone

    parts = {key: with_names(part) for key, part in vars(model.architecture).items()}
    recording = replace(model, weights=weights, architecture=replace(model.architecture, **parts))
    recording.logits(trace["ids"], trace["places"], watch)
    return trace
