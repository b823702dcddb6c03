"""Build the whole site in memory."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from site_builder.assets import Assets
from site_builder.course import Course, read_course
from site_builder.course.look import look_styles
from site_builder.course.notes import notes_on
from site_builder.course.trial import try_writing
from site_builder.embeds import embed_documents
from site_builder.engine import Engine
from site_builder.exercise_trials import try_exercises
from site_builder.exercises import exercise_manifest
from site_builder.languages import read_language
from site_builder.models import PackedModel
from site_builder.notices import NOTICES, notices_text
from site_builder.one_file import ONE_FILE, one_file
from site_builder.runtime.archives import Files, under
from site_builder.runtime.parts import COURSE
from site_builder.scorm import scorm_files
from site_builder.site_models import SiteModels
from site_builder.templates import Writing
from site_builder.worksheets import worksheet_documents
from tinylm import translation
from tinylm.lab import limits
from tinylm.lab.course import CATALOGUE, SETUP, model_part
from tinylm.lab.models.stock import stocked
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene

UNSTAMPED = "BUILD-NOT-YET-STAMPED"


def build_site(
    offline: bool = False,
    packed: Iterable[PackedModel] = (),
    course: Course | None = None,
    scorm: bool = False,
) -> Files:
    """Every file of the site, by its path. `offline` adds the whole site as one file."""
    return Site(course or read_course(), packed).files(offline, scorm)


class Site:
    """A course's site. Making it finds the course's mistakes, and draws no more than that takes.

    `earlier` is the same site from before a change to nothing but Markdown, whose work is reused.
    """

    def __init__(
        self,
        course: Course,
        packed: Iterable[PackedModel] = (),
        engine: Engine | None = None,
        earlier: "Site | None" = None,
    ) -> None:
        self.course, self.engine = course, engine or Engine()
        self.models: SiteModels = earlier.models if earlier else SiteModels(packed, course.models)
        with course.in_use(), stocked(self.models.offers):
            self.language = read_language(course)
        with self.in_use():
            self.writing: Writing = Writing(course, earlier.writing if earlier else None)
            self.templates = self.writing.templates()
            self.environment = self.engine.environment(self.templates)
            self._handouts = self.writing.handouts()
            if not course.is_builtin:
                try_exercises(course.own_exercises)
                try_writing(self.writing, self.environment, earlier.writing if earlier else None)
            self.notes = [*map(str, self.language.warnings), *notes_on(self.writing)]
        self.assets = Assets()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """A document is drawn within this."""
        with self.course.in_use(), stocked(self.models.offers), translation.using(self.language.catalogue):
            yield

    def files(self, offline: bool = False, scorm: bool = False) -> Files:
        with self.in_use():
            drawn = {name: draw() for name, draw in self.documents.items()}
            if offline:
                drawn[ONE_FILE] = one_file(self._page("index"), self.assets, self.shared, self.models)
            handouts = {url: file.read_bytes() for url, file in self._handouts.items()}
            files = _stamped(drawn) | self.assets.files | self.models.files | handouts
            return files | scorm_files(self.course, files) if scorm else files

    def file(self, path: str) -> bytes | None:
        if path in self.documents:
            with self.in_use():
                return self.documents[path]()
        if path in self._handouts:
            return self._handouts[path].read_bytes()
        return self.assets.files.get(path, self.models.files.get(path))

    @cached_property
    def shared(self) -> dict[str, Any]:
        """What the frame of every document is given. This fills `assets`."""
        course, logo = self.course, self.course.logo
        shell = self.engine.shell(self.assets, self.templates, self._course_files())
        look = look_styles(course.accent, logo.address if logo else "", logo.size if logo else None)
        return {
            "root": "",
            "runtime": shell.runtime,
            "script": shell.script,
            "embed_script": shell.embed_script,
            "styles": replace(shell.styles, rules=shell.styles.rules + look),
            "logo": logo and logo.address,
            "site": {
                "build": UNSTAMPED,
                "pages": list(course.lessons),
                "assets": [shell.script, *shell.styles.font_urls, *shell.runtime.for_offline_copy],
                "editor": shell.editor,
                "longestText": limits.TEXT_CHARACTERS,
                "models": self.models.manifest(),
                "exercises": exercise_manifest(course.exercises),
            },
            "small_models": course.models.small,
            "real_models": self.models.in_menu,
            "rounding": self.models.rounding,
        }

    def _course_files(self) -> dict[str, Files]:
        """For the worker, by part."""
        setup = self.course.setup
        start = {SETUP: json.dumps(setup._asdict()).encode(), CATALOGUE: self.language.for_browser}
        trained = {model_part(name): files for name, files in self.course.models.trained.items()}
        return {
            COURSE: {name: data for name, data in start.items() if data},
            **{part: under(part, files) for part, files in trained.items()},
        }

    @cached_property
    def documents(self) -> dict[str, Callable[[], bytes]]:
        shared = self.shared
        return {
            **{name: partial(bytes, data) for name, data in self.engine.unhashed.items()},
            **{f"{name}.html": partial(self._document, name) for name in self.course.lessons},
            **embed_documents(self.environment, shared),
            # The mark at its start tells a browser the encoding, which many hosts do not.
            NOTICES: lambda: notices_text(self.models.notices).encode("utf-8-sig"),
            **worksheet_documents(self.environment, self.course.exercises, shared["styles"]),
        }

    def _page(self, name: str) -> Page:
        return Page(self.environment, Scene(self.course.setup.start), name)

    def _document(self, name: str) -> bytes:
        page = self._page(name)
        return page.block("frame/page.html", "document", whole=page.whole(), **self.shared).encode()


def _stamped(files: Files) -> Files:
    """Mark each document with a hash of them all. They name the assets by hash, so it covers those too."""
    build = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    return {name: data.replace(UNSTAMPED.encode(), build.encode()) for name, data in files.items()}
