"""What the worker does not get at the start. It asks for a part when it first imports one of its modules."""

from site_builder.runtime.archives import Files

LAB = "lab"  # our own files that Python starts with
COURSE = "course"  # what a course changes in those
WHY = "why"
EXTRAS = "extras"  # library modules that our own late code imports
REST = "rest"  # all else of the standard library and NumPy

# Our own late parts, by how their paths in the package begin. A folder's data files go with it.
OWN_PARTS = {
    "kernel": ("fast/",),
    "checkpoints": ("bytelevel/", "checkpoints/", "learned"),
    "training": ("training/",),
    "code": ("lab/code/late/",),
    "exercises": ("lab/exercises/",),
    WHY: ("recording/",),
    "town": ("town/",),
}
# For the templates and the lab's modules that the stage pages were rehearsed without. The rest go in PAGES.
PAGE_PARTS = {
    "embeds": ("pages/embed/",),
    "exercises": ("exercises/late/",),
    "investigate": ("figures/investigate/", "pages/why."),
    "limits": ("figures/limits/", "pages/limits."),
    "training": ("figures/training/", "training/", "pages/training."),
    WHY: ("why.", "recorded_scene.", "parts/why."),
}
PAGES = "pages"
ON_DEMAND = (REST,)  # left out of the offline copy: it is large, and only the reader's own code needs it


def part_of(path: str, is_rehearsed: bool) -> str:
    """The part that a file of the package travels in."""
    if own := _part_with(path, OWN_PARTS):
        return own
    if path.startswith("analysis/") and not is_rehearsed:
        return "investigate"
    if not path.startswith("lab/") or not path.endswith((".py", ".pyc")):
        return LAB
    if not is_rehearsed:
        return part_of_template(path.removeprefix("lab/"))
    # Of the lab's source, lessons show only what trains. The rest is read only for a line to answer "why?".
    return WHY if path.endswith(".py") and not path.startswith("lab/training/") else LAB


def part_of_template(name: str) -> str:
    """The late part for a template that Python does not start with."""
    return _part_with(name, PAGE_PARTS) or PAGES


def _part_with(path: str, parts: dict[str, tuple[str, ...]]) -> str | None:
    return next((part for part, beginnings in parts.items() if path.startswith(beginnings)), None)


def module_index(parts: dict[str, Files]) -> dict[str, str]:
    """For each module's path, less its ending, the first part that holds it."""
    index: dict[str, str] = {}
    for part, files in parts.items():
        for path in files:
            if path.endswith((".pyc", ".so", ".source")):
                folder, _, file = path.rpartition("/")
                index.setdefault(f"{folder}/{file.partition('.')[0]}".removesuffix("/__init__"), part)
    return index
