"""Marks and feedback, on small exercises whose answers are plain to see."""

import json
from pathlib import Path

import pytest

from site_builder.exercise_files import parsed
from site_builder.exercises import exercise_templates, words_of
from site_builder.templates import site_environment
from tinylm import translation
from tinylm.lab.exercises.cards import Card
from tinylm.lab.exercises.checking import check, solution
from tinylm.lab.exercises.functions import cases
from tinylm.lab.exercises.posing import pose
from tinylm.lab.exercises.running import run
from tinylm.lab.exercises.seeds import Dice, seed_of
from tinylm.lab.session import Session


def exercise(kind, lines):
    return next(parsed(f"[a]\ntitle: A\nquestion: Well?\nkind: {kind}\n{lines}", Path("a.txt"), "a"))


QUARTER = exercise(
    "number", "answer: 1 / 4\nmistake: 4\nsay: Upside down.\nmistake: answer > 100\nsay: Huge."
)
GRASS = exercise(
    "edit",
    'edit: embedding["sat"]\nmost: 1\ngoal: prediction() == "grass"\nsay: Grass.\n'
    'goal: cosine(embedding["sat"], embedding["ran"]) > 0\nsay: Alike.\n'
    'solution: embedding["sat", "outdoors"] = 3',
)
DOUBLE = exercise(
    "code",
    "start: def double(x):\n    ...\nsolution: def double(x):\n    return 2 * x\n"
    "example: [1, 2]\ntest: numbers(3)",
)


@pytest.fixture(scope="module")
def environment():
    return site_environment()


def test_seeds_and_dice_never_change():
    assert seed_of("123456789") == 0xCBF43926 % 10**9  # CRC-32's published check value
    assert seed_of(" Ａda  LOVELACE ") == seed_of("ada lovelace") != seed_of("ada")
    assert Dice(1, "a").wholes(6, low=0, high=9).tolist() == [9, 1, 8, 1, 4, 5]


@pytest.mark.parametrize(
    "typed", ["0.25", " ,25 ", "1/4", "25%", "２５ %", "0.26", "= 0.25", "≈0.25", "2.5e-1"]
)
def test_a_number_may_be_written_in_many_ways(typed):
    assert check(QUARTER, 0, typed).points == 1


@pytest.mark.parametrize(
    ("typed", "status", "words"),
    [
        ("4", "wrong", "Upside down."),
        ("101", "wrong", "Huge."),
        ("−0.25", "wrong", "sign"),
        ("25", "wrong", "hundredfold"),
        ("0.27", "wrong", "close"),
        ("0.9", "wrong", "not_it"),
        ("1/0", "unreadable", "not_a_number"),
        ("NaN", "unreadable", "not_a_number"),
        ("1e999", "unreadable", "out_of_range"),
        ("0" * 30_000, "unreadable", "too_long"),
    ],
    ids=lambda value: value[:12],
)
def test_a_wrong_number_is_told_why(typed, status, words):
    verdict = check(QUARTER, 0, typed)
    assert (verdict.status, verdict.points) == (status, 0)
    assert (verdict.remark.say if verdict.remark else verdict.error.code) == words


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("embedding:3,3=3", "right"),
        ("embedding:3,0=1;embedding:3,3=3;embedding:3,0=0", "right"),
        ("embedding:3,3=3;embedding:3,0=0.1", "wrong"),
        ("embedding:3,3=-1.5", "open"),
        ("embedding:7,2=9", "unreadable"),
        ("embedding:3,3=1e9", "unreadable"),
        ("{}", "unreadable"),
    ],
)
def test_only_the_offered_weights_count_and_only_so_many(answer, status):
    assert check(GRASS, 0, answer).status == status


def test_a_goal_that_cannot_be_worked_out_is_not_met():
    free = exercise(
        "edit", 'edit: embedding["on"]\ngoal: 1 / length(embedding["on"]) > 1\nsay: A\nsolution: a = 1'
    )
    assert check(free, 0, "embedding:5,2=0.5").status == "right"
    assert check(free, 0, "embedding:5,2=0").status == "wrong"


def test_code_runs_apart_from_its_marking_and_a_salt_changes_the_unseen_inputs():
    source = solution(DOUBLE, 0)
    plain, salted = (json.loads(json.dumps(cases(DOUBLE, 0, salt))) for salt in ("", "x"))
    assert plain[0] == salted[0]
    outputs = json.loads(json.dumps(run(source, "double", salted)["outputs"], allow_nan=False))
    assert check(DOUBLE, 0, source, outputs, "x").status == "right"
    assert check(DOUBLE, 0, source, outputs).status == "wrong"
    assert check(DOUBLE, 0, source, outputs[:-1], "x").status == "wrong"


