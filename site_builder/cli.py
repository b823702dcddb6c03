"""The `tinylm` command."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from site_builder.build import build_site
from site_builder.errors import BuildError
from site_builder.one_file import ONE_FILE
from site_builder.output import check_destination, publish
from site_builder.server import DEFAULT_PORT, open_server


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


@main.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="site",
    show_default=True,
    metavar="DIR",
    help="A new or empty folder, or one that tinylm built before.",
)
@click.option("--offline", is_flag=True, help=f"Also write the whole site as one file, {ONE_FILE}.")
def build(out: Path, offline: bool) -> None:
    """Write the site to a folder, ready for any static host."""
    check_destination(out)  # before the slow part
    _build_into(out, offline)
    click.echo(f"Built the site in {out}")
    if offline:
        click.echo(f"The whole site as one file: {out / ONE_FILE}")


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), help=f"By default {DEFAULT_PORT}, or any free one.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def serve(port: int | None, no_open: bool) -> None:
    """Build the site, serve it to this machine, and open it in a browser."""
    with TemporaryDirectory(prefix="tinylm-") as folder, open_server(Path(folder), port) as server:
        _build_into(Path(folder))
        with suppress(KeyboardInterrupt):
            click.echo(f"Serving at {server.url} (Ctrl+C stops)")
            if not no_open:  # in a thread: a terminal browser does not return until it is closed
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            server.serve_forever()


def _build_into(folder: Path, offline: bool = False) -> None:
    click.echo("Building. The first build downloads and compiles Python for the browser.", err=True)
    publish(build_site(offline), folder)
