"""`tinylm worksheets`."""

from pathlib import Path

import click

from site_builder.assets import Assets
from site_builder.course import read_course
from site_builder.course.argument import WITH_NO_COURSE, course_argument
from site_builder.errors import BuildError, did_you_mean, quoted
from site_builder.exercise_trials import try_exercises
from site_builder.languages import read_language
from site_builder.lessons.source import page_name
from site_builder.output import RECORD
from site_builder.styles import add_styles
from site_builder.templates import site_environment
from site_builder.worksheets import worksheet
from tinylm import translation

DOCUMENTS = {"worksheets.html": False, "answer-key.html": True}  # whether each is the key
OWN_MARK = b'class="worksheet"'


@click.command(epilog=WITH_NO_COURSE)
@course_argument
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="worksheets",
    show_default=True,
    metavar="DIR",
    help="Keep it out of any public repository: it will hold the answers.",
)
@click.option("--page", "pages", multiple=True, metavar="NAME", help="Only this page’s. May be repeated.")
@click.option(
    "--student", "students", multiple=True, metavar="ID", help="With this id’s numbers. May be repeated."
)
def worksheets(folder: Path | None, out: Path, pages: tuple[str, ...], students: tuple[str, ...]) -> None:
    """Write a course's exercises and their answer key. Print them from a browser."""
    if any((each / RECORD).exists() for each in (out.resolve(), *out.resolve().parents)):
        raise BuildError(f"In {out}, the answer key would be part of a built site. Choose another --out.")
    course = read_course(folder)
    known = dict.fromkeys(exercise.page for exercise in course.exercises)
    if not known:
        raise BuildError("This course has no exercises. Write some in its folder “exercises”.")
    for page in pages:
        if page_name(page) not in known:
            raise BuildError(f"No exercise is on the page {quoted(page)}. {did_you_mean(page, known)}")
    for path in (out / name for name in DOCUMENTS):
        if path.exists() and OWN_MARK not in path.read_bytes():
            raise BuildError(f"{path} is already there, and tinylm did not write it. Choose another --out.")
    chosen = [each for each in course.exercises if not pages or each.page in map(page_name, pages)]
    with course.in_use(), translation.using(read_language(course).catalogue):
        try_exercises(chosen)
        environment, styles = site_environment(course), add_styles(Assets())
        css = styles.inline_fonts + styles.rules
        made = {
            name: worksheet(environment, chosen, css, students or [""], key)
            for name, key in DOCUMENTS.items()
        }
    out.mkdir(parents=True, exist_ok=True)
    for name, html in made.items():
        (out / name).write_text(html, encoding="utf-8")
        click.echo(f"Wrote {out / name}")
