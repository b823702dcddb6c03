"""Checked changes to an Experiment, shared by the reader's actions and by links."""

from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import groupby

import numpy as np

from tinylm.addresses import Address
from tinylm.errors import InputError
from tinylm.lab import limits
from tinylm.lab.experiment import Experiment
from tinylm.lab.models import NAME, at_hand, load, speller
from tinylm.lab.typed_numbers import read_number, read_whole


def whole_text(experiment: Experiment) -> str:
    """The reader's text followed by what the model wrote."""
    if not experiment.written:
        return experiment.text
    tokenizer = speller(experiment.model)
    if tokenizer.keeps_spaces:  # and a character may be spread over several tokens
        return experiment.text + tokenizer.decode(experiment.written)
    return (experiment.text.rstrip() + "".join(map(tokenizer.spell, experiment.written))).lstrip()


def with_model(experiment: Experiment, name: str) -> Experiment:
    """Change the model. Ids mean nothing to another model, so what was written becomes plain text."""
    weights = load(name).weights
    if name == experiment.model:
        return experiment
    text = whole_text(experiment)[-limits.TEXT_CHARACTERS :]
    slide = {key: value for key, value in experiment.choices.items() if key.startswith("lecture")}
    moved = replace(experiment, model=name, text=text, written=(), choices=slide, question=None)
    moved = replace(moved, off=_outside_blocks(moved.off), averaged=_outside_blocks(moved.averaged))
    if waiting := experiment.edits.get(name):  # they may have come in a link, with no model to check them by
        fitting = {c: v for c, v in waiting.items() if c.name in weights and c.is_cell_of(weights[c.name])}
        moved = _with_cells(moved, name, fitting)
    top_k = experiment.sampler.top_k  # it may cut nothing from a smaller vocabulary
    return moved if top_k is None else with_setting(moved, "top_k", str(top_k))


def _outside_blocks(parts: frozenset[Address]) -> frozenset[Address]:
    """Blocks differ between models."""
    return frozenset(part for part in parts if "." not in part.name)


def with_parts(experiment: Experiment, parts: Set[Address], mode: str) -> Experiment:
    """Put these parts "on", at "zero" or at their "mean". A link must still be able to hold them all."""
    off = experiment.off | parts if mode == "zero" else experiment.off - parts
    averaged = experiment.averaged | parts if mode == "mean" else experiment.averaged - parts
    if mode in ("zero", "mean") and len(off) + len(averaged) >= limits.CHOICES:
        raise InputError("too_many_parts", limit=limits.CHOICES - 1)
    return replace(experiment, off=off, averaged=averaged)


def with_field(experiment: Experiment, name: str, text: str) -> Experiment:
    fields = {**experiment.fields, name: well_formed(text[: limits.TEXT_CHARACTERS])}
    if len(fields) > limits.FIELDS:
        raise InputError("too_many", limit=limits.FIELDS)
    return replace(experiment, fields=fields)


def with_code(experiment: Experiment, name: str, source: str) -> Experiment:
    """Hold the reader's source for a function. It does not run for being here. No source drops it."""
    if len(source) > limits.CODE_CHARACTERS:
        raise InputError("code_too_long", limit=f"{limits.CODE_CHARACTERS:,}")
    code = {key: text for key, text in {**experiment.code, name: well_formed(source)}.items() if text}
    if len(code) > limits.FIELDS:
        raise InputError("too_many", limit=limits.FIELDS)
    return replace(experiment, code=code)


def with_place(experiment: Experiment, name: str, link: str) -> Experiment:
    """Hold the state of a lesson's figure. No link drops it."""
    places = {key: each for key, each in {**experiment.places, name: link}.items() if each}
    if len(places) > limits.PLACES:
        raise InputError("too_many", limit=limits.PLACES)
    room = limits.LINK_CHARACTERS // 5  # with more, the reader's own link might not open
    if sum(map(len, places.values())) > room:
        raise InputError("places_too_long")
    return replace(experiment, places=places)


def well_formed(text: str) -> str:
    """Half an emoji becomes "?"."""
    return text.encode(errors="replace").decode()


def read_weight(typed: str) -> float:
    return read_number(typed, -limits.WEIGHT, limits.WEIGHT)


def with_edits(experiment: Experiment, edits: Mapping[Address, float], model: str) -> Experiment:
    """Lay edits over a model's weights. One that restores the original value is no longer an edit.

    Those for a model that is not loaded are kept as they are, and do not make the page ask for it.
    """
    laid = {**experiment.edits.get(model, {}), **edits}
    if (base := load(model) if model == experiment.model else at_hand(model)) is None:
        return _with_cells(experiment, model_name(model), laid)
    base.edited(edits)  # refuses an address that is not a weight
    for name, group in groupby(sorted(edits), lambda cell: cell.name):
        cells = list(group)  # read together: one at a time is slow for a packed weight
        originals = np.asarray(base.weights[name][tuple(np.transpose([cell.at for cell in cells]))])
        for cell, original in zip(cells, originals, strict=True):
            if edits[cell] == original:
                del laid[cell]
    return _with_cells(experiment, model, laid)


def model_name(text: str) -> str:
    if not NAME.fullmatch(text):
        load(text)  # refuses it, and names the models that there are
    return text


def _with_cells(experiment: Experiment, model: str, edits: Mapping[Address, float]) -> Experiment:
    by_model = {**experiment.edits, model: edits}
    return replace(experiment, edits={name: cells for name, cells in by_model.items() if cells})


def with_setting(experiment: Experiment, setting: str, typed: str) -> Experiment:
    """Change one setting of the sampler."""
    sampler = experiment.sampler
    match setting:
        case "temperature":
            sampler = replace(sampler, temperature=read_number(typed, 0, limits.TEMPERATURE))
        case "top_k":
            count = read_whole(typed, 1, limits.WHOLE_NUMBER)
            cuts = count < len(load(experiment.model).tokenizer.vocabulary)
            sampler = replace(sampler, top_k=count if cuts else None)
        case "top_p":
            sampler = replace(sampler, top_p=read_number(typed, 0, 1))
        case "seed":
            sampler = replace(sampler, seed=read_whole(typed, 0, limits.WHOLE_NUMBER))
    return replace(experiment, sampler=sampler)
