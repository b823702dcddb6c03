"""`tinylm init`: a small course that works as it is."""

import os
from pathlib import Path

from site_builder.course.settings import find_settings
from site_builder.course.wheel import own_wheel
from site_builder.errors import BuildError
from site_builder.folders import read_folder
from site_builder.runtime.archives import under
from site_builder.sources import web_folder

# Where these go in a course. A wheel cannot be trusted to carry names that begin with a dot.
PUBLISHING = {"pages.yml": ".github/workflows/pages.yml", "gitignore": ".gitignore"}
WHEELS = ".github/tinylm"


def start_course(folder: Path) -> tuple[list[str], list[str]]:
    """Write the files that are missing. Return their names, and those of the files that were there.

    A folder that has a site.toml is a course already, and gets only what publishes it.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise BuildError(f"{folder} is not a folder. Give the course a new name.")
    starter = read_folder(web_folder() / "starter")
    files = {place: starter.pop(name) for name, place in PUBLISHING.items()}
    kept = [settings.name] if (settings := find_settings(folder)) else []
    if not kept:
        files = starter | files
    if not any((folder / WHEELS).glob("*.whl")):
        files |= under(WHEELS, own_wheel())
    written = []
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / name).open("xb") as file:
                file.write(data)
            written.append(name)
        except FileExistsError:
            kept.append(name)
    return written, kept
