import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.grading.collecting import Found
from site_builder.grading.marking import Marks
from site_builder.grading.rows import rows_of
from site_builder.grading.table import as_csv, as_text
from tests.site_builder.grading.classroom import hand_in


def marks(place, student, points=0, why=""):
    return Marks(Found(place, hand_in(student, a=str(points), why=why)), {"a": points}, {"why": why})


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+1",
        "-1",
        "@SUM(A1)",
        " =1",
        "\t=1",
        "007",
        "123456789012",
        "1e5",
        "1-2",
        "3/4",
        "MAR1",
        "TRUE",
        "5%",
    ],
)
def test_what_a_spreadsheet_would_run_or_convert_gets_an_apostrophe(text):
    assert as_text(text).startswith("'")
    assert as_text(text).replace("'", "") == text


@pytest.mark.parametrize(
    "text", ["20231234", "s0012", "Ana Díaz", "3 heads; a = 1,-2\n- one\n- two", "May", "{{7*7}}"]
)
def test_other_text_is_left_as_it_is(text):
    assert as_text(text) == text


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(["=1", "@SUM(", "+cmd|", ";", ",", "\n", "\r", '"', "a", "\0"])).map("".join))
def test_no_cell_is_a_formula_even_when_opened_with_the_wrong_separator(text):
    for written in ",;":
        table = as_csv([], rows_of([marks(text, f"a{text}")]), written)
        assert len(list(csv.reader(io.StringIO(table), delimiter=written))) == 2
        for opened in ",;":
            cells = [cell for line in csv.reader(io.StringIO(table), delimiter=opened) for cell in line]
            assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]


def test_the_best_of_one_id_counts_however_the_id_was_typed():
    [ana, bo] = rows_of([marks("c", "bo"), marks("a", "ＡＮＡ ", 2), marks("b", "ana", 1), marks("d", "Bo")])
    assert (ana.marks.found.place, ana.marks.total) == ("a", 2)
    assert ana.notes == [
        "Duplicate: 2 hand-ins, which differ. The one with the most points counts. Not used: b."
    ]
    assert bo.notes == ["Duplicate: 2 hand-ins, with the same answers. Not used: c."]


def test_a_file_sent_under_another_s_id_lowers_nothing_and_is_pointed_out():
    sent = [
        marks("ana_1_100_w.json", "ana", 2),
        marks("bo_2_101_w.json", "ana"),
        marks("bo_2_102_w.json", "bo"),
    ]
    ana, false_ana, bo = rows_of(sent)
    assert [(str(row.sender), row.marks.total) for row in (ana, false_ana)] == [("ana (1)", 2), ("bo (2)", 0)]
    assert ana.notes == ["Different people sent this id, and each has a row."]
    assert bo.notes == ["bo (2) also handed in as “ana”."]


def test_a_teachers_name_for_the_zip_is_not_taken_for_a_senders():
    [row] = rows_of([marks("lab_2_2027_all.zip/ana_1_100_w.json", "ana")])
    assert str(row.sender) == "ana (1)"


def test_no_written_answer_is_lost_to_a_duplicate():
    drafts = [
        marks("a", "ana", 2, "Long, and mistaken."),
        marks("b", "ana", 1, "Short."),
        marks("c", "ana", 0, "Long"),
    ]
    [row] = rows_of(drafts)
    assert row.written == {"why": "Long, and mistaken.\n\nIn b: Short."}


def test_an_answer_that_no_cell_could_hold_is_cut_and_noted():
    [row] = rows_of([marks("a", "ana", why="😀" * 20_000)])
    assert row.notes == ["The answer to why is cut short."]
    assert len(as_text(row.marks.written["why"]).encode("utf-16-le")) // 2 <= 32_767
