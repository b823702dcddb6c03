"""What a teacher types, what they are told about it, and the worksheets that come of it."""

import re

import pytest
from click.testing import CliRunner

from site_builder.cli import main
from site_builder.course import read_course
from site_builder.errors import CourseError
from site_builder.exercise_files import read_exercises
from site_builder.exercise_trials import try_exercises
from site_builder.exercises import (
    builtin_exercises,
    exercise_messages,
)
from site_builder.sources import web_folder
from site_builder.templates import site_environment
from site_builder.worksheets import worksheet
from tests.site_builder.grading.classroom import write_course
from tinylm.lab.exercises.checking import solution
from tinylm.lab.exercises.seeds import seed_of
from tinylm.lab.experiment import Experiment
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene

EXAMPLE = (web_folder() / "starter/exercises/first-lesson.txt").read_text(encoding="utf-8")

HEAD = "[a]\ntitle: A\nquestion: Well?\n"
NUMBER = HEAD + "kind: number\n"  # so that what follows begins on line 5
EDIT = HEAD + 'kind: edit\nedit: embedding["sat"]\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "Week 1.txt").write_bytes(text.encode(encoding))
        exercises = read_exercises(tmp_path)
        try_exercises(exercises)
        return exercises

    return read


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE.replace("\n", "\r\n"),
        re.sub('"(.*?)"', r"“\1”", EXAMPLE),
        EXAMPLE.replace("  say", "\tsay").replace(" = ", "\u00a0=\u00a0"),
        re.sub(r"(?m)^(\w)(\w+): ", lambda key: f"{key[1].upper()}{key[2]} :  ", EXAMPLE),
        EXAMPLE.replace("\n", " \n\n"),
    ],
    ids=["CRLF", "curly quotes", "odd spaces", "capitals", "spread out"],
)
def test_the_example_reads_the_same_however_it_was_typed(read, text):
    def meaning(exercises):
        return [(each.id, each.page, each.title, solution(each, 3)) for each in exercises]

    assert meaning(read(text, "utf-16")) == meaning(read(EXAMPLE))
    assert read(EXAMPLE)[0].page == "week-1"


def test_a_text_carries_on_over_lines_indented_or_not(read):
    (exercise,) = read(HEAD + "And then\n\n  Note: this, or\nhttps://example.org\nkind: written")
    assert exercise.one("question").text.split() == [
        "Well?",
        "And",
        "then",
        "Note:",
        "this,",
        "or",
        "https://example.org",
    ]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("title: A", 1, "Begin with a name in brackets"),
        ("[¿Qué?]", 1, "cannot name an exercise"),
        (HEAD, 1, "Add a line that begins “kind:”"),
        (HEAD + "kind: numbr", 4, "Did you mean “number”?"),
        (NUMBER + "anwser: 1", 5, "Did you mean “answer”?"),
        (NUMBER + "answer:", 5, "Nothing follows it"),
        (NUMBER + "answer: 1\nanswer: 2", 6, "Line 5 has this key too"),
        (NUMBER + "answer: 1\nchoice: 2", 6, "no use for it"),
        (NUMBER + "answer: 1\nsay: So.", 6, "under nothing"),
        (NUMBER + "answer: 1\nmistake: 2", 6, "“say:”"),
        (NUMBER + "answer: 1\npoints: two", 6, "whole number"),
        (NUMBER + "answer: 1\n" + NUMBER + "answer: 1", 6, "is also in Week 1.txt, line 1"),
        (NUMBER + "answer: (1", 5, "Check its brackets"),
        (NUMBER + "answer: sqr(2)", 5, "Did you mean “sqrt”?"),
        (NUMBER + "answer: chance(dog)", 5, 'as in "dog"'),
        (NUMBER + 'answer: chance("gras")', 5, "Did you mean “grass”?"),
        (NUMBER + 'answer: embedding["dog", "size"]', 5, "Choose from: animal, action"),
        (NUMBER + "answer: scores[9, 0]", 5, "Count from 0"),
        (NUMBER + "answer: scores[0]", 5, "one number"),
        (NUMBER + "answer: neurons[0, 0]", 5, "tiny has no neurons"),
        (NUMBER + "answer: 1 / n\npick: n = 0, 1", 5, "division by zero"),
        (NUMBER + "answer: n\nlet: n = n + 1", 6, "in terms of itself"),
        (NUMBER + "answer: 1\npick: n = 5 to 1", 6, "range is empty"),
        (NUMBER + "answer: 1\npick: n 1 to 5", 6, "needs an “=”"),
        (NUMBER + "answer: 1\npick: keys = 1 to 5", 6, "“keys” is taken"),
        (NUMBER + "answer: 1\nrequire: 1 > 2", 6, "none of 200 draws"),
        (NUMBER + "answer: 1\nmodel: tiney", 6, "The models are: tiny"),
        (NUMBER + "answer: 1\nmodel: openai-community/gpt2", 6, "too large"),
        (NUMBER + "answer: 1\ntext: zebra", 6, "does not know “zebra”"),
        (NUMBER + "answer: 1\nlink: #model=tiny&edit=x", 6, "damaged"),
        (NUMBER + "answer: 1\noff: position", 6, "Did you mean “positions”?"),
        (NUMBER + "answer: 1\nset: logits[0, 0] = 1", 6, "no weight"),
        (NUMBER + "answer: 1\nfigure: atention", 6, "Did you mean “attention”?"),
        (NUMBER + "answer: 1\nhint: It is {{ size }}.", 6, "called “size”"),
        (NUMBER + "answer: 1\nhint: It is {{ 1 }.", 6, "never closed"),
        (NUMBER + "answer: 1\nhint: $x = {{ 1 }}$", 6, "outside the $ signs"),
        (NUMBER + "answer: 1\nhint: $\\frac{1$", 6, "is not a formula"),
        (NUMBER + "answer: 1\nhint: ![A cat](cat.png)", 6, "Put it in the lesson"),
        (NUMBER + "answer: 1\nmistake: too\nsay: No.", 6, "called “too”"),
        (NUMBER + "answer: 1\nshow: [1, 2], [3]", 6, "rows of one length"),
        (HEAD + "kind: guess\nchoice: a\nchoice: b", 5, "No choice is right"),
        (HEAD + "kind: guess\nchoice: a\nchoice: b\nanswer: prediction()", 7, "“mat”, which is no choice"),
        (EDIT + 'goal: yes\nsay: A\nsolution: embedding["sat", 0] = 1', 6, "holds before any edit"),
        (EDIT + 'goal: no\nsay: A\nsolution: embedding["sat", 0] = 1', 8, "goal on line 6 is not met"),
        (EDIT + 'goal: 3\nsay: A\nsolution: embedding["sat", 0] = 1', 6, "true or false"),
        (
            EDIT.replace("embedding", "logits").replace('"sat"', "0") + "goal: no\nsay: A\nsolution: a = 1",
            5,
            "weight",
        ),
        (
            HEAD + "kind: code\nstart: def f(x): ...\nsolution: def g(x): ...\nexample: 1\ntest: 2",
            6,
            "function “f”",
        ),
        (
            HEAD + "kind: code\nstart: def f(x): ...\nsolution: def f(x): return x\nexample: 1\ntest: 2, 3",
            8,
            "of: x",
        ),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_a_mistake_is_reported_with_its_line_and_its_fix(read, text, line, words):
    with pytest.raises(CourseError) as refusal:
        read(text)
    assert f"Week 1.txt, line {line}" in str(refusal.value)
    assert words in str(refusal.value)


