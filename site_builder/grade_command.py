"""`tinylm grade`. See docs/exercises.md."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

import click
from tqdm import tqdm

from site_builder.course import read_course
from site_builder.errors import BuildError, CourseError, quoted
from site_builder.grading.collecting import Found, collect
from site_builder.grading.marking import mark
from site_builder.grading.rows import rows_of
from site_builder.grading.sandbox import SECONDS
from site_builder.grading.table import as_csv, printable
from site_builder.output import RECORD

BUILT_IN = "built-in"
NOT_FOR_EXAMS = (
    "These marks suit practice, not exams: a static site holds every answer, for anyone who looks."
)


@click.command(epilog=NOT_FOR_EXAMS)
@click.argument("folder", metavar="COURSE", type=click.Path(path_type=Path))
@click.argument(
    "paths", metavar="HANDIN...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the CSV here, and do not print it."
)
@click.option("--replace", is_flag=True, help="Let --out replace a file.")
@click.option(
    "--separator",
    type=click.Choice([",", ";"]),
    default=",",
    help="Excel wants ; in countries that write a decimal comma.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 600),
    default=SECONDS,
    show_default=True,
    help="The time limit for one answer’s code.",
)
def grade(
    folder: Path, paths: tuple[Path, ...], out: Path | None, replace: bool, separator: str, seconds: float
) -> None:
    """Check hand-ins, and write the marks as CSV.

    COURSE is the course's folder, or the word built-in. A HANDIN is a hand-in file, any text or HTML with
    codes pasted into it, a folder, or a zip such as an LMS gives.
    """
    course = read_course(None if str(folder) == BUILT_IN and not folder.exists() else folder)
    if not course.exercises:
        raise CourseError(folder, "The course has no exercises, so there is nothing to mark.")
    if out:
        _check_free(out, replace)
    hand_ins, unread = [], 0
    for each in collect(paths, leave_out=out):
        if isinstance(each, Found):
            hand_ins.append(each)
        else:
            unread += 1
            _report(f"Could not read {each.place}: {each.reason}")
    if not hand_ins:
        raise BuildError("There is no hand-in to mark.")
    with course.in_use():
        marked = mark(course.exercises, course.version, hand_ins, seconds)
        rows = rows_of(tqdm(marked, "Marking", len(hand_ins), leave=False, disable=None, unit=" hand-ins"))
    for row in rows:
        for note in row.notes:
            _report(f"{quoted(row.student)} in {row.marks.found.place}: {note}")
    _write(as_csv(course.exercises, rows, separator), out)
    _report(f"Students: {len(rows)}. Hand-ins: {len(hand_ins)}. Files that could not be read: {unread}.")
    _report(f"The marks are in {out}" if out else "For a file that Excel opens, add --out marks.csv")
    _report(NOT_FOR_EXAMS)


def _check_free(out: Path, replace: bool) -> None:
    if out.exists() and not replace:
        raise BuildError(
            f"{out} exists, and you may have typed marks into it. Choose another name, or add --replace."
        )
    if any((folder / RECORD).exists() for folder in out.resolve().parents):
        raise BuildError(f"At {out}, the marks would be part of a built site. Choose another --out.")
    if not out.parent.is_dir():
        raise BuildError(f"There is no folder {out.parent} to write {out.name} in.")


def _write(table: str, out: Path | None) -> None:
    """Excel takes a file for UTF-8 only if it begins with a byte order mark. A pipe is better off without."""
    if out:
        out.write_bytes(table.encode("utf-8-sig"))
    else:
        click.echo(table.encode("utf-8-sig" if _is_redirected_to_file() else "utf-8"), nl=False)


def _is_redirected_to_file() -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def _report(line: str) -> None:
    click.echo(printable(line).replace("\n", " "), err=True)
