"""What happens to a text before merging: it is normalised, then cut into words that no token crosses."""

import re
import unicodedata

from tinylm.bytelevel.characters import COMPOSING, DIGITS, LETTERS, NUMBERS, SPACES, StandIns
from tinylm.tokenizers import normal_form


def _plain(character: str) -> str:
    if character.isascii():
        return character
    kinds = (LETTERS, "a"), (NUMBERS, "0"), (SPACES, "\t")
    return next((stand_in for kind, stand_in in kinds if character in kind), "!")


_PLAIN = StandIns(_plain)
_IS_DIGIT = StandIns(lambda character: "1" if character in DIGITS else "0")
_IS_COMPOSING = StandIns(lambda character: "1" if character in COMPOSING else "0")

_WORD = re.compile(r" ?[A-Za-z]+|'(?:[stmd]|re|ve|ll)| ?\d+| ?[^\sA-Za-z\d]+|\s+(?!\S)|\s+", re.ASCII)
_RUNS = re.compile("0+|1+")
_SINGLES = re.compile("0+|1")


def words(text: str) -> list[str]:
    """GPT-2's rule: "It's  42!" is "It", "'s", " ", " 42", "!"."""
    return _PLAIN.cut(text, _WORD)


def numbers_apart(text: str) -> list[str]:
    return _IS_DIGIT.cut(text, _RUNS)


def digits_apart(text: str) -> list[str]:
    return _IS_DIGIT.cut(text, _SINGLES)


def composed(text: str) -> str:
    """Normal form C. Characters newer than the library's tables stay as they are."""
    if unicodedata.is_normalized("NFC", text):
        return text
    runs = _IS_COMPOSING.cut(text, _RUNS)
    return "".join(normal_form("NFC", run) if run[0] in COMPOSING else run for run in runs)
