"""Put a built site into its folder, touching only files that an earlier build put there."""

import json
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import mkdtemp

from site_builder.errors import BuildError
from site_builder.folders import write_folder

RECORD = "tinylm-files.json"  # marks the folder as ours, and lists what we wrote
STAGING_PREFIX = "tinylm-staging-"


def publish(files: dict[str, bytes], out: Path) -> None:
    """Make `out` hold the site. If anything fails, it is left as it was."""
    for name in files:
        if not _is_site_path(name):
            raise BuildError(f"A site cannot hold a file named {name!r}: hosts skip or refuse such names.")
    try:
        previous = check_destination(out)
        for name in files:
            _check_free(out, name, previous)
        out.mkdir(parents=True, exist_ok=True)
        record = json.dumps({"generator": "tinylm", "files": sorted(files)}, indent=1).encode()
        _swap(out, previous, {RECORD: record, **files})
    except OSError as error:
        raise BuildError(f"Could not write the site to {out}: {error}") from error


def check_destination(out: Path) -> set[str]:
    """Refuse a destination that is someone else's. Return the files that an earlier build left in it."""
    if not out.is_dir():
        if out.exists() or out.is_symlink():
            raise BuildError(f"{out} is not a folder. Give --out a new or empty folder.")
        return set()
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        record = json.loads((out / RECORD).read_bytes())
        if record["generator"] == "tinylm":
            return {RECORD} | {name for name in record["files"] if _is_own_file(out, name)}
    if any(not entry.name.startswith((".", STAGING_PREFIX)) for entry in out.iterdir()):
        raise BuildError(f"{out} holds files that tinylm did not make. Give --out a new or empty folder.")
    return set()  # empty, but for the likes of .git and .DS_Store


def _is_site_path(name: str) -> bool:
    plain = not PureWindowsPath(name).drive and "\\" not in name
    return name == ".nojekyll" or (plain and all(part[:1] not in "._" for part in name.split("/")))


def _is_own_file(out: Path, name: str) -> bool:
    """A record may have been edited, and a file swapped for a link. Neither may lead out of the folder."""
    path = out.resolve() / name
    return _is_site_path(name) and path.resolve() == path and path.is_file()


def _check_free(out: Path, name: str, previous: set[str]) -> None:
    path = out / name
    blocked = name not in previous and (path.exists() or path.is_symlink())
    if blocked or any((out / folder).is_symlink() for folder in _folders([name])):
        raise BuildError(
            f"The site needs {path}, where there is something that tinylm did not make. Move it."
        )


def _folders(names: Iterable[str]) -> list[PurePosixPath]:
    """The folders that hold these files, the deepest first."""
    return sorted({folder for name in names for folder in PurePosixPath(name).parents[:-1]}, reverse=True)


def _swap(out: Path, previous: set[str], files: dict[str, bytes]) -> None:
    """Write everything aside, then rename file by file: the folder itself may be in use, or be a link."""
    staging = Path(mkdtemp(prefix=STAGING_PREFIX, dir=out))
    with ExitStack() as undo:
        undo.callback(_tidy, out, staging, files)
        write_folder(staging / "new", files)
        moves = [(out / name, staging / "old" / name) for name in sorted(previous, key=RECORD.__eq__)]
        moves += [(staging / "new" / name, out / name) for name in files]
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
    _tidy(out, staging, previous)


def _tidy(out: Path, staging: Path, removed: Iterable[str]) -> None:
    shutil.rmtree(staging, ignore_errors=True)
    for folder in _folders(removed):
        with suppress(OSError):  # it still holds something
            (out / folder).rmdir()
