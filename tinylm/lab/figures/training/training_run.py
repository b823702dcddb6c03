"""The reader's run: its controls, its curves, what it writes, and where its heads look."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tinylm.lab.figures.training.runs import checkpoint_tables, curves, shown
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import Table
from tinylm.lab.training import saved_runs, studio
from tinylm.lab.training.recipe import MENUS, USUAL, chosen_recipe, chosen_settings
from tinylm.lab.training.shelf import Shelf
from tinylm.translation import gettext


def data(scene: Scene) -> dict[str, Any]:
    run, checkpoint, index, has_begun, problem = shown(scene)
    fields, own = scene.experiment.fields, run.recipe.settings
    on_shelf = {entry.name for entry in Shelf.read().models}
    return {
        "run": run,
        "at": checkpoint,
        "index": index,
        "has_begun": has_begun,
        "problem": problem,
        "is_running": studio.is_running(),
        "is_outdated": has_begun and run.recipe != chosen_recipe(fields),
        "is_stored": saved_runs.is_stored(),
        "may_use": bool(checkpoint and checkpoint.step and (checkpoint.model or checkpoint.name in on_shelf)),
        "drawn": curves(run),
        "patterns": np.array(checkpoint.patterns) / 100 if checkpoint else None,
        "parameters": own.layout(run.vocabulary).parameters if run.vocabulary else 0,
        "settings": chosen_settings(fields),
        "usual": USUAL,
        "menus": MENUS,
    }


def tables(scene: Scene) -> Iterator[Table]:
    run, checkpoint, *_ = shown(scene)
    yield from checkpoint_tables([run])
    for layer, heads in enumerate(checkpoint.patterns if checkpoint else ()):
        for head, rows in enumerate(heads):
            corner = gettext("attention in percent, layer %(layer)s, head %(head)s") % {
                "layer": layer,
                "head": head,
            }
            yield [
                [corner, *run.tokens],
                *([token, *row] for token, row in zip(run.tokens, rows, strict=True)),
            ]
