"""Where the builder's own source files are, whether it is installed or run from a checkout."""

from importlib.resources import files
from pathlib import Path


def package_folder(package: str) -> Path:
    return Path(str(files(package)))


def web_folder() -> Path:
    """A wheel holds `web` inside this package. In a checkout it lies beside it."""
    builder = package_folder("site_builder")
    return builder / "web" if (builder / "web").is_dir() else builder.parent / "web"
