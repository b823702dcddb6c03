"""A course: a folder with site.toml, lessons, lectures and exercises. See docs/courses.md."""

import hashlib
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import ImageColor

from site_builder.course.look import Colour, read_colour
from site_builder.course.own_models import CourseModels, read_models
from site_builder.course.settings import Settings, SettingsFile, find_settings
from site_builder.errors import CourseError, Slip, did_you_mean
from site_builder.exercise_files import read_exercises
from site_builder.lectures import TOUR
from site_builder.lessons.pictures import Picture, picture
from site_builder.lessons.source import Source, page_name
from site_builder.sources import web_folder
from site_builder.typed_files import read_text, typed_files
from site_builder.typed_toml import read_toml
from tinylm.lab.course import Setup, in_use
from tinylm.lab.exercises.exercise import Exercise

LOGO_SIDE, MOST_LOGO_BYTES = 320, 420_000
HOME = "index"  # every site has this page, and has it first
TAKEN_NAMES = ("tinylm-offline", "worksheets")  # by the site's other documents


@dataclass(frozen=True)
class Course:
    folder: Path
    file: SettingsFile
    settings: Settings
    lessons: dict[str, Source]  # by page, in order
    lectures: dict[str, Source]
    unlisted: tuple[Path, ...]  # lessons and lectures that site.toml does not name, and the site leaves out
    models: CourseModels
    exercises: tuple[Exercise, ...]
    accent: Colour | None
    logo: Picture | None

    @property
    def is_builtin(self) -> bool:
        return self.folder == web_folder()

    @property
    def own_exercises(self) -> tuple[Exercise, ...]:
        return tuple(each for each in self.exercises if Path(each.file).parent == self.folder / "exercises")

    @property
    def version(self) -> str:
        """A hash of all that affects grading: the exercises, and those of its own models that they use."""
        words = "\n".join(line.text for each in self.exercises for line in each.lines)
        stamps = sorted(f"{each.id}:{each.stamp}" for each in self.exercises)
        edited = {name: link for name, link in self.models.edited.items() if name in words}
        digest = hashlib.sha256(repr([stamps, sorted(edited.items())]).encode())
        for name, files in sorted(self.models.trained.items()):
            digest.update(b"".join(files.values()) if name in words + repr(edited) else b"")
        return digest.hexdigest()[:8]

    @property
    def setup(self) -> Setup:
        return Setup(
            title=self.settings.title,
            model=next(iter(self.models.small), Setup().model),
            examples=self.settings.examples,
            left_out=[page for page in _markdown_in(web_folder(), "lessons") if page not in self.lessons],
            trained=list(self.models.trained),
            edited=self.models.edited,
        )

    def in_use(self) -> AbstractContextManager[None]:
        """Within this, the lab has the course's own small models, and starts as the course does."""
        return in_use(self.setup, self.models.trained.__getitem__)


def read_course(folder: Path | None = None) -> Course:
    """The course in this folder, or the built-in one. What a course does not have comes from that one."""
    folder = web_folder() if folder is None else _course_folder(folder)
    file = SettingsFile(_settings_path(folder))
    settings = file.read(read_toml(web_folder() / "site.toml"))
    lessons, spare = _listed(folder, file, "stages", "lessons", settings.stages)
    lectures, spare_lectures = _listed(folder, file, "lectures", "lectures", settings.lectures)
    models = read_models(settings.models, folder, file)
    look = _accent(settings.accent, file), _logo(settings.logo, folder, file)
    exercises = _exercises(folder, list(lessons), settings.builtin_exercises)
    own_lecture = next(
        (name for name, each in lectures.items() if not each.is_builtin and name != TOUR), None
    )
    if own_lecture and not any(_lists_lectures(each) for each in lessons.values()):
        raise file.mistake("lectures", own_lecture, "is on no page.", 'Add "teach" to stages.')
    return Course(
        folder, file, settings, lessons, lectures, (*spare, *spare_lectures), models, exercises, *look
    )


