"""An Experiment as the fragment of a link, and back. `docs/formats.md` describes the format."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote, unquote_plus

from tinylm.addresses import EVERY, Address
from tinylm.errors import InputError
from tinylm.lab import limits
from tinylm.lab.changes import (
    model_name,
    read_weight,
    with_code,
    with_edits,
    with_field,
    with_model,
    with_place,
    with_setting,
)
from tinylm.lab.experiment import Experiment, Question
from tinylm.lab.models import load
from tinylm.lab.typed_numbers import exact
from tinylm.sampling import Sampler

VERSION = 2  # version 1 lacks "mean", "field", "code", "place" and "*", and reads the same
SETTINGS = ("temperature", "top_k", "top_p", "seed")
FINGERPRINT_DIGITS = 16
MISSING_MODEL = ("unknown_model", "own_model_missing")  # these are no damage to the link

_NAME = re.compile(r"[a-z][A-Za-z0-9_.]{0,79}")


def write_link(experiment: Experiment) -> str:
    """The version comes last, and "until=v" promises it, so that a link that has lost its end is noticed."""
    details = list(_details(experiment))
    promise = [("until", "v")] if details else []
    fields = [("model", experiment.model), ("text", experiment.text), *promise, *details, ("v", str(VERSION))]
    return "&".join(f"{key}={quote(value, safe=':,;/*')}" for key, value in fields)


def written_edits(model: str, edits: Mapping[Address, float]) -> Iterator[str]:
    """The value of a link's "edit" for each edited weight, in a fixed order."""
    for name, cells in groupby(sorted(edits), lambda address: address.name):
        yield f"{model}:{name}:" + ";".join(f"{_commas(cell.at)},{exact(edits[cell])}" for cell in cells)


def _details(experiment: Experiment) -> Iterator[tuple[str, str]]:
    if experiment.written:
        yield "written", _commas(experiment.written)
    for model, edits in sorted(experiment.edits.items()):
        yield from (("edit", value) for value in written_edits(model, edits))
    for model, fingerprint in sorted(experiment.needs.items()):
        yield "needs", f"{model}:{fingerprint}"
    for part in sorted(experiment.off):
        yield "off", str(part).removesuffix(":")
    for part in sorted(experiment.averaged):
        yield "mean", str(part).removesuffix(":")
    yield from (("code", f"{name}:{source}") for name, source in sorted(experiment.code.items()))
    yield from (("field", f"{name}:{text}") for name, text in sorted(experiment.fields.items()))
    for setting in SETTINGS:
        if (value := getattr(experiment.sampler, setting)) != getattr(Sampler(), setting):
            yield setting, exact(value)
    if not experiment.greedy:
        yield "pick", "random"
    if experiment.token is not None:
        yield "token", str(experiment.token)
    if experiment.choices:
        yield "show", ",".join(f"{name}:{value}" for name, value in sorted(experiment.choices.items()))
    if question := experiment.question:
        yield "why", "/".join(map(str, (question.address, *question.operands)))
    yield from (("place", f"{name}:{link}") for name, link in sorted(experiment.places.items()))


def zeroing(model: str, name: str) -> str:
    """The value of a link's "edit" that fills a weight with zeros."""
    cells = zip(*load(model).weights[name].nonzero(), strict=True)
    return f"{model}:{name}:" + ";".join(f"{_commas(at)},0" for at in cells)


def _commas(numbers: tuple[int, ...]) -> str:
    return ",".join(map(str, numbers))


