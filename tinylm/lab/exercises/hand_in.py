"""What a student hands in: a file, or the same thing as a code to paste. docs/formats.md describes both.

It holds answers and no marks, because whoever grades it checks them anew.
"""

import json
import re
import zlib
from base64 import b32decode, b32encode
from collections.abc import Mapping
from typing import Any, NamedTuple

from tinylm.lab.changes import well_formed
from tinylm.lab.exercises.errors import HandInError
from tinylm.lab.exercises.seeds import seed_of

FORMAT = "tinylm hand-in"
VERSION = 2
MOST_BYTES = 1_000_000
MOST_ANSWERS = 500
ID_CHARACTERS = 100
LARGEST_COUNT = 999_999_999

# Only letters and digits, in groups, so that no editor finds markup in a code, or a word too long to wrap.
BEGIN, END, GROUP = "TINYLM0", "0END", 30
_TAG = re.compile(r"<[^<>]*>|&#?\w{1,8};")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+(?:"|\\?\Z)', re.DOTALL)


class Answer(NamedTuple):
    text: str
    tries: int = 0  # these two are the student's word
    hints: int = 0
    before_id: bool = False  # whether it was given before an id was typed, and so to everyone's numbers

    def seed(self, student: str) -> int:
        return seed_of("" if self.before_id else student)


class HandIn(NamedTuple):
    student: str
    seed: int  # for the record: a grader takes it from `student`
    course: str  # the course's version
    answers: Mapping[str, Answer]


def as_file(hand_in: HandIn) -> str:
    """All ASCII, so that no editor's choice of code page can harm it."""
    answers = {id: answer._asdict() for id, answer in hand_in.answers.items()}
    fields = {"format": FORMAT, "version": VERSION, **hand_in._asdict(), "answers": answers}
    text = json.dumps(fields, indent=1) + "\n"
    _check_size(text)
    return text


def as_code(hand_in: HandIn) -> str:
    letters = b32encode(zlib.compress(as_file(hand_in).encode(), 9)).decode().rstrip("=")
    return " ".join([BEGIN, *(letters[i : i + GROUP] for i in range(0, len(letters), GROUP)), END])


def read_hand_in(data: bytes) -> HandIn:
    """Read a file, or find a code in any text or HTML."""
    _check_size(data)
    text = data.decode(json.detect_encoding(data), "replace").strip()
    text = text.replace("\xa0", " ")  # which a mail program put there, since a file is written in ASCII
    if not text:
        raise HandInError("empty")
    return _checked(
        _parsed(text if text.startswith("{") and not text.startswith("{\\rtf") else _unpacked(text))
    )


def _check_size(data: str | bytes) -> None:
    if len(data) > MOST_BYTES:
        raise HandInError("too_large", limit=f"{MOST_BYTES:,}")


def _unpacked(text: str) -> str:
    _, begin, rest = re.sub(r"[^A-Z0-9]", "", _TAG.sub("", text).upper()).rpartition(BEGIN)
    if not begin:
        raise HandInError("cut_short" if FORMAT in text else "foreign")
    letters, unpacker = rest.partition(END)[0], zlib.decompressobj()
    try:
        data = unpacker.decompress(b32decode(letters + "=" * (-len(letters) % 8)), MOST_BYTES + 1)
    except (ValueError, zlib.error) as error:
        raise HandInError("cut_short") from error
    _check_size(data)
    if not unpacker.eof:
        raise HandInError("cut_short")
    return data.decode(errors="replace")


def _parsed(text: str) -> Any:
    # In the browser, deep nesting does not raise RecursionError: it overflows the stack and ends Python.
    depth = 0
    for bracket in re.findall(r"[][{}]", _STRING.sub("", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > 20:
            raise HandInError("foreign")
    try:
        return json.loads(text)
    except ValueError as error:
        raise HandInError("cut_short" if FORMAT in text else "foreign") from error


def _checked(fields: Any) -> HandIn:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise HandInError("foreign")
    if not 1 <= (version := _field(fields, "version", int)) <= VERSION:
        raise HandInError("too_new") if version > VERSION else HandInError("mangled", part="version")
    student, listed = _field(fields, "student", str), _field(fields, "answers", dict)
    if not student.strip() or len(student) > ID_CHARACTERS:
        raise HandInError("mangled", part="student")
    if len(listed) > MOST_ANSWERS:
        raise HandInError("mangled", part="answers")
    answers = {}
    for id in listed:
        answer = _field(listed, id, dict)
        tries, hints = (_field(answer, name, int) for name in ("tries", "hints"))
        before_id = version > 1 and _field(answer, "before_id", bool)
        answers[well_formed(id)] = Answer(_field(answer, "text", str), tries, hints, before_id)
    return HandIn(student, _field(fields, "seed", int), _field(fields, "course", str)[:100], answers)


def _field(fields: dict[str, Any], name: str, kind: Any) -> Any:
    value: Any = fields.get(name)
    is_of_kind = type(value) is kind
    if not is_of_kind or (kind is int and not 0 <= value <= LARGEST_COUNT):
        raise HandInError("mangled", part=well_formed(name[:40]))
    return well_formed(value) if kind is str else value
