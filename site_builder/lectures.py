"""Turn lectures, which are Markdown lists of figure states with captions, into templates."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from site_builder.errors import CourseError, Slip, quoted
from site_builder.lessons import block
from site_builder.lessons.glossary import Terms
from site_builder.lessons.outline import stretches
from site_builder.lessons.placing import check_state, placing_in
from site_builder.lessons.prose import Known, Prose
from site_builder.lessons.source import Line, Source, page_name

TOUR = "tour"  # the lecture that readers take by themselves, from the first page


@dataclass
class Lecture:
    name: str
    title: str
    slides: list[dict[str, Any]] = field(default_factory=list)  # as the presenter's template reads them
    words: list[dict[str, str]] = field(default_factory=list)  # each slide's "caption" and "answer"
    headings: list[Line] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    handouts: dict[str, Path] = field(default_factory=dict)


def compile_lecture(source: Source | str, known: Known | None = None) -> Lecture:
    source = Source(source) if isinstance(source, str) else source
    prose = Prose(source, known)
    name, title = page_name(source.file.name), prose.translated(source.title)
    lecture = Lecture(
        name, title, messages=prose.messages, functions=prose.functions, handouts=prose.handouts
    )
    lines = list(source.lines())
    numbers = accumulate(int(line.text.startswith("## ") and not line.is_code) for line in lines)
    for number, section in groupby(zip(numbers, lines, strict=True), lambda pair: pair[0]):
        heading, *body = (line for _, line in section)
        try:
            if number:
                _add_slide(lecture, prose, heading, body)
            else:
                _require_no_words([heading, *body])
        except Slip as slip:
            raise slip.placed(source.file, source.text, heading.number) from None
    if not lecture.slides:
        raise CourseError(
            source.file, "It has no slide.", "Begin each slide with a line such as: ## Its title"
        )
    return lecture


def _require_no_words(lines: list[Line]) -> None:
    for line in lines:
        if line.text.strip() and not line.text.startswith("# "):
            raise Slip(line.text, "is on no slide.", "Put a line such as “## Its title” above it.")


def _add_slide(lecture: Lecture, prose: Prose, heading: Line, body: list[Line]) -> None:
    """Words after the figure are the answer. A slide may also have no figure."""
    placings = [(index, placing) for index, line in enumerate(body) if (placing := placing_in(line))]
    if placings[1:]:
        problem = f"is a second figure on the slide {quoted(heading.text[3:])}."
        raise Slip(body[placings[1][0]].text, problem, "Give it a slide of its own.")
    at, (figure, link, _) = placings[0] if placings else (len(body), ("", "", 0))
    check_state(link)
    words = {}
    prose.terms = Terms(prose.source.is_builtin and lecture.name == TOUR, "slide-term", prose.own_terms)
    title = prose.translated(heading.text[3:].strip())
    for part, lines in (("caption", body[:at]), ("answer", body[at + 1 :])):
        checked = [line for stretch in stretches(prose.source, lines) for line in stretch.lines]
        words[part] = prose.template(checked) if checked else ""
    words["caption"] += prose.terms.definitions()
    lecture.slides.append(
        {"title": title, "figure": figure, "link": link, "asks": bool(words["answer"].strip())}
    )
    lecture.words.append(words)
    lecture.headings.append(heading)


def lecture_templates(lectures: Iterable[Lecture]) -> dict[str, str]:
    """Two templates: the list of slides, and their words, as "caption_L_S" and "answer_L_S" blocks."""
    listed, blocks = [], []
    for number, lecture in enumerate(lectures):
        listed.append({"title": lecture.title, "is_tour": lecture.name == TOUR, "slides": lecture.slides})
        for index, words in enumerate(lecture.words):
            blocks += [block(f"{part}_{number}_{index}", html) for part, html in words.items()]
    return {"lectures.html": f"{{% set LECTURES = {listed!r} %}}", "captions.html": "".join(blocks)}
