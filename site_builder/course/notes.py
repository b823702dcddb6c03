"""What a teacher probably did not mean, but which does not stop a build."""

import re
from collections.abc import Iterator

from site_builder.course.trial import known_by
from site_builder.errors import CourseError, quoted
from site_builder.lessons.source import Source
from site_builder.templates import Writing
from tinylm.lab import course as in_lab
from tinylm.lab.scene import Scene

# Lines that are shown as they are typed, each with what was probably meant.
NEAR_MISSES = {
    r"""(?!\{\{.*\}\}$)\{*\s*((?:figure|exercise)\(["'“‘][\w-]+["'”’]\))\s*\}*""": r"Write {{ \1 }}",
    r"""<img\b[^>]*\bsrc="([^"]*)"[^>]*>""": r"Write ![words for who cannot see it](\1)",
}


def notes_on(writing: Writing) -> Iterator[str]:
    course = writing.course
    if course.is_builtin:
        return
    for file in course.unlisted:
        key = "stages" if file.parent.name == "lessons" else "lectures"
        yield f"{file} is not published, since {key} in site.toml does not list it."
    for source in (*course.lessons.values(), *course.lectures.values()):
        yield from () if source.is_builtin else _near_misses(source)
    scene = Scene(in_lab.setup.start)
    if course.settings.examples and (skipped := [each.text for each in scene.pieces if each.id is None]):
        problem = f"is read without {quoted(skipped[0])}, which {scene.base.name} does not know."
        yield str(course.file.mistake("examples", scene.text, problem, known_by(scene)))
    placed = {id for lesson in writing.lessons.values() for id in lesson.exercises}
    for exercise in course.own_exercises:
        if exercise.page not in course.lessons and exercise.id not in placed:
            fix = f'Name its file after a page, or place it with {{{{ exercise("{exercise.id}") }}}}.'
            yield str(
                CourseError(exercise.file, f"[{exercise.id}] is on no page.", fix, line=exercise.number)
            )


def _near_misses(source: Source) -> Iterator[str]:
    for line in source.lines():
        for pattern, fix in NEAR_MISSES.items():
            if not line.is_code and (found := re.fullmatch(pattern, line.text.rstrip())):
                problem = f"{quoted(line.text)} is shown as plain text."
                yield str(CourseError(source.file, problem, found.expand(fix), line=line.number))