def test_words_are_offered_for_translation_and_tokens_are_not(read):
    messages = [text for _, _, text in exercise_messages(read(EXAMPLE))]
    assert {"Mat or grass?", "You added all four. Multiply each pair first."} <= set(messages)
    assert not {"`mat`", "a * c + b * d"} & set(messages)


def test_a_worksheet_has_each_students_numbers_and_only_the_key_has_answers():
    environment, exercises = site_environment(), builtin_exercises()
    sheets, key = (
        worksheet(environment, exercises, "", ["ada", "<ben>"], is_key) for is_key in (False, True)
    )
    counting = next(each for each in exercises if each.id == "count-comparisons")
    for student in ("ada", "<ben>"):
        answer = f"<b>{solution(counting, seed_of(student))}</b>"
        assert answer in key
        assert answer not in sheets
    for telling in ("☑", "exercise-explained", "np.triu(", "It is overfitting", " edited"):
        assert telling in key
        assert telling not in sheets
    assert sheets.count("<article>") == key.count("<article>") == 2 * len(exercises)
    assert "<ben>" not in sheets


def test_the_command_writes_one_pages_sheet_and_key_and_spares_other_files(tmp_path):
    def run(*more):
        return CliRunner().invoke(main, ["worksheets", "--out", str(tmp_path), *more])

    assert "Did you mean “limits”?" in run("--page", "limit").output
    assert run("--page", "Limits").exit_code == 0
    assert (tmp_path / "answer-key.html").read_text(encoding="utf-8").count("<article>") == 4
    (tmp_path / "worksheets.html").write_text("mine")
    assert "did not write it" in run().output
    assert (tmp_path / "worksheets.html").read_text() == "mine"


@pytest.mark.parametrize(
    "formula",
    [
        "open(FILE, 'w').write('')",
        "np.save(FILE, 1)",
        "np.ones(1).tofile(FILE)",
        "__import__('os').mkdir(FILE)",
        "eval('open')(FILE, 'w')",
        "getattr(np, 'savetxt')(FILE, [1])",
        "length.__globals__['np'].savetxt(FILE, [1])",
    ],
)
def test_a_formula_cannot_reach_the_builders_files(read, tmp_path, formula):
    with pytest.raises(CourseError):
        read(NUMBER + "answer: " + formula.replace("FILE", repr(str(tmp_path / "made.npy"))))
    assert not (tmp_path / "made.npy").exists()


def test_a_solution_may_import_numpy_and_nothing_else(read):
    code = (
        HEAD
        + "kind: code\nstart: def f(x):\n    return x\nexample: numbers(2)\ntest: numbers(3)\nsolution:\n"
    )
    solution = "  def f(x):\n      return np.exp(x).mean()\n"
    assert read(code + "  import numpy as np\n" + solution)
    with pytest.raises(CourseError, match="cannot use import"):
        read(code + "  import os\n" + solution)


def test_an_exercise_that_its_lesson_places_is_not_listed_again(tmp_path):
    (write_course(tmp_path) / "lessons/week.md").write_text('# The week\n\n{{ exercise("double") }}\n')
    page = Page(site_environment(read_course(tmp_path)), Scene(Experiment()), "week").whole()["main"]
    assert re.findall('data-exercise="(.*?)"', page) == ["double", "place", "grass", "grow", "why"]
