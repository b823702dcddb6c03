"""Gather every template that a course's pages need, and compile them for the browser."""

from pathlib import Path

from jinja2 import BaseLoader, ChoiceLoader, DictLoader, Environment, FileSystemLoader, nodes

from site_builder.course import Course, read_course
from site_builder.embeds import embed_templates
from site_builder.errors import CourseError
from site_builder.exercises import exercise_templates
from site_builder.lectures import Lecture, compile_lecture, lecture_templates
from site_builder.lessons import Lesson, compile_lesson
from site_builder.lessons.glossary import glossary_templates, own_terms
from site_builder.lessons.prose import Known
from site_builder.lessons.source import Source
from site_builder.listings import listings_for
from site_builder.sources import web_folder
from site_builder.typed_toml import read_toml
from tinylm.lab.rendering import make_environment, own_templates

PAGES: tuple[str, ...] = tuple(read_toml(web_folder() / "site.toml")["stages"])
BUILD_ONLY = "frame/"  # the browser never draws these


def lesson_source(page: str) -> str:
    return (web_folder() / "lessons" / f"{page}.md").read_text(encoding="utf-8")


class Writing:
    """A course's lessons and lectures, compiled. Those unchanged since `earlier` are taken from there."""

    def __init__(self, course: Course, earlier: "Writing | None" = None) -> None:
        self.course = course
        lessons: dict[Source, Lesson] = {}
        lectures: dict[Source, Lecture] = {}
        if earlier and earlier.course.lessons.keys() == course.lessons.keys():
            lessons = {earlier.course.lessons[page]: each for page, each in earlier.lessons.items()}
            lectures = {earlier.course.lectures[name]: each for name, each in earlier.lectures.items()}
        known = Known(course.lessons, [exercise.id for exercise in course.exercises])
        self.lessons: dict[str, Lesson] = {
            page: lessons.get(each) or compile_lesson(each, known) for page, each in course.lessons.items()
        }
        self.lectures: dict[str, Lecture] = {
            name: lectures.get(each) or compile_lecture(each, known) for name, each in course.lectures.items()
        }

    @property
    def _pieces(self) -> list[Lesson | Lecture]:
        return [*self.lessons.values(), *self.lectures.values()]

    def handouts(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for url, file in (item for each in self._pieces for item in each.handouts.items()):
            if found.setdefault(url, file) != file:
                raise CourseError(file, f"It would have the same address as {found[url]}.", "Rename one.")
        return found

    def templates(self) -> dict[str, str]:
        titles = {page: lesson.title for page, lesson in self.lessons.items()}
        listings = listings_for(name for each in self._pieces for name in each.functions)
        return {
            **{f"pages/{page}.html": lesson.template for page, lesson in self.lessons.items()},
            **lecture_templates(self.lectures.values()),
            **glossary_templates(own_terms(self.course.folder)),
            **embed_templates(),
            **exercise_templates(self.course.exercises, self.course.version),
            "pages.html": f"{{% set PAGES = {titles!r} %}}",
            "site.html": f"{{% set LISTINGS = {listings!r} %}}",
        }


def loader_of(generated: dict[str, str]) -> BaseLoader:
    return ChoiceLoader(
        [DictLoader(generated), FileSystemLoader(web_folder() / "templates"), own_templates()]
    )


def site_templates(course: Course | None = None) -> BaseLoader:
    return loader_of(Writing(course or read_course()).templates())


def site_environment(course: Course | None = None) -> Environment:
    return make_environment(site_templates(course))


def compiled(environment: Environment) -> dict[str, str]:
    """Each template as a Python module, so that the browser never has to parse one."""
    assert environment.loader
    return {
        name: as_python(environment, name, environment.loader.get_source(environment, name)[0])
        for name in environment.list_templates(extensions=["html"])
        if not name.startswith(BUILD_ONLY)
    }


def as_python(environment: Environment, name: str, source: str) -> str:
    tree = _in_fixed_order(environment.parse(source, name, name))
    return environment.compile(tree, name, name, raw=True, defer_init=True)


def _in_fixed_order(tree: nodes.Template) -> nodes.Template:
    """`trans` lists its variables in the order of a set, which would give every build another hash."""
    for call in tree.find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and call.node.name in ("gettext", "ngettext"):
            call.kwargs.sort(key=lambda keyword: keyword.key)
    return tree
