"""Which answer counts, once a student has made an attempt."""

import pytest

from site_builder.exercises import builtin_exercises
from site_builder.templates import site_environment
from tinylm.lab.exercises import desk
from tinylm.lab.exercises.checking import solution
from tinylm.lab.exercises.seeds import seed_of

EXERCISES = {exercise.id: exercise for exercise in builtin_exercises()}


@pytest.fixture(scope="module")
def attempted():
    environment = site_environment()

    def attempted(id, stored, attempt, before_id=False):
        entry = {"answer": stored, "status": "open", "tries": 1, "hints": 0, "beforeId": before_id}
        request = {"for": "card", "id": id, "student": "ada", "entry": entry, "attempt": attempt}
        return desk.serve(environment, request, b"")

    return attempted


def right(id, student="ada"):
    return solution(EXERCISES[id], seed_of(student))


@pytest.mark.parametrize("attempt", ["", right("first-guess")])
def test_the_first_guess_stands(attempted, attempt):
    reply = attempted("first-guess", "0", attempt)
    assert (reply["answer"], reply["status"]) == ("0", "wrong")


@pytest.mark.parametrize(
    ("id", "attempt"),
    [("one-step", "99"), ("one-step", "what"), ("say-dog", "embedding:2,1=2"), ("say-dog", "")],
)
def test_a_solution_is_kept_while_the_student_plays_on(attempted, id, attempt):
    reply = attempted(id, right(id), attempt)
    assert (reply["answer"], reply["status"]) == (right(id), "right")
    assert "that answer is kept" in reply["html"]
    assert "Right." not in reply["html"]


def test_an_answer_from_before_the_id_keeps_its_numbers(attempted):
    answer = right("count-weights", "")
    assert attempted("count-weights", answer, None, before_id=True)["status"] == "right"
    assert attempted("count-weights", answer, None)["status"] == "wrong"


def test_starting_code_again_runs_nothing(attempted):
    reply = attempted("look-up", right("look-up"), "")
    assert (reply["answer"], reply["status"]) == ("", "open")
    assert "code-failure" not in reply["html"]
