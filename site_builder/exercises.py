"""What a site needs of its course's exercises. See docs/exercises.md."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from functools import lru_cache
from typing import Any

from site_builder.errors import Slip, quoted
from site_builder.exercise_files import read_exercises, worded
from site_builder.lessons.markdown import to_html
from site_builder.sources import web_folder
from tinylm.lab.exercises.cards import Words
from tinylm.lab.exercises.exercise import Exercise, Fault, Line
from tinylm.lab.exercises.posing import GAP
from tinylm.translation import gettext

PROSE = ("title", "question", "choice", "hint", "explain")


def builtin_exercises() -> tuple[Exercise, ...]:
    return read_exercises(web_folder() / "exercises")


def _prose(exercise: Exercise) -> Iterator[tuple[Line, str]]:
    for line in exercise.lines:
        if line.key in PROSE or (line.key == "solution" and exercise.kind == "written"):
            yield line, line.text
        if line.say:
            yield line, line.say


def _has_words(text: str) -> bool:
    return bool(re.search(r"[^\W\d]", re.sub(r"`[^`]*`", "", GAP.sub("", text))))


def exercise_messages(exercises: Sequence[Exercise]) -> list[tuple[str, int, str]]:
    """Each text that there is to translate, with its file and line."""
    return [
        (each.file, line.number, text)
        for each in exercises
        for line, text in _prose(each)
        if _has_words(text)
    ]


def words_of(exercises: Sequence[Exercise]) -> Words:
    """Each text, translated and as HTML. Its formulas stay in their double braces."""
    words = {}
    for exercise in exercises:
        for line, text in _prose(exercise):
            try:
                words[text] = _html(gettext(text) if _has_words(text) else text)
            except Slip as slip:
                raise worded(
                    Fault(line, f"{quoted(slip.value)} {slip.problem}", slip.fix), exercise.file
                ) from None
    return words


@lru_cache(maxsize=4096)
def _html(markdown: str) -> str:
    gaps = [gap[0] for gap in GAP.finditer(markdown)]
    numbers = iter(range(len(gaps)))
    html = to_html(GAP.sub(lambda gap: f"GAP{next(numbers)}X", markdown)).strip()
    if "<img" in html:
        raise Slip("![", "begins a picture, which an exercise cannot hold.", "Put it in the lesson.")
    if "{{" in html:
        raise Slip("{{", "is never closed.", "End the formula with }}.")
    html, count = re.subn(r"GAP(\d+)X", lambda found: gaps[int(found[1])], html)
    if count != len(gaps):
        raise Slip(gaps[0], "cannot stand inside maths.", "Put it outside the $ signs.")
    return html


def exercise_templates(exercises: Sequence[Exercise], version: str) -> dict[str, str]:
    """A list for the pages, and the exercises themselves, which are sent when the first is opened."""
    sent = [_for_students(exercise) for exercise in exercises]
    listed = {each.id: (each.page, gettext(each.title), each.kind, each.level) for each in sent}
    course = {"version": version, "exercises": list(map(astuple, sent)), "words": words_of(sent)}
    data = json.dumps(course, ensure_ascii=False, separators=(",", ":")).replace("%", "\\u0025")
    return {
        "exercises/list.html": f"{{% set EXERCISES = {listed!r} %}}",
        "exercises/late/course.html": f"{{% raw %}}{data}{{% endraw %}}",
    }


def _for_students(exercise: Exercise) -> Exercise:
    """Without what only the answer key needs. Code is checked against its solution, so that must go along."""
    kept = tuple(line for line in exercise.lines if line.key != "solution" or exercise.kind == "code")
    return replace(exercise, file="", lines=kept)


def exercise_manifest(exercises: Sequence[Exercise]) -> dict[str, Any]:
    """What the shell needs to keep score without Python."""
    return {
        each.id: {key: getattr(each, key) for key in ("kind", "points", "stamp", "varies")}
        for each in exercises
    }
