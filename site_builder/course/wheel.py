"""The running tinylm as a wheel, made with no build tools and no network."""

import base64
import hashlib
import tomllib
from importlib import metadata
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from site_builder.folders import read_folder
from site_builder.runtime.archives import Files, under
from site_builder.sources import package_folder, web_folder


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
