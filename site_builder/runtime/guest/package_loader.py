"""Takes the place of Pyodide's wheel installer, which is slow to import: just what its start-up reads."""

import site


class Folder:
    def __init__(self, path: str) -> None:
        self.path = path

    def __str__(self) -> str:
        return self.path


SITE_PACKAGES = Folder(site.getsitepackages()[0])
DSO_DIR = Folder("/usr/lib")


def init_loaded_packages() -> None:
    """No package comes from a wheel, so there is none to list."""
