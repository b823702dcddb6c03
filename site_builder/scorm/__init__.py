"""Make the site a SCORM 1.2 package. See docs/publishing.md."""

from collections.abc import Iterable

from jinja2 import FileSystemLoader

from site_builder.assets import Assets
from site_builder.course import Course
from site_builder.errors import BuildError
from site_builder.exercises import exercise_manifest
from site_builder.one_file import ONE_FILE
from site_builder.scorm.manifest import MANIFEST, manifest
from site_builder.scripts import bundle
from site_builder.sources import web_folder
from tinylm.lab.rendering import make_environment
from tinylm.translation import gettext, installed

LAUNCH = "launch.scorm.html"  # no lesson's address has two dots
MOST_EXERCISES = 300  # whose marks are sure to fit in cmi.suspend_data


def scorm_files(course: Course, site: Iterable[str]) -> dict[str, bytes]:
    """What the site with these files lacks: the page that an LMS opens, its script, and the manifest."""
    if len(course.exercises) > MOST_EXERCISES:
        raise BuildError(
            f"SCORM 1.2 has room for the marks of {MOST_EXERCISES} exercises, and this course has "
            f"{len(course.exercises)}. Make it two courses."
        )
    assets, title = Assets(), gettext(course.settings.title)
    template = make_environment(FileSystemLoader(web_folder() / "templates")).get_template("frame/scorm.html")
    launch = template.render(
        title=title,
        language=installed().code,
        direction=installed().direction,
        script=assets.add("scorm.js", bundle("scorm/launch.js")),
        course={"pages": list(course.lessons), "exercises": exercise_manifest(course.exercises)},
    )
    files = {LAUNCH: launch.encode(), **assets.files}
    return files | {MANIFEST: manifest(title, LAUNCH, sorted(filter(_is_needed, [*site, *files])))}


def _is_needed(name: str) -> bool:
    """An LMS limits uploads. A `.bin.js` is a second copy, for a frame that could not reach the LMS."""
    return name not in (".nojekyll", "service-worker.js", ONE_FILE) and not name.endswith(".bin.js")
