import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from site_builder.build import build_site
from site_builder.folders import read_folder
from site_builder.output import RECORD

ROOT = Path(__file__).parents[2]


def run(*command: object, **options: Any) -> str:
    finished = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def test_an_installed_wheel_builds_the_same_site_without_downloading(tmp_path: Path) -> None:
    expected = build_site()
    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)  # by way of the source archive
    [wheel] = tmp_path.glob("*.whl")
    installed = tmp_path / "installed"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", installed, wheel)

    # The dependencies are this environment's. Any use of a socket stops the build.
    (installed / "sitecustomize.py").write_text("import socket\nsocket.socket.connect = None\n")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed)}}
    where = "import tinylm, site_builder.sources as s; print(tinylm.__file__, s.web_folder(), sep='\\n')"
    for path in run(sys.executable, "-c", where, **options).splitlines():
        assert Path(path).is_relative_to(installed)
    [command] = installed.glob("bin/tinylm*")
    run(command, "build", "--out", "out", **options)

    built = read_folder(tmp_path / "out")
    del built[RECORD]
    assert built.keys() == expected.keys()
    assert [name for name in built if built[name] != expected[name]] == []
