"""Steps that compute. Each has its explanation (`operands`) and its gradient side by side."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.recording.moves import Pick
from tinylm.recording.steps import At, Operation, Spot, Step, before_broadcast, sum_to

# The gradient for each input, from the upstream gradient g, the result y and the inputs a and b.
SLOPES: dict[str, tuple[Callable[..., Array], ...]] = {
    "add": (lambda g, y, a, b: g, lambda g, y, a, b: g),
    "subtract": (lambda g, y, a, b: g, lambda g, y, a, b: -g),
    "multiply": (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    "divide": (lambda g, y, a, b: g / b, lambda g, y, a, b: -g * y / b),
    "power": (lambda g, y, a, b: g * b * a ** (b - 1), lambda g, y, a, b: g * y * np.log(a)),
    # A tie goes to b, so that ReLU is flat at 0.
    "maximum": (lambda g, y, a, b: np.where(a > b, g, 0), lambda g, y, a, b: np.where(a > b, 0, g)),
    "negative": (lambda g, y, a: -g,),
    "sqrt": (lambda g, y, a: g / (2 * y),),
    "exp": (lambda g, y, a: g * y,),
    "log": (lambda g, y, a: g / a,),
    "sin": (lambda g, y, a: g * np.cos(a),),
    "cos": (lambda g, y, a: -g * np.sin(a),),
    "tanh": (lambda g, y, a: g * (1 - y * y),),
}


class Elementwise(Operation):
    """Each cell comes from the cells in the same place."""

    def __init__(self, value: Any, *inputs: Step, code: str) -> None:
        super().__init__(value, *inputs)
        self.code = code

    def operands(self, at: At) -> list[Spot]:
        return [(x, before_broadcast(at, x.value.shape)) for x in self.inputs]

    def gradient(self, upstream: Array, which: int) -> Array:
        values = [x.value for x in self.inputs]
        return sum_to(values[which].shape, SLOPES[self.code][which](upstream, self.value, *values))


class Reduction(Operation):
    """A sum, mean or max along some axes."""

    def __init__(self, value: Any, x: Step, code: str, axis: int | tuple[int, ...] | None) -> None:
        super().__init__(value, x)
        self.code = code
        every = np.arange(x.value.ndim)
        self.axes = tuple((every if axis is None else every[np.atleast_1d(axis).astype(int)]).tolist())
        self.kept_shape = tuple(1 if axis in self.axes else size for axis, size in enumerate(x.value.shape))

    def operands(self, at: At) -> list[Spot]:
        x = self.inputs[0]
        spans: list[Any] = [(i,) for i in at]
        for axis in sorted(self.axes):
            replaced = len(at) == x.value.ndim  # with keepdims the axis is still there
            spans[axis : axis + replaced] = [range(x.value.shape[axis])]
        return [(x, term) for term in product(*spans)]

    def gradient(self, upstream: Array, which: int) -> Array:
        x = self.inputs[0].value
        upstream = upstream.reshape(self.kept_shape)
        if self.code == "max":  # equal winners share it
            won = x == self.value.reshape(self.kept_shape)
            return np.where(won, upstream / won.sum(self.axes, upstream.dtype, keepdims=True), 0)
        if self.code == "mean":
            upstream = upstream / (x.size // self.value.size)
        return np.broadcast_to(upstream, x.shape)


class Dot(Operation):
    """`a @ b`: each cell is a row of a times a column of b."""

    code = "dot"

    def operands(self, at: At) -> list[Spot]:
        a, b = self.inputs
        batch = list(at)
        column = [batch.pop()] if b.value.ndim > 1 else []
        row = [batch.pop()] if a.value.ndim > 1 else []
        in_a, in_b = (before_broadcast(tuple(batch), x.value.shape[:-2]) for x in self.inputs)
        pairs = (((a, (*in_a, *row, k)), (b, (*in_b, k, *column))) for k in range(a.value.shape[-1]))
        return [spot for pair in pairs for spot in pair]

    def gradient(self, upstream: Array, which: int) -> Array:
        a, b = (x.value for x in self.inputs)
        if b.ndim == 1:
            b, upstream = b[:, None], upstream[..., None]
        if a.ndim == 1:
            a, upstream = a[None, :], upstream[..., None, :]
        if b.ndim == 2:  # one product for the whole batch is faster than one for each item
            a, upstream = a.reshape(-1, a.shape[-1]), upstream.reshape(-1, b.shape[-1])
        found = sum_to(a.shape, upstream @ b.mT) if which == 0 else sum_to(b.shape, a.mT @ upstream)
        return found.reshape(self.inputs[which].value.shape)


class Where(Operation):
    """Each cell is taken from the first input where the condition holds, and from the second elsewhere."""

    code = "where"

    def __init__(self, value: Any, yes: Step, no: Step, condition: Array) -> None:
        super().__init__(value, yes, no)
        self.condition = np.broadcast_to(condition.astype(bool), self.value.shape)

    def operands(self, at: At) -> list[Spot]:
        chosen = self.inputs[0 if self.condition[at] else 1]
        return [(chosen, before_broadcast(at, chosen.value.shape))]

    def gradient(self, upstream: Array, which: int) -> Array:
        share = np.where(self.condition, upstream, 0) if which == 0 else np.where(self.condition, 0, upstream)
        return sum_to(self.inputs[which].value.shape, share)


class Lookup(Operation):
    """`table[ids]` with recorded ids. Unlike a move, it has a reason to give: the id chose the row."""

    code = "lookup"

    def __init__(self, rows: Pick, ids: Step) -> None:
        super().__init__(rows.value, rows)  # ids are whole numbers, so no gradient goes to them
        self.rows = rows
        self.ids = ids

    def operands(self, at: At) -> list[Spot]:
        return [(self.ids, at[: self.ids.value.ndim]), self.rows.origin(at)]

    def gradient(self, upstream: Array, which: int) -> Array:
        return upstream
