"""Run the manual's Python, and read its commands."""

import ast
import io
import re
import shlex
import tokenize
from collections.abc import Iterable

import numpy as np

from tests.manual.reading import Block, blocks

RECIPES = "docs/embedding.md"  # tests/browser/test_embed_hosts.py puts these blocks into the real tools
INSTALLING = "Installing"  # the heading of the scripts that tests/heavy/test_manual.py runs whole
DOWNLOADING = "Real models"  # the heading of the Python that tests/heavy/test_manual.py runs


def run_python(examples: Iterable[Block]) -> None:
    """One after another. A comment after an expression is its value, and then any words after a colon."""
    names: dict[str, object] = {}
    for example in examples:
        tokens = tokenize.generate_tokens(io.StringIO(example.text).readline)
        comments = {each.start[0]: each.string[2:] for each in tokens if each.type == tokenize.COMMENT}
        for statement in ast.parse(example.text).body:
            source = ast.unparse(statement)
            if isinstance(statement, ast.Expr) and statement.end_lineno in comments:
                shown, value = comments[statement.end_lineno].partition(": ")[0], eval(source, names)
                assert _agrees(value, shown), f"{example.page}: {source} is {value!r}, not {shown}"
            else:
                exec(source, names)


def _agrees(value: object, shown: str) -> bool:
    stated = ast.literal_eval(shown)
    if np.asarray(stated).dtype.kind == "f":
        value = np.round(np.asarray(value, float), max(map(len, re.findall(r"\.(\d+)", shown)))).tolist()
    return value == stated


def commands(page: str | None = None) -> list[list[str]]:
    scripts = [block.text for block in blocks("sh", page) if block.heading != INSTALLING]
    lines = [line for script in scripts for line in script.splitlines()]
    return [shlex.split(line, comments=True) for line in lines]
