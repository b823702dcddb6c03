"""Choose the Python files that the worker gets, and sort them into archives."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from site_builder.downloads import npm_file, wheel
from site_builder.folders import read_folder
from site_builder.runtime.archives import Files, packed, under, unzipped, zipped
from site_builder.runtime.jobs import compiled, guest_program, rehearsed
from site_builder.runtime.trimming import trimmed

# Places in the worker's file system.
STDLIB = "/lib/python314.zip"
SITE_PACKAGES = "/lib/python3.14/site-packages"
TEMPLATES = "/templates"  # the launcher hands this to the lab


def python_archives(package: Path, templates: dict[str, str]) -> Files:
    """`boot` is the zip that Python starts from. `libraries` changes seldom, and `lab` with every edit."""
    stdlib, packages = _libraries()
    lab = _lab(package, templates)
    at_boot, in_all = rehearsed(stdlib, packages | lab)
    at_boot.add(f"{STDLIB}/launcher.pyc")
    later = in_all - at_boot
    return {
        "boot": zipped({name: data for name, data in stdlib.items() if f"{STDLIB}/{name}" in at_boot}),
        "libraries": packed(
            {path: data for path, data in (under(STDLIB, stdlib) | packages).items() if path in later}
        ),
        "lab": packed(lab),
    }


def _libraries() -> tuple[Files, Files]:
    """All of the standard library and all of the packages, as bytecode."""
    stdlib = trimmed(unzipped(npm_file("pyodide", "python_stdlib.zip")))
    stdlib["launcher.py"] = guest_program("launcher.py")
    packages = {
        name: data
        for project in ("numpy", "jinja2", "markupsafe")
        for name, data in unzipped(wheel(project)).items()
        if name.endswith((".py", "-emscripten.so")) and "/tests/" not in name
    }
    with ThreadPoolExecutor() as pool:
        compiled_stdlib = pool.submit(compiled, "stdlib", stdlib, docstrings=False)
        compiled_packages = compiled("packages", trimmed(packages), docstrings=False)
    return compiled_stdlib.result(), under(SITE_PACKAGES, compiled_packages)


def _lab(package: Path, templates: dict[str, str]) -> Files:
    """The package and the templates as bytecode, and the package's source, which the pages quote."""
    sources = under(f"{SITE_PACKAGES}/tinylm", read_folder(package, "*.py"))
    modules = sources | under(TEMPLATES, {name: source.encode() for name, source in templates.items()})
    return sources | compiled("tinylm", modules, docstrings=True)
