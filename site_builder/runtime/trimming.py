"""Edits to Pyodide's own Python that spare work at start-up. No edit changes what NumPy or Jinja computes."""

from site_builder.errors import BuildError
from site_builder.runtime.archives import Files
from site_builder.runtime.jobs import guest_program

EDITS = [
    # The worker's calls are synchronous, so it needs no event loop.
    (
        "pyodide/__init__.py",
        "from .webloop import _initialize_event_loop",
        "def _initialize_event_loop(): pass",
    ),
    # `traceback` can wait for the first error.
    (
        "_pyodide/__init__.py",
        "sys.excepthook = traceback.print_exception",
        "sys.excepthook = lambda *error: traceback.print_exception(*error)",
    ),
]


def trimmed(stdlib: Files) -> Files:
    files = stdlib | {"pyodide/_package_loader.py": guest_program("package_loader.py")}
    for name, old, new in EDITS:
        if files[name].count(old.encode()) != 1:
            raise BuildError(f"{name} has changed with Pyodide's version: update its edit in trimming.py.")
        files[name] = files[name].replace(old.encode(), new.encode())
    return files
