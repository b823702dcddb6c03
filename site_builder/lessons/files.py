"""Find the pictures and handouts that a course names. No other file of its folder is published."""

from os.path import isfile
from pathlib import Path
from unicodedata import normalize

from site_builder.errors import Slip, did_you_mean

HANDOUTS = (
    ".pdf",
    ".txt",
    ".csv",
    ".py",
    ".ipynb",
    ".zip",
    ".docx",
    ".pptx",
    ".xlsx",
    ".odt",
    ".odp",
    ".ods",
)
PRIVATE = ("exercises", "lessons", "lectures")  # their text files hold answers, notes and drafts
MOST_BYTES = 50_000_000  # of a file as it is given


def find_file(name: str, course: Path, beside: Path) -> Path:
    """The file with this path from the lesson's own folder, or from the course's."""
    if "://" in name or name.startswith(("//", "data:")):
        fix = "Save it in the course’s folder, and give its path, such as images/cat.png."
        raise Slip(name, "is not in the course, and its pages load nothing from elsewhere.", fix)
    root, relative = course.resolve(), name.replace("\\", "/")
    paths = [folder / normalize(form, relative) for folder in (beside, course) for form in ("NFC", "NFD")]
    found = (path for path in paths if isfile(path))  # noqa: PTH113 (`is_file` raises on an overlong name)
    path = next((path.resolve() for path in found), None)
    if path is None:
        near = [
            each.relative_to(root) for pattern in ("*.*", "*/*.*", "*/*/*.*") for each in root.glob(pattern)
        ]
        choices = [each.as_posix() for each in near if not _is_hidden(each)]
        raise Slip(name, "is not a file of this course.", did_you_mean(name, choices, f"Put it in {course}."))
    if not path.is_relative_to(root) or _is_hidden(path.relative_to(root)):
        raise Slip(name, "is hidden, or outside the course’s folder.", f"Copy it into {course}.")
    if path.stat().st_size > MOST_BYTES:
        raise Slip(name, f"is over {MOST_BYTES // 10**6} MB.", "Use a smaller file.")
    return path


def handout(name: str, course: Path, beside: Path) -> Path:
    path = find_file(name, course, beside)
    is_private = (
        path.relative_to(course.resolve()).parts[0].lower() in PRIVATE and path.suffix.lower() == ".txt"
    )
    if is_private or path.suffix.lower() not in HANDOUTS or path.name.lower().startswith("site."):
        fix = f"A handout ends in {', '.join(HANDOUTS)}. Show a picture with ![words](path)."
        raise Slip(name, "is not a file that a site hands out.", fix)
    return path


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)
