"""Checked changes to an Experiment, shared by the reader's actions and by links."""

from collections.abc import Mapping
from dataclasses import replace

from tinylm.catalogue import load
from tinylm.lab import limits
from tinylm.lab.experiment import Experiment
from tinylm.lab.typed_numbers import read_number, read_whole
from tinylm.model import Address


def whole_text(experiment: Experiment) -> str:
    """The reader's text followed by what the model wrote."""
    if not experiment.written:
        return experiment.text
    spell = load(experiment.model).tokenizer.spell
    return (experiment.text.rstrip() + "".join(map(spell, experiment.written))).lstrip()


def with_model(experiment: Experiment, name: str) -> Experiment:
    """Change the model. Ids mean nothing to another model, so what was written becomes plain text."""
    if load(name).name == experiment.model:
        return experiment
    text = whole_text(experiment)[-limits.TEXT_CHARACTERS :]
    off = frozenset(part for part in experiment.off if "." not in part.name)  # blocks differ between models
    slide = {key: value for key, value in experiment.choices.items() if key.startswith("lecture")}
    moved = replace(experiment, model=name, text=text, written=(), off=off, choices=slide, question=None)
    top_k = experiment.sampler.top_k  # it may cut nothing from a smaller vocabulary
    return moved if top_k is None else with_setting(moved, "top_k", str(top_k))


def read_weight(typed: str) -> float:
    return read_number(typed, -limits.WEIGHT, limits.WEIGHT)


def with_edits(experiment: Experiment, edits: Mapping[Address, float], model: str) -> Experiment:
    """Lay edits over a model's weights. One that restores the original value is no longer an edit."""
    base = load(model)
    base.edited(edits)  # refuses an address that is not a weight
    laid = {**experiment.edits.get(model, {}), **edits}
    real = {cell: value for cell, value in laid.items() if value != base.weights[cell.name][cell.at]}
    by_model = {**experiment.edits, model: real}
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
