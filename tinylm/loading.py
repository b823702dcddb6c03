"""Load any model. The pages use `lab.models.load`, so that no link can reach a folder or the network."""

import os
import re

from tinylm import catalogue
from tinylm.arguments import number, string
from tinylm.model import Model

MAX_PARAMETERS = 1_000_000_000  # 4 GB as float32
HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def load(name: str | os.PathLike[str], *, max_parameters: int = MAX_PARAMETERS) -> Model:
    """A built-in model, else the checkpoint in this folder, else the one with this id on the Hub."""
    if not isinstance(name, os.PathLike) and string("name", name) in catalogue.MODELS:
        return catalogue.load(name)
    number("max_parameters", max_parameters)
    from tinylm.checkpoints.reading import read_model
    from tinylm.checkpoints.sources import locate

    return read_model(os.fspath(name), locate(name), max_parameters)
