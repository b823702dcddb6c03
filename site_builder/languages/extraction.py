"""Find every message that a course's site can show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from babel.messages.extract import extract

import tinylm
from site_builder.course import Course
from site_builder.exercises import exercise_messages
from site_builder.lectures import compile_lecture, lecture_templates
from site_builder.lessons import compile_lesson
from site_builder.lessons.glossary import glossary, own_terms
from site_builder.lessons.source import Source
from site_builder.listings import CONCEPTS
from site_builder.sources import web_folder
from tinylm import translation

KEYWORDS: dict[str, Any] = {"_": None, "gettext": None, "translatable": None, "ngettext": (1, 2)}
METHODS = {".py": "python", ".html": "jinja2"}
_LINK = re.compile(r"\[([^]]*)\]\(#([^)]*)\)")
_MARKED = re.compile(rb"gettext|translatable|\b_\(|\btrans\b")


@dataclass(frozen=True)
class Original:
    """A message as it is written."""

    text: str
    plural: str = ""
    files: tuple[str, ...] = ()
    is_markdown: bool = False  # the build turns it into part of a template
    is_live: bool = False  # it is looked up when a page is drawn, so also in the browser
    note: str = ""  # for whoever translates it


def originals(course: Course) -> dict[str, Original]:
    """By their English, in the order in which a reader meets the lessons. Then the figures and the frame."""
    found = [
        *(each for source in course.lessons.values() for each in _in_markdown(source, "lessons")),
        *(each for source in course.lectures.values() for each in _in_markdown(source, "lectures")),
        *(
            Original(text, files=(f"exercises/{Path(file).name}",), is_markdown=True)
            for file, _, text in exercise_messages(course.exercises)
        ),
        *_in_glossary(course),
        *_in_code(),
    ]
    merged: dict[str, Original] = {}
    for new in found:
        old = merged.get(new.text, new)
        merged[new.text] = replace(
            old,
            plural=old.plural or new.plural,
            files=tuple(dict.fromkeys(old.files + new.files)),
            is_markdown=old.is_markdown or new.is_markdown,
            is_live=old.is_live or new.is_live,
            note=old.note or new.note,
        )
    return merged


class _Listener(translation.Catalogue):
    """Notes what it is asked, so that the lesson compiler alone decides what a paragraph is."""

    def __init__(self) -> None:
        super().__init__()
        self.asked: list[str] = []

    def gettext(self, message: str) -> str:
        self.asked.append(message)
        return message


@lru_cache(maxsize=512)
def _in_markdown(source: Source, kind: str) -> tuple[Original, ...]:
    listener, name = _Listener(), f"{kind}/{source.file.name}"
    with translation.using(listener):
        if kind == "lessons":
            template = compile_lesson(source).template
        else:
            template = "".join(lecture_templates([compile_lecture(source)]).values())
    paragraphs = [text for text in listener.asked if text in source.text and _has_words(text)]
    paragraphs = [text for text in paragraphs if text not in CONCEPTS]  # asked for only to colour a formula
    return (
        *(Original(text, files=(name,), is_markdown=True) for text in paragraphs),
        *_marked("jinja2", template.encode(), name),
    )


def _has_words(markdown: str) -> bool:
    """Jinja, symbols, and buttons that show the text that they give the model are not translated."""
    words = re.sub(r"(?s)\{\{.*?\}\}|\{%.*?%\}|<[^<>]*>", "", markdown)
    words = _LINK.sub(
        lambda link: "" if f"text={link[1]}&" in f"{unquote_plus(link[2])}&" else link[1], words
    )
    is_bare_formula = (
        words.strip().startswith("$$") and words.strip().endswith("$$") and "\\text" not in words
    )
    return any(map(str.isalpha, words)) and not is_bare_formula


def _in_glossary(course: Course) -> Iterator[Original]:
    note = "Every spelling of this term that the lessons use, with commas between them."
    for term in (*glossary(), *own_terms(course.folder)):
        yield Original(term.name, files=("glossary.toml",))
        if term.spellings != term.name:
            yield Original(term.spellings, files=("glossary.toml",), note=note)
        yield Original(term.definition, files=("glossary.toml",))


@cache
def _in_code() -> tuple[Original, ...]:
    folders = {
        "tinylm": Path(tinylm.__file__).parent,
        "templates": web_folder() / "templates",
        "site_builder": Path(__file__).parents[1],
    }
    return tuple(
        each
        for label, folder in folders.items()
        for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
        if (method := METHODS.get(Path(name).suffix)) and not name.startswith("web/")
        for each in _marked(method, (folder / name).read_bytes(), f"{label}/{name}")
    )


def _marked(method: str, source: bytes, file: str) -> Iterator[Original]:
    if not _MARKED.search(source):
        return
    options = {"trimmed": "true", "silent": "false", "newstyle_gettext": "true", "encoding": "utf-8"}
    for _, message, notes, _ in extract(method, BytesIO(source), KEYWORDS, ["Translators:"], options, True):
        text, plural = (message, "") if isinstance(message, str) else message[:2]
        yield Original(text, plural, (file,), is_live=True, note=" ".join(notes))
