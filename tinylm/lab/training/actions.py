"""The training page's actions and services. Each imports what it needs, so that start-up pays for none."""

from binascii import b2a_base64
from dataclasses import replace

from tinylm.lab import models
from tinylm.lab.actions import action
from tinylm.lab.changes import with_field, with_model
from tinylm.lab.experiment import Experiment
from tinylm.lab.scene import NothingToShow, Scene
from tinylm.lab.supplies import ask_again, service, then
from tinylm.lab.training.by_hand import TINY, Example, with_weights
from tinylm.lab.typed_numbers import exact

CHECKPOINT = "checkpoint"  # the choice of which one to look at. Without it, figures follow the latest


@action
def descend(experiment: Experiment, name: str, value: str) -> Experiment:
    """One step on `tiny`. The weight on view stays on view, though another may now be steeper."""
    try:
        example = Example(Scene(experiment))
    except NothingToShow:
        return experiment
    if example.problem:
        return experiment
    choices = {**experiment.choices, "slope": example.cells.index(example.watched)}
    return with_weights(replace(experiment, choices=choices), example.after(example.rate))


@action
def scramble(experiment: Experiment, name: str, value: str) -> Experiment:
    from tinylm.lab.training import relearning

    return relearning.moved_to(experiment, experiment.choices.get("scramble", 0) % 1000 + 1, 0)


@action
def relearn(experiment: Experiment, name: str, index: str) -> Experiment:
    """Go to one moment on the way from a scramble, or else to the next."""
    from tinylm.lab.training import relearning

    if not (moments := relearning.so_far(experiment)):
        return experiment
    return relearning.moved_to(experiment, experiment.choices["scramble"], int(index or len(moments)))


@action
def set_training(experiment: Experiment, setting: str, typed: str) -> Experiment:
    from tinylm.lab.training.recipe import PREFIX, read_setting

    value = read_setting(setting, typed)
    return with_field(experiment, PREFIX + setting, exact(value) if setting == "rate" else str(value))


@action
def usual_training(experiment: Experiment, name: str, value: str) -> Experiment:
    from tinylm.lab.training.recipe import MENUS, PREFIX, TYPED

    settings = {PREFIX + setting for setting in (*MENUS, *TYPED)}
    return replace(
        experiment, fields={key: text for key, text in experiment.fields.items() if key not in settings}
    )


@action
def train(experiment: Experiment, how: str, value: str) -> Experiment:
    """Go "on" with the run or take one "step" of it, starting one if need be; start "anew"; or "pause"."""
    from tinylm.lab.training import studio
    from tinylm.lab.training.recipe import chosen_recipe

    run = studio.current()
    if how == "pause":
        studio.pause()
    elif how == "anew" or run is None or not run.is_done:
        if how == "anew" or run is None:
            run = studio.begin(chosen_recipe(experiment.fields))
        studio.advance(run, by_one=how == "step")
    return _looking_at(experiment, None)


@action
def look_back(experiment: Experiment, name: str, index: str) -> Experiment:
    from tinylm.lab.training import studio

    run = studio.current()
    return _looking_at(experiment, int(index) if run and int(index) < len(run.checkpoints) - 1 else None)


@action
def use_checkpoint(experiment: Experiment, name: str, step: str) -> Experiment:
    from tinylm.lab.training import studio

    return use_trained(experiment, "", studio.shelve(int(step)))


@action
def use_trained(experiment: Experiment, name: str, model: str) -> Experiment:
    """Change to a model of the reader's own, and to its own prompt if their text would mean little to it."""
    moved, trained = with_model(experiment, model), models.load(model)
    pieces = trained.tokenizer.split(moved.text)
    is_unfit = 2 * sum(piece.id is None for piece in pieces) >= len(pieces)
    if trained.labels.prompt and (is_unfit or moved.text == Experiment().text):
        moved = replace(moved, text=trained.labels.prompt, token=None)
    return _looking_at(moved, experiment.choices.get(CHECKPOINT))


@action
def delete_trained(experiment: Experiment, name: str, model: str) -> Experiment:
    from tinylm.lab.training import own

    left = with_model(experiment, TINY) if experiment.model == model else experiment
    own.forget(model)
    return replace(left, edits={key: cells for key, cells in left.edits.items() if key != model})


@action
def start_mishap(experiment: Experiment, preset: str, value: str) -> Experiment:
    from tinylm.lab.training import mishaps

    mishaps.start(preset)
    return experiment


@service
def training_text(name: str, data: bytes) -> None:
    """Take a file that the reader chose or dropped, or with no name, a text that they pasted."""
    from tinylm.lab.training import studio
    from tinylm.lab.training.texts import OWN

    studio.take_text(name, data)
    then("set-training", "text", OWN)


@service
def kept_elsewhere(name: str, data: bytes) -> bool:
    """Another tab has stored this. If it is the shelf, this tab would otherwise write its old one over it."""
    from tinylm.lab.training import shelf

    if name == shelf.NAME or name.startswith(models.OWN):
        ask_again(name)
    return name == shelf.NAME


@service
def trained_model(name: str, data: bytes) -> str:
    """The file to download, as base64."""
    from tinylm.lab.training import own

    return b2a_base64(own.zipped(name), newline=False).decode()


def _looking_at(experiment: Experiment, index: int | None) -> Experiment:
    choices = {key: value for key, value in experiment.choices.items() if key != CHECKPOINT}
    return replace(experiment, choices=choices if index is None else {**choices, CHECKPOINT: index})
