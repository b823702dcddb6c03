"""The reader's own run: starting and stopping it, keeping it safe, and making its result their model."""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from time import perf_counter
from zlib import crc32

from tinylm.lab import jobs, supplies
from tinylm.lab.training import saved_runs
from tinylm.lab.training.checkpoint import Checkpoint, look_at, words_of
from tinylm.lab.training.errors import LabTrainingError
from tinylm.lab.training.recipe import MOST_MEMORY, USUAL, Recipe
from tinylm.lab.training.run import Run
from tinylm.lab.training.shelf import Shelf
from tinylm.lab.training.texts import MOST_BYTES, Text
from tinylm.learned import to_files
from tinylm.rewriting import cached_by_code
from tinylm.training import Corpus, read_text, untrained
from tinylm.training.corpus import finish
from tinylm.translation import gettext

JOB = "training-run"
SAVE_SECONDS = 2.0
SHORT_TEXT = 100_000  # characters: few enough to read at once


def current() -> Run | None:
    """The run that this worker is doing, or else the one that an earlier worker left."""
    if job := jobs.find(JOB):
        assert isinstance(job.key, Run)
        return job.key
    return saved_runs.left_behind()


def is_running() -> bool:
    """Whether it will go on until it is paused."""
    job, run = jobs.find(JOB), current()
    return bool(job and job.is_running and run and run.until >= run.steps and not run.is_stepping)


def begin(recipe: Recipe | None) -> Run:
    """A new run. What can be refused at once is refused before the earlier run is given up."""
    if recipe is None:
        raise LabTrainingError("no_own_text")
    recipe.settings.check_memory(0, MOST_MEMORY)
    if recipe.text.characters <= SHORT_TEXT // 10:
        Corpus.of(recipe.text.read(), recipe.settings)
    return Run(recipe)


def advance(run: Run, by_one: bool) -> None:
    asked = run.until if run.is_stepping else run.step  # quick presses of Step add up
    run.until, run.is_stepping = min(asked + 1, run.steps) if by_one else run.steps, by_one
    job = jobs.find(JOB)
    if job and job.key is run and not job.is_done:
        job.is_running = True
    else:
        jobs.start(JOB, run, _work, run).follows_code = True


def pause() -> None:
    """Stop at the present step. The job goes on only to make a checkpoint of it."""
    if (job := jobs.find(JOB)) and (run := current()):
        run.until = run.step
        job.is_running &= run.is_prepared


def _work(run: Run) -> Iterator[None]:
    began = saved = perf_counter()
    first = run.step
    for made in run.work():
        checkpoint = made if isinstance(made, Checkpoint) else None
        if run.step == first:
            began, run.seconds_left = perf_counter(), 0
        elif checkpoint and perf_counter() > began + SAVE_SECONDS:
            run.seconds_left = math.ceil(
                (perf_counter() - began) / (run.step - first) * (run.steps - run.step)
            )
        if checkpoint and (checkpoint.step == 0 or perf_counter() > saved + SAVE_SECONDS):
            saved_runs.save(run)
            saved = perf_counter()
        yield
    last = run.checkpoints[-1]
    is_result = run.is_done or not run.is_stepping  # single steps would only fill the shelf
    if is_result and last.step and last.model and not last.name:
        supplies.then("use-trained", "", shelve(last.step))
    saved_runs.save(run)


def shelve(step: int) -> str:
    """Put the checkpoint of this step on the shelf, and return its name."""
    from tinylm.lab.training import own

    run = current()
    checkpoint = run and next((each for each in run.checkpoints if each.step == step), None)
    if not run or not checkpoint:
        raise LabTrainingError("weights_gone")
    if checkpoint.model:
        files = to_files(checkpoint.model, asdict(run.recipe.settings) | {"steps_done": checkpoint.step})
        checkpoint.name = own.keep(files, run.recipe.text.title, checkpoint.step, checkpoint.held_out_loss)
    if not checkpoint.name:
        raise LabTrainingError("weights_gone")
    return checkpoint.name


def take_text(name: str, data: bytes) -> None:
    """Make this the reader's own text, in place of the one before."""
    shelf = Shelf.read()
    if jobs.find(JOB) and (run := current()):  # it needs its text even before it is first saved
        shelf = shelf.with_run(saved_runs.entry(run))
    words = read_text(data, name or gettext("The pasted text"), MOST_BYTES)
    plain = words.encode()
    text = Text.of(words, f"training-text-{len(plain)}-{crc32(plain):08x}", name)
    supplies.keep(text.source, plain)
    replace(shelf, text=text).write()


@cached_by_code(1)
def before_training(recipe: Recipe) -> Run:
    """The run as it will begin, with a look at the random weights if that takes only a moment."""
    run, settings = Run(recipe), recipe.settings
    is_small = settings.layout(0).parameters <= USUAL.layout(0).parameters * 1.1
    if is_small and settings.tokenizer == "char" and recipe.text.characters <= SHORT_TEXT:
        text = recipe.text.read()
        corpus = Corpus.of(text, settings)
        model = untrained(corpus.tokenizer, settings)
        run.note_tokens(corpus)
        run.checkpoints = [finish(look_at(model, 0, corpus, finish(words_of(text))))]
    return run
