"""What a reader can do. A control names an action, and passes it two strings: a name and a value."""

import random
from collections.abc import Callable
from dataclasses import replace

from tinylm.addresses import Address
from tinylm.arguments import cells_by_weight
from tinylm.chat import stop_ids
from tinylm.errors import InputError
from tinylm.lab import course, limits
from tinylm.lab.changes import (
    read_weight,
    well_formed,
    whole_text,
    with_edits,
    with_field,
    with_model,
    with_parts,
    with_setting,
)
from tinylm.lab.experiment import Experiment, Question
from tinylm.lab.link import read_address, read_link
from tinylm.lab.models import load
from tinylm.lab.registry import Registry
from tinylm.lab.scene import Scene
from tinylm.lab.typed_numbers import read_whole
from tinylm.sampling import Sampler
from tinylm.tokenizers import Tokenizer

Action = Callable[[Experiment, str, str], Experiment]
ACTIONS = Registry[Action]()

LONGEST_CHARACTER = 4  # bytes, and so tokens


def action(function: Action) -> Action:
    ACTIONS.add(function.__name__.replace("_", "-"), function, function.__module__)
    return function


@action
def type_text(experiment: Experiment, name: str, text: str) -> Experiment:
    kept = well_formed(text[-limits.TEXT_CHARACTERS :])
    return experiment if kept == whole_text(experiment) else replace(experiment, text=kept, written=())


@action
def add_token(experiment: Experiment, name: str, id: str) -> Experiment:
    tokenizer = load(experiment.model).tokenizer
    spelled, before = tokenizer.spell(int(id)), whole_text(experiment)
    if tokenizer.keeps_spaces:  # a token may be part of a character, which only its id can stand for
        return add_next(experiment, "", id)
    return type_text(experiment, "", ((before.rstrip() if spelled[0] == " " else before) + spelled).lstrip())


@action
def use_model(experiment: Experiment, name: str, model: str) -> Experiment:
    return with_model(experiment, model)


@action
def change(experiment: Experiment, name: str, fragment: str) -> Experiment:
    """Set what the fragment mentions, and keep the rest."""
    return read_link(fragment, experiment)


@action
def try_out(experiment: Experiment, name: str, fragment: str) -> Experiment:
    """The same, except that an example with its own text starts from the original model.

    What a lesson says of an example would not hold with the edits of the examples before it.
    """
    if "&text=" in f"&{fragment}":
        experiment = reset(with_model(experiment, read_link(fragment, experiment).model), "", "")
    return read_link(fragment, experiment)


@action
def open_link(experiment: Experiment, name: str, link: str) -> Experiment:
    return read_link(link, course.setup.start)


@action
def select(experiment: Experiment, name: str, position: str) -> Experiment:
    """Select a token. Figures that had been moved elsewhere turn to it again."""
    kept = {key: value for key, value in experiment.choices.items() if not key.startswith("at.")}
    return replace(experiment, token=int(position), choices=kept)


@action
def choose(experiment: Experiment, name: str, value: str) -> Experiment:
    return read_link(f"show={name}:{value}", experiment)


@action
def choose_typed(experiment: Experiment, name: str, typed: str) -> Experiment:
    return choose(experiment, name, str(read_whole(typed, 0, limits.WHOLE_NUMBER)))


@action
def set_weight(experiment: Experiment, address: str, typed: str) -> Experiment:
    return with_edits(experiment, {read_address(address): read_weight(typed)}, experiment.model)


def _weight_at(experiment: Experiment, address: str) -> Address:
    """A control may be left over from another model."""
    cell = read_address(address)
    cells_by_weight({cell: 0.0}, load(experiment.model).weights)  # refuses an address that is not a weight
    return cell


@action
def nudge_weight(experiment: Experiment, address: str, step: str) -> Experiment:
    cell = _weight_at(experiment, address)
    value = float(str(Scene(experiment)[cell.name][cell.at])) + float(step)  # float32 as it is printed
    return set_weight(experiment, address, f"{round(value, 10):.12g}")


