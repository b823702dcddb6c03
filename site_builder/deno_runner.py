"""Run one of the builder's JavaScript helpers under Deno, which pip installs."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from deno import find_deno_bin

from site_builder.cache import cache_folder
from site_builder.errors import BuildError
from site_builder.folders import read_folder, write_folder
from site_builder.sources import package_folder


def deno_script(name: str) -> bytes:
    return (package_folder("site_builder") / "deno_scripts" / name).read_bytes()


def run_deno(script: bytes, files: dict[str, bytes], failure: str) -> dict[str, bytes]:
    """Run a script in a scratch folder of `files`, with no network. Return what it wrote under `out`."""
    environment = {"DENO_DIR": str(cache_folder("deno")), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    with TemporaryDirectory(prefix="tinylm-") as scratch:
        folder = Path(scratch).resolve()
        write_folder(folder, {**files, "main.js": script})
        (folder / "out").mkdir()
        options = ["--no-config", "--no-remote", "--no-code-cache", "--allow-read=.", "--allow-write=out"]
        finished = subprocess.run(
            [find_deno_bin(), "run", *options, "main.js"],
            cwd=folder,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if finished.returncode:
            raise BuildError(f"{failure}:\n{finished.stderr.strip()}")
        return read_folder(folder / "out")
