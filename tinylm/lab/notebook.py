"""The site's figures in a notebook. `docs/python.md` has examples."""

import os
import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from tinylm import catalogue
from tinylm.addresses import Address
from tinylm.arguments import index, string, wrong
from tinylm.errors import InputError
from tinylm.lab import models
from tinylm.lab.changes import read_weight, well_formed, with_edits, with_setting
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import FIGURES
from tinylm.lab.link import write_link
from tinylm.lab.rendering import FOLDER, Renderer, make_environment, own_templates
from tinylm.lab.scene import LONGEST_TEXT, Scene
from tinylm.lab.spreadsheets import figure_csv
from tinylm.lab.typed_numbers import exact
from tinylm.loading import load
from tinylm.model import Model
from tinylm.sampling import Sampler

SHARED_STYLES = ("theme", "controls", "figure", "tensors")
SCOPE = ".tinylm-figure:not(#tinylm)"  # as strong as an id, to outrank the notebook's own rules for tables

_environment = cache(lambda: make_environment(own_templates()))


@dataclass(frozen=True, repr=False)
class Figure:
    name: str
    _renderer: Renderer

    @property
    def _ready(self) -> Renderer:
        """Another model of the same name may have been shown since."""
        models.add(self._renderer.scene.base)
        return self._renderer

    @property
    def html(self) -> str:
        """The figure with its styles, which reach nothing outside it. It needs no script."""
        drawn = re.sub(r'<a href="[^"]*"', "<a", self._ready.figure(self.name))  # there is no site here
        return f'<div class="tinylm-figure"><style>{_styles()}</style>{drawn}</div>'

    @property
    def csv(self) -> str:
        return figure_csv(self._ready, self.name)

    @property
    def link(self) -> str:
        """Put this after the address of any page of a site to go on from here."""
        return "#" + write_link(self._renderer.scene.experiment)

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        scene = self._renderer.scene
        return f"<figure {self.name!r} of {scene.model.name!r} reading {scene.text!r}>"


def show(
    model: Model | str,
    text: str,
    figure: str = "pipeline",
    *,
    token: int = -1,
    layer: int = 0,
    head: int = 0,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float = 1.0,
    seed: int = 0,
) -> Figure:
    """One of the site's figures, drawn from this model's own weights. `token` is the selected position."""
    if isinstance(model, str | os.PathLike):
        model = load(model)
    if not isinstance(model, Model):
        raise wrong("needs_model", "model", model)
    text = well_formed(string("text", text))
    if string("figure", figure) not in FIGURES:
        raise InputError("unknown_figure", name=figure, known=", ".join(FIGURES))
    count = min(len(model.tokenizer.encode(text)), model.context, LONGEST_TEXT)
    if not count:
        raise InputError("no_tokens")
    choices = {"head": index("head", head, model.architecture.heads)}
    if layer := index("layer", layer, model.architecture.layers):
        choices["layer"] = layer
    experiment = Experiment(
        model.name,
        text,
        sampler=Sampler(temperature, top_k, top_p, seed),
        token=index("token", token, count),
        choices=choices,
    )
    for setting, value in {"temperature": temperature, "seed": seed}.items():
        with_setting(experiment, setting, str(value))  # refuses what the link could not carry
    if model.name in catalogue.MODELS:
        experiment = with_edits(experiment, _edits(model), model.name)
    else:  # there is no original at hand to compare it with
        models.add(model)
    return Figure(figure, Renderer(_environment(), Scene(experiment)))


def _edits(model: Model) -> dict[Address, float]:
    """How a built-in model differs from the original, however it came to."""
    base = load(model.name)
    if _parts(model) != _parts(base):
        raise InputError("cannot_show", name=model.name)
    return {
        Address(name, at): read_weight(exact(weight[at]))
        for name, weight in model.weights.items()
        for at in map(tuple, np.argwhere(weight != base.weights[name]).tolist())
    }


def _parts(model: Model) -> object:
    shapes = {name: weight.shape for name, weight in model.weights.items()}
    return model.architecture, model.tokenizer, model.context, shapes


@cache
def _styles() -> str:
    """The site's styles, nested in the scope. A notebook's idea of a rem may not be the site's."""
    shared = [FOLDER / f"parts/{name}.css" for name in ("notebook", *SHARED_STYLES)]
    files = [*shared, *sorted(FOLDER.glob("figures/**/*.css")), FOLDER / "parts/still.css"]
    css = re.sub(r"/\*.*?\*/", "", "".join(file.read_text("utf-8") for file in files), flags=re.DOTALL)
    css = re.sub(r"([\d.]+)rem\b", lambda found: f"{float(found[1]) * 16:g}px", css)
    return f"{SCOPE} {{{css.replace(':root', '&')}}}"
