"""What a student is shown of an exercise, on a page or on paper."""

import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from jinja2 import Environment
from markupsafe import Markup, escape

from tinylm.addresses import Address
from tinylm.lab.exercises import checking, functions
from tinylm.lab.exercises.checking import Verdict
from tinylm.lab.exercises.exercise import Fault, Line
from tinylm.lab.exercises.pictures import Picture, picture
from tinylm.lab.exercises.posing import GAP, Posed, blaming, spelled
from tinylm.lab.exercises.tables import Cell
from tinylm.lab.link import write_link
from tinylm.lab.rendering import Renderer

Words = Mapping[str, str]  # each text of the source, translated and as HTML

SHORT_CHOICE = 14  # characters, up to which choices stand side by side
TEMPLATE = "exercises/late/card.html"
_LIVE = re.compile(r' (?:data-(?:cell|weight|action|name|value|enter|down|across|lights)|tabindex)="[^"]*"')


class Card:
    def __init__(self, posed: Posed, words: Words, answer: str = "", verdict: Verdict | None = None) -> None:
        self.posed, self.exercise, self._words = posed, posed.exercise, words
        self.answer, self.verdict = answer, verdict or Verdict("open")
        self.is_play = False  # whether an earlier, right answer counts in place of this one
        self.edits = checking.read_edits(posed, answer) if self.exercise.kind == "edit" else {}
        self.now = posed.edited(self.edits) if self.edits else posed

    def drawn(self, environment: Environment, block: str, /, **names: Any) -> Markup:
        renderer = Renderer(environment, self.now.scene)

        def figure() -> Markup:
            """As a picture: its controls and numbers would act on the reader's own state."""
            drawn = _LIVE.sub("", renderer.figure(self.exercise.one("figure").text))
            return Markup(re.sub(r"<(button|select|input)\b", r"<\1 disabled", drawn))

        return renderer.block(
            TEMPLATE, block, card=self, exercise=self.exercise, still_figure=figure, **names
        )

    @property
    def is_out(self) -> bool:
        """Whether the student may now see the answer, and all that would give it away."""
        is_guessed = self.exercise.kind == "guess" and self.verdict.status == "wrong"
        return is_guessed or self.verdict.status == "right"

    @property
    def has_secret(self) -> bool:
        """Whether the answer is something that a figure could show."""
        return self.exercise.kind in ("guess", "number")

    @property
    def is_secret(self) -> bool:
        return self.has_secret and not self.is_out

    @property
    def has_text(self) -> bool:
        return self.exercise.kind != "code" and any(map(self.exercise.all, ("text", "link")))

    @property
    def link(self) -> str:
        """The state, for the page's own figures."""
        return write_link(replace(self.now.scene.experiment, question=None))

    def prose(self, line: Line, text: str | None = None) -> Markup:
        html = self._words[line.text if text is None else text]

        def filled(gap: re.Match[str]) -> str:
            value = self.posed.value(line, gap[1])
            with blaming(line):
                return escape(spelled(value))

        return Markup(GAP.sub(filled, html))

    def phrase(self, line: Line, text: str | None = None) -> Markup:
        """The same, to stand inside a paragraph or a button."""
        return Markup(re.sub(r"</?p>", "", self.prose(line, text)))

    def said(self, line: Line) -> Markup:
        return self.phrase(line, line.say) if line.say else Markup()

    @cached_property
    def _hidden(self) -> set[Address]:
        parts = [part for line in self.exercise.all("hide") for part in self.posed.tables(line)]
        if self.exercise.kind == "number":
            asked = self.posed.number(self.exercise.one("answer"))
            parts += [asked.table] if isinstance(asked, Cell) else []
        return {cell for part in parts for cell in part.addresses()}

    def pictures(self, key: str) -> list[Picture]:
        """Those of "show", "reveal" or "edit"."""
        lines = self.exercise.all(key)
        if key == "show" and self.exercise.kind == "edit" and not lines:
            lines = [self.exercise.one(key, "top(4)")]
        found = []
        for line in lines:
            originals = None
            if key == "edit":
                cells = [cell for part in self.posed.tables(line) for cell in part.addresses()]
                originals = {cell: self.posed.scene.value(*cell) for cell in cells}
            hidden = () if self.is_out else self._hidden
            # A student's edits may leave nothing to show, as when they divide by a probability of 0.
            with suppress(Fault) if self.edits else nullcontext(), blaming(line):
                found.append(picture(self.now.value(line), self.said(line), hidden, originals))
        return found

    @property
    def goals(self) -> list[tuple[Markup, bool]]:
        return [(self.said(line), checking.is_met(self.now, line)) for line in self.exercise.all("goal")]

    @property
    def has_long_choices(self) -> bool:
        return any(len(self.phrase(line).striptags()) > SHORT_CHOICE for line in self.exercise.all("choice"))

    @property
    def right_choices(self) -> list[int]:
        return checking.right_choices(self.posed)

    @property
    def within(self) -> str:
        tolerance = checking.tolerance(self.posed)
        return spelled(tolerance, 9) if tolerance else ""

    @property
    def example(self) -> str:
        """A call of the function and what it should give, as Python would show them."""
        case = functions.cases_of(self.posed)[0]
        names = functions.named_arguments(self.posed, case)
        lines = [printed(f"{name} = ", value) for name, value in names.items()]
        result = next(functions.expected(self.posed, [case]))
        return "\n".join([*lines, f"{self.exercise.function}({', '.join(names)})", printed("→ ", result)])

    def try_every_line(self) -> None:
        """Raise the fault of any line that some student might come to see."""
        for line in self.exercise.lines:
            for text in (line.text, line.say):
                if text in self._words:
                    self.prose(line, text)
        for key in ("show", "reveal", "edit"):
            self.pictures(key)
        known: dict[str, Any] = {"answer": 1.0}
        if self.exercise.kind == "code":
            known = functions.named_arguments(self.posed, functions.cases_of(self.posed)[0])
        for line in self.exercise.all("mistake"):
            value = (self.posed.holds if self.exercise.kind == "edit" else self.posed.value)(line, **known)
            if self.exercise.kind == "number" and not isinstance(value, bool | np.bool_):
                with blaming(line):
                    float(value)


def printed(before: str, value: Any) -> str:
    return before + np.array2string(np.asarray(value), 60, 3, True, ", ", before, threshold=100)
