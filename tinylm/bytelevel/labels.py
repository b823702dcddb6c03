"""Show any bytes as text that a reader can see, and tell from other bytes."""

import re

from tinylm.bytelevel.alphabet import to_bytes, to_symbols
from tinylm.bytelevel.characters import is_unseen
from tinylm.tokenizers import WORD_START

_SPACE = to_symbols(" ")
_MARKS = {" ": WORD_START, "\n": "↵", "\t": "⇥", "\r": "␍"}
_MISLEADING = {*_MARKS.values(), "\ufffd"}  # the characters themselves, typed by the reader
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")


def readable(data: bytes) -> str:
    """Decode UTF-8, with hex for the bytes that are only part of a character: "caf⟨C3⟩"."""
    return _with_hex(data.decode(errors="surrogateescape"))


def label(symbols: str) -> str:
    """A token as the pages show it: "Ġcat" is "▁cat", "Ċ" is "↵" and "Âł" is "⟨U+00A0⟩"."""
    if symbols.removeprefix(_SPACE).isascii() and symbols.isprintable():  # nearly every token
        return symbols.replace(_SPACE, WORD_START).replace(" ", WORD_START)
    return _with_hex("".join(map(_visible, to_bytes(symbols).decode(errors="surrogateescape"))))


def _visible(character: str) -> str:
    if character in _MARKS:
        return _MARKS[character]
    return f"⟨U+{ord(character):04X}⟩" if character in _MISLEADING or is_unseen(character) else character


def _with_hex(text: str) -> str:
    return _STRAY_BYTES.sub(lambda run: f"⟨{run[0].encode(errors='surrogateescape').hex(' ').upper()}⟩", text)
