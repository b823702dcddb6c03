"""Which part of the project may import which."""

import ast
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from site_builder.runtime.parts import part_of

ROOT = Path(__file__).parent.parent
LAB = set((ROOT / "tinylm" / "lab").rglob("*.py"))
MODEL = set((ROOT / "tinylm").rglob("*.py")) - LAB
HUB = ROOT / "tinylm" / "checkpoints" / "hub.py"  # imported only for a Hub id
KERNEL = ROOT / "tinylm" / "fast" / "kernel.py"  # in Pyodide, it uses the modules that come with that


@cache
def imports(file):
    return list(_imports(file))


def _imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def outside_packages(names):
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {"tinylm"}


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        (MODEL - {HUB, KERNEL}, {"numpy"}),
        ({KERNEL}, {"numpy", "js", "pyodide_js"}),
        (LAB, {"numpy", "jinja2", "markupsafe"}),
    ],
    ids=["model", "kernel", "lab"],
)
def test_the_model_needs_numpy_and_the_lab_adds_jinja(files, packages):
    assert outside_packages(name for file in files for name in imports(file)) == packages


def modules_loaded_by(statements):
    program = f"""
import sys
before = set(sys.modules)
{statements}
print(*(name for name in set(sys.modules) - before if getattr(sys.modules[name], "__file__", None)))
"""
    return subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()


def test_the_model_never_imports_the_lab_but_for_show():
    uses = {(file, name) for file in MODEL for name in imports(file) if f"{name}.".startswith("tinylm.lab.")}
    assert uses == {(ROOT / "tinylm" / "__init__.py", "tinylm.lab.notebook.show")}


def test_running_a_model_loads_nothing_but_numpy():
    running = '[tinylm.load(name).generate([0], 2, temperature=1) for name in ("tiny", "readable")]'
    loaded = modules_loaded_by(f"import tinylm; {running}")
    assert outside_packages(loaded) == {"numpy"}
    assert not {"tinylm.lab", "tinylm.checkpoints", "tinylm.parts", "tinylm.bytelevel"} & set(loaded)


def test_starting_the_lab_loads_no_part_that_is_sent_late():
    own = [name for name in modules_loaded_by("import tinylm.lab.session") if name.startswith("tinylm.")]
    assert {part_of(name.removeprefix("tinylm.").replace(".", "/") + "/", True) for name in own} == {"lab"}
