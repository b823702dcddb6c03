"""Make the worker's archives importable, and start the lab."""

import _imp
import gc
import marshal
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourcelessFileLoader
from importlib.util import spec_from_file_location
from types import CodeType

TEMPLATES = "/templates"

bytecode: dict[str, bytes] = {}  # by absolute path; the file system is too slow to import through


class BytecodeLoader(SourcelessFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        code = marshal.loads(memoryview(bytecode[self.path])[16:])
        _imp._fix_co_filename(code, self.path.removesuffix("c"))  # where the source is, if it was sent
        return code


class BytecodeFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        for folder in path or sys.path:
            stem = f"{folder}/{name.rpartition('.')[2]}"
            for file in (f"{stem}/__init__.pyc", f"{stem}.pyc"):
                if file in bytecode:
                    return spec_from_file_location(name, file, loader=BytecodeLoader(name, file))
        return None


def install(archive: str) -> None:
    """Take in an archive's files. A later archive may add modules to a package already imported."""
    with open(archive, "rb") as file:
        files: dict[str, bytes] = marshal.loads(file.read())
    os.remove(archive)
    for path, data in files.items():
        if path.endswith(".pyc"):
            bytecode[path] = data
        else:
            os.makedirs(path.rpartition("/")[0], exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)
    sys.path_importer_cache.clear()


def launch() -> Callable[[str], str]:
    from tinylm.lab.session import start

    answer = start(TEMPLATES)
    gc.freeze()  # what exists now lives as long as the worker: no collection need visit it
    gc.enable()
    return answer


gc.disable()
sys.meta_path.insert(0, BytecodeFinder)
