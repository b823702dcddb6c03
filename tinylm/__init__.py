"""A language model in plain NumPy, small enough to read."""

from tinylm.catalogue import load
from tinylm.errors import InputError
from tinylm.model import Address, Model

__all__ = ["Address", "InputError", "Model", "load"]
