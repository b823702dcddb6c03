"""Run students' code inside Pyodide, under a Deno that has no permissions. See docs/exercises.md."""

import json
import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from deno import find_deno_bin

from site_builder.deno_runner import deno_script
from site_builder.downloads import npm_file
from site_builder.errors import BuildError
from site_builder.folders import read_folder, write_folder
from site_builder.runtime.archives import Files, packed, under, zipped
from site_builder.runtime.contents import BOOT_FILES, SITE_PACKAGES, STDLIB, compiled_libraries
from site_builder.runtime.jobs import compiled
from site_builder.sources import package_folder, web_folder

SECONDS = 2.0  # for one answer, on all of its inputs
MOST_MEMORY = 512 << 20
MOST_REQUEST = MOST_REPLY = 4 << 20
START_SECONDS = 300
GRACE_SECONDS = 30  # past the time limit, for a process that does not stop the code by itself
NO_PERMISSIONS = ["--no-prompt", "--no-config", "--no-remote", "--no-npm", "--no-code-cache"]
IMPORTS = {"pyodide": "./pyodide.mjs", "pyodide/pyodide.asm.mjs": "./pyodide.asm.mjs"}

_PREPARING = threading.Lock()


class Ran(NamedTuple):
    outputs: object  # as the code left them, so they may be anything
    stopped: str = ""  # "time", "crash" or "forbidden"


class Sandbox:
    """One process, started when it is first needed and again whenever it is lost."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, owner: str, source: str, function: str, cases: object, seconds: float = SECONDS) -> Ran:
        """Whatever the code of an earlier `owner` did is undone first."""
        statement = f"answer({json.dumps([source, function, cases])!r})".encode()
        if len(statement) > MOST_REQUEST:
            raise BuildError(
                f"The inputs for {function} are over {MOST_REQUEST >> 20} MB. Test smaller ones."
            )
        if not self._process or self._process.poll() is not None:
            self.close()
            self._start()
        terms = json.dumps({"student": owner, "milliseconds": round(seconds * 1000)})
        said = self._ask(seconds + GRACE_SECONDS, terms.encode(), statement)
        if said is None or said["isSpent"]:
            self.close()
        if said is None or said["stopped"]:
            return Ran(None, said["stopped"] if said else "crash")
        try:
            return Ran(json.loads(said["reply"]))
        except (ValueError, RecursionError):
            return Ran(None, "crash")

    def close(self) -> str:
        """End the process. Returns what it complained of."""
        process, self._process = self._process, None
        if not process:
            return ""
        process.kill()
        with suppress(OSError), process:
            pass
        return (self._folder / f"{id(self)}.log").read_text(errors="replace")[-2000:]

    def _start(self) -> None:
        with _PREPARING:
            files = _python()
            if not (self._folder / "grader.js").exists():
                write_folder(self._folder, _scripts())
        environment = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        environment |= {"DENO_DIR": str(self._folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        with (self._folder / f"{id(self)}.log").open("wb") as log:
            self._process = subprocess.Popen(
                [find_deno_bin(), "run", *NO_PERMISSIONS, "--import-map=imports.json", "grader.js"],
                cwd=self._folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        limits = {"memory": MOST_MEMORY, "request": MOST_REQUEST, "reply": MOST_REPLY}
        if self._ask(START_SECONDS, json.dumps(limits).encode(), *files) is None:
            raise BuildError(f"Could not start the Python that runs students’ code:\n{self.close()}")

    def _ask(self, seconds: float, *messages: bytes) -> Any:
        """The process's next line, or None if it dies or takes too long."""
        process = self._process
        assert process and process.stdin and process.stdout
        watchdog = threading.Timer(seconds, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            for message in messages:
                process.stdin.writelines([len(message).to_bytes(4), message])
            process.stdin.flush()
            return json.loads(process.stdout.readline())
        except (OSError, ValueError):
            return None
        finally:
            watchdog.cancel()


@contextmanager
def sandboxes(count: int) -> Iterator[list[Sandbox]]:
    with TemporaryDirectory(prefix="tinylm-", ignore_cleanup_errors=True) as scratch:
        made = [Sandbox(Path(scratch)) for _ in range(count)]
        try:
            yield made
        finally:
            for sandbox in made:
                sandbox.close()


def _scripts() -> Files:
    return {
        **{name: deno_script(name) for name in ("grader.js", "gate.js")},
        **{name: npm_file("pyodide", name) for name in ("pyodide.mjs", "pyodide.asm.mjs")},
        "boot.js": (web_folder() / "scripts/python/sandbox/pyodide.js").read_bytes(),
        "imports.json": json.dumps({"imports": IMPORTS}).encode(),
    }


@cache
def _python() -> tuple[bytes, ...]:
    """The browser's interpreter and libraries, and tinylm's code. Nothing of any course, so no answers."""
    stdlib, packages = compiled_libraries()
    boot = zipped({name: stdlib.pop(name) for name in BOOT_FILES})
    own = under(f"{SITE_PACKAGES}/tinylm", read_folder(package_folder("tinylm"), "*.py"))
    files = under(STDLIB, stdlib) | under(SITE_PACKAGES, packages) | compiled("grader", own, lean=False)
    program = (package_folder("site_builder.grading") / "guest.py").read_bytes()
    return npm_file("pyodide", "pyodide.asm.wasm"), boot, packed(files), program
