"""Turn a lesson, which is Markdown with live parts, into a page template. See docs/courses.md."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from site_builder.lessons.outline import BAR, Stretch, stretches
from site_builder.lessons.prose import Known, Prose
from site_builder.lessons.source import Line, Source

ENDING = (
    '{{ part("exercises/places.html", "section", placed=%r) }}{{ region("scratch") }}{{ region("ending") }}'
)


@dataclass(frozen=True)
class Lesson:
    title: str
    template: str
    messages: tuple[str, ...]  # what there is to translate
    functions: tuple[str, ...]  # whose code it shows
    exercises: tuple[str, ...]  # that it places
    handouts: dict[str, Path]  # the files that it links to, by their URL
    regions: dict[str, list[Line]]  # what each was made from
    pinned: frozenset[str]  # the regions that have a state of their own


def compile_lesson(source: Source | str, known: Known | None = None) -> Lesson:
    source = Source(source) if isinstance(source, str) else source
    prose = Prose(source, known)
    title = prose.translated(source.title)
    regions: dict[str, list[Line]] = {}
    pinned: list[str] = []
    blocks: list[str] = []

    def region(stretch: Stretch) -> str:
        name, html = f"r{len(regions)}", prose.template(stretch.lines)
        regions[name] = stretch.lines
        pinned.extend([name] if stretch.placing else [])
        if stretch.placing and stretch.placing.line != stretch.lines[0].number:
            blocks.append(block(f"{name}_placed", html))
            html = f'{{{{ within({prose.place(stretch.placing)}, "{name}_placed") }}}}'
        blocks.append(block(name, html))
        return f'{{{{ region("{name}") }}}}\n'

    def render(part: Iterable[Stretch]) -> str:
        """Still stretches are set together, so that a list may run over several."""
        return "".join(
            "".join(map(region, run))
            if is_live
            else prose.template([line for each in run for line in each.lines])
            for is_live, run in groupby(part, lambda each: bool(each.placing) or prose.is_live(each.lines))
        )

    found = [stretch for stretch in stretches(source, source.lines()) if stretch.lines]
    bar = max((index for index, each in enumerate(found) if BAR.fullmatch(each.lines[0].text)), default=-1)
    whole = [
        block("title", f"{{{{ {title!r}|safe }}}}"),
        block("opening", render(found[: max(bar, 0)])),
        block("main", render(found[bar + 1 :]) + prose.terms.definitions() + ENDING % prose.exercises),
    ]
    gathered = tuple(prose.messages), tuple(prose.functions), tuple(prose.exercises), prose.handouts
    return Lesson(title, "".join(whole + blocks), *gathered, regions, frozenset(pinned))


def block(name: str, content: str) -> str:
    return f"{{% block {name} %}}{content}{{% endblock %}}\n"
