"""The models that can be loaded by name."""

from collections.abc import Callable
from functools import cache

from tinylm.errors import InputError
from tinylm.handset import readable, tiny
from tinylm.model import Model

MODELS: dict[str, Callable[[], Model]] = {"tiny": tiny.build, "readable": readable.build}


@cache
def load(name: str) -> Model:
    """The model with this name. Its weights are read-only: `Model.edited` makes a changed copy."""
    if name not in MODELS:
        raise InputError("unknown_model", name=name, known=", ".join(MODELS))
    return MODELS[name]()
