"""Terms that open their definition in place. They are in web/glossary.toml, and in a course's own."""

import re
import unicodedata
from functools import cache
from html import unescape
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import CourseError, Slip, did_you_mean, quoted
from site_builder.lessons.source import page_name
from site_builder.listings import CONCEPTS
from site_builder.sources import web_folder
from site_builder.typed_files import typed_files
from site_builder.typed_toml import read_toml
from tinylm.translation import gettext

_JINJA = r"\{\{.*?\}\}|\{%.*?%\}"
_MARKUP = re.compile(
    rf'({_JINJA}|<span class="term">[^<{{]*</span>|<(?:{_JINJA}|[^>])*>)',
    re.DOTALL,
)
_MARKED = re.compile(r'<span class="term">([^<]*)</span>')
_PLAIN = re.compile(r"<(/?)(?:h\d|a|b|button|code|math|summary|th)\b")  # no term opens inside these
_OPENS = re.compile(r"\{%-? *(?:if|for|elif|else)\b|<details")
_CLOSES = re.compile(r"\{%-? *(?:endif|endfor|elif|else)\b|</details")


class Term(NamedTuple):
    spellings: str  # in English, with commas between them, and its name first
    definition: str
    page: str  # that explains it

    @property
    def name(self) -> str:
        return self.spellings.partition(",")[0].strip()

    @property
    def anchor(self) -> str:
        return page_name(self.name)

    def translated_spellings(self) -> list[str]:
        spellings = gettext(self.name), *re.split("[,،、，]", gettext(self.spellings))
        return [each.strip() for each in spellings if each.strip()]


@cache
def glossary() -> tuple[Term, ...]:
    return _terms_in(web_folder() / "glossary.toml")


def own_terms(course: Path) -> tuple[Term, ...]:
    """What a course adds to the glossary. A term with a built-in one's name takes its place."""
    files = typed_files(course, ".toml", only="glossary").values() if course != web_folder() else ()
    return tuple(term for file in files if ".toml" in file.name.lower() for term in _terms_in(file))


def _terms_in(file: Path) -> tuple[Term, ...]:
    terms: dict[str, Term] = {}
    for key, value in read_toml(file).items():
        page, entries = (page_name(key), value) if isinstance(value, dict) else ("", {key: value})
        for spellings, definition in entries.items():
            term = Term(spellings, definition, page)
            if not (term.name and isinstance(definition, str) and definition.strip()):
                fix = 'Write "name, other spelling" = "What it means."'
                raise CourseError(file, f"{quoted(spellings)} is not a term with a definition.", fix)
            if terms.setdefault(term.anchor, term) is not term:
                problem = f"{quoted(term.name)} is too like {quoted(terms[term.anchor].name)}."
                raise CourseError(file, problem, "Keep one of the two.")
    return tuple(terms.values())


def glossary_templates(own: tuple[Term, ...] = ()) -> dict[str, str]:
    """Each term's name, definition and page, in the order of the course's alphabet."""
    by_anchor = {term.anchor: term for term in (*glossary(), *own)}
    names = {term: gettext(term.name) for term in by_anchor.values()}
    order = sorted(names, key=lambda term: unicodedata.normalize("NFD", names[term]).casefold())
    listed = {term.anchor: (names[term], gettext(term.definition), term.page) for term in order}
    return {"terms.html": f"{{% set TERMS = {listed!r} %}}"}


class Terms:
    """Works through one page or slide in reading order, and turns its terms into buttons.

    `[heads]{.term}` always becomes one. With `finds`, so does the first use of any term, unless that is
    in bold, where the page defines it. A use inside a branch or a fold counts only there.
    """

    def __init__(self, finds: bool, prefix: str = "term", own: tuple[Term, ...] = ()) -> None:
        self.finds = finds
        self.prefix = prefix  # of the definitions' ids, since a slide shares its page with a lesson
        self.used: set[str] = set()
        self._seen: list[set[Term]] = [set()]
        terms = (*glossary(), *own)
        self._english = {each.strip().lower(): term for term in terms for each in term.spellings.split(",")}
        self._known = {each.lower(): term for term in terms for each in term.translated_spellings()}
        longest_first = "|".join(map(re.escape, sorted(self._known, key=len, reverse=True)))
        self._use = re.compile(rf"(?<![\w-])({longest_first})(?![\w-])(’s|[.,:;?!)]*)", re.IGNORECASE)

    def opened(self, template: str) -> str:
        pieces = _MARKUP.split(template)
        plain = 0
        tags: list[str] = []  # the bold and coloured stretches that are open
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                pieces[index] = self._found(piece, tags) if self.finds and not plain else piece
            elif marked := _MARKED.fullmatch(piece):
                term = self._named(marked[1])
                pieces[index] = marked[1] if plain else self._button(term, marked[1])
            elif tag := _PLAIN.match(piece):
                plain += -1 if tag[1] else 1
            elif piece.startswith(("<strong", "<span")):
                tags.append(piece)
            elif piece.startswith(("</strong", "</span")):
                tags.pop()
            else:
                self._follow_branches(piece)
        return "".join(pieces)

    def definitions(self) -> str:
        """The Jinja that draws what the buttons so far open."""
        arguments = f"anchors={sorted(self.used)!r}, prefix={self.prefix!r}"
        return f'{{{{ part("glossary.html", "used", {arguments}) }}}}' if self.used else ""

    def _follow_branches(self, markup: str) -> None:
        if _CLOSES.match(markup):
            self._seen.pop()
        if _OPENS.match(markup):
            self._seen.append(set(self._seen[-1]))

    def _named(self, words: str) -> Term:
        known, spelling = self._english | self._known, " ".join(unescape(words).split())
        if term := known.get(spelling.lower()):
            return term
        fix = f'Define it in the course’s glossary.toml: "{spelling}" = "What it means."'
        raise Slip(spelling, "is not in the glossary.", did_you_mean(spelling, known, fix))

    def _found(self, text: str, tags: list[str]) -> str:
        def opened(use: re.Match[str]) -> str:
            term, seen = self._known.get(use[1].lower()), self._seen[-1]
            if not term or term in seen:
                return use[0]
            if term.name in CONCEPTS.values() and f'<span class="{term.name}">' not in tags:
                return use[0]  # “key” and “value” are everyday words too, so only their colour tells
            seen.add(term)
            if "<strong>" in tags:
                return use[0]
            button = self._button(term, use[1])
            return f'<span class="unbroken">{button}{use[2]}</span>' if use[2] else button

        return self._use.sub(opened, text)

    def _button(self, term: Term, words: str) -> str:
        self.used.add(term.anchor)
        self._seen[-1].add(term)
        return (
            f'<button type="button" class="term" popovertarget="{self.prefix}-{term.anchor}">{words}</button>'
        )
