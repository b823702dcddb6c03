"""Try a course's exercises, and make what the site needs of them. See docs/exercises.md."""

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
from tinylm.lab.exercises import checking, functions
from tinylm.lab.exercises.cards import Card, Words
from tinylm.lab.exercises.exercise import Exercise, Fault, Line
from tinylm.lab.exercises.posing import GAP, Posed, blaming, pose
from tinylm.lab.exercises.running import run
from tinylm.lab.supplies import Wanted
from tinylm.translation import gettext

__all__ = ["EXAMPLE", "read_exercises"]

TRIED_SEEDS = 8
PROSE = ("title", "question", "choice", "hint", "explain")
TOO_LARGE = "This model is too large to give every student the same numbers.", "Use one of the course’s own."

EXAMPLE = """\
# Each exercise begins with its name in brackets. A line that begins with # is a note to yourself.
# The name of this file is that of the page which lists them.

[which-place]
title: Mat or grass?
kind: guess
pick: animal = cat, dog
text: the {{ animal }} ran on the
question: The {{ animal }} is running. Which word will the model choose next?
choice: `mat`
  say: That is its choice after `sat`. But running is done outdoors.
choice: `grass`
answer: prediction()
reveal: top(3)

[add-them-up]
title: A dot product
kind: number
pick: a, b, c, d = 1 to 9
question: What is the dot product of ({{ a }}, {{ b }}) and ({{ c }}, {{ d }})?
answer: a * c + b * d
hint: Multiply the first number by the first, and the second by the second.
mistake: a + b + c + d
  say: You added all four. Multiply each pair first.

[say-grass]
title: Make it say “grass”
kind: edit
text: the cat sat on the
question: Change the row of `sat`, so that the cat sits on the grass.
edit: embedding["sat"]
goal: prediction() == "grass"
  say: The likeliest next word is `grass`.
solution: embedding["sat", "outdoors"] = 3
"""


def builtin_exercises() -> tuple[Exercise, ...]:
    return read_exercises(web_folder() / "exercises")


def try_exercises(exercises: Sequence[Exercise]) -> None:
    """Draw and solve each one for several students, so that its author meets a fault before they do."""
    for exercise in exercises:
        _try(exercise)


@lru_cache(maxsize=1024)
def _try(exercise: Exercise) -> None:
    words = words_of([exercise])
    for seed in range(TRIED_SEEDS if exercise.is_drawn else 1):
        posed = None
        try:
            posed = pose(exercise, seed)
            if posed.scene.is_large:
                raise Wanted("model", "")
            _solve(posed)
            Card(posed, words).try_every_line()
        except Wanted:
            raise worded(Fault(exercise.one("model"), *TOO_LARGE), exercise.file) from None
        except Fault as fault:
            picks = ", ".join(f"{name} = {value}" for name, value in posed.picks.items()) if posed else ""
            raise worded(fault, exercise.file, f"(With {picks}.)" if seed and picks else "") from None


def _solve(posed: Posed) -> None:
    exercise = posed.exercise
    line = exercise.one("solution" if exercise.kind in ("edit", "code") else "answer")
    for offered in exercise.all("edit"):
        if any(part.name not in posed.scene.model.weights for part in posed.tables(offered)):
            raise Fault(offered, "Only a weight can be edited.", "Put a result under “show:”.")
    answer, outputs = checking.solution_of(posed), None
    if exercise.kind == "code":
        cases = functions.cases_of(posed)
        list(functions.expected(posed, cases))
        outputs = run(answer, exercise.function, [case.arguments for case in cases])["outputs"]
    if exercise.kind == "edit" and all(posed.holds(goal) for goal in exercise.all("goal")):
        raise Fault(exercise.one("goal"), "Every goal holds before any edit.", "Ask for something else.")
    verdict = checking.verdict_on(posed, answer, outputs)
    if verdict.status != "right" and exercise.kind != "written":
        with blaming(line):
            edited = posed.edited(posed.assigned(line)) if exercise.kind == "edit" else posed
        unmet = [goal for goal in exercise.all("goal") if not edited.holds(goal)]
        reason = (
            f"the goal on line {unmet[0].number} is not met."
            if unmet
            else verdict.error or "nothing changes."
        )
        raise Fault(line, f"This would be marked wrong: {reason}", "Mend the one or the other.")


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


def exercise_manifest(exercises: Sequence[Exercise], version: str) -> dict[str, Any]:
    """What the shell needs to keep score without Python."""
    listed = {
        each.id: {key: getattr(each, key) for key in ("kind", "points", "stamp", "varies")}
        for each in exercises
    }
    return {"version": version, "all": listed}
