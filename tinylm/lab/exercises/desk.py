"""Answer the shell’s requests about exercises. Each brings all that it needs."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from jinja2 import Environment

from tinylm import rewriting
from tinylm.lab.code.late import trial
from tinylm.lab.exercises import checking, functions, hand_in, running
from tinylm.lab.exercises.cards import Card, Words, printed
from tinylm.lab.exercises.checking import Verdict
from tinylm.lab.exercises.errors import Feedback, HandInError
from tinylm.lab.exercises.exercise import Exercise, Fault, Line
from tinylm.lab.exercises.hand_in import Answer, HandIn
from tinylm.lab.exercises.posing import Posed, pose
from tinylm.lab.exercises.seeds import plain_id, seed_of
from tinylm.lab.page import page_titles

Request = dict[str, Any]


class Published(NamedTuple):
    version: str
    exercises: dict[str, Exercise]
    words: Words


@lru_cache(maxsize=1)
def published(environment: Environment) -> Published:
    course = json.loads(environment.get_template("exercises/late/course.html").render())
    exercises = [
        Exercise(id, file, number, page, tuple(Line(*line) for line in lines))
        for id, file, number, page, lines in course["exercises"]
    ]
    return Published(course["version"], {each.id: each for each in exercises}, course["words"])


def serve(environment: Environment, request: Request, data: bytes) -> object:
    with rewriting.suspended():
        match request["for"]:
            case "card":
                try:
                    return _card(environment, request)
                except Fault as fault:  # with numbers that the build did not happen to try
                    raise Feedback("faulty", line=fault.line.number) from fault
            case "overview":
                return _overview(environment, request)
            case "hand-in":
                return _hand_in(published(environment), request)
        return _taken_back(published(environment), data, request["student"])


def _card(environment: Environment, request: Request) -> dict[str, str]:
    """Draw the stored `entry`, or check a new `attempt`. The reply's answer and status are those to store."""
    course, entry, attempt = published(environment), request["entry"], request.get("attempt")
    posed = pose(course.exercises[request["id"]], _answer_in(entry).seed(request["student"]))
    outcome = None
    if posed.exercise.kind != "code":
        card, kept = _attempted(posed, course.words, entry["answer"], attempt)
        answer, status = kept.answer, kept.verdict.status
        card.is_play = status == "right" and kept is not card
    elif attempt is None:  # only an attempt ever runs a student's code
        answer, status = entry["answer"], entry["status"]
        card = Card(posed, course.words, answer, Verdict("right" if status == "right" else "open"))
    else:
        verdict, outcome = _run(posed, attempt) if attempt else (Verdict("open"), None)
        card, answer, status = Card(posed, course.words, attempt, verdict), attempt, verdict.status
    html = card.drawn(
        environment, "card", hints=entry["hints"], outcome=outcome, has_id=bool(request["student"])
    )
    return {"html": html, "status": status, "answer": answer}


def _attempted(posed: Posed, words: Words, stored: str, attempt: str | None) -> tuple[Card, Card]:
    """The card to show, and the one whose answer counts: a first guess stands, and so does a solution."""
    kind, verdict = posed.exercise.kind, checking.verdict_on(posed, stored)
    before = Card(posed, words) if verdict.status == "unreadable" else Card(posed, words, stored, verdict)
    if attempt is None or (kind == "guess" and before.is_out):
        return before, before
    verdict = checking.verdict_on(posed, attempt)
    if verdict.status == "unreadable":
        return Card(posed, words, before.answer, verdict), before
    after = Card(posed, words, attempt, verdict)
    if kind == "edit":  # without the weights that were set twice, or set back
        after.answer = checking.write_edits(after.edits)
    return after, before if before.is_out and not after.is_out else after


def _answer_in(entry: Request) -> Answer:
    return Answer(entry["answer"], entry["tries"], entry["hints"], entry["beforeId"])


def _run(posed: Posed, source: str) -> tuple[Verdict, dict[str, Any]]:
    trial.prepare()
    arguments = [case.arguments for case in functions.cases_of(posed)]
    outcome = running.run(source[: checking.ANSWER_CHARACTERS], posed.exercise.function, arguments)
    outputs, failure = outcome["outputs"], outcome["failure"]
    if failure and outputs:  # Python's words could spell out an unseen input
        failure["detail"] = failure["detail"].partition(":")[0]
    outcome["result"] = (
        printed("→ ", running.decoded(outputs[0])) if outputs and "numbers" in outputs[0] else ""
    )
    return checking.verdict_on(posed, source, outputs), outcome


def _overview(environment: Environment, request: Request) -> str:
    pages: dict[str, list[Exercise]] = {}
    for exercise in published(environment).exercises.values():
        pages.setdefault(exercise.page, []).append(exercise)
    titles = page_titles(environment)
    in_order = {page: pages[page] for page in [*titles, *pages] if page in pages}
    template = environment.get_template("exercises/late/overview.html")
    return template.render(pages=in_order, titles=titles, **request)


def _hand_in(course: Published, request: Request) -> dict[str, str]:
    student = request["student"].strip()
    if not student:
        raise HandInError("no_id")
    answers = {
        id: _answer_in(entry)
        for id, entry in request["entries"].items()
        if id in course.exercises and entry["answer"].strip()
    }
    made = HandIn(student, seed_of(student), course.version, answers)
    name = "-".join(["hand-in", *re.findall(r"\w+", student)]) + ".json"
    return {"name": name, "file": hand_in.as_file(made), "code": hand_in.as_code(made)}


def _taken_back(course: Published, data: bytes, student: str) -> dict[str, Any]:
    """A hand-in as entries, to carry on at another computer."""
    read, entries = hand_in.read_hand_in(data), {}
    if student and plain_id(student) != plain_id(read.student):  # the host has said who this is
        raise HandInError("another_id", id=read.student)
    for id, answer in read.answers.items():
        if exercise := course.exercises.get(id):
            entries[id] = {
                "answer": answer.text,
                "status": _status(exercise, answer.seed(read.student), answer.text),
                "tries": answer.tries,
                "hints": answer.hints,
                "beforeId": answer.before_id,
            }
    return {"student": read.student, "entries": entries}


def _status(exercise: Exercise, seed: int, answer: str) -> str:
    """Code stays unchecked until its student runs it. A faulty exercise says so when it is opened."""
    with suppress(Fault):
        if exercise.kind != "code":
            return checking.check(exercise, seed, answer).status
    return "open"
