"""A text as token ids: nine tenths to learn from, and the last tenth held out to test on."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice
from typing import TypeAlias, TypeVar

import numpy as np

from tinylm.arguments import string
from tinylm.arrays import Array
from tinylm.bpe import learn_merges
from tinylm.learned.tokenizers import (
    RARE,
    STRETCH,
    CharacterTokenizer,
    MergingTokenizer,
    clean,
    word_tokenizer,
)
from tinylm.tokenizers import Tokenizer, WordTokenizer, runs
from tinylm.training.errors import TrainingError
from tinylm.training.settings import Settings

T = TypeVar("T")
Work: TypeAlias = Generator[float, None, T]  # yields the share done so far, and returns its result

PORTION = 50_000  # characters handled between two yields
OPENING = 16  # tokens
MOST_STRETCHES = 50_000  # merges are learned from this many of the commonest words
_BETWEEN_WORDS = re.compile(r"[ \t\n]")


def finish(work: Work[T]) -> T:
    """Do all of some work at once."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


@dataclass(frozen=True, eq=False)
class Corpus:
    tokenizer: Tokenizer
    training: Array  # (token,)
    held_out: Array  # (token,)

    @classmethod
    def of(cls, text: str, settings: Settings, tokenizer: Tokenizer | None = None) -> Corpus:
        """Learn a tokenizer from the text, unless one is given, and encode the text with it."""
        return finish(cls.preparing(text, settings, tokenizer))

    @classmethod
    def preparing(cls, text: str, settings: Settings, tokenizer: Tokenizer | None = None) -> Work[Corpus]:
        """`of`, a little at a time, so that a page stays responsive."""
        text = clean(string("text", text))
        text = text.encode(errors="replace").decode()  # a paste can hold half a surrogate pair
        if not text or text.isspace():
            raise TrainingError("text_blank")
        cut = len(text) * 9 // 10
        if settings.tokenizer != "char":
            cut = _word_end(text, cut)
        if tokenizer is None:
            tokenizer = yield from _part(_LEARNERS[settings.tokenizer](text, cut, settings), 0, 0.6)
        encode = _encoder(tokenizer)
        training = yield from _part(_encoding(text[:cut], encode), 0.6, 0.96)
        held_out = yield from _part(_encoding(text[cut:], encode), 0.96, 1)
        if len(training) <= settings.context or len(held_out) < 2:
            count = len(training) + len(held_out)
            needed = max((settings.context + 1) * 10 // 9 + 1, 20, count + 1)
            raise TrainingError("text_too_short", context=settings.context, count=count, needed=needed)
        return cls(tokenizer, training, held_out)

    def opening(self, context: int) -> str:
        """The start of the text, as a prompt for the model that learns from it."""
        text = self.tokenizer.decode(self.training[: min(max(context // 2, 1), OPENING)].tolist())
        whole_words = text.lstrip().rsplit(None, 1)[:1] if self.tokenizer.keeps_spaces else [text]
        return "".join(whole_words).replace(RARE, "")[:200]

    @cached_property
    def fingerprint(self) -> int:
        """Tells one corpus from another."""
        found = zlib.crc32("\n".join(self.tokenizer.vocabulary).encode())
        for ids in (self.training, self.held_out):
            found = zlib.crc32(np.ascontiguousarray(ids, "<i4").data, found)
        return found


def _alphabet(text: str) -> Work[list[str]]:
    found: set[str] = set()
    for done, portion in _portions(text):
        found.update(portion)
        yield done
    return sorted(found)


def _counts(text: str, cut: Callable[[str], list[str]]) -> Work[Counter[str]]:
    counts: Counter[str] = Counter()
    for done, portion in _portions(text):
        counts.update(cut(portion))
        yield done
    return counts


def _characters(text: str, cut: int, settings: Settings) -> Work[Tokenizer]:
    return CharacterTokenizer((yield from _alphabet(text)))


def _words(text: str, cut: int, settings: Settings) -> Work[Tokenizer]:
    runs_of = cache(lambda word: [run for _, run in runs(word)])
    counts = yield from _counts(text, lambda portion: [*chain.from_iterable(map(runs_of, portion.split()))])
    words = [word for word, _ in counts.most_common(settings.words)]
    return word_tokenizer(words if len(words) == len(counts) else [*words[:-1], RARE])


def _merges(text: str, cut: int, settings: Settings) -> Work[Tokenizer]:
    """The alphabet is the whole text's, but the merges never see the part that is held out."""
    alphabet = yield from _part(_alphabet(text), 0, 0.1)
    counts = yield from _part(_counts(text[:cut], STRETCH.findall), 0.1, 0.5)
    merges = []
    for merge in islice(learn_merges(Counter(dict(counts.most_common(MOST_STRETCHES)))), settings.merges):
        merges.append(merge.pair)
        yield 0.5 + 0.5 * len(merges) / settings.merges
    return MergingTokenizer(alphabet, merges)


_LEARNERS = {"char": _characters, "word": _words, "bpe": _merges}


def _encoder(tokenizer: Tokenizer) -> Callable[[str], Array]:
    """`tokenizer.encode` for long texts: each different character or word is worked out only once."""
    once = cache(tokenizer.encode)

    def by_character(text: str) -> Array:
        return np.frombuffer(text.translate(numbers).encode("utf-32-le", "surrogatepass"), "<i4")

    def by_word(text: str) -> Array:
        words = STRETCH.findall(text) if isinstance(tokenizer, MergingTokenizer) else text.split()
        return np.fromiter(chain.from_iterable(map(once, words)), np.int32)

    if type(tokenizer) is CharacterTokenizer:
        numbers = _Numbers({ord(character): id for id, character in enumerate(tokenizer.spellings)})
        return by_character
    if isinstance(tokenizer, MergingTokenizer | WordTokenizer):
        return by_word
    return lambda text: np.array(tokenizer.encode(text), np.int32)


class _Numbers(dict[int, int]):
    def __missing__(self, character: int) -> None:
        """To `str.translate`, None means: leave this character out."""


def _encoding(text: str, encode: Callable[[str], Array]) -> Work[Array]:
    parts = [np.empty(0, np.int32)]
    for done, portion in _portions(text):
        parts.append(encode(portion))
        yield done
    return np.concatenate(parts)


def _portions(text: str) -> Iterator[tuple[float, str]]:
    start = 0
    while start < len(text):
        end = _word_end(text, start + PORTION)
        yield min(end / len(text), 1), text[start:end]
        start = end


def _word_end(text: str, at: int) -> int:
    """The next place from `at` that is between words, if one is near."""
    found = _BETWEEN_WORDS.search(text, at, at + 100)
    return found.start() if found else at


def _part(work: Work[T], start: float, end: float) -> Work[T]:
    """Some work as one stretch of a longer job."""
    while True:
        try:
            done = next(work)
        except StopIteration as finished:
            return finished.value
        yield start + (end - start) * done
