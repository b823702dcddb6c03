"""The inputs for a student's function, and whether its outputs are right. It runs in running.py."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from tinylm.lab.exercises.confining import BUILTINS, confined
from tinylm.lab.exercises.errors import Feedback
from tinylm.lab.exercises.exercise import Exercise, Fault, Line
from tinylm.lab.exercises.posing import Posed, blaming, listed, pose
from tinylm.lab.exercises.running import MOST_NUMBERS, Encoded, decoded, encoded
from tinylm.lab.exercises.seeds import Dice

DRAWS_PER_TEST = 3


class Case(NamedTuple):
    line: Line
    arguments: list[Encoded]


class Objection(NamedTuple):
    remark: Line | None  # the author's words
    error: Feedback | None = None  # and ours


def cases(exercise: Exercise, seed: int, salt: str = "") -> list[list[Encoded]]:
    """The arguments of each call: first the example, which the student sees, then the unseen ones."""
    return [case.arguments for case in cases_of(pose(exercise, seed), salt)]


def cases_of(posed: Posed, salt: str = "") -> list[Case]:
    def drawn(line: Line, *key: object) -> Case:
        arguments = [encoded(each) for each in listed(posed.value(line, None, Dice(*posed.key, *key)))]
        names = posed.exercise.parameters
        if len(arguments) != len(names) or not all("numbers" in each for each in arguments):
            fix = f"Give one number or array for each of: {', '.join(names)}."
            raise Fault(line, "These are not the function’s arguments.", fix)
        return Case(line, arguments)

    tests = posed.exercise.all("test")
    unseen = [drawn(line, line.text, salt, draw) for line in tests for draw in range(DRAWS_PER_TEST)]
    return [drawn(posed.exercise.one("example"), "example"), *unseen]


def expected(posed: Posed, wanted: Sequence[Case]) -> Iterator[Any]:
    """What the author's solution gives."""
    line, names = posed.exercise.one("solution"), {"np": np, "__builtins__": BUILTINS}
    with blaming(line):
        exec(confined(line.text, "<solution>", "exec"), names)
    function: Any = names.get(posed.exercise.function)
    if not callable(function):
        raise Fault(line, f"This defines no function “{posed.exercise.function}”.", "Name it as in “start”.")
    for case in wanted:
        with blaming(line), np.errstate(all="ignore"):
            result = encoded(function(*map(decoded, case.arguments)))
        if "numbers" not in result or "nan" in result["numbers"]:
            raise Fault(line, f"This gives no numbers for line {case.line.number}.", "Return an array.")
        yield decoded(result)


def objection_to(posed: Posed, outputs: object, salt: str) -> Objection | None:
    """`outputs` are what `running.run` made of the `cases` with the same `salt`."""
    wanted = cases_of(posed, salt)
    given = outputs[: len(wanted)] if isinstance(outputs, list) else []
    results = list(map(_read_output, given))
    for i, (result, right) in enumerate(zip(results, expected(posed, wanted), strict=False)):
        if _agree(result, right):
            continue
        for line in posed.exercise.all("mistake"):  # it must explain every result, or it may fit by accident
            if all(map(_agree, results, (_mistaken(posed, line, case) for case in wanted))):
                return Objection(line)
        remark = wanted[i].line if i and wanted[i].line.say else None
        return Objection(remark, _difference(given[i], result, right, is_unseen=i > 0))
    if len(given) < len(wanted):
        stopped_at = wanted[len(given)].line
        remark = stopped_at if given and stopped_at.say else None
        return Objection(remark, Feedback("stopped_unseen" if given else "stopped"))
    return None


def named_arguments(posed: Posed, case: Case) -> dict[str, Any]:
    return dict(zip(posed.exercise.parameters, map(decoded, case.arguments), strict=True))


def _mistaken(posed: Posed, line: Line, case: Case) -> Any:
    with suppress(Fault), blaming(line):  # a faulty function may well fail on some shapes
        return np.asarray(posed.value(line, **named_arguments(posed, case)), float)


def _read_output(output: Any) -> Any:
    """It comes from a process in which the student's code ran, so it may be anything."""
    try:
        return decoded(output | {"whole": False}) if len(output["numbers"]) <= MOST_NUMBERS else None
    except (TypeError, KeyError, ValueError, OverflowError):
        return None


def _agree(result: Any, right: Any) -> bool:
    is_comparable = result is not None and right is not None and np.shape(result) == np.shape(right)
    return is_comparable and bool(np.allclose(result, right, rtol=1e-4, atol=1e-6, equal_nan=True))


def _difference(output: object, result: Any, right: Any, is_unseen: bool) -> Feedback:
    if output == {"type": "NoneType"}:
        return Feedback("nothing_returned")
    if result is None:
        return Feedback("not_numbers")
    if np.ndim(result) and not np.ndim(right):
        return Feedback("one_number")
    if np.shape(result) != np.shape(right):
        return Feedback(
            "unseen_shape" if is_unseen else "shape", found=np.shape(result), wanted=np.shape(right)
        )
    if np.isfinite(right).all() and not np.isfinite(result).all():
        return Feedback("not_finite")
    return Feedback("unseen_differs" if is_unseen else "example_differs")
