"""`python -m benchmarks.features [PART]...` prints a table for each part. See docs/benchmarks.md."""

from collections.abc import Callable
from functools import partial

import click

from benchmarks.features import commands, in_python, on_page

PARTS: dict[str, Callable[[], None]] = {
    "page": on_page.main,
    "slowed": partial(on_page.main, is_slowed=True),
    "python": in_python.main,
    "commands": commands.main,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
