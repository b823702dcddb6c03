"""The marks as CSV, in which a student's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from site_builder.grading.rows import CELL_CHARACTERS, Row
from tinylm.lab.exercises.exercise import Exercise
from tinylm.lab.spreadsheets import inert

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_CONVERTED = re.compile(rf"(?i)\s*(?:true|false)\s*|(?=.*\d)(?:[\d\s.,:/%$€£()e+-]|{_MONTH}|[ap]m)++")
_KEPT_NUMBER = re.compile(r"[1-9][0-9]{0,10}")
# Opened with another separator than it was written with, a cell may end at any of these.
_FORMULA_WITHIN = re.compile(r'(?<=[,;\t\n])(?="?(?:=|[-+@][\w.]+[(|]))')
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def as_csv(exercises: Sequence[Exercise], rows: Iterable[Row], separator: str = ",") -> str:
    checked = [exercise.id for exercise in exercises if exercise.kind != "written"]
    written = [exercise.id for exercise in exercises if exercise.kind == "written"]
    out_of = sum(exercise.points for exercise in exercises if exercise.kind != "written")
    table: list[list[str | int]] = [
        ["student", "sent by", "points", "out of", "answered", *checked, *written, "notes", "file"]
    ]
    for row in rows:
        marks = row.marks
        table.append(
            [
                *(row.student, str(row.sender or ""), marks.total, out_of, marks.answered),
                *(marks.points.get(id, "") for id in checked),
                *(row.written[id] for id in written),
                *(" ".join(row.notes), marks.found.place),
            ]
        )
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in line] for line in table)
    return file.getvalue()


def as_text(text: str) -> object:
    """With an apostrophe where a spreadsheet would run it, or turn it into a number or a date."""
    text = _FORMULA_WITHIN.sub("'", printable(text[:CELL_CHARACTERS]))
    return f"'{text}" if _CONVERTED.fullmatch(text) and not _KEPT_NUMBER.fullmatch(text) else inert(text)


def printable(text: str) -> str:
    """A student chooses their id and their file's name, and a terminal obeys control characters."""
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"\r\n?", "\n", text))
