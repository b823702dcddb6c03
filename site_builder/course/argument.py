"""The COURSE that a command may be given."""

from pathlib import Path

import click

from site_builder.course.settings import find_settings


def _or_this_folder(context: click.Context, argument: click.Parameter, given: Path | None) -> Path | None:
    """None stands for the built-in course, which someone who is in their own does not mean."""
    return Path() if given is None and find_settings(Path()) else given


course_argument = click.argument(
    "folder", metavar="[COURSE]", type=click.Path(path_type=Path), required=False, callback=_or_this_folder
)
WITH_NO_COURSE = "With no COURSE: the one in this folder, or else the built-in one."