@action
def restore_weight(experiment: Experiment, address: str, value: str) -> Experiment:
    cell = _weight_at(experiment, address)
    return set_weight(experiment, address, repr(float(load(experiment.model).weights[cell.name][cell.at])))


@action
def reset(experiment: Experiment, name: str, value: str) -> Experiment:
    """Put this model back as it came. The text stays."""
    others = {model: edits for model, edits in experiment.edits.items() if model != experiment.model}
    return replace(
        experiment, edits=others, off=frozenset(), averaged=frozenset(), code={}, sampler=Sampler()
    )


@action
def switch(experiment: Experiment, part: str, value: str) -> Experiment:
    """Replace a part by zeros, or stop doing so."""
    address = read_address(part)
    return with_parts(experiment, {address}, "on" if address in experiment.off else "zero")


@action
def average(experiment: Experiment, part: str, value: str) -> Experiment:
    """Replace a part by its mean, or stop doing so."""
    address = read_address(part)
    return with_parts(experiment, {address}, "on" if address in experiment.averaged else "mean")


@action
def fill(experiment: Experiment, name: str, text: str) -> Experiment:
    """Keep what the reader typed into one of a figure's fields."""
    return with_field(experiment, name, text)


@action
def set_sampling(experiment: Experiment, setting: str, typed: str) -> Experiment:
    return with_setting(experiment, setting, typed)


@action
def reseed(experiment: Experiment, name: str, value: str) -> Experiment:
    return with_setting(experiment, "seed", str(random.SystemRandom().randrange(100_000)))


@action
def write(experiment: Experiment, pick: str, value: str) -> Experiment:
    """Add one token: the "likeliest", a "random" one, a "fresh" draw with a new seed, or as last chosen."""
    if pick == "fresh":
        experiment = reseed(experiment, "", "")
    scene = Scene(experiment)
    if not scene.ids:
        raise InputError("no_tokens")
    if stop_ids(scene.model.tokenizer).intersection(experiment.written[-1:]):
        raise InputError("finished")
    greedy = pick == "likeliest" if pick else experiment.greedy
    sampler = Sampler(temperature=0) if greedy else experiment.sampler
    chosen = sampler.choose(scene.row("logits", scene.last).astype(float), len(scene.all_ids))
    return _with_written(experiment, (*experiment.written, chosen))


@action
def add_next(experiment: Experiment, name: str, id: str) -> Experiment:
    return _with_written(experiment, (*experiment.written, load(experiment.model).tokenizer.checked(int(id))))


@action
def unwrite(experiment: Experiment, name: str, value: str) -> Experiment:
    return _with_written(experiment, experiment.written[:-1])


@action
def branch(experiment: Experiment, position: str, id: str) -> Experiment:
    """Put another token at this position, and drop what came after."""
    scene = Scene(experiment)
    before = scene.all_ids[: scene.cut + int(position)]
    typed = len(scene.all_ids) - len(experiment.written)
    if len(before) < typed:
        typed = _spellable(scene.model.tokenizer, before)
        experiment = replace(experiment, text=scene.model.tokenizer.decode(before[:typed]))
    return _with_written(experiment, (*before[typed:], scene.model.tokenizer.checked(int(id))))


def _spellable(tokenizer: Tokenizer, ids: list[int]) -> int:
    """How many of these can become plain text. The last few may be only part of a character."""
    counts = range(len(ids), -1, -1)[:LONGEST_CHARACTER]
    return next((n for n in counts if tokenizer.encode(tokenizer.decode(ids[:n])) == ids[:n]), len(ids))


def _with_written(experiment: Experiment, written: tuple[int, ...]) -> Experiment:
    if len(written) > limits.WRITTEN_TOKENS:
        raise InputError("written_enough", limit=limits.WRITTEN_TOKENS)
    return replace(experiment, written=written, token=None)


@action
def ask(experiment: Experiment, address: str, operands: str) -> Experiment:
    """Ask "why?" of a number, or of the operand that "0/2" leads to from it. No address closes the panel."""
    if not address:
        return replace(experiment, question=None)
    steps = tuple(int(step) for step in operands.split("/") if step)
    return replace(experiment, question=Question(read_address(address), steps))
