"""Markdown as lessons use it: tables, formulas, boxes, coloured terms, and links that set something up."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexToMathML
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from site_builder.listings import CONCEPTS
from tinylm.translation import gettext, translatable

BOXES = {
    "try": translatable("Try it"),
    "primer": translatable("Primer"),
    "real": translatable("In large models"),
    "recap": translatable("Recap"),
    "more": translatable("More"),
}


def to_html(markdown: str) -> str:
    html = _parser().render(markdown)
    html = re.sub(r"<table>.*?</table>", r'<div class="scroller">\g<0></div>', html, flags=re.DOTALL)
    # A link to a fragment alone changes those parts of the reader's state, and keeps the rest.
    button = r'<button type="button" class="button" data-action="try-out" data-value="\1">\2</button>'
    return re.sub(r'<a href="#([^"]*)">(.*?)</a>', button, html, flags=re.DOTALL)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table")
    parser.use(attrs_plugin, spans=True, allowed=("class",)).use(
        dollarmath_plugin, renderer=_mathml, allow_digits=False
    )
    for box in BOXES:
        parser.use(container_plugin, box, render=_box)
    return parser


def _box(renderer: object, tokens: Sequence[Token], index: int, *unused: object) -> str:
    token = tokens[index]
    box = token.type.split("_")[1]
    if token.nesting < 0:
        return "</details>\n" if box == "more" else "</div>\n"
    label = escape(gettext(token.info.strip().removeprefix(box).strip() or BOXES[box]))
    if box == "more":
        return f'<details class="more"><summary>{label}</summary>\n'
    note = escape(gettext("This starts from the original model. Undo brings your changes back."))
    warning = f'<small class="starts-afresh">{note}</small>' if box == "try" else ""
    return f'<div class="box {box}"><b class="box-label">{label}</b>{warning}\n'


def _mathml(latex: str, options: dict[str, Any]) -> str:
    mathml = LatexToMathML().convert_with_local_state(latex, displaystyle=options["display_mode"])
    for word, concept in CONCEPTS.items():
        mathml = mathml.replace(f"<mtext>{word}</mtext>", f'<mtext class="{concept}">{word}</mtext>')
    return mathml
