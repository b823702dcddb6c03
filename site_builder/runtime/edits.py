"""Edits to the pinned libraries' imports, which spare work at start-up. NumPy needs none."""

from site_builder.errors import BuildError
from site_builder.runtime.archives import Files

Edits = dict[str, dict[str, str]]  # file -> old text -> new text

PYODIDE_EDITS: Edits = {
    # The worker's calls are synchronous, so it needs no event loop.
    "pyodide/__init__.py": {
        "from .webloop import _initialize_event_loop": "_initialize_event_loop = lambda: None",
    },
    # `traceback` can wait for the first error.
    "_pyodide/__init__.py": {
        "= traceback.print_exception": "= lambda *error: traceback.print_exception(*error)",
    },
}

# Templates arrive compiled, so the lexer, parser and compiler are imported only where they are used.
JINJA_EDITS: Edits = {
    "jinja2/__init__.py": {
        f"from .bccache import {name} as {name}\n": ""
        for name in ["BytecodeCache", "FileSystemBytecodeCache", "MemcachedBytecodeCache"]
    },
    "jinja2/loaders.py": {"from hashlib import sha1": "from _sha1 import sha1"},  # hashlib sets up every hash
    "jinja2/environment.py": {
        "from .compiler import CodeGenerator\nfrom .compiler import generate\n": "",
        "from .lexer import get_lexer\nfrom .lexer import Lexer\nfrom .lexer import TokenStream\n": "",
        "from .parser import Parser\n": "_load = lambda name: __import__(name, globals(), level=1)\n",
        "= CodeGenerator\n": "= property(lambda self: _load('compiler').CodeGenerator)\n",
        "return generate(": "return _load('compiler').generate(",
        "get_lexer(self)": "_load('lexer').get_lexer(self)",
        "TokenStream):": "_load('lexer').TokenStream):",
        "= TokenStream(": "= _load('lexer').TokenStream(",
        "return Parser(": "return _load('parser').Parser(",
        "= Parser(": "= _load('parser').Parser(",
    },
}


def edited(files: Files, edits: Edits) -> Files:
    files = dict(files)
    for name, changes in edits.items():
        for old, new in changes.items():
            if files[name].count(old.encode()) != 1:
                raise BuildError(f"The edit of {old!r} in {name} no longer fits the pinned version.")
            files[name] = files[name].replace(old.encode(), new.encode())
    return files
