"""Text to token ids and back: what every tokenizer offers, and those of the hand-set models."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from tinylm.arguments import listed, string, whole
from tinylm.errors import InputError

WORD_START = "▁"

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"  # soft hyphen, zero-width and direction marks, BOM
_PLAIN = str.maketrans("‘’“”", "''\"\"", _INVISIBLE)
_MANY_ACCENTS = re.compile(r"[^\w\x00-\x7f]{100,}")  # or other signs, which come to no harm


class Piece(NamedTuple):
    """A stretch of the text, as shown. One that the vocabulary lacks has no id: the model never sees it."""

    text: str
    id: int | None


def normal_form(form: Literal["NFC", "NFKC"], text: str) -> str:
    """`unicodedata.normalize`, whose own ordering of a heap of accents takes quadratic time."""
    if unicodedata.is_normalized(form, text):
        return text
    return unicodedata.normalize(form, _MANY_ACCENTS.sub(lambda heap: _in_order(heap[0]), text))


def _in_order(accents: str) -> str:
    apart = "".join(unicodedata.normalize("NFD", character) for character in accents)
    groups = groupby(apart, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)


def normalise(text: str) -> str:
    """Make text plain: "The\u00a0“Cat”" becomes 'the "cat"'."""
    return normal_form("NFKC", text.translate(_PLAIN)).lower()


def _kind(character: str) -> str:
    if character.isspace():
        return "space"
    if character == ".":
        return "stop"
    return "word" if unicodedata.category(character)[0] in "LMN" else "sign"


def runs(text: str) -> Iterator[tuple[str, str]]:
    """Cut normalised text into (kind, run) pairs, where a kind is "word", "stop" or "sign"."""
    for kind, characters in groupby(normalise(text), _kind):
        if kind != "space":
            yield kind, "".join(characters)


class Tokenizer(ABC):
    keeps_spaces = False  # whether whitespace is part of the tokens, so that a text must never be trimmed

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = tuple(vocabulary)
        self.ids = {token: id for id, token in enumerate(self.vocabulary)}

    @abstractmethod
    def split(self, text: str) -> list[Piece]:
        """Every piece of the text in order, skipped ones included."""

    @abstractmethod
    def spell(self, id: int) -> str:
        """What this token adds to a text, with the space before it if it starts a word."""

    def encode(self, text: str) -> list[int]:
        return [piece.id for piece in self.split(string("text", text)) if piece.id is not None]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(map(self.spell, listed("ids", ids))).removeprefix(" ")

    def checked(self, id: int) -> int:
        if not 0 <= whole("id", id) < len(self.vocabulary):
            raise InputError("unknown_id", id=id, last=len(self.vocabulary) - 1)
        return int(id)

    def checked_all(self, ids: Iterable[int], name: str = "ids") -> list[int]:
        return [self.checked(id) for id in listed(name, ids)]


class WordTokenizer(Tokenizer):
    """One token for each whole word."""

    def split(self, text: str) -> list[Piece]:
        return [Piece(run, self.ids.get(run)) for _, run in runs(text)]

    def spell(self, id: int) -> str:
        return " " + self.vocabulary[self.checked(id)]


class SubwordTokenizer(Tokenizer):
    """Takes the longest piece that fits, again and again: "cats" is "▁cat" + "s"."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__(vocabulary)
        longest_first = "|".join(map(re.escape, sorted(self.vocabulary, key=len, reverse=True)))
        self._pieces = re.compile(f"{longest_first}|(?:(?!{longest_first}).)+")

    def split(self, text: str) -> list[Piece]:
        pieces = []
        for kind, run in runs(text):
            if kind == "sign":  # a typed "▁" is a sign like any other, not the start of a word
                pieces.append(Piece(run, None))
                continue
            parts = self._pieces.findall(WORD_START + run if kind == "word" else run)
            if parts[0] == WORD_START and not any(part in self.ids for part in parts[1:]):
                parts = [run]  # nothing of this word is known, so there is no start to mark
            pieces += [Piece(part, self.ids.get(part)) for part in parts]
        return pieces

    def spell(self, id: int) -> str:
        return self.vocabulary[self.checked(id)].replace(WORD_START, " ")
