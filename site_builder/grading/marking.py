"""Check a hand-in's answers anew. Nothing else in it is believed."""

import hashlib
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import LifoQueue
from typing import NamedTuple

from site_builder.errors import quoted
from site_builder.grading.collecting import Found
from site_builder.grading.sandbox import SECONDS, Ran, Sandbox, sandboxes
from tinylm.lab.exercises.checking import ANSWER_CHARACTERS, verdict_on
from tinylm.lab.exercises.exercise import Exercise, Fault
from tinylm.lab.exercises.functions import cases_of
from tinylm.lab.exercises.hand_in import Answer
from tinylm.lab.exercises.posing import Posed, pose
from tinylm.lab.exercises.seeds import seed_of

MOST_SANDBOXES = 4
MOST_WAITING = 100  # hand-ins whose code has still to run
STOPPED = {
    "time": "ran out of time",
    "crash": "crashed Python",
    "forbidden": "tried to reach outside Python",
}


@dataclass
class Marks:
    found: Found
    points: dict[str, int] = field(default_factory=dict)  # an exercise that could not be checked is absent
    written: dict[str, str] = field(default_factory=dict)
    answered: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(self.points.values())


class Call(NamedTuple):
    posed: Posed
    source: str
    cases: object


def mark(
    exercises: Sequence[Exercise], version: str, hand_ins: Iterable[Found], seconds: float = SECONDS
) -> Iterator[Marks]:
    """In the order given. Code runs in other processes while the next hand-ins are checked here."""
    count = min(os.cpu_count() or 1, MOST_SANDBOXES)
    idle: LifoQueue[Sandbox] = LifoQueue()
    waiting: deque[tuple[Marks, list[Call], Future[list[Ran]]]] = deque()

    def run(owner: str, calls: list[Call]) -> list[Ran]:
        sandbox = idle.get()
        try:
            return [
                sandbox.run(owner, each.source, each.posed.exercise.function, each.cases, seconds)
                for each in calls
            ]
        finally:
            idle.put(sandbox)

    with sandboxes(count) as made:
        for sandbox in made:
            idle.put(sandbox)
        pool = ThreadPoolExecutor(count)
        try:
            for number, found in enumerate(hand_ins):
                marks = Marks(found, notes=list(_oddities(exercises, version, found)))
                calls = _mark_all_but_code(marks, exercises)
                waiting.append((marks, calls, pool.submit(run, str(number), calls)))
                while waiting and (waiting[0][2].done() or len(waiting) > MOST_WAITING):
                    yield _mark_code(*waiting.popleft())
            while waiting:
                yield _mark_code(*waiting.popleft())
        finally:
            pool.shutdown(cancel_futures=True)


def _oddities(exercises: Sequence[Exercise], version: str, found: Found) -> Iterator[str]:
    hand_in = found.hand_in
    if hand_in.course != version:
        yield (
            f"Made with a different course version ({quoted(hand_in.course)}, not {quoted(version)}), "
            "and marked by this one."
        )
    if hand_in.seed != seed_of(hand_in.student):
        yield "Its seed does not belong to its id, so it was edited. Marked with the id’s own numbers."
    if early := [each.id for each in exercises if hand_in.answers.get(each.id, Answer("")).before_id]:
        yield f"Answered before the id was typed, with the numbers that everyone gets: {', '.join(early)}."
    if unknown := sorted(hand_in.answers.keys() - {exercise.id for exercise in exercises}):
        yield f"It answers exercises that this course lacks: {quoted(', '.join(unknown))}."


def _mark_all_but_code(marks: Marks, exercises: Sequence[Exercise]) -> list[Call]:
    hand_in, calls = marks.found.hand_in, []
    for exercise in exercises:
        answer = hand_in.answers.get(exercise.id, Answer(""))
        text = answer.text
        marks.answered += bool(text.strip())
        if exercise.kind == "written":
            marks.written[exercise.id] = text
        elif not text.strip():
            marks.points[exercise.id] = 0
        else:
            with _noting_faults(marks, exercise):
                posed = pose(exercise, answer.seed(hand_in.student))
                if exercise.kind == "code" and len(text) <= ANSWER_CHARACTERS:
                    calls.append(Call(posed, text, [case.arguments for case in cases_of(posed, _salt(text))]))
                else:
                    marks.points[exercise.id] = verdict_on(posed, text).points
    return calls


def _mark_code(marks: Marks, calls: list[Call], running: Future[list[Ran]]) -> Marks:
    for (posed, source, _), ran in zip(calls, running.result(), strict=True):
        with _noting_faults(marks, posed.exercise):
            marks.points[posed.exercise.id] = verdict_on(posed, source, ran.outputs, _salt(source)).points
        if ran.stopped:
            marks.notes.append(f"The code for {posed.exercise.id} {STOPPED[ran.stopped]}.")
    return marks


def _salt(source: str) -> str:
    """The inputs follow from the code, so it cannot hold their outputs, and marking again gives the same."""
    return hashlib.sha256(source.encode()).hexdigest()


@contextmanager
def _noting_faults(marks: Marks, exercise: Exercise) -> Iterator[None]:
    """An exercise may fail for one student's numbers. That is not the student's mistake."""
    try:
        yield
    except Fault as fault:
        place = f"{exercise.file}, line {fault.line.number}"
        marks.notes.append(
            f"{exercise.id} could not be checked, so its cell is empty. {place}: {fault.problem}"
        )
