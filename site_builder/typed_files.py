"""Read the files that a teacher types, however Notepad or TextEdit saved them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from striprtf.striprtf import rtf_to_text

from site_builder.errors import CourseError, quoted

MOST_BYTES = 1_000_000
MOST_RICH_BYTES = 60_000  # the reader of rich text can take time that grows with the square of the length
ADDED_ENDINGS = (".txt", ".rtf")  # which an editor adds to the name that it was given
SAVE_AS_TEXT = "Save it as plain text, with the encoding UTF-8."

_STRAIGHT = str.maketrans("“”„«»‘’‚", '"""""\'\'\'')


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    """The text, with "\\n" for every kind of line end."""
    try:
        if path.stat().st_size > most_bytes:
            raise CourseError(path, f"It is over {most_bytes // 10**6} MB, too long for a typed file.")
        data = path.read_bytes()
    except OSError as error:
        raise CourseError(path, f"It cannot be read ({error.strerror}).") from error
    if data.startswith((b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise CourseError(path, "It is a word processor’s file or a PDF.", SAVE_AS_TEXT)
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, 16 or 32, with a mark or without
    except UnicodeDecodeError as error:
        # Windows' and the Mac's old encodings cannot be told apart, and a guess would misspell silently.
        line = len((data[: error.start] + b".").splitlines())
        shown = data.splitlines()[line - 1].decode(errors="replace")
        raise CourseError(path, f"{quoted(shown)} is not UTF-8.", SAVE_AS_TEXT, line=line) from None
    if text.startswith("{\\rtf"):
        if len(data) > MOST_RICH_BYTES:
            fix = "Save it as plain text: in TextEdit, choose Format → Make Plain Text."
            raise CourseError(path, f"It is rich text of over {MOST_RICH_BYTES // 1000} kB.", fix)
        text = rtf_to_text(text, errors="replace")  # type: ignore[no-untyped-call]
    return normalize("NFC", "\n".join([*text.replace("\ufeff", "").rstrip("\x1a\0").splitlines(), ""]))


def typed_files(folder: Path, ending: str, only: str = "") -> dict[str, Path]:
    """A folder's files of one kind, by name less endings: `a.md`, `a.md.txt` and `a.rtf` are "a"."""
    found: dict[str, Path] = {}
    for name, path in _named(folder, ending):
        if only and name.lower() != only:
            continue
        if name in found:
            raise CourseError(path, f"{found[name].name} lies beside it.", "Keep one of the two.")
        if not path.resolve().is_relative_to(folder.resolve()):
            raise CourseError(path, "It is a link that leads out of its folder.", "Put the file itself here.")
        found[name] = path
    return found


def _named(folder: Path, ending: str) -> Iterator[tuple[str, Path]]:
    endings = "|".join(map(re.escape, (ending, *ADDED_ENDINGS)))
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        named = re.fullmatch(rf"([^.~#].*?)(?:{endings})+", path.name, re.IGNORECASE)
        if named and path.is_file():
            yield normalize("NFC", named[1]), path


def straightened(text: str) -> str:
    return text.translate(_STRAIGHT)
