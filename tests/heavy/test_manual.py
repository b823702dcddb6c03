"""The manual's commands, run as they are written, and its Python that downloads models."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

from site_builder.course import read_course
from site_builder.models import pack_models
from site_builder.one_file import ONE_FILE
from tests.manual.reading import ROOT, blocks, quoted, table
from tests.manual.running import DOWNLOADING, INSTALLING, commands, run_python
from tinylm.lab.exercises.hand_in import HandIn, as_file
from tinylm.lab.exercises.seeds import seed_of
from tinylm.lab.models import Offer
from tinylm.lab.training.fables import fables

TINYLM = [sys.executable, "-c", "from site_builder.cli import main; main()"]
NO_BROWSER = os.environ | {"BROWSER": "true", "PYTHONUNBUFFERED": "1"}


def run(command: list[str], folder: Path, **settings: str) -> str:
    """What it prints. One that serves is asked for its first page, and then stopped."""
    options = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "text": True,
        "start_new_session": True,
    }
    with subprocess.Popen(command, cwd=folder, env=NO_BROWSER | settings, **options) as process:
        output = ""
        for line in process.stdout:
            output += line
            if serving := re.match(r"Serving at (\S+)", line):
                try:
                    with urlopen(serving[1]) as page:
                        assert b'id="next"' in page.read()
                finally:
                    os.killpg(process.pid, 15)  # with whatever make started
                return output
    assert process.returncode == 0 and "serve" not in command, output
    return output


def test_the_python_that_downloads():
    examples = blocks("python", heading=DOWNLOADING)
    assert examples
    run_python(examples)


def test_the_sizes_of_packed_models():
    stated = {quoted(id)[0]: size for id, _, size in table("docs/models.md", "Real models", "Hub id")}
    packed = pack_models(list(stated), read_course())
    assert {model.name: f"{Offer.megabytes(model.size)} MB" for model in packed} == stated


def test_every_tinylm_command_in_one_folder(tmp_path):
    (tmp_path / "book.txt").write_text(fables(), encoding="utf-8")
    (tmp_path / "hand-ins").mkdir()
    (tmp_path / "hand-ins/ada.json").write_text(as_file(HandIn("ada", seed_of("ada"), "", {})))
    said = ""
    for arguments in dict.fromkeys(tuple(each[1:]) for each in commands() if each[0] == "tinylm"):
        said += run([*TINYLM, *arguments], tmp_path, PYTHONPATH=str(ROOT))
        assert "--offline" not in arguments or (tmp_path / "site" / ONE_FILE).exists()
    assert re.search(r"^validation loss \d\.\d{3}$", said, re.MULTILINE)
    assert "ada" in (tmp_path / "marks.csv").read_text(encoding="utf-8")
    for made in (
        "package.zip",
        "sheets/worksheets.html",
        "sheets/answer-key.html",
        "my-course/locales/de.po",
        "my-course/models/mine/model.safetensors",
    ):
        assert (tmp_path / made).exists()


def test_every_way_to_install(tmp_path):
    """Windows's script is run with this system's names. All share one .venv, so only the first is slow."""
    checkout = shutil.copytree(ROOT, tmp_path / "tinylm", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for block in blocks(heading=INSTALLING):
        script = block.text.replace("py -m", "python3 -m").replace(".venv\\Scripts\\", ". .venv/bin/")
        found = run(["sh", "-ec", f"{script}tinylm --version; command -v tinylm"], checkout, PYTHONPATH="")
        assert found.endswith(f"{checkout}/.venv/bin/tinylm\n")
    assert ["make", "serve"] in commands("README.md")
    run(["make", "serve"], checkout, PYTHONPATH="")
