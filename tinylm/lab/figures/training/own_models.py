"""The models that the reader has trained in this browser."""

from collections.abc import Iterator
from typing import Any

from tinylm.lab import supplies
from tinylm.lab.models import OWN
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import Table
from tinylm.lab.training.shelf import Entry, Shelf, lasts
from tinylm.translation import gettext


def data(scene: Scene) -> dict[str, Any]:
    entries, name = Shelf.read().models, scene.model.name
    if name.startswith(OWN) and name not in {entry.name for entry in entries} and supplies.kept(name):
        entries = (Entry(name, scene.model.parameters), *entries)  # another tab wrote the shelf last
    return {"entries": entries, "is_stored": lasts(*(entry.name for entry in entries))}


def tables(scene: Scene) -> Iterator[Table]:
    yield [
        [gettext("model"), gettext("weights"), gettext("text"), gettext("step"), gettext("held-out loss")],
        *(["" if cell is None else cell for cell in entry] for entry in Shelf.read().models),
    ]
