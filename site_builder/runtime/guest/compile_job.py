"""Compile /job/sources.zip to bytecode with pyodide-build's `py-compile`."""

import functools
import py_compile
import shutil
import sys
from pathlib import Path

sys.path.insert(0, "/job/tools.zip")

from pyodide_build.cli.py_compile import main

# The command has no option for the optimisation level.
level = int(Path("/job/optimize").read_text())
py_compile.compile = functools.partial(py_compile.compile, optimize=level)

shutil.move("/job/sources.zip", "/out/bytecode.zip")
try:
    main(["/out/bytecode.zip", "--silent", "--compression-level=0"], standalone_mode=False)
except py_compile.PyCompileError as error:
    raise SyntaxError(error.msg) from None
