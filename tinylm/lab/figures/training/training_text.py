"""The text to train on, and the tenth of it that is held out."""

from collections.abc import Iterator
from typing import Any

from tinylm.lab.scene import Scene
from tinylm.lab.tensors import Table
from tinylm.lab.training.recipe import chosen, chosen_text
from tinylm.lab.training.shelf import lasts
from tinylm.lab.training.texts import BUILT_IN, MOST_BYTES, OWN
from tinylm.translation import gettext


def data(scene: Scene) -> dict[str, Any]:
    source, text = chosen(scene.experiment.fields, "text"), chosen_text(scene.experiment.fields)
    return {
        "built_in": BUILT_IN,
        "source": source,
        "is_own": source == OWN,
        "text": text,
        "is_stored": text is None or lasts(text.source),
        "most_bytes": MOST_BYTES,
    }


def tables(scene: Scene) -> Iterator[Table]:
    if text := chosen_text(scene.experiment.fields):
        yield [
            [text.title, gettext("characters"), gettext("start")],
            [gettext("to learn from"), text.cut, text.start],
            [gettext("held out"), text.characters - text.cut, text.held_out],
        ]