@pytest.mark.parametrize(
    "outputs", [None, "right", [], [None], [{"numbers": 3}], [{"numbers": [[]], "shape": 1}]]
)
def test_whatever_comes_back_from_a_students_code_is_only_wrong(outputs):
    assert check(DOUBLE, 0, "pass", outputs).status == "wrong"


def test_a_failure_names_its_line_and_only_the_example_may_print():
    source = "def double(x):\n    print(len(x))\n    return 2 * x if len(x) == 2 else exit_now"
    outcome = run(source, "double", cases(DOUBLE, 0))
    assert (outcome["failure"]["line"], outcome["printed"], len(outcome["outputs"])) == (3, "2\n", 1)
    assert "“double”" in run("raise_ = 1", "double", [])["failure"]["message"]
    assert "quit" in run("raise SystemExit", "double", [])["failure"]["message"]


def test_the_asked_cell_and_the_figure_appear_only_once_the_answer_is_out(environment):
    asked = exercise("number", "text: the dog\nshow: logits[-1]\nanswer: logits[-1, 'ran']\nfigure: logits")
    posed, words = pose(asked, 0), words_of([asked])
    answer = solution(asked, 0)
    before, wrong, after = (
        Card(posed, words, text, check(asked, 0, text)).drawn(
            environment, "card", hints=0, outcome=None, has_id=True
        )
        for text in ("", "1", answer)
    )
    for html in (before, wrong):
        assert answer[:4] not in html
        assert "<figure" not in html
        assert ">?<" in html
        assert '"p8"' in html  # the shades do not tell that the hidden number is the largest
    assert f">{answer}<" in after
    assert "<figure" in after
    assert "data-cell" not in after


def test_a_site_holds_no_solution_that_it_can_do_without():
    written = exercise("written", "solution: Overfitting, 100% {% endraw %}.\nhint: {% endraw %} 5%")
    assert "Overfitting" not in str(exercise_templates([written], "1"))
    assert "outdoors" not in str(exercise_templates([GRASS], "1"))
    source = exercise_templates([written], "1")["exercises/late/course.html"]
    assert "{% endraw %} 5%" in json.loads(site_environment().from_string(source).render())["words"]


def test_the_readers_own_code_and_an_exercise_do_not_touch_each_other(environment):
    session = Session(environment)
    entry = {"answer": "0", "status": "open", "tries": 0, "hints": 0, "beforeId": False}
    value = json.dumps({"for": "card", "id": "first-guess", "student": "", "entry": entry})
    before = session.answer({"service": "exercises", "value": value})["answer"]
    action = {
        "do": "run-code",
        "name": "forward.softmax",
        "value": "def softmax(s):\n    return 0 * s.clip(0)",
    }
    own = session.answer({"link": "off=positions", "page": "index", "action": action, "regions": ["next"]})
    assert session.answer({"service": "exercises", "value": value})["answer"] == before
    assert (
        session.answer({"link": own["link"], "page": "index", "regions": ["next"]})["regions"]
        == own["regions"]
    )
    assert own["code"]["agreed"]


def test_an_authors_name_goes_before_a_functions_and_an_earlier_name_still_works():
    assert (
        solution(exercise("number", "let: probability = 2\nlet: top = 3\nanswer: probability * top"), 0)
        == "6"
    )
    assert solution(exercise("number", 'answer: chance("mat") / probability("mat")'), 0) == "1"


@pytest.mark.parametrize(
    "answer", ["light blue", "`light blue`", '"light blue"', "red\nlet: red = 'light blue'"]
)
def test_the_answer_to_a_guess_is_a_choice_written_out_or_a_formula(answer):
    assert solution(exercise("guess", f"choice: red\nchoice: light blue\nanswer: {answer}"), 0) == "1"


def test_an_exercise_varies_only_if_something_is_drawn():
    assert not exercise("number", "let: a = 2\nanswer: a").varies
    assert exercise("number", "answer: sum(wholes(3))").varies
    assert not DOUBLE.varies


def test_the_stamp_follows_the_marking_and_not_the_wording():
    reworded = exercise("number", "answer: 1 / 4\nhint: Half of a half.")
    assert reworded.stamp == QUARTER.stamp != exercise("number", "answer: 1 / 4\nwithin: 0.1").stamp


def test_a_translation_changes_the_headings_and_not_what_a_formula_finds():
    class Swapping:
        def gettext(self, message):
            return {"animal": "outdoors", "outdoors": "animal"}.get(message, message)

    asked = exercise("number", 'answer: embedding["cat", "animal"]\nshow: embedding["dog"]')
    with translation.using(Swapping()):
        assert solution(asked, 0) == "4"
        assert Card(pose(asked, 0), {}).pictures("show")[0].columns[0].text == "outdoors"
