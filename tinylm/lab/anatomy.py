"""Which functions a model is put together from, so that the pages describe and quote what it really runs."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tinylm.arrays import Array, Weights
from tinylm.forward import relu
from tinylm.model import Architecture

Function = Callable[..., Any]


class Anatomy(NamedTuple):
    """Each function goes by the name that `code()` takes, such as "parts.gelu". A missing part is ""."""

    embed: str
    block: str
    attention: str
    norm: str
    mlp: str
    activation: str
    activate: Function  # that activation itself
    positions: str  # "waves", "learned" or "rotary"
    constants: Weights  # the "speeds" of waves or rotary positions, and the waves' "phases"

    @property
    def turning_speeds(self) -> Array | None:
        """Of rotary positions, for each pair of columns."""
        return self.constants["speeds"] if self.positions == "rotary" else None

    @property
    def is_gated(self) -> bool:
        return self.mlp == "parts.gated_mlp"

    @property
    def is_parallel(self) -> bool:
        return self.block == "parts.parallel_block"

    @property
    def has_thresholds(self) -> bool:
        return self.mlp == "forward.mlp"


def _bound(part: Any) -> Iterator[tuple[str, Any]]:
    """Everything that is bound to a part by keyword, at any depth."""
    for keyword, value in part.keywords.items() if isinstance(part, partial) else ():
        yield keyword, value
        yield from _bound(value)


def _name(part: Function | None) -> str:
    while isinstance(part, partial):
        part = part.func
    return f"{part.__module__.removeprefix('tinylm.')}.{part.__name__}" if part else ""


def anatomy_of(architecture: Architecture) -> Anatomy:
    bound = dict(_bound(architecture.block))
    embed, block = _name(architecture.embed), _name(architecture.block)
    has_plain_mlp = block == "forward.transformer_block"
    speeds = bound.get("speeds")
    return Anatomy(
        embed,
        block,
        attention=_name(bound.get("look")) or "forward.attention",
        norm=_name(bound.get("norm")),
        mlp="forward.mlp" if has_plain_mlp else _name(bound.get("think")),
        activation="forward.relu" if has_plain_mlp else _name(bound.get("activate")),
        activate=bound.get("activate", relu),
        positions="waves" if embed == "forward.embed" else "learned" if speeds is None else "rotary",
        constants={
            key: x for key, x in (*bound.items(), *_bound(architecture.embed)) if isinstance(x, np.ndarray)
        },
    )
