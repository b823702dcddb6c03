"""Choose the Python files that the worker gets, and sort them into archives."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from site_builder.downloads import npm_file, wheel
from site_builder.folders import read_folder
from site_builder.runtime.archives import Files, packed, under, unzipped, zipped
from site_builder.runtime.edits import JINJA_EDITS, PYODIDE_EDITS, edited
from site_builder.runtime.jobs import compiled, guest_program, rehearsed

# Places in the worker's file system.
STDLIB = "/lib/python314.zip"
SITE_PACKAGES = "/lib/python3.14/site-packages"
TEMPLATES = "/templates"  # `sitecustomize` hands this to the lab

# All that Python reads before `sitecustomize` has made the archives importable.
BOOT_FILES = ["encodings/__init__.pyc", "encodings/aliases.pyc", "encodings/utf_8.pyc", "sitecustomize.pyc"]

# What only real checkpoints need. No page loads one.
NOT_SENT = ("bytelevel/", "checkpoints/", "parts.py")


def python_archives(package: Path, templates: dict[str, str]) -> Files:
    """`boot` is the zip that Python starts from. `libraries` changes seldom, and `lab` with every edit."""
    stdlib, packages = _libraries()
    boot = zipped({name: stdlib.pop(name) for name in BOOT_FILES})
    libraries = under(STDLIB, stdlib) | under(SITE_PACKAGES, packages)
    lab = _lab(package, templates)
    needed = rehearsed(boot, packed(libraries | lab))
    return {
        "boot": boot,
        "libraries": packed({path: data for path, data in libraries.items() if path in needed}),
        "lab": packed(lab),
    }


def _libraries() -> tuple[Files, Files]:
    """All of the standard library and all of the packages, as bytecode."""
    stdlib = edited(_modules(npm_file("pyodide", "python_stdlib.zip")), PYODIDE_EDITS)
    stdlib["sitecustomize.py"] = guest_program("sitecustomize.py")
    stdlib["pyodide/_package_loader.py"] = guest_program("package_loader.py")
    packages = _modules(wheel("numpy")) | _modules(wheel("markupsafe"))
    packages |= edited(_modules(wheel("jinja2")), JINJA_EDITS)
    with ThreadPoolExecutor() as pool:
        compiled_stdlib = pool.submit(compiled, "stdlib", stdlib, lean=True)
        compiled_packages = compiled("packages", packages, lean=True)
    return compiled_stdlib.result(), compiled_packages


def _modules(archive: bytes) -> Files:
    return {
        name: data
        for name, data in unzipped(archive).items()
        if name.endswith((".py", "-emscripten.so")) and "/tests/" not in name
    }


def _lab(package: Path, templates: dict[str, str]) -> Files:
    """The package and the templates as bytecode, and the package's source, which the pages quote."""
    files = {
        name: data for name, data in read_folder(package, "*.py").items() if not name.startswith(NOT_SENT)
    }
    sources = under(f"{SITE_PACKAGES}/tinylm", files)
    modules = sources | under(TEMPLATES, {name: source.encode() for name, source in templates.items()})
    return sources | compiled("tinylm", modules, lean=False)
