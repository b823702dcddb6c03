"""The list of what the reader has left in this browser: their text, their runs and their models."""

import json
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from tinylm.lab import supplies
from tinylm.lab.training.texts import BUILT_IN, Text

NAME, VERSION = "training-shelf", 1
MOST_RUNS = 5


class Entry(NamedTuple):
    """A model. One that came from a file has only a name and a size."""

    name: str
    parameters: int
    text: str = ""
    step: int | None = None
    held_out_loss: float | None = None


class SavedRun(NamedTuple):
    name: str
    source: str  # of its text


def lasts(*names: str) -> bool:
    """Whether these will be found after a reload, which takes the list too."""
    return not names or supplies.is_stored(NAME, *names)


@dataclass(frozen=True)
class Shelf:
    text: Text | None = None
    models: tuple[Entry, ...] = ()  # the newest first
    runs: tuple[SavedRun, ...] = ()  # likewise

    @classmethod
    def read(cls) -> "Shelf":
        try:
            found = json.loads(supplies.kept(NAME) or b"{}")
            if found["version"] == VERSION:
                text = found["text"] and Text(*found["text"])
                runs = tuple(SavedRun(*run) for run in found.get("runs", ()))
                return cls(text, tuple(Entry(*entry) for entry in found["models"]), runs)
        except (ValueError, KeyError, TypeError):
            pass  # nothing was kept, or nothing that this version can read
        return cls()

    def write(self) -> None:
        """Texts and runs that it no longer lists leave the storage."""
        for name in Shelf.read()._needed - self._needed:
            supplies.keep(name, None)
        supplies.keep(NAME, json.dumps({"version": VERSION, **vars(self)}).encode())

    @property
    def _needed(self) -> set[str]:
        chosen = [self.text.source] if self.text else []
        return {*chosen, *chain(*self.runs)} - BUILT_IN.keys()

    def with_run(self, run: SavedRun) -> "Shelf":
        others = (each for each in self.runs if each.name != run.name)
        return replace(self, runs=(run, *others)[:MOST_RUNS])

    def without(self, name: str) -> "Shelf":
        return replace(self, models=tuple(entry for entry in self.models if entry.name != name))

    def with_model(self, entry: Entry) -> "Shelf":
        return replace(self, models=(entry, *self.without(entry.name).models))
