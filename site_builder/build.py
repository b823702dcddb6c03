"""Build the whole site in memory."""

from typing import Any

from site_builder.assets import Assets
from site_builder.embeds import embed_files
from site_builder.runtime import add_runtime
from site_builder.scripts import bundle
from site_builder.styles import add_styles
from site_builder.templates import PAGES, compiled, site_environment
from tinylm.lab.experiment import Experiment
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene


def build_site() -> dict[str, bytes]:
    """Every file of the site, by its path."""
    environment = site_environment()
    assets = Assets()
    shared: dict[str, Any] = {
        "root": "",
        "runtime": add_runtime(assets, compiled(environment)),
        "script": assets.add("shell.js", bundle("main.js")),
        "styles": add_styles(assets),
    }
    scene = Scene(Experiment())
    files = {".nojekyll": b""}
    for name in PAGES:
        page = Page(environment, scene, name)
        files[f"{name}.html"] = page.block(
            "frame/page.html", "document", whole=page.whole(), **shared
        ).encode()
    files |= embed_files(environment, assets, shared)
    return files | assets.files
