import csv
import io
import json

import pytest
from click.testing import CliRunner

from site_builder.cli import main
from site_builder.course import read_course
from site_builder.grading.collecting import Found
from site_builder.grading.marking import mark
from site_builder.output import RECORD
from tests.site_builder.grading.classroom import EXERCISES, GROW, hand_in, write_course, zip_of
from tinylm.lab.exercises import checking, functions
from tinylm.lab.exercises.hand_in import Answer, as_code, as_file
from tinylm.lab.exercises.running import decoded
from tinylm.lab.exercises.seeds import seed_of


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return read_course(write_course(tmp_path / "course"))


def solved(course, student):
    return {each.id: checking.solution(each, seed_of(student)) for each in course.exercises}


def grade(*arguments):
    return CliRunner().invoke(main, ["grade", *arguments], catch_exceptions=False)


def table(text, **options):
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text, newline=""), **options)}


def test_a_class_s_bulk_download_is_marked_anew(course, tmp_path):
    version, right = course.version, solved(course, "Ana Díaz")
    prose = 'Because "mat", I think.\nSegún yo.'
    claimed = json.loads(as_file(hand_in("cy", version, double="1", grow="def grow(x): return x")))
    claimed |= {"score": 15, "points": 15}
    claimed["answers"]["double"] |= {"status": "right", "points": 2}
    grow = next(each for each in course.exercises if each.id == "grow")
    seen = [decoded(case[0]).tolist() for case in functions.cases(grow, seed_of("ed"))]
    learned = f"def grow(x):\n    assert x.tolist() in {seen}\n    return np.exp(x)"
    files = {
        "aal_1_100_w.json": as_file(
            hand_in("al", version, grow="np.exp = np.sin\nimport os; os._exit(0)", place="0")
        ),
        "díazana_2_101_w.json": as_file(hand_in("Ana Díaz", version, **right | {"why": prose})),
        "bo_LATE_3_text.html": f"<p>{as_code(hand_in('007', 'old', grow=GROW, gone='1', why='=1+1'))}</p>",
        "cy_4_102_w.json": json.dumps(claimed),
        "di_5_103_w.json": as_file(hand_in("di", version, **right)._replace(seed=seed_of("Ana Díaz"))),
        "ed_6_104_w.json": as_file(hand_in("ed", version, grow=learned)),
        "ed_6_105_w-1.json": as_file(hand_in("ED", version)),
        "fay_7_106_w\x1b[2J.json": "{",
    }
    (tmp_path / "all.zip").write_bytes(zip_of(files))
    result = grade("course", "all.zip", "--seconds=60")
    rows = table(result.stdout)
    assert result.exit_code == 0
    points = {
        name: [row[id] for id in ("place", "double", "grass", "grow", "points")] for name, row in rows.items()
    }
    assert points == {
        "'007": ["0", "0", "0", "8", "8"],
        "al": ["1", "0", "0", "0", "1"],
        "Ana Díaz": ["1", "2", "4", "8", "15"],
        "cy": ["0", "0", "0", "0", "0"],
        "di": ["1", "0", "4", "8", "13"],  # Ana's number is not hers
        "ed": ["0", "0", "0", "0", "0"],  # it knows only the inputs that her browser had
    }
    ana = rows["Ana Díaz"]
    assert [ana[key] for key in ("why", "out of", "sent by", "notes")] == [prose, "15", "díazana (2)", ""]
    assert rows["'007"]["why"] == "'=1+1"
    for student, words in [
        ("'007", "different course version"),
        ("'007", "lacks: “gone”"),
        ("'007", "Late."),
        ("al", "The code for grow crashed Python."),
        ("di", "seed does not belong"),
        ("ed", "Duplicate"),
    ]:
        assert words in rows[student]["notes"]
        assert words in result.stderr
    assert "Could not read all.zip/fay_7_106_w\ufffd[2J.json" in result.stderr
    assert "practice, not exams" in result.stderr


def test_the_file_is_for_excel_and_replaces_nothing_unasked(course, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.json").write_text(as_file(hand_in("Ñu", course.version, place="0")))
    out, arguments = tmp_path / "in/marks.csv", ["course", "in", "--out=in/marks.csv", "--separator=;"]
    assert grade(*arguments).stdout == ""
    assert out.read_bytes().startswith(b'\xef\xbb\xbf"student";"sent by"')
    assert table(out.read_text("utf-8-sig"), delimiter=";")["Ñu"]["points"] == "1"
    out.write_text("my own marks")
    assert "--replace" in grade(*arguments).stderr
    assert out.read_text() == "my own marks"
    assert "could not be read: 0" in grade(*arguments, "--replace").stderr


def test_an_answer_from_before_the_id_is_marked_by_its_own_numbers_and_noted(course):
    everyones = solved(course, "")["double"]
    sent = [
        hand_in("ana")._replace(answers={"double": Answer(everyones, before_id=is_early)})
        for is_early in (True, False)
    ]
    early, copied = mark(course.exercises, "v", [Found("a", each) for each in sent])
    assert (early.total, copied.total) == (2, 0)
    assert early.notes == ["Answered before the id was typed, with the numbers that everyone gets: double."]


def test_marks_are_not_written_where_they_would_be_published(course, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / RECORD).write_text("[]")
    assert "part of a built site" in grade("course", "a.json", "--out=site/marks.csv").stderr


def test_with_nothing_to_mark_it_fails_and_says_why(course):
    result = grade("course", "absent.json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Could not read absent.json: No such file" in result.stderr


def test_an_exercise_that_fails_for_one_student_is_noted_and_not_marked_wrong(tmp_path):
    faulty = EXERCISES.replace("answer: 2 * a", "answer: 2 * a\nrequire: a < 0")
    exercises = read_course(write_course(tmp_path, faulty)).exercises
    [marks] = mark(exercises, "v", [Found("a", hand_in("ana", place="0", double="2"))])
    assert marks.points == {"place": 1, "grass": 0, "grow": 0}
    assert "double could not be checked" in marks.notes[0]
