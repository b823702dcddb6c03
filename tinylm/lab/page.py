"""A page as regions: the stretches of HTML that change with the scene, and can be drawn one by one.

A page's template has the blocks "title", "opening" and "main", and one for each of its regions, named
"r" and a number. Other regions, such as the bar's, are blocks of "chrome.html".
"""

import math
import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from jinja2 import Environment
from markupsafe import Markup

from tinylm.catalogue import MODELS
from tinylm.lab import course
from tinylm.lab.axes import parts_off
from tinylm.lab.cells import share, token
from tinylm.lab.code.panel import REGIONS, Bench
from tinylm.lab.figures import HELPERS
from tinylm.lab.figures.merges import merged_pieces
from tinylm.lab.link import zeroing
from tinylm.lab.places import READER, Places
from tinylm.lab.rendering import Renderer
from tinylm.lab.scene import NothingToShow, Scene

_TERM = re.compile(r'<span data-term="([a-z0-9-]+)">([^<]*)</span>')


def page_titles(environment: Environment) -> dict[str, str]:
    """The site's pages in order. The builder writes them into the template "pages.html"."""
    return vars(environment.get_template("pages.html").module)["PAGES"]


class _NotYet(Exception):
    """The page has as many figures as were asked for."""


class Page(Renderer):
    def __init__(
        self, environment: Environment, scene: Scene, name: str, places: Places | None = None
    ) -> None:
        super().__init__(environment, scene)
        self.name, self.places = name, places or Places(scene)
        self.template = f"pages/{name}.html"
        self.figures_to_draw = math.inf
        self.undrawn: list[str] = []
        self.names |= {
            "page": name,
            "pages": page_titles(environment),
            "models": MODELS,
            "course": course.setup,
            "region": self.placed_region,
            "pinned": self.pinned,
            "within": self.within,
            "part": self.block,
            "code": self.code,
            "exercise": lambda id: self.block("exercises/places.html", "one", id=id),
            "glossary": partial(self.block, "glossary.html", "all"),
            "is_in_place": self.places.current != READER,
            "bench": Bench(scene),
            "favourite": self.favourite,
            "parts_off": partial(parts_off, scene),
            "merged_pieces": partial(merged_pieces, scene),
            "zeroed": partial(zeroing, scene.model.name),
            **{name: partial(helper, scene) for name, helper in HELPERS.items()},
        }

    def whole(self, figures: float = math.inf) -> dict[str, str]:
        """From the figure after so many, regions are left empty, and listed in `undrawn`."""
        page = self._in(READER)
        page.figures_to_draw, page.undrawn = figures, self.undrawn
        parts = {name: _without_dead_links(page.lesson(name)) for name in ("opening", "main")}
        title, site = str(page.lesson("title")), course.setup.title
        page.figures_to_draw = math.inf
        return {"title": title if title == site else f"{title} · {site}", **parts}

    def region(self, name: str) -> Markup:
        """A sentence about the tokens vanishes when there are none."""
        try:
            if name[1:].isdigit() or name == "ending":
                page = self._in(READER)
                html = page.block("chrome.html", name) if name == "ending" else page.lesson(name)
            else:
                html = self.block(REGIONS.get(name, "chrome.html"), name)
        except NothingToShow:
            return Markup()
        return _without_dead_links(html)

    def lesson(self, block: str) -> Markup:
        """A course's edited model is spoken of as the model that it was made from."""
        model = self.scene.model
        if model.name in course.setup.edited:
            model = replace(model, name=course.setup.origin(model.name))
        return self.block(self.template, block, model=model)

    def figure(self, name: str, /, **options: Any) -> Markup:
        """A term that it marks with `data-term` opens its definition, which the figure brings along."""
        if self.figures_to_draw <= 0:
            raise _NotYet
        html = super().figure(name, **options)
        if not (anchors := {anchor for anchor, _ in _TERM.findall(html)}):
            return html
        glossary = partial(self.block, "glossary.html", prefix=f"{name}-term")
        opened = _TERM.sub(lambda term: glossary("term", anchor=term[1], words=Markup(term[2])), html)
        before, end, after = Markup(opened).rpartition("</figure>")
        return before + glossary("used", anchors=anchors) + end + after

    def pinned(self, place: str, link: str, figure: str) -> Markup:
        """A figure with a state of its own, which begins as the link's."""
        if wanted := self.places.lacks(place, link):
            return self.block("course/place.html", "waiting", wanted=wanted)
        page = self._in(place, link)
        state = page.block("course/place.html", "state", place=place, original=link)
        before, end, after = page.figure(figure).rpartition("</figure>")
        return self._marked(place, link, before + state + end + after)

    def within(self, place: str, link: str, block: str) -> Markup:
        """A block of the lesson that speaks of such a figure's state."""
        return (
            Markup()
            if self.places.lacks(place, link)
            else self._marked(place, link, self._in(place, link).lesson(block))
        )

    def _marked(self, place: str, link: str, html: Markup) -> Markup:
        marked = Markup('<div data-place="{}" data-original="{}" class="{}">{}</div>')
        return marked.format(place, link, "place-in-use" if place == self.places.current else "", html)

    def _in(self, place: str, link: str = "") -> "Page":
        scene = self.places.scene_of(place, link)
        return self if scene is self.scene else Page(self.environment, scene, self.name, self.places)

    def placed_region(self, name: str) -> Markup:
        html = Markup()
        try:
            if self.undrawn:
                raise _NotYet
            html = self.region(name)
        except _NotYet:
            self.undrawn.append(name)
        self.figures_to_draw -= html.count("<figure")
        return Markup('<div data-region="{}">{}</div>').format(name, html)

    def favourite(self) -> Markup:
        """The likeliest next token with its probability, for use in a sentence."""
        if not self.scene.ids:
            return Markup("—")
        best = self.scene.likeliest(1)[0]
        chance = share(self.scene, "probabilities", self.scene.last, best)
        return Markup("{} ({})").format(token(self.scene.vocabulary[best]), chance)

    def code(self, *functions: str, shows: str = "", call: str = "", result: object = None) -> Markup:
        """Some functions' source, above a live result: the tensor that `shows` names, or any other."""
        if shows and self.scene.ids:
            scene = self.scene
            is_row = scene.is_large and len(scene.shape(shows)) > 1
            call = call or f'trace["{shows}"]' + (f"[..., {scene.position}, :]" if is_row else "")
            values = scene.row(shows, scene.position) if is_row else scene[shows]
            result = np.array2string(np.asarray(values), 90, 2, suppress_small=True, threshold=150)
        shown = list(filter(None, functions))
        return self.block("code/panel.html", "panel", functions=shown, call=call, result=result)


def _without_dead_links(html: Markup) -> Markup:
    """A link to a page that the course leaves out keeps only its words."""
    if not course.setup.left_out:
        return html
    return Markup(
        re.sub(rf' href="(?:\.\./)?(?:{"|".join(course.setup.left_out)})\.html(?:#[^"]*)?"', "", html)
    )
