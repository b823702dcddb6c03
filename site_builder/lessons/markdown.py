"""Markdown as lessons use it: tables, formulas, pictures, boxes, terms, and links that set something up."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from site_builder.errors import Slip
from site_builder.listings import CONCEPTS
from tinylm.translation import gettext, translatable

LONGEST_FORMULA, MOST_OPEN = 3000, 20

BOXES = {
    "try": translatable("Try it"),
    "primer": translatable("Primer"),
    "real": translatable("In large models"),
    "recap": translatable("Recap"),
    "more": translatable("More"),
}
_FORMULA = re.compile(
    r"`[^`]*`|\\\$|\$\$(?P<dollars>(?!\s*\$)[^$]+)\$\$"
    r"|\\\[(?P<brackets>[^$]{1,2000}?)\\\]|\\\((?P<inline>[^$\n]{1,500}?)\\\)"
)
# A state or a file's name, such as "Screenshot (2).png", and perhaps a caption.
_ADDRESS = re.compile(
    r"`[^`]*`|(?<=\]\()(?P<address>#\w+=[^()<>\"\n]*|(?:[^()<>\"\n]|\([^()\n]{0,40}\)){1,300}?\.\w{2,5})"
    r"(?: +[\"“](?P<caption>[^\"“”\n]{0,500})[\"”])?(?=\))"
)


def to_html(
    markdown: str, follow: Callable[[Token], None] | None = None, references: dict[str, Any] | None = None
) -> str:
    """HTML in the source stays text. `follow` may check and change each link and picture."""
    parser, environment = _parser(), {"references": references or {}}
    tokens = parser.parse(markdown, environment)
    for token in (child for block in tokens for child in block.children or ()):
        if follow and token.type in ("link_open", "image"):
            follow(token)
    html = parser.renderer.render(tokens, parser.options, environment)
    html = re.sub(r"<table>.*?</table>", r'<div class="scroller">\g<0></div>', html, flags=re.DOTALL)
    html = re.sub(r'<p>(<img [^>]*?) title="([^"]*)"([^>]*>)</p>', _captioned, html)
    # A link to a fragment alone changes those parts of the reader's state, and keeps the rest.
    button = r'<button type="button" class="button" data-action="try-out" data-value="\1">\2</button>'
    return re.sub(r'<a href="#([^"]*)">(.*?)</a>', button, html, flags=re.DOTALL)


def references_in(markdown: str) -> dict[str, Any]:
    """The addresses that `[name]: address` lines define."""
    environment: dict[str, Any] = {"references": {}}
    if "]:" in markdown:
        _parser().parse(markdown, environment)
    return environment["references"]


def forgiven(paragraph: str) -> str:
    """Respell what Markdown would take for plain text: `![cat](my cat.png)`, and LaTeX's formulas."""

    def formula(found: re.Match[str]) -> str:
        if (latex := found["dollars"] or found["brackets"] or found["inline"]) is None:
            return found[0]
        before, after = paragraph[found.start() - 1 : found.start()], paragraph[found.end() : found.end() + 1]
        if not found["inline"] and before in ("", "\n") and after in ("", "\n"):
            return f"\n$$\n{latex.strip()}\n$$\n"
        is_price = found["dollars"] and latex != latex.strip()  # "$$ for cheap, $$ for dear"
        return found[0] if found["brackets"] or is_price else f"${latex.strip()}$"

    def address(found: re.Match[str]) -> str:
        caption = f' "{found["caption"]}"' if found["caption"] else ""
        return f"<{found['address']}>{caption}" if found["address"] else found[0]

    return _ADDRESS.sub(address, _FORMULA.sub(formula, paragraph))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(attrs_plugin, spans=True, allowed=("class",))
    parser.use(dollarmath_plugin, renderer=_mathml, allow_digits=False, allow_space=False, allow_labels=False)
    for box in BOXES:
        parser.use(container_plugin, box, render=_box)
    return parser


def _captioned(picture: re.Match[str]) -> str:
    start, caption, end = picture.groups()
    return f'<figure class="lesson-picture">{start}{end}<figcaption>{caption}</figcaption></figure>'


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


def _check_size(latex: str) -> None:
    """The converter's time doubles with each unclosed bracket, and deep nesting ends the process."""
    if len(latex) > LONGEST_FORMULA:
        raise Slip(latex.strip(), f"is over {LONGEST_FORMULA:,} characters long.", "Look for a missing $.")
    depth = 0
    for closes in re.findall(r"[(\[{⟨]|\\l(?:angle|floor|ceil)|([)\]}⟩]|\\r(?:angle|floor|ceil))", latex):
        depth = max(0, depth - 1) if closes else depth + 1
        if depth > MOST_OPEN:
            raise Slip(latex.strip(), f"has over {MOST_OPEN} brackets open at once.", "Close some.")


def _mathml(latex: str, options: dict[str, Any]) -> str:
    _check_size(latex)
    try:
        mathml = LatexToMathML().convert_with_local_state(latex, displaystyle=options["display_mode"])
    except LatexError as error:
        reason = re.sub(r"\x1b\[[\d;]*m|Error:", "", str(error)).strip().partition("\n")[0]
        fix = "Mend it, or write \\$ for a dollar sign."
        raise Slip(latex.strip(), f"is not a formula: {reason}", fix) from None
    for word, concept in CONCEPTS.items():
        for shown in (word, gettext(word)):
            mathml = mathml.replace(f"<mtext>{shown}</mtext>", f'<mtext class="{concept}">{shown}</mtext>')
    return mathml
