"""Bundle the Python that runs in the reader's browser. See docs/architecture.md."""

import gzip
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from site_builder.assets import Assets
from site_builder.downloads import npm_file
from site_builder.kernel import kernel_files
from site_builder.runtime.archives import Files, gzipped
from site_builder.runtime.carriers import carrier_script
from site_builder.runtime.contents import python_archives
from site_builder.runtime.overlay import course_archives
from site_builder.runtime.parts import COURSE, ON_DEMAND
from site_builder.runtime.policies import frame_document, loading_scripts, page_policy
from site_builder.scripts import bundle_sandboxed
from site_builder.sources import package_folder


@dataclass(frozen=True)
class Runtime:
    manifest: dict[str, Any]  # for `startPython`. It holds HTML, so inline it with Jinja's `tojson`
    policy: str  # the page's Content-Security-Policy
    starting_templates: frozenset[str] = frozenset()

    @property
    def urls(self) -> list[str]:
        return [file["url"] for file in (self.manifest["files"] | self.manifest["late"]).values()]

    @property
    def for_offline_copy(self) -> list[str]:
        """The late parts that the pages need with the small models."""
        return [file["url"] for name, file in self.manifest["late"].items() if name not in ON_DEMAND]

    @property
    def size(self) -> int:
        """The bytes that a first visit downloads."""
        return sum(file["size"] for file in self.manifest["files"].values())

    def loading(self, *urls: str) -> tuple[str, str]:
        """For an embed: its policy, and an inline script that loads these."""
        return loading_scripts(self.policy, list(urls))


def add_runtime(assets: Assets, templates: dict[str, str], package: Path | None = None) -> Runtime:
    """Add Pyodide, the libraries, the `tinylm` package and the templates, as Python by their name."""
    kernel = {f"fast/{name}": data for name, data in kernel_files().items()}
    starting, late, starting_templates = python_archives(
        package or package_folder("tinylm"), templates, kernel
    )
    parts = {
        "worker": bundle_sandboxed("worker.js"),
        "interpreter": npm_file("pyodide", "pyodide.asm.wasm"),
        **starting,
    }
    frame_script = bundle_sandboxed("frame.js").strip()
    manifest = {
        "files": {name: _add_part(assets, name, data, gzipped(name, data)) for name, data in parts.items()},
        "late": {name: _add_part(assets, name, data, gzipped(name, data)) for name, data in late.items()},
        "frame": frame_document(frame_script),
    }
    return Runtime(manifest, page_policy(frame_script), starting_templates)


def add_course(
    assets: Assets, runtime: Runtime, templates: dict[str, str], files: dict[str, Files]
) -> Runtime:
    """Complete a runtime with what a course changes, if anything. This is quick."""
    late = {
        name: _add_part(assets, name, data, gzip.compress(data, 6, mtime=0))
        for name, data in course_archives(templates, runtime.starting_templates, files).items()
    }
    start = runtime.manifest["files"] | {COURSE: late.pop(COURSE)}
    return replace(
        runtime, manifest=runtime.manifest | {"files": start, "late": runtime.manifest["late"] | late}
    )


def _add_part(assets: Assets, name: str, data: bytes, compressed: bytes) -> dict[str, str | int]:
    # Gzipped here, because many hosts do not. Not named .gz, which some servers take as an encoding.
    url = assets.add(f"{name}.bin", compressed)
    assets.files[f"{url}.js"] = carrier_script(compressed)
    return {"url": url, "size": len(compressed), "unpacked": len(data)}
