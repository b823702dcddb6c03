"""The models that a page can run: those built in, and those that the shell has brought."""

import gc
import re

from tinylm import catalogue
from tinylm.errors import InputError
from tinylm.lab import supplies
from tinylm.lab.models.stock import HUB_OFFERS, Offer, offer, offers
from tinylm.lab.supplies import Wanted, service
from tinylm.loading import HUB_ID
from tinylm.model import Model
from tinylm.tokenizers import Tokenizer

__all__ = ["HUB_OFFERS", "NAME", "Offer", "add", "at_hand", "load", "offer", "offers", "tokenizer"]

# A built-in model or a folder in the site; a Hub id; or a reader's folder, with a checksum of its files.
NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95}|~[0-9a-f]{8})?", re.ASCII)
OWN = "own-"  # begins the name of a model that the reader trained

_brought: dict[str, Model] = {}
_tokenizers: dict[str, Tokenizer] = {}
_leaving: dict[str, Tokenizer] = {}  # of models that have made room for the next one


def load(name: str) -> Model:
    """The model with this name. If it is not here yet, the shell is asked for it."""
    if model := at_hand(name):
        return model
    if re.fullmatch(OWN + "[0-9a-f]{8}", name) and not offer(name):
        if supplies.has_shell and supplies.kept(name) is None:
            raise Wanted("model", name)
        from tinylm.lab.training import own

        return own.load(name)
    if NAME.fullmatch(name) and (HUB_ID.fullmatch(name) or "~" in name or offer(name)):
        raise Wanted("model", name)
    raise InputError("unknown_model", name=name[:80], known=", ".join(catalogue.MODELS))


def at_hand(name: str) -> Model | None:
    return catalogue.load(name) if name in catalogue.MODELS else _brought.get(name)


def add(model: Model) -> None:
    _brought[model.name] = model


def tokenizer(name: str) -> Tokenizer | None:
    """A model's tokenizer. None until the reader has fetched it, alone or with its model."""
    if model := at_hand(name):
        return model.tokenizer
    is_stored = (offered := offer(name)) and offered.has_tokenizer
    if is_stored and name not in _tokenizers:
        raise Wanted("tokenizer", name)
    if supplies.has_shell and not is_stored:  # the reader has removed it
        _tokenizers.pop(name, None)
    return _tokenizers.get(name)


def speller(name: str) -> Tokenizer:
    """The tokenizer of a model's own tokens. Moving on from a model needs this much of it, and no more."""
    return _leaving.get(name) or load(name).tokenizer


def add_tokenizer(name: str, brought: Tokenizer) -> None:
    _tokenizers[name] = brought


@service
def release_models(in_use: str, data: bytes = b"") -> None:
    """Free all but one, which may be yet to come. The shell can bring the others again from its store."""
    _leaving.clear()
    for name in _brought.keys() - {in_use}:
        _leaving[name] = _brought.pop(name).tokenizer
    if at_hand(in_use):
        _leaving.clear()
    gc.collect()  # a scene refers to itself


@service
def begin_reading(task: str, data: bytes) -> object:
    """The other services of a reading are registered by this import, which start-up does not need."""
    from tinylm.lab.models.receiving import begin

    return begin(task)


@service
def adopt_model(name: str, archive: bytes) -> str:
    from tinylm.lab.training import own

    return own.adopt(archive)
