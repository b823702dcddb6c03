"""`tinylm train`."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from site_builder import model_folder, training_run
from site_builder.errors import BuildError
from tinylm.errors import InputError
from tinylm.training import Corpus, Diverged, Settings, Snapshot, Trainer, read_text
from tinylm.training.settings import CHOICES

LARGEST_TEXT = 200 * 10**6  # bytes, of all the files together
STOPPED = 130  # the shell's exit status for Ctrl-C


def setting(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """An option for one of the `Settings`. It is None unless given, so that --resume can tell."""
    default = getattr(Settings, name)
    kind = click.Choice(CHOICES[name]) if name in CHOICES else type(default)
    return click.option(f"--{name}", type=kind, help=f"{help}  [default: {default}]")


@click.command()
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="DIR", help="Save it here.")
@setting("tokenizer", "Cut the text into characters, words, or pieces that it learns.")
@setting("layers", "Transformer blocks.")
@setting("heads", "Attention heads in each block.")
@setting("width", "Numbers in each token's vector.")
@setting("context", "The most tokens that it reads at once.")
@setting("batch", "Stretches of text in each step.")
@setting("steps", "Steps to take.")
@setting("seed", "The same seed gives the same model.")
@setting("rate", "The learning rate at its highest.")
@setting("optimiser", "Muon learns more from a step, and takes longer over it.")
@setting("merges", "Merges to learn, for bpe.")
@setting("words", "The most words to know, for word.")
@click.option("--resume", is_flag=True, help="Carry on with the run that was stopped in DIR.")
@click.option("--overwrite", is_flag=True, help="Replace a model that tinylm trained in DIR.")
def train(files: tuple[Path, ...], out: Path, resume: bool, overwrite: bool, **options: Any) -> None:
    """Train a model on UTF-8 text files. The last tenth of the text is held out, to test it on."""
    if resume and overwrite:
        raise click.UsageError("Give --resume or --overwrite, not both.")
    given = {name: value for name, value in options.items() if value is not None}
    try:
        model_folder.check_free(out, may_replace_model=resume or overwrite)
        trainer = _resumed(files, out, given) if resume else _fresh(files, Settings(**given))
        model_folder.save(out, {})  # so that a folder that cannot be written is known before the work
        _run(trainer, out)
    except (InputError, BuildError, OSError) as error:
        raise click.ClickException(str(error)) from error
    except MemoryError:
        raise click.ClickException("Out of memory. Choose a smaller batch, context or width.") from None


def _fresh(files: tuple[Path, ...], settings: Settings) -> Trainer:
    settings.check_memory(1, _memory())  # before the slow part, and again when the vocabulary is known
    corpus = Corpus.of(_text(files), settings)
    settings.check_memory(len(corpus.tokenizer.vocabulary), _memory())
    return Trainer(settings, corpus)


def _resumed(files: tuple[Path, ...], out: Path, given: dict[str, Any]) -> Trainer:
    if not (out / model_folder.RESUME).is_file():
        raise BuildError(f"{out} holds no unfinished run to resume.")
    snapshot = (out / model_folder.RESUME).read_bytes()
    settings = Snapshot.from_bytes(snapshot).settings
    for name, value in given.items():
        if value != getattr(settings, name):
            raise BuildError(f"The run in {out} has --{name} {getattr(settings, name)}, which cannot change.")
    return Trainer.resume(snapshot, Corpus.of(_text(files), settings))


def _text(files: tuple[Path, ...]) -> str:
    """The files in order, each starting on a new line."""
    texts, room = [], LARGEST_TEXT
    for file in files:
        with file.open("rb") as stream:
            data = stream.read(room + 1)
        if (room := room - len(data)) < 0:
            raise BuildError(f"With {file}, the text is over the limit of {LARGEST_TEXT // 10**6} MB.")
        texts.append(read_text(data, click.format_filename(file)))
    return "".join(text if text.endswith("\n") else text + "\n" for text in texts[:-1]) + texts[-1]


def _run(trainer: Trainer, out: Path) -> None:
    assert trainer.corpus is not None
    corpus, shown = trainer.corpus, click.format_filename(out)
    click.echo(
        f"{len(corpus.training):,} tokens to learn from and {len(corpus.held_out):,} held out, "
        f"of {len(corpus.tokenizer.vocabulary):,} kinds. "
        f"The model has {trainer.model.parameters:,} parameters."
    )
    with _asked_to_stop() as stop:
        try:
            for _ in training_run.steps(trainer, out):
                if stop.is_set() and not trainer.is_done:
                    training_run.save(trainer, out)
                    click.echo(
                        f"Stopped at step {trainer.steps_done}, and saved in {shown}. --resume carries on."
                    )
                    raise click.exceptions.Exit(STOPPED)
        except Diverged:
            training_run.save(trainer, out)
            raise
    click.echo(f"Saved in {shown}")
    click.echo("To put it in a course, list that folder under models in site.toml.")
    if len(corpus.held_out) > training_run.TOKENS_AT_THE_END:
        click.echo(f"Testing on {training_run.TOKENS_AT_THE_END:,} tokens from all over the held-out text")
    click.echo(f"validation loss {trainer.held_out_loss(training_run.TOKENS_AT_THE_END):.3f}")


@contextmanager
def _asked_to_stop() -> Iterator[threading.Event]:
    """Let Ctrl-C, or a polite kill, wait for the end of the step. A second one does not wait."""
    asked = threading.Event()
    kinds = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()

    def ask(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    before = {kind: signal.signal(kind, ask) for kind in kinds}
    try:
        yield asked
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)


def _memory() -> int:
    """This machine's memory in bytes. Windows does not say, and is taken to have 16 GB."""
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else 16 * 10**9
