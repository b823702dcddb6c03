"""Compile /job/sources.zip to bytecode with pyodide-build's `py-compile`."""

import py_compile
import shutil
import sys

sys.path.insert(0, "/job/tools.zip")

from pyodide_build.cli.py_compile import main

shutil.move("/job/sources.zip", "/out/bytecode.zip")
try:
    main(["/out/bytecode.zip", "--silent", "--compression-level=0"], standalone_mode=False)
except py_compile.PyCompileError as error:
    raise SyntaxError(error.msg) from None
