"""Quick matrix products for the browser, where NumPy has no BLAS. See docs/architecture.md."""

from dataclasses import replace

import numpy as np

from tinylm.fast.layout import LAYOUT
from tinylm.fast.packed import Packed
from tinylm.fast.packing import Packer
from tinylm.fast.products import Quick, quick
from tinylm.model import Model, read_only

__all__ = ["LAYOUT", "Packed", "Packer", "Quick", "accelerated", "packed", "quick"]


def accelerated(model: Model) -> Model:
    """The same model, with every product of its forward pass going to the kernel where there is one."""
    return replace(model, weights=read_only({name: quick(w) for name, w in model.weights.items()}))


def packed(model: Model) -> Model:
    """A float32 model with its matrices rounded to 8 bits, as the browser holds it."""
    weights = {}
    for name, weight in model.weights.items():
        packer = Packer(name, weight.shape)
        packer.add(np.asarray(weight))
        weights[name] = packer.finish()
    return accelerated(replace(model, weights=weights))
