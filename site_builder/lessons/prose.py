"""A lesson's lines as a piece of template: translated paragraph by paragraph, with only its Jinja live."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token

from site_builder.errors import Slip, did_you_mean
from site_builder.lessons.files import handout
from site_builder.lessons.glossary import Terms, own_terms
from site_builder.lessons.live_text import BLOCK_FUNCTIONS, LiveText
from site_builder.lessons.markdown import forgiven, references_in, to_html
from site_builder.lessons.outline import BOX
from site_builder.lessons.pictures import picture
from site_builder.lessons.placing import Placing, check_state, placing_in
from site_builder.lessons.source import Line, Source, page_name
from site_builder.listings import functions_in
from tinylm.lab import course
from tinylm.translation import gettext

_BLOCK_CALL = re.compile(rf"\{{\{{ *(?:{'|'.join(BLOCK_FUNCTIONS)})\(")
_ONE_PIECE = re.compile(r"\{%(?:(?!%\}).)*%\}|\{\{(?:(?!\}\}).)*\}\}")
_LEFT_AS_IT_IS = re.compile(r"(?i)[a-z][a-z0-9+.-]+:|//|(embed|worksheets)/[\w-]+\.html|embed/host\.js")
_HARMLESS_TAG = re.compile(r"`[^`]*`|<br ?/?>|<(su[bp])>([^<\n]*)</\1>")


class Known(NamedTuple):
    """What a lesson may name."""

    pages: Collection[str]
    exercises: Collection[str]


class Prose:
    """Works through one file, and gathers what that needs."""

    def __init__(self, source: Source, known: Known | None = None) -> None:
        self.source = source
        self.known = known  # with None, names are not checked
        self.messages: list[str] = []  # what there is to translate
        self.functions: list[str] = []  # whose code it shows
        self.exercises: list[str] = []  # that it places
        self.handouts: dict[str, Path] = {}  # by their URL
        self.own_terms = own_terms(source.folder)
        # Only in our own lessons is a “head” or a “weight” sure to be the glossary's.
        self.terms = Terms(finds=source.is_builtin, own=self.own_terms)
        self._live = LiveText(source)
        self._references = references_in("\n".join(line.text for line in source.lines()))
        self._hidden: list[str] = []
        self._mark = "J" + hashlib.sha256(source.text.encode()).hexdigest()[:10]  # not in the text

    def translated(self, message: str) -> str:
        self.messages.append(message)
        return gettext(message)

    def is_live(self, lines: list[Line]) -> bool:
        text = "\n".join(line.text for line in lines if not line.is_code)
        return self._live.is_in(text) or any(map(placing_in, lines))

    def template(self, lines: list[Line]) -> str:
        try:
            html = to_html(self._markdown(lines), self._follow, self._references)
            return self.terms.opened(self._restored(html))
        except Slip as slip:
            raise slip.placed(self.source.file, self.source.text, lines[0].number) from None

    def place(self, placing: Placing) -> str:
        """The arguments by which a template names a figure's own state."""
        return f"{page_name(self.source.file.name) + '.' + str(placing.line)!r}, {placing.link!r}"

    def _markdown(self, lines: list[Line]) -> str:
        self._hidden = []
        markdown: list[str] = []
        paragraph: list[str] = []
        for line in [*lines, Line(0, "")]:
            own = None if line.is_code else self._own_line(line)
            if own is None and line.text.strip() and not line.is_code and not BOX.fullmatch(line.text):
                paragraph.append(line.text)
                continue
            if paragraph:
                markdown.append(self._paragraph(self.translated("\n".join(paragraph))))
                paragraph = []
            markdown.append(line.text if own is None else f"\n{self._hide(own, 'B')}\n")
        return "\n".join(markdown)

    def _own_line(self, line: Line) -> str | None:
        """The Jinja of a line that is a statement, a figure or the like."""
        if placing := placing_in(line):
            check_state(placing.link)
            return f"{{{{ pinned({self.place(placing)}, {placing.figure!r}) }}}}"
        text = line.text.strip()
        if not _ONE_PIECE.fullmatch(text) or not self._live.is_meant(text):
            return None
        jinja = self._live.checked(text)
        self.functions += functions_in(jinja) if re.search(r"\bcode\(", jinja) else []
        for id in re.findall(r"""\bexercise\(["']([^"']*)""", jinja):
            if self.known and id not in self.known.exercises:
                fix = did_you_mean(id, self.known.exercises) or "Write it in a file in the folder exercises."
                raise Slip(id, "is not an exercise of this course.", fix)
            self.exercises.append(id)
        return jinja if jinja.startswith("{%") or _BLOCK_CALL.match(jinja) else None

    def _paragraph(self, text: str) -> str:
        def inline(jinja: str) -> str:
            if _BLOCK_CALL.match(jinja):
                raise Slip(jinja, "is in the middle of a line.", "Put it on a line of its own.")
            return self._hide(jinja)

        def tag(found: re.Match[str]) -> str:
            if found[1]:
                return self._hide(f"<{found[1]}>") + found[2] + self._hide(f"</{found[1]}>")
            return found[0] if found[0][0] == "`" else self._hide("<br>")

        return forgiven(_HARMLESS_TAG.sub(tag, self._live.replace(text, inline)))

    def _hide(self, jinja: str, kind: str = "X") -> str:
        """A word that stands in for Jinja, out of Markdown's way. Kind "B" is no paragraph."""
        self._hidden.append(jinja)
        return f"{self._mark}{len(self._hidden) - 1}{kind}"

    def _restored(self, html: str) -> str:
        mark = self._mark
        kept = {int(number) for number in re.findall(rf"{mark}(\d+)[BX]", html)}
        for number, jinja in enumerate(self._hidden):
            if number not in kept:
                raise Slip(
                    jinja, "cannot stand in a formula, or beyond a table’s last column.", "Move it out."
                )
        html = html.replace("{", "&#123;")
        standing_in = rf"<p>{mark}(\d+)B</p>|{mark}(\d+)[BX]"
        return re.sub(standing_in, lambda found: self._hidden[int(found[1] or found[2])], html)

    def _follow(self, token: Token) -> None:
        where = self.source.folder, self.source.file.parent
        if token.type == "image":
            shown = picture(unquote(str(token.attrs["src"])), *where)
            token.attrs |= {
                "src": shown.address,
                **dict(zip(("width", "height"), shown.size or (), strict=False)),
            }
            return
        address = str(token.attrs["href"])
        path, mark, state = address.partition("#")
        if self._mark in address or _LEFT_AS_IT_IS.match(address):
            return
        if path.startswith("www."):
            raise Slip(address, "lacks its beginning.", f"Write https://{address}")
        if state and not self.source.is_builtin:
            check_state(state)
        if path.lower().endswith((".md", ".html")) or (path and "." not in path):
            token.attrs["href"] = f"{self._page(unquote(path))}.html{mark}{state}"
        elif path:
            file = handout(unquote(path), *where)
            url = f"files/{page_name(file.stem)}{file.suffix.lower()}"
            if self.handouts.setdefault(url, file) != file:
                raise Slip(unquote(path), f"has the same name as {self.handouts[url]}.", "Rename one.")
            token.attrs["href"] = url

    def _page(self, path: str) -> str:
        page = page_name(path.rpartition("/")[2])
        if self.known and page not in self.known.pages and page not in course.setup.left_out:
            fix = did_you_mean(page, self.known.pages, "List it under stages in site.toml.")
            raise Slip(path, "is not a page of this course.", fix)
        return page
