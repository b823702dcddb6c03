"""Jinja, set up the same way for the build, the browser and a notebook."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from tinylm import rewriting, translation
from tinylm.lab import axes, cells, digits, grids, limits, models, rasters, sheets, snippets
from tinylm.lab.figures import FIGURES, TEMPLATES
from tinylm.lab.scene import NothingToShow, Scene
from tinylm.lab.tensors import about
from tinylm.lab.typed_numbers import exact

FOLDER = Path(__file__).parent


def own_templates() -> BaseLoader:
    return FileSystemLoader(FOLDER)


def make_environment(loader: BaseLoader) -> Environment:
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n"],
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_callables(  # type: ignore[attr-defined]
        translation.gettext, translation.ngettext, newstyle=True
    )
    environment.filters |= {
        "digits": digits.digits,
        "trimmed": digits.trimmed,
        "in_full": cells.in_full,
        "percent": digits.percent,
        "exact": exact,
        "token": cells.token,
        "translated": translation.gettext,
        "thousands": "{:,}".format,
        "coordinate": lambda value: f"{value:.4g}" if abs(value) > 1e-3 else "0",
    }
    environment.globals |= {
        "language": translation.installed,
        "offer": models.offer,
        "MOST_PIXELS": rasters.MOST_PIXELS,
        "NARROW": grids.NARROW,
        "REWRITTEN": rewriting.FILE_PREFIX,
        "deepest": rasters.deepest,
        "sampled": rasters.sampled,
        "about": about,
        "limits": limits,
        "largest": grids.largest,
        "raster": rasters.raster,
        "does": snippets.does,
        "heading": snippets.heading,
        "token_button": snippets.token_button,
    }
    return environment


class Renderer:
    """Draws one scene. Its `names` are what a figure's template or a lesson can use."""

    def __init__(self, environment: Environment, scene: Scene) -> None:
        self.environment = environment
        self.scene = scene

    @cached_property
    def names(self) -> dict[str, Any]:
        with_scene: tuple[Callable[..., Any], ...] = (
            cells.number,
            cells.share,
            cells.shaded,
            grids.matrix,
            grids.token_window,
            sheets.sheet,
            axes.headings,
            axes.title_of,
            axes.head_title,
        )
        return {
            "scene": self.scene,
            "model": self.scene.model,
            "experiment": self.scene.experiment,
            "ATTENTION": self.scene.attention,
            "MLP": self.scene.mlp,
            "OUTPUT": self.scene.output,
            "FINAL": self.scene.final,
            "ui": self.environment.get_template("parts/controls.html").module,
            "draw": self.environment.get_template("parts/tensors.html").module,
            "figure": self.figure,
            "explained": self.explained,
            **{function.__name__: partial(function, self.scene) for function in with_scene},
        }

    def explained(self) -> object:
        """The answer to the reader's "why?"."""
        from tinylm.lab import why  # not needed to start

        return why.answer(self.scene.experiment)

    def block(self, template_name: str, block: str, /, **names: Any) -> Markup:
        template = self.environment.get_template(template_name)
        return Markup("".join(template.blocks[block](template.new_context(self.names | names))).strip())

    def figure(self, name: str, /, **options: Any) -> Markup:
        """A figure in its frame. With no token to draw, it says what to do instead."""
        template = TEMPLATES[name]
        part = partial(self.block, template)
        try:
            names = FIGURES[name](self.scene, **options)
            body, caption = part("body", **names), part("caption", **names)
        except NothingToShow:
            body, caption = self.block("parts/empty.html", "body"), Markup()
        width = part("width") if "width" in self.environment.get_template(template).blocks else ""
        return self.names["draw"].frame(name, width, part("title"), body, caption)
