"""Draw what a teacher wrote, so that they meet its faults before a student does."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from jinja2 import Environment, UndefinedError

from site_builder.errors import CourseError, quoted
from site_builder.lessons.live_text import SEE_LIST
from site_builder.lessons.source import Line, Source
from site_builder.templates import Writing
from tinylm.lab import course as in_lab
from tinylm.lab.experiment import Experiment
from tinylm.lab.link import read_link
from tinylm.lab.page import Page
from tinylm.lab.scene import NothingToShow, Scene
from tinylm.lab.supplies import Wanted


def try_writing(writing: Writing, environment: Environment, earlier: Writing | None) -> None:
    """Each of the course's own lessons and slides. What `earlier` holds has been tried."""
    course, start = writing.course, in_lab.setup.start
    _try_start(writing)
    for name, lesson in writing.lessons.items():
        source = course.lessons[name]
        if source.is_builtin or (earlier and earlier.lessons.get(name) is lesson):
            continue
        for model in course.models.small or [start.model]:
            page = Page(environment, Scene(replace(start, model=model)), name)
            for region, lines in lesson.regions.items():
                if model == start.model or region not in lesson.pinned:
                    _try(partial(page.region, region), source, lines, page.scene.experiment)
    for number, (name, lecture) in enumerate(writing.lectures.items()):
        source = course.lectures[name]
        if source.is_builtin or (earlier and earlier.lectures.get(name) is lecture):
            continue
        for index, (slide, heading) in enumerate(zip(lecture.slides, lecture.headings, strict=True)):
            link = f"{slide['link']}&show=lecture:{number},lecture.slide:{index}"
            _try(partial(_draw_slide, environment, link), source, [heading], None)


def _draw_slide(environment: Environment, link: str) -> None:
    Page(environment, Scene(read_link(link, in_lab.setup.start)), "teach").block("presenter.html", "slide")


def _try(draw: Callable[[], object], source: Source, lines: list[Line], state: Experiment | None) -> None:
    try:
        draw()
    except (Wanted, NothingToShow):  # for a real model, or for no text
        return
    except Exception as error:  # a live number may be asked of anything
        line = next((line for line in lines if "{{" in line.text), lines[0])
        shown = line.text[max(0, line.text.find("{{")) :]
        reason = f"there is no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        fix = "Click a number in the browser: the link’s “why=” then holds its name and its indices."
        if isinstance(error, UndefinedError | TypeError):
            fix = SEE_LIST
        if state and state.model != in_lab.setup.model:
            reason += f" (with the model {state.model}, which a reader can choose)"
            fix = f'Put it between {{% if model.name == "{in_lab.setup.model}" %}} and {{% endif %}}.'
        raise CourseError(source.file, f"{quoted(shown)} fails: {reason}.", fix, line=line.number) from None


def _try_start(writing: Writing) -> None:
    course, scene = writing.course, Scene(in_lab.setup.start)
    if course.settings.examples and not scene.ids:
        fix = f"The first example is the text that readers start with. {known_by(scene)}"
        problem = f"has no word that {scene.base.name}, the first small model, knows."
        raise course.file.mistake("examples", scene.text, problem, fix)


def known_by(scene: Scene) -> str:
    return f"It knows: {', '.join(scene.vocabulary[:12])}{', …' if scene.vocabulary[12:] else '.'}"
