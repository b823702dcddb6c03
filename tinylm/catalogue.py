"""The models that can be loaded by name."""

from collections.abc import Callable
from functools import cache

from tinylm.errors import InputError
from tinylm.handset import tiny
from tinylm.model import Model

MODELS: dict[str, Callable[[], Model]] = {"tiny": tiny.build}


@cache
def load(name: str) -> Model:
    """The model with this name. Its weights are read-only: `Model.edited` makes a changed copy."""
    if name not in MODELS:
        raise InputError("unknown_model", name=name, known=", ".join(MODELS))
    return MODELS[name]()