def read_link(link: str, start: Experiment | None = None) -> Experiment:
    """Open a whole link or a fragment. What it does not mention stays as in `start`."""
    if len(link) > limits.LINK_CHARACTERS:
        raise InputError("link_too_long", limit=f"{limits.LINK_CHARACTERS:,}")
    fragment = re.sub(r"^[^#&]*#" if "://" in link[:12] else "^#", "", link)
    # Mail leaves a sentence's punctuation on the end of a link, and some editors escape its ampersands.
    fragment = re.sub(r"(&v=[0-9]+)[.,;!?)\]]+$", r"\1", fragment.replace("&amp;", "&"))
    fields = [part.partition("=") for part in fragment.split("&") if part]
    if len(fields) > limits.LINK_FIELDS:
        raise InputError("link_mangled", part="".join(fields[limits.LINK_FIELDS])[:40])
    versions = [int(value) for key, _, value in fields if key == "v" and re.fullmatch("[0-9]{1,9}", value)]
    if max(versions, default=VERSION) > VERSION:
        raise InputError("link_too_new")
    if not versions and ("until", "=", "v") in fields:
        raise InputError("link_cut_short")
    experiment = start or Experiment()
    # The model and the text come first, since a change of either clears what rests on it.
    for key, equals, value in sorted(fields, key=lambda field: (field[0] != "model", field[0] != "text")):
        try:
            if not equals or re.search(r"%[0-9A-Fa-f]?$", value):
                raise ValueError("cut short")
            experiment = _with_key(experiment, key, unquote_plus(value, errors="strict"))
        except ValueError as error:
            if isinstance(error, InputError) and error.code in MISSING_MODEL:
                raise
            raise InputError("link_mangled", part=(key + equals + value)[:40]) from error
    return experiment


def has_too_much_text(link: str) -> bool:
    """Whether opening this link keeps only the end of its text."""
    texts = re.findall(r"(?:^|[#&])text=([^&]*)", link[: limits.LINK_CHARACTERS])
    return any(len(unquote_plus(text)) > limits.TEXT_CHARACTERS for text in texts)


def _with_key(experiment: Experiment, key: str, value: str) -> Experiment:
    match key:
        case "model":
            return with_model(experiment, value)
        case "text":
            return replace(experiment, text=value[-limits.TEXT_CHARACTERS :], written=(), token=None)
        case "v" if value in ("1", "2"):
            return experiment
        case "until" if value == "v":
            return experiment
        case "needs" if found := re.fullmatch(f"(.+):([0-9a-f]{{{FINGERPRINT_DIGITS}}})", value):
            return replace(experiment, needs={**experiment.needs, model_name(found[1]): found[2]})
        case "written" if value.count(",") < limits.WRITTEN_TOKENS:
            checked = load(experiment.model).tokenizer.checked
            return replace(experiment, written=tuple(map(checked, _indices(value))))
        case "edit":
            model, name, cells = value.split(":")
            entries = (cell.rpartition(",") for cell in cells.split(";"))
            edits = {Address(name, _indices(at)): read_weight(typed) for at, _, typed in entries}
            return with_edits(experiment, edits, model)
        case "off" if len(experiment.off) < limits.CHOICES:
            return replace(experiment, off=experiment.off | {read_address(value)} if value else frozenset())
        case "mean" if len(experiment.averaged) < limits.CHOICES:
            parts = experiment.averaged | {read_address(value)} if value else frozenset()
            return replace(experiment, averaged=parts)
        case "field" | "code" if ":" in value:
            name, _, text = value.partition(":")
            return (with_code if key == "code" else with_field)(experiment, _name(name), text)
        case "place" if found := re.fullmatch(r"([\w.-]{1,200}):(.*)", value):
            return with_place(experiment, found[1], found[2])
        case setting if setting in SETTINGS:
            return with_setting(experiment, setting, value)
        case "pick" if value in ("random", "likeliest"):
            return replace(experiment, greedy=value == "likeliest")
        case "token":
            return replace(experiment, token=_index(value))
        case "show" if value.count(",") + len(experiment.choices) < limits.CHOICES:
            pairs = (choice.split(":") for choice in value.split(","))
            chosen = {_name(name): _index(number) for name, number in pairs}
            return replace(experiment, choices={**experiment.choices, **chosen})
        case "why" if value.count("/") <= limits.QUESTION_DEPTH:
            address, *operands = value.split("/")
            return replace(experiment, question=Question(read_address(address), tuple(map(_index, operands))))
    raise ValueError(key)


def _name(text: str) -> str:
    if not _NAME.fullmatch(text):
        raise ValueError(text)
    return text


def _index(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ValueError(text)
    return int(text)


def _indices(text: str) -> tuple[int, ...]:
    return tuple(map(_index, text.split(","))) if text else ()


def read_address(text: str) -> Address:
    name, _, at = text.partition(":")
    return Address(_name(name), tuple(EVERY if i == "*" else _index(i) for i in at.split(",")) if at else ())
