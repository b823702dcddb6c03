"""The `tinylm` command, each time in a new process. Grading and rebuilding have benchmarks of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.features import GPT2, TEXT, duration, print_table

COMMAND = [sys.executable, "-c", "from site_builder.cli import main; main()"]
LESSONS = 30


def add_lessons(course: Path) -> None:
    example = (course / "lessons/first-lesson.md").read_text(encoding="utf-8")
    names = [f"lesson-{number}" for number in range(LESSONS)]
    for name in names:
        (course / f"lessons/{name}.md").write_text(f"{example}\nThis is {name}.\n", encoding="utf-8")
    (course / "site.toml").write_text(f"version = 1\nstages = {json.dumps(names)}\n", encoding="utf-8")


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        times = {}

        def run(line: str, remark: str = "") -> None:
            began = perf_counter()
            environment = os.environ | {"TINYLM_CACHE": str(folder / "cache")}
            subprocess.run(
                [*COMMAND, *line.split()], cwd=folder, env=environment, check=True, capture_output=True
            )
            times[f"`{line}`{remark}"] = duration((perf_counter() - began) * 1000)

        run("--help")
        run("init course")
        run("build course --out site", ", the first time, with its downloads")
        run("build course --out site", ", again")
        add_lessons(folder / "course")
        run("build course --out site", f", with {LESSONS} lessons")
        run("build --out site --offline")
        run("build --out site --scorm")
        run(f"build --out site --model {GPT2}")
        run("worksheets --out sheets")
        for name, copies in (("half-a-megabyte.txt", 1), ("ten-times-that.txt", 10)):
            (folder / name).write_text(TEXT * copies, encoding="utf-8")
            run(f"train {name} --out model-{copies} --tokenizer bpe --steps 100")
    print_table("On the command line", {"time": times})
