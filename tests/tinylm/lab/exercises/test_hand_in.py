import json
import zlib
from base64 import b32encode
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tinylm.errors import InputError
from tinylm.lab.exercises.hand_in import MOST_BYTES, Answer, HandIn, as_code, as_file, read_hand_in

SAMPLE = HandIn("Zoë 0042", 7, "abc", {"sum": Answer("0,5", 2, 1), "why": Answer('=1+1 "[{\n👩🏽‍🔬 \\')})
FILE, CODE = as_file(SAMPLE), as_code(SAMPLE)
VERSION_1 = Path(__file__).parent / "version_1"


def changed(**fields):
    return json.dumps(json.loads(FILE) | fields).encode()


@pytest.mark.parametrize("name", ["hand-in.json", "code.txt"])
def test_version_1_keeps_opening(name):
    assert read_hand_in((VERSION_1 / name).read_bytes()) == SAMPLE


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dictionaries(st.text(max_size=5), st.text() | st.text('[{"\\', max_size=80).map("a{}".format)))
def test_any_answers_come_back_as_they_were(texts):
    made = SAMPLE._replace(answers={id: Answer(text, before_id=len(id) > 2) for id, text in texts.items()})
    assert read_hand_in(as_file(made).encode()) == read_hand_in(as_code(made).encode()) == made


@pytest.mark.parametrize(
    "data",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace(" ", "\xa0").encode(),
        CODE.lower().encode("utf-16"),
        f"Here is my code, café:\r\n> {CODE[:50]}\r\n> {CODE[50:]}.\r\nThanks".encode("cp1252"),
        f"<html><p class='a'>{CODE.replace(' ', '&nbsp;<br>')}</p></html>".encode(),
    ],
    ids=["Notepad", "UTF-16", "no-break spaces", "lower case", "mail", "an LMS's text box"],
)
def test_it_survives_the_journey(data):
    assert read_hand_in(data) == SAMPLE


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b" \n", "empty"),
        (b"%PDF-1.7 \xff\xfe", "foreign"),
        (b'{"format": "tinylm experiment"}', "foreign"),
        (b'{"a":' + b"[" * 100_000, "foreign"),
        (b'{"' + b'\\"' * 400_000, "foreign"),
        (b"x" * (MOST_BYTES + 1), "too_large"),
        (b"TINYLM0" + b32encode(zlib.compress(b" " * 50 * MOST_BYTES)), "too_large"),
        (FILE[:-30].encode(), "cut_short"),
        (CODE[:-20].encode(), "cut_short"),
        ((CODE[:60] + ("A" if CODE[60] != "A" else "B") + CODE[61:]).encode(), "cut_short"),
        (changed(version=3), "too_new"),
        (changed(student=" "), "mangled"),
        (changed(seed=True), "mangled"),
        (changed(answers={"a": {"text": 3, "tries": 0, "hints": 0}}), "mangled"),
        (changed(answers={str(i): Answer("")._asdict() for i in range(501)}), "mangled"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_by_name(data, code):
    with pytest.raises(InputError) as refusal:
        read_hand_in(data)
    assert refusal.value.code == code


def test_nothing_is_written_that_could_not_be_read():
    with pytest.raises(InputError, match="too large"):
        as_code(SAMPLE._replace(answers={str(i): Answer("é" * 20_000) for i in range(10)}))
