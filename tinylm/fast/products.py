"""An array whose products go to the kernel. Whatever is computed from it is such an array too."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tinylm.fast import kernel

FLOAT = np.dtype(np.float32)


def quick(array: Any) -> Any:
    """A view of an array that multiplies by the kernel. With no kernel, or no array, what was given."""
    return array.view(Quick) if kernel.running and type(array) is np.ndarray else array


def product(a: Any, b: Any) -> Any:
    """`a @ b`. NumPy is left other types, empty arrays, and shapes that do not fit, which it explains."""
    running = kernel.running
    if not (running and _suits(a) and _suits(b) and a.shape[-1] == b.shape[-2:][0]):
        return _like_numpy(np.matmul(a, b))
    left, right = a.shape, b.shape
    if len(right) == 1:
        return product(b, a[None].mT)[0]
    if len(left) == 1:
        return product(a[None], b)[..., 0, :]
    if len(right) == 2 < len(left):  # one tall product lays out b once for the whole batch
        return product(a.reshape(-1, left[-1]), b).reshape(*left[:-1], -1)
    batch = left[:-2]
    if batch != right[:-2]:
        batch = np.broadcast_shapes(batch, right[:-2])
        a, b = np.broadcast_to(a, batch + left[-2:]), np.broadcast_to(b, batch + right[-2:])
    out = Quick((*batch, left[-2], right[-1]), FLOAT)
    running.product(id(a), id(b), id(out), id(running.scratch))
    return out


def _suits(x: Any) -> bool:
    return isinstance(x, np.ndarray) and x.dtype == FLOAT and x.ndim > 0 and x.size > 0


def _like_numpy(result: Any) -> Any:
    """NumPy gives a number where it would give a subclass an array with no axes."""
    return result[()] if type(result) is Quick and not result.ndim else result


def _reduction(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args, **options: _like_numpy(method(self, *args, **options))


class Quick(np.ndarray):
    """It takes over `@`, and not `__array_ufunc__`, which would put Python in the way of every `+`."""

    __slots__ = ()

    def __matmul__(self, other: Any) -> Any:
        if not isinstance(other, np.ndarray) and hasattr(other, "__rmatmul__"):
            return NotImplemented  # packed weights and recording arrays know best
        return product(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return product(other, self)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        """Functions such as `np.where` would otherwise return a plain array."""
        if function is np.dot and not options and [np.ndim(x) in (1, 2) for x in args] == [True, True]:
            return args[0] @ args[1]
        return _like_numpy(quick(super().__array_function__(function, types, args, options)))

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def max(self, axis: Any = None, *args: Any, **options: Any) -> Any:
        """In Pyodide, finding where each row's top stands is three times as quick as finding what it is."""
        if not self._is_along_rows(axis, args, options) or self.size < 2000:
            return _like_numpy(super().max(axis, *args, **options))
        rows = self.reshape(-1, self.shape[-1])
        return rows[np.arange(len(rows)), rows.argmax(axis=-1)].reshape(*self.shape[:-1], 1)

    def mean(self, axis: Any = None, *args: Any, **options: Any) -> Any:
        """NumPy's own spends longer on its arguments than on one token's numbers."""
        if not self._is_along_rows(axis, args, options):
            return _like_numpy(super().mean(axis, *args, **options))
        return np.add.reduce(self, -1, keepdims=True) / self.shape[-1]

    def _is_along_rows(self, axis: Any, args: tuple[Any, ...], options: dict[str, Any]) -> bool:
        return axis == -1 and not args and options == {"keepdims": True} and _suits(self)

    sum, prod, std, var, min, any, all = (
        _reduction(getattr(np.ndarray, name)) for name in ("sum", "prod", "std", "var", "min", "any", "all")
    )
