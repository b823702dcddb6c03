"""A folder as a dictionary from relative paths to bytes, and back."""

from pathlib import Path


def read_folder(folder: Path, pattern: str = "*") -> dict[str, bytes]:
    """The files under a folder that match, by their relative path with forward slashes."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob(pattern), key=Path.as_posix)
        if path.is_file()
    }


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
