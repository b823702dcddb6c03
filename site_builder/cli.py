"""The `tinylm` command."""

import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from site_builder.build import Site
from site_builder.course import Course, read_course
from site_builder.course.argument import WITH_NO_COURSE, course_argument
from site_builder.course.starter import start_course
from site_builder.errors import BuildError
from site_builder.grade_command import grade
from site_builder.languages.command import translate
from site_builder.models import PackedModel, pack_models
from site_builder.one_file import LARGEST_MODEL, ONE_FILE
from site_builder.output import check_destination, publish
from site_builder.preview import Preview
from site_builder.scorm.upload import check_upload, write_upload
from site_builder.server import DEFAULT_PORT, open_server
from site_builder.train_command import train
from site_builder.worksheets_command import worksheets
from tinylm.lab.models import Offer

PAGES_LIMIT = 1_000_000_000  # bytes in a site on GitHub Pages
BUILDING = "Building. The first build downloads and compiles Python for the browser."

model_option = click.option(
    "--model",
    "models",
    multiple=True,
    metavar="ID_OR_FOLDER",
    help="Pack a real model into the site: a Hub id, or a folder or ZIP. May be repeated.",
)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BuildError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="tinylm")
def main() -> None:
    """Build a website that shows how a language model works by running one."""


main.add_command(grade)
main.add_command(train)
main.add_command(translate)
main.add_command(worksheets)


@main.command()
@click.argument("folder", metavar="COURSE", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Write a small course to start from. No file is ever overwritten."""
    written, kept = start_course(folder)
    for name in written:
        click.echo(f"Wrote {folder / name}")
    for name in kept:
        click.echo(f"Kept  {folder / name}, which was already there")
    shown = f'"{folder}"' if " " in str(folder) else folder
    click.echo(
        f"\nStart with {folder / 'site.toml'}. To see the course as you change it: tinylm serve {shown}"
    )


@main.command(epilog=WITH_NO_COURSE)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="site",
    show_default=True,
    metavar="DIR",
    help="A new or empty folder, or one that tinylm built before.",
)
@click.option("--offline", is_flag=True, help=f"Also write the whole site as one file, {ONE_FILE}.")
@click.option("--scorm", is_flag=True, help="Also write DIR.zip, a SCORM 1.2 package to upload to an LMS.")
@model_option
@course_argument
def build(folder: Path | None, out: Path, offline: bool, scorm: bool, models: tuple[str, ...]) -> None:
    """Write a course's site to a folder, for any web host."""
    check_destination(out)  # before the slow part
    if scorm:
        check_upload(out)
    course = read_course(folder)
    packed = _packed(models, offline, course)
    _say(BUILDING)
    site = Site(course, packed)
    for note in site.notes:
        _say(f"Note: {note}")
    files = site.files(offline, scorm)
    publish(files, out)
    if sum(map(len, files.values())) > PAGES_LIMIT:
        _say("This site is over the 1 GB that GitHub Pages allows.")
    click.echo(f"Built the site in {out}. Open {out / 'index.html'}, or copy the folder to any web host.")
    if offline:
        click.echo(f"The whole site as one file: {out / ONE_FILE}")
    if scorm:
        click.echo(f"The SCORM package to upload: {write_upload(files, out)}")


@main.command(epilog=WITH_NO_COURSE)
@click.option("--port", type=click.IntRange(0, 65535), help=f"By default {DEFAULT_PORT}, or any free one.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@model_option
@course_argument
def serve(folder: Path | None, port: int | None, no_open: bool, models: tuple[str, ...]) -> None:
    """Show a course in a browser, and follow every save. Only this machine can see it."""
    preview = Preview(folder, partial(_packed, models, False), _say)
    stop = threading.Event()
    with open_server(preview.file, port) as server:
        _say(BUILDING)
        preview.build()
        threading.Thread(target=preview.follow, args=[stop], daemon=True).start()
        with suppress(KeyboardInterrupt):
            click.echo(f"Serving at {server.url} (Ctrl+C stops)")
            if not no_open:  # in a thread: a terminal browser does not return until it is closed
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            server.serve_forever()
        stop.set()


def _say(words: str) -> None:
    click.echo(words, err=True)


def _packed(given: tuple[str, ...], offline: bool, course: Course) -> list[PackedModel]:
    packed = pack_models(given, course)
    for model in packed:
        _say(f"Packed {model.title} into {Offer.megabytes(model.size)} MB. Its link is #model={model.name}")
        if offline and model.size > LARGEST_MODEL:
            _say(f"That is too large for {ONE_FILE}, which reads it from {model.folder}/ beside it.")
    return packed
