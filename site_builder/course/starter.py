"""`tinylm init`: a small course that works as it is."""

import base64
import hashlib
import os
import tomllib
from importlib import metadata
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from site_builder.course.settings import find_settings
from site_builder.errors import BuildError
from site_builder.folders import read_folder
from site_builder.runtime.archives import Files, under
from site_builder.sources import package_folder, web_folder

# Where these go in a course. A wheel cannot be trusted to carry names that begin with a dot.
PUBLISHING = {"pages.yml": ".github/workflows/pages.yml", "gitignore": ".gitignore"}
WHEELS = ".github/tinylm"


def start_course(folder: Path) -> tuple[list[str], list[str]]:
    """Write the files that are missing. Return their names, and those of the files that were there.

    A folder that has a site.toml is a course already, and gets only what publishes it.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise BuildError(f"{folder} is not a folder. Give the course a new name.")
    starter = read_folder(web_folder() / "starter")
    files = {place: starter.pop(name) for name, place in PUBLISHING.items()}
    kept = [settings.name] if (settings := find_settings(folder)) else []
    if not kept:
        files = starter | files
    if not any((folder / WHEELS).glob("*.whl")):
        files |= under(WHEELS, own_wheel())
    written = []
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / name).open("xb") as file:
                file.write(data)
            written.append(name)
        except FileExistsError:
            kept.append(name)
    return written, kept


def own_wheel() -> Files:
    """This very tinylm, for the workflow to install. It is not on PyPI, where anyone could take its name."""
    version, python, needs = _project()
    files = under("site_builder/web", read_folder(web_folder()))
    for package in ("tinylm", "site_builder"):
        files |= under(package, read_folder(package_folder(package)))
    files = {name: data for name, data in files.items() if "__pycache__" not in name and "/." not in name}
    about = f"tinylm-{version}.dist-info"
    described = ["Metadata-Version: 2.1", "Name: tinylm", f"Version: {version}", f"Requires-Python: {python}"]
    lines = {
        "METADATA": described + [f"Requires-Dist: {need}" for need in needs],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: tinylm", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", "tinylm = site_builder.cli:main"],
    }
    files |= under(about, {name: "\n".join([*each, ""]).encode() for name, each in lines.items()})
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{about}/RECORD"] = "".join([*record, f"{about}/RECORD,,\n"]).encode()
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return {f"tinylm-{version}-py3-none-any.whl": buffer.getvalue()}


def _project() -> tuple[str, str, list[str]]:
    """The version, and what it requires of Python and of other packages. A checkout's file is the fresher."""
    if (file := web_folder().parent / "pyproject.toml").exists():
        project = tomllib.loads(file.read_text(encoding="utf-8"))["project"]
        return project["version"], project["requires-python"], project["dependencies"]
    installed = metadata.distribution("tinylm")
    needs = [need for need in installed.requires or () if "extra ==" not in need]
    return installed.version, installed.metadata["Requires-Python"], needs


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
