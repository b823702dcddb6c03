"""Tokenizers whose vocabulary came from a training text."""

import re
from collections.abc import Iterable, Sequence

from tinylm.arguments import listed
from tinylm.bpe import Pair
from tinylm.bytelevel.alphabet import to_symbols
from tinylm.bytelevel.labels import label
from tinylm.bytelevel.merging import merge
from tinylm.tokenizers import Piece, Tokenizer, WordTokenizer, normal_form

RARE = "⟨rare⟩"  # no word can be spelt like this: `runs` would cut it in three

# No merge crosses from one of these stretches to the next: a word, digits or signs, each with the space
# before it. The classes are spelt out, so that every version of Unicode cuts alike.
_SPACES, _SIGNS = r" \t\n", r"!-/:-@\[-`{-~\u2010-\u2027\u3001\u3002"
STRETCH = re.compile(rf" ?(?:[^{_SPACES}{_SIGNS}0-9]{{1,24}}|[0-9]{{1,3}}|[{_SIGNS}]{{1,8}})|[{_SPACES}]")


def clean(text: str) -> str:
    """Remove differences that nobody can see: byte order marks, kinds of line ending, loose accents."""
    return normal_form("NFC", text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n"))


def shown(text: str) -> str:
    """A piece as the pages show it: " cat" is "▁cat", and a line break is "↵"."""
    return label(to_symbols(text))


class CharacterTokenizer(Tokenizer):
    """One token for each character. `vocabulary` gives labels to show; `spellings` the text itself."""

    keeps_spaces = True

    def __init__(self, spellings: Sequence[str]) -> None:
        super().__init__([*map(shown, spellings)])
        self.spellings = tuple(spellings)
        self._known = {text: Piece(self.vocabulary[id], id) for id, text in enumerate(spellings)}

    def split(self, text: str) -> list[Piece]:
        return [self._known.get(part) or Piece(shown(part), None) for part in self.cut(clean(text))]

    def cut(self, text: str) -> Iterable[str]:
        return text

    def spell(self, id: int) -> str:
        return self.spellings[self.checked(id)]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(map(self.spell, listed("ids", ids)))


class MergingTokenizer(CharacterTokenizer):
    """Starts from characters, and joins them by the merges that byte pair encoding learned."""

    def __init__(self, characters: Sequence[str], merges: Sequence[Pair]) -> None:
        super().__init__([*dict.fromkeys([*characters, *map("".join, merges)])])
        self.characters, self.merges = tuple(characters), tuple(merges)
        self._ranks = {" ".join(map(_spaceless, pair)): rank for rank, pair in enumerate(merges)}

    def cut(self, text: str) -> Iterable[str]:
        stretches = STRETCH.findall(text)
        parts = {
            stretch: [part.replace("\r", " ") for part in merge(_spaceless(stretch), self._ranks)]
            for stretch in set(stretches)
        }
        return (part for stretch in stretches for part in parts[stretch])


class CommonWordTokenizer(WordTokenizer):
    """One token for each common word, and one that stands for all the others."""

    def split(self, text: str) -> list[Piece]:
        rare = Piece(RARE, self.ids[RARE])
        return [rare if piece.id is None else piece for piece in super().split(text)]


def word_tokenizer(words: Sequence[str]) -> WordTokenizer:
    return CommonWordTokenizer(words) if RARE in words else WordTokenizer(words)


def _spaceless(text: str) -> str:
    """`merge` puts a space between a pair's halves, so ours travel as a character that `clean` removes."""
    return text.replace(" ", "\r")
