"""The code that the pages show: read from the `tinylm` package itself, and highlighted."""

import inspect
import re
import textwrap
from importlib import import_module
from operator import attrgetter

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# Words that wear a concept's colour, in code and formulas alike.
CONCEPTS = {
    "query": "query",
    "queries": "query",
    "key": "key",
    "keys": "key",
    "value": "value",
    "values": "value",
}


def source_of(name: str) -> str:
    """The source of "forward.attend" or "model.Model.generate"."""
    module, _, path = name.partition(".")
    return textwrap.dedent(inspect.getsource(attrgetter(path)(import_module(f"tinylm.{module}"))))


def listing(name: str) -> str:
    html: str = highlight(source_of(name), PythonLexer(), HtmlFormatter(nowrap=True))
    for word in ("queries", "keys", "values"):
        html = html.replace(f'<span class="n">{word}</span>', f'<span class="{CONCEPTS[word]}">{word}</span>')
    return re.sub(r'<span class="(?:n|p|o|w)">([^<]*)</span>', r"\1", html)  # these have no colour


def listings_for(lesson: str) -> dict[str, str]:
    """Highlight each function that a lesson's `code(...)` lines name."""
    calls = re.findall(r'\bcode\(((?:"[\w.]+",? *)+)', lesson)
    return {name: listing(name) for call in calls for name in re.findall(r"[\w.]+", call)}
