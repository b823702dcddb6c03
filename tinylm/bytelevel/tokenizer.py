"""Text to token ids and back: added tokens, then words, then bytes, then merges."""

import re
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Self

from tinylm.arguments import listed
from tinylm.bytelevel.alphabet import SYMBOLS, to_bytes, to_symbols
from tinylm.bytelevel.cutting import composed
from tinylm.bytelevel.labels import label, readable
from tinylm.bytelevel.merging import merge
from tinylm.bytelevel.reading import Rules, read_rules
from tinylm.rewriting import running
from tinylm.tokenizers import Piece, Tokenizer

REMEMBERED_WORDS = 20_000
LONGEST_REMEMBERED = 100


class Cluster(NamedTuple):
    """The fewest whole characters that are also whole pieces, such as "鬱" and its three bytes."""

    text: str
    pieces: list[Piece]


class _Finder:
    """Finds added tokens in a text: the leftmost, and of those the longest."""

    def __init__(self, ids: dict[str, int]) -> None:
        self._ids = ids
        self._pattern = re.compile(f"({'|'.join(map(re.escape, sorted(ids, key=len, reverse=True)))})")

    def parts(self, text: str) -> Iterator[tuple[str, int | None]]:
        for part in self._pattern.split(text) if self._ids else [text]:
            if part:
                yield part, self._ids.get(part)


class _Memory(dict[str, tuple[Piece, ...]]):
    """The pieces of recent words. Long ones are left out, so that typing on after one uses up no memory."""

    def __init__(self, merged: Callable[[str], tuple[Piece, ...]]) -> None:
        self._merged = merged
        self.code = running()

    def __missing__(self, word: str) -> tuple[Piece, ...]:
        pieces = self._merged(word)
        if len(self) >= REMEMBERED_WORDS:
            self.clear()
        if len(word) <= LONGEST_REMEMBERED:
            self[word] = pieces
        return pieces


class ByteLevelTokenizer(Tokenizer):
    """`vocabulary` and `split` give labels to show; `spell` and `decode` give the text itself."""

    keeps_spaces = True

    def __init__(self, rules: Rules, size: int = 0) -> None:
        self._rules = rules
        self.special = frozenset(token.id for token in rules.added if token.special)
        added = [t._replace(text=self._normalise(t.text)) if t.normalised else t for t in rules.added]
        self._symbols = [*rules.ids, *(to_symbols(t.text) for t in added if t.id >= len(rules.ids))]
        spare = range(len(self._symbols), size)
        super().__init__([*map(label, self._symbols), *(f"⟨#{id}⟩" for id in spare)])
        self._symbols += [""] * len(spare)
        self._unknown = {ord(symbol): None for symbol in SYMBOLS if symbol not in rules.ids}
        self._raw = _Finder({t.text: t.id for t in added if not t.normalised})
        self._normalised = _Finder({t.text: t.id for t in added if t.normalised})
        self._memory = _Memory(self._merged)

    @classmethod
    def from_json(cls, text: str, size: int = 0) -> Self:
        """Read a `tokenizer.json`. For a model with spare rows, fill up to `size` with tokens of no text."""
        return cls(read_rules(text), size)

    def split(self, text: str) -> list[Piece]:
        return [piece for _, pieces in self._words(text) for piece in pieces]

    def spell(self, id: int) -> str:
        return self.decode([id])

    def decode(self, ids: Iterable[int]) -> str:
        return readable(b"".join(map(self.bytes_of, listed("ids", ids))))

    def bytes_of(self, id: int) -> bytes:
        return to_bytes(self._symbols[self.checked(id)])

    def clusters(self, text: str) -> list[Cluster]:
        """The pieces of `split`, under the characters that they spell. These join to the normalised text."""
        return [cluster for word, pieces in self._words(text) for cluster in self._clustered(word, pieces)]

    @property
    def _pieces(self) -> _Memory:
        if self._memory.code != running():  # the reader has rewritten a function, perhaps `merge`
            self._memory = _Memory(self._merged)
        return self._memory

    def _normalise(self, text: str) -> str:
        return composed(text) if self._rules.composes else text

    def _words(self, text: str) -> Iterator[tuple[str, tuple[Piece, ...]]]:
        for raw, raw_id in self._raw.parts(text):
            parts = self._normalised.parts(self._normalise(raw)) if raw_id is None else [(raw, raw_id)]
            for part, id in parts:
                if id is not None:
                    yield part, (Piece(self.vocabulary[id], id),)
                    continue
                words = [part]
                for cut in self._rules.cutters:
                    words = [word for longer in words for word in cut(longer)]
                yield from zip(words, map(self._pieces.__getitem__, words), strict=True)

    def _merged(self, word: str) -> tuple[Piece, ...]:
        """Bytes that the vocabulary lacks are dropped first, so a token can reach across one."""
        symbols = to_symbols(word)
        known = symbols.translate(self._unknown) if self._unknown else symbols
        ids = map(self._rules.ids.__getitem__, merge(known, self._rules.ranks))
        pieces = tuple([Piece(self.vocabulary[id], id) for id in ids])
        return pieces if known == symbols else tuple(self._with_skipped(symbols, pieces))

    def _with_skipped(self, symbols: str, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """Put each dropped byte in its place, or after the token that reaches across it."""
        waiting = iter(pieces)
        left = 0  # bytes of the last token that are still to come
        for symbol in symbols:
            if ord(symbol) in self._unknown:
                yield Piece(label(symbol), None)
                continue
            if not left:
                piece = next(waiting)
                left = self._length(piece)
                yield piece
            left -= 1

    def _length(self, piece: Piece) -> int:
        return 1 if piece.id is None else len(self._symbols[piece.id])

    def _clustered(self, word: str, pieces: tuple[Piece, ...]) -> Iterator[Cluster]:
        symbols = to_symbols(word)
        decoder = getincrementaldecoder("utf-8")("surrogatepass")
        text, held, end = "", [], 0
        owed = 0  # dropped bytes that the text has passed, less the skipped pieces seen
        for piece in pieces[:-1]:
            stretch = symbols[end : end + self._length(piece)]
            end += len(stretch)
            text += decoder.decode(to_bytes(stretch))
            held.append(piece)
            owed += len(stretch) - len(stretch.translate(self._unknown)) - (piece.id is None)
            if not owed and not decoder.getstate()[0]:
                yield Cluster(text, held)
                text, held = "", []
        yield Cluster(text + decoder.decode(to_bytes(symbols[end:])), [*held, pieces[-1]])
