"""The README and the docs, as the blocks, tables and links that tests take from them."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


class Block(NamedTuple):
    page: str
    heading: str
    language: str
    file: str  # in the example course, from title="…" after the language
    text: str


@cache
def under_headings(page: str) -> list[tuple[str, Token]]:
    tokens = MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))
    heading, found = "", []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = tokens[place + 1].content
        found.append((heading, token))
    return found


def blocks(language: str | None = None, page: str | None = None, heading: str | None = None) -> list[Block]:
    found = []
    for name in [page] if page else PAGES:
        for above, token in under_headings(name):
            if token.type in ("fence", "code_block"):
                kind, _, title = token.info.partition(" title=")
                if language in (None, kind) and heading in (None, above):
                    found.append(Block(name, above, kind, title.strip('"'), token.content))
    return found


def table(page: str, heading: str, first: str) -> list[list[str]]:
    """The rows, as Markdown, of the table under this heading whose first column is called `first`."""
    tables: list[list[list[str]]] = []
    tokens = [token for above, token in under_headings(page) if above == heading]
    for place, token in enumerate(tokens):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append([])
        elif token.type in ("th_open", "td_open"):
            tables[-1][-1].append(tokens[place + 1].content)
    (rows,) = (rows for header, *rows in tables if header[0] == first)
    return rows


def quoted(*cells: str) -> list[str]:
    return re.findall(r"`([^`]+)`", " ".join(cells))


def inline(page: str, *kinds: str) -> Iterator[Token]:
    for _, token in under_headings(page):
        yield from (child for child in token.children or () if child.type in kinds)


def anchors(page: str) -> set[str]:
    """As GitHub makes them."""
    return {re.sub(r"[^\w -]", "", above.lower()).replace(" ", "-") for above, _ in under_headings(page)}
