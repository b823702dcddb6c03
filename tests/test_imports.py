"""Which part of the project may import which."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAB = set((ROOT / "tinylm" / "lab").rglob("*.py"))
MODEL = set((ROOT / "tinylm").rglob("*.py")) - LAB
HUB = ROOT / "tinylm" / "checkpoints" / "hub.py"  # imported only for a Hub id


def imports(file, top_only=False):
    module = ast.parse(file.read_text(encoding="utf-8"))
    for node in module.body if top_only else ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def outside_packages(names):
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {"tinylm"}


@pytest.mark.parametrize(
    ("files", "packages"),
    [(MODEL - {HUB}, {"numpy"}), (LAB, {"numpy", "jinja2", "markupsafe"})],
    ids=["model", "lab"],
)
def test_the_model_needs_numpy_and_the_lab_adds_jinja(files, packages):
    assert outside_packages(name for file in files for name in imports(file)) == packages


def test_the_model_never_imports_the_lab():
    uses = [(file.name, name) for file in MODEL for name in imports(file, top_only=True)]
    assert uses
    assert not [use for use in uses if use[1].startswith("tinylm.lab.") or use[1] == "tinylm.lab"]


def test_running_a_model_loads_nothing_but_numpy():
    program = """
import sys
before = set(sys.modules)
import tinylm
tinylm.load("readable").generate([0], steps=2)
print(*(name for name in set(sys.modules) - before if getattr(sys.modules[name], "__file__", None)))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert outside_packages(loaded) == {"numpy"}
    assert not {"tinylm.lab", "tinylm.checkpoints", "tinylm.parts", "tinylm.bytelevel"} & set(loaded)
