"""Write tinylm/bytelevel/tables.py by asking the `tokenizers` library about every code point.

Run from the project's root: python -m tests.tinylm.bytelevel.derive_tables
"""

import textwrap
from itertools import pairwise
from pathlib import Path

import tokenizers
from tokenizers import normalizers, pre_tokenizers

EVERY_CHARACTER = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))

HEADING = '''"""Sets of characters for `CodePoints`, as the `tokenizers` library ({version}) sees them.

Written by tests/tinylm/bytelevel/derive_tables.py. The library's parts follow different versions of Unicode.
"""
'''


def members(pre_tokenizer, *examples):
    """For each example, the characters that stay in one word with it."""
    found = [[] for _ in examples]
    for block in range(0, len(EVERY_CHARACTER), 4096):
        text = EVERY_CHARACTER[block : block + 4096].replace(" ", "")  # a space joins any word after it
        for _, (start, end) in pre_tokenizer.pre_tokenize_str(text):  # runs of one kind
            for example, characters in zip(examples, found, strict=True):
                if len(pre_tokenizer.pre_tokenize_str(example + text[start])) == 1:
                    characters += text[start:end]
    return found


def composing():
    """Characters that decompose, that compose with others, or that are put in order as accents are."""
    found = set()
    decompose = normalizers.NFD().normalize_str
    for block in range(0, len(EVERY_CHARACTER), 256):
        characters = EVERY_CHARACTER[block : block + 256]
        # The last accent moves ahead of the first, unless a character that is no accent stands between them.
        probes = "\u0345" + "\u0334\n\u0345".join(characters) + "\u0334"
        if decompose(probes) != probes:
            for character in characters:
                if decompose(probe := f"\u0345{character}\u0334") != probe:
                    parts = decompose(character)
                    found.update(character, parts if len(parts) > 1 else "")
    return found


def lengths(characters):
    codes = set(map(ord, characters))
    edges = sorted(codes ^ {code + 1 for code in codes})
    return " ".join(f"{end - start:x}" for start, end in pairwise([0, *edges]))


def derived():
    letters, numbers, spaces = members(pre_tokenizers.ByteLevel(add_prefix_space=False), "a", "0", "\t")
    [digits] = members(pre_tokenizers.Digits(), "0")
    sets = {"LETTERS": letters, "NUMBERS": numbers, "SPACES": [" ", *spaces], "DIGITS": digits}
    return {name: lengths(characters) for name, characters in (sets | {"COMPOSING": composing()}).items()}


if __name__ == "__main__":
    source = HEADING.format(version=tokenizers.__version__)
    for name, table in derived().items():
        source += f'\n{name} = """\n{textwrap.fill(table, 110)}\n"""\n'
    Path("tinylm/bytelevel/tables.py").write_text(source, encoding="utf-8")