def _exercises(folder: Path, pages: list[str], with_builtin: bool) -> tuple[Exercise, ...]:
    """In the order of their pages. One of the course's own replaces a built-in one of the same name."""
    builtin = [each for each in _builtin_exercises() if each.page in pages] if with_builtin else []
    own = read_exercises(folder / "exercises") if folder != web_folder() else ()
    by_name = {each.id: each for each in (*builtin, *own)}
    return tuple(sorted(by_name.values(), key=lambda each: [*pages, each.page].index(each.page)))


@cache
def _builtin_exercises() -> tuple[Exercise, ...]:
    return read_exercises(web_folder() / "exercises")


def _accent(text: str | None, file: SettingsFile) -> Colour | None:
    try:
        return read_colour(text) if text else None
    except ValueError:
        fix = did_you_mean(str(text), ImageColor.colormap, 'Write a name, such as "teal", or "#1a6b54".')
        raise file.mistake("accent", text, "is not a colour.", fix) from None


def _logo(name: str | None, folder: Path, file: SettingsFile) -> Picture | None:
    try:
        logo = picture(name, folder, folder, LOGO_SIDE) if name else None
    except Slip as slip:
        raise file.mistake("logo", name, slip.problem, slip.fix) from None
    if logo and len(logo.address) > MOST_LOGO_BYTES:
        raise file.mistake(
            "logo", name, "is too heavy for something on every page.", "Save it as a small PNG."
        )
    return logo


def _course_folder(given: Path) -> Path:
    folder = given.parent if given.is_file() and given.name.lower().startswith("site.") else given
    if not folder.is_dir():
        beside = [each.name for each in folder.parent.glob("*") if each.is_dir()]
        fix = did_you_mean(folder.name, beside, f"Start a course there with: tinylm init {folder}")
        raise CourseError(folder, "There is no such folder.", fix)
    return web_folder() if folder.samefile(web_folder()) else folder


def _settings_path(folder: Path) -> Path:
    if path := find_settings(folder):
        return path
    raise CourseError(folder, "It holds no site.toml.", f"Write one with: tinylm init {folder}")


def _listed(
    folder: Path, file: SettingsFile, key: str, kind: str, names: list[str]
) -> tuple[dict[str, Source], list[Path]]:
    """The sources that a setting names, and the course's files that it does not."""
    builtin, own = _markdown_in(web_folder(), kind), _markdown_in(folder, kind)
    pages = [page_name(name) for name in names]
    for index, (name, page) in enumerate(zip(names, pages, strict=True)):
        if page not in builtin | own:
            fix = f"Write {kind}/{page}.md, or choose from: {', '.join(own | builtin)}."
            raise file.mistake(key, name, f"is none of the {kind}.", did_you_mean(page, own | builtin, fix))
        if page in pages[:index]:
            raise file.mistake(key, name, "is listed twice.", "Keep one of the two.")
        if page in TAKEN_NAMES:
            raise file.mistake(key, name, "is the name of another of the site’s files.", "Rename the lesson.")
    paths = {page: (builtin | own)[page] for page in ([HOME] if HOME in builtin else []) + pages}
    sources = {
        page: Source(read_text(path), path, folder if page in own else web_folder())
        for page, path in paths.items()
    }
    return sources, [path for page, path in own.items() if page not in sources]


def _markdown_in(folder: Path, kind: str) -> dict[str, Path]:
    if not (folder / kind).resolve().is_relative_to(folder.resolve()):
        fix = "Put the folder itself here."
        raise CourseError(folder / kind, "It is a link that leads out of the course.", fix)
    found: dict[str, Path] = {}
    for name, path in typed_files(folder / kind, ".md").items():
        if (other := found.setdefault(page_name(name), path)) != path:
            raise CourseError(path, f"It would have the same address as {other.name}.", "Rename one.")
    return found


def _lists_lectures(lesson: Source) -> bool:
    return "presenter.html" in lesson.text and "outlines" in lesson.text
