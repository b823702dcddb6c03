"""What kind of character is this? The answers are the `tokenizers` library's, whatever Python's Unicode."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from tinylm.bytelevel import tables


class CodePoints:
    """A set of characters, from the hexadecimal lengths of the stretches outside and inside it, in turn."""

    def __init__(self, lengths: str) -> None:
        self._edges = list(accumulate(int(length, 16) for length in lengths.split()))

    def __contains__(self, character: str) -> bool:
        return bisect_right(self._edges, ord(character)) % 2 == 1


class StandIns(dict[int, str]):
    """Puts an ASCII character in each character's place, so that a plain pattern can cut any text."""

    def __init__(self, stand_in: Callable[[str], str]) -> None:
        self._stand_in = stand_in

    def __missing__(self, code: int) -> str:
        if len(self) > 20_000:  # all of Unicode would take 80 MB
            self.clear()
        found = self[code] = self._stand_in(chr(code))
        return found

    def cut(self, text: str, pattern: re.Pattern[str]) -> list[str]:
        """Cut the text where the pattern, which must leave nothing out, cuts its stand-ins."""
        plain = text.translate(self)
        parts = pattern.findall(plain)
        if plain == text:
            return parts
        ends = accumulate(map(len, parts))
        return [text[end - len(part) : end] for part, end in zip(parts, ends, strict=True)]


LETTERS = CodePoints(tables.LETTERS)
NUMBERS = CodePoints(tables.NUMBERS)
SPACES = CodePoints(tables.SPACES)
DIGITS = CodePoints(tables.DIGITS)
COMPOSING = CodePoints(tables.COMPOSING)

_BLANK = re.compile(  # marks and letters that draw nothing: joiner, fillers, variation selectors
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def is_unseen(character: str) -> bool:
    return (
        character in SPACES
        or unicodedata.category(character) in ("Cc", "Cf")
        or bool(_BLANK.match(character))
    )
