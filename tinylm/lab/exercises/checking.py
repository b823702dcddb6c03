"""Mark an answer. The page and the grader both do it here, and no student's code runs here.

An answer is text: the number of a choice, a number as it was typed, edits, source, or prose.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tinylm.addresses import Address
from tinylm.errors import InputError
from tinylm.lab import limits
from tinylm.lab.changes import read_weight
from tinylm.lab.exercises.errors import Feedback
from tinylm.lab.exercises.exercise import Exercise, Fault, Line
from tinylm.lab.exercises.functions import objection_to
from tinylm.lab.exercises.posing import Posed, blaming, pose, spelled
from tinylm.lab.exercises.tables import bare
from tinylm.lab.typed_numbers import exact, read_number

Status = Literal["right", "wrong", "written", "open", "unreadable"]
ANSWER_CHARACTERS = limits.CODE_CHARACTERS
LARGEST_ANSWER = 1e15


@dataclass(frozen=True)
class Verdict:
    status: Status
    points: int = 0
    remark: Line | None = None  # the author's line that speaks to this answer
    error: InputError | None = None  # our own words, if the author has none


def check(exercise: Exercise, seed: int, answer: str, outputs: object = None, salt: str = "") -> Verdict:
    """For code, `outputs` are what `running.run` made of `functions.cases` with the same `salt`."""
    return verdict_on(pose(exercise, seed), answer, outputs, salt)


def verdict_on(posed: Posed, answer: str, outputs: object = None, salt: str = "") -> Verdict:
    if not answer.strip():
        return Verdict("open")
    try:
        if len(answer) > ANSWER_CHARACTERS:
            raise Feedback("too_long", limit=f"{ANSWER_CHARACTERS:,}")
        match posed.exercise.kind:
            case "guess":
                return _check_guess(posed, answer)
            case "number":
                return _check_number(posed, answer)
            case "edit":
                return _check_edits(posed, answer)
            case "code":
                return _check_outputs(posed, outputs, salt)
    except InputError as error:
        return Verdict("unreadable", error=error)
    return Verdict("written")


def solution(exercise: Exercise, seed: int) -> str:
    """An answer that is right. For a written one, it is what the author expects."""
    return solution_of(pose(exercise, seed))


def solution_of(posed: Posed) -> str:
    line = posed.exercise.one("solution")
    match posed.exercise.kind:
        case "guess":
            return str(right_choices(posed)[0])
        case "number":
            return spelled(posed.number(posed.exercise.one("answer")), decimals(posed)).replace("−", "-")
        case "edit":
            return write_edits(posed.assigned(line))
    return line.text


def _right(posed: Posed) -> Verdict:
    return Verdict("right", posed.exercise.points)


# Guess, then reveal.


def right_choices(posed: Posed) -> list[int]:
    choices, line = posed.exercise.all("choice"), posed.exercise.one("answer")
    right = [i for i, choice in enumerate(choices) if choice.right and posed.holds(choice, choice.right)]
    if line.text:
        texts, wanted = [posed.filled(choice).strip("`") for choice in choices], line.text.strip("`")
        if wanted not in texts or wanted in posed.names:  # it is a formula, and no choice written out
            wanted = bare(spelled(posed.value(line)).replace("−", "-"))
        right += [i for i, text in enumerate(texts) if text == wanted]
        if not right:
            raise Fault(line, f"The answer is “{wanted}”, which is no choice.", "Add it as a “choice”.")
    if not right:
        raise Fault(choices[0], "No choice is right.", "Put “right: yes”, or a condition, under one of them.")
    return right


def _check_guess(posed: Posed, answer: str) -> Verdict:
    choices = {str(i): line for i, line in enumerate(posed.exercise.all("choice"))}
    if answer not in choices:
        raise Feedback("no_choice")
    if int(answer) in right_choices(posed):
        return _right(posed)
    return Verdict("wrong", remark=choices[answer] if choices[answer].say else None)


# A number by hand.


def tolerance(posed: Posed) -> float:
    return posed.number(posed.exercise.one("within", "0.01"))


def decimals(posed: Posed) -> int:
    """Enough for the answer to be within the tolerance."""
    return next((count for count in range(2, 10) if 10**-count <= tolerance(posed) * 1.01), 10)


def read_answer(typed: str, unit: str) -> float:
    """Also "1/3", "≈ 2", and "25%" for 0.25."""
    text = typed.strip().lstrip("=≈~")
    is_percent = text.endswith("%") and unit != "%"
    above, slash, below = text.removesuffix("%").removesuffix(unit).partition("/")
    value = read_number(above, -LARGEST_ANSWER, LARGEST_ANSWER)
    divisor = read_number(below, -LARGEST_ANSWER, LARGEST_ANSWER) if slash else 1
    if not divisor:
        raise InputError("not_a_number", typed=text[:40])
    return value / divisor / (100 if is_percent else 1)


def _check_number(posed: Posed, answer: str) -> Verdict:
    given = read_answer(answer, posed.exercise.one("unit").text)
    wanted, within = posed.number(posed.exercise.one("answer")), tolerance(posed) + 1e-9
    if abs(given - wanted) <= within:
        return _right(posed)
    for line in posed.exercise.all("mistake"):
        with suppress(Fault), blaming(line):  # a condition such as 1 / answer > 2 cannot take every answer
            value = posed.value(line, answer=given)
            if value if isinstance(value, bool | np.bool_) else abs(given - value) <= within:
                return Verdict("wrong", remark=line)
    slips = {
        "sign": abs(given + wanted) <= within,
        "hundredfold": given and min(abs(given / 100 - wanted), abs(given * 100 - wanted)) <= within,
        "close": abs(given - wanted) <= 5 * within,
    }
    return Verdict("wrong", error=Feedback(next((slip for slip, fits in slips.items() if fits), "not_it")))


# Edit weights until the goals hold.


def read_edits(posed: Posed, answer: str) -> dict[Address, float]:
    """Those that change a weight, from "embedding:2,0=1.5;embedding:2,1=0"."""
    parts = [part for line in posed.exercise.all("edit") for part in posed.tables(line)]
    allowed = {str(cell): cell for part in parts for cell in part.addresses()}
    edits = {}
    for entry in filter(None, answer.split(";")):
        address, _, typed = entry.partition("=")
        if address not in allowed:
            raise Feedback("not_editable")
        edits[allowed[address]] = read_weight(typed)
    return {cell: value for cell, value in edits.items() if abs(value - posed.scene.value(*cell)) > 1e-6}


def write_edits(edits: Mapping[Address, float]) -> str:
    return ";".join(f"{cell}={exact(value)}" for cell, value in edits.items())


def is_met(edited: Posed, line: Line) -> bool:
    try:
        return edited.holds(line)
    except Fault:  # such as the cosine of a row that the student has filled with zeros
        return False


def _check_edits(posed: Posed, answer: str) -> Verdict:
    edits, most = read_edits(posed, answer), posed.exercise.one("most").text
    if not edits:
        return Verdict("open")
    if most and len(edits) > int(most):
        return Verdict("wrong", error=Feedback("too_many_edits", count=len(edits), most=most))
    edited = posed.edited(edits)
    if all(is_met(edited, line) for line in posed.exercise.all("goal")):
        return _right(posed)
    remark = next((line for line in posed.exercise.all("mistake") if is_met(edited, line)), None)
    return Verdict("wrong", remark=remark, error=None if remark else Feedback("goals_unmet"))


# Write the function.


def _check_outputs(posed: Posed, outputs: object, salt: str) -> Verdict:
    objection = objection_to(posed, outputs, salt)
    return Verdict("wrong", remark=objection.remark, error=objection.error) if objection else _right(posed)
