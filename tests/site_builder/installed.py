"""tinylm as a teacher has it: installed from a wheel, away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]


def run(*command: object, **options: Any) -> str:
    finished = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def install(folder: Path) -> tuple[Path, dict[str, Any]]:
    """The command, and the options that `run` it in this folder."""
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # by way of the source archive
    [wheel] = folder.glob("*.whl")
    installed = folder / "installed"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", installed, wheel)

    # The dependencies are this environment's. Any use of a socket stops the command.
    (installed / "sitecustomize.py").write_text("import socket\nsocket.socket.connect = None\n")
    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(installed)}}
    where = "import tinylm, site_builder.sources as s; print(tinylm.__file__, s.web_folder(), sep='\\n')"
    for path in run(sys.executable, "-c", where, **options).splitlines():
        assert Path(path).is_relative_to(installed)
    [command] = installed.glob("bin/tinylm*")
    return command, options
