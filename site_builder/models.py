"""Pack real models into the site, for readers who cannot reach the Hub. See docs/models.md."""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.cache import cached
from site_builder.errors import BuildError
from site_builder.folders import read_folder
from site_builder.notices import Notice
from site_builder.notices.cards import model_notice
from site_builder.sources import package_folder
from tinylm import catalogue
from tinylm.checkpoints import packed
from tinylm.checkpoints.reading import CONFIG, TOKENIZER, weight_files
from tinylm.checkpoints.sources import locate
from tinylm.checkpoints.streams import Opener, pulled
from tinylm.errors import InputError
from tinylm.lab.models import HUB_OFFERS
from tinylm.loading import HUB_ID

if TYPE_CHECKING:
    from site_builder.course import Course

SHARD_BYTES = 1 << 23  # far below the 100 MB of GitHub Pages, and soon downloaded again if it is damaged


@dataclass(frozen=True)
class PackedModel:
    name: str
    title: str
    parameters: int
    files: dict[str, list[bytes]]  # each file in gzipped shards
    notice: Notice

    @property
    def size(self) -> int:
        return sum(len(shard) for shards in self.files.values() for shard in shards)

    @property
    def folder(self) -> str:
        return f"models/{self.name.replace('/', '--').lstrip('_')}"

    def shards(self) -> dict[str, dict[str, bytes]]:
        """For each file, its shards by their URL."""
        return {
            file: {
                f"{self.folder}/{file.partition('.')[0]}-{index}.{_hash(data)}.js": data
                for index, data in enumerate(shards)
            }
            for file, shards in self.files.items()
        }


def pack_models(given: Iterable[str], course: "Course | None" = None) -> list[PackedModel]:
    """Each is a Hub id, a folder or a ZIP, like a course's own. Names are checked before any download."""
    listed = {source: entry for entry, source in course.models.packed.items()} if course else {}
    sources: dict[str, tuple[str, str]] = {}
    for source in (*listed, *given):
        name, title = named(source)
        if name in catalogue.MODELS or (course and name in course.models.small):
            raise BuildError(f"--model {source}: the site already has a model called {name}.")
        other = sources.setdefault(name, (source, title))[0]
        if Path(other).resolve() != Path(source).resolve():
            raise BuildError(f"--model {other} and --model {source} would both be called {name}. Rename one.")
    models = []
    for name, (source, title) in sources.items():
        try:
            models.append(_packed(name, title, source))
        except InputError as error:
            if course and source in listed:
                raise course.file.mistake("models", listed[source], "cannot be used.", str(error)) from error
            raise BuildError(f"--model {source}: {error}") from error
    return models


def named(source: str) -> tuple[str, str]:
    """The name for links, and the title for the menu. A folder goes by its own name."""
    path = Path(os.path.normpath(Path(source).absolute()))  # a link keeps its own name
    if HUB_ID.fullmatch(source) and not path.exists():
        return source, next((offer.title for offer in HUB_OFFERS if offer.name == source), path.name)
    title = path.stem if path.suffix.lower() in (".zip", ".json") else path.name
    return re.sub(r"[^\w.-]+", "-", title, flags=re.ASCII).strip("-._")[:80] or "model", title


def _packed(name: str, title: str, source: str) -> PackedModel:
    open_file = locate(source)
    plan = pulled(packed.Packing().read_plan(), open_file)
    files = (CONFIG, TOKENIZER, *pulled(weight_files(), open_file))
    inputs = [_identity(open_file, file) for file in files], _packing_code()
    stage = f"model-{_hash(name.encode())}"
    shards = cached(stage, inputs, lambda: _shards(open_file), 2)
    return PackedModel(name, title, plan.parameters, shards, model_notice(name, open_file))


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _identity(open_file: Opener, file: str) -> object:
    """What changes when a file does, without reading a large one."""
    if (stream := open_file(file)) is None:
        return None
    with stream:
        if isinstance(stream, BytesIO) or (status := os.fstat(stream.fileno())).st_size < SHARD_BYTES:
            return hashlib.sha256(stream.read()).digest()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _packing_code() -> list[dict[str, bytes]]:
    return [read_folder(package_folder("tinylm") / part, "*.py") for part in ("checkpoints", "fast")]


def _shards(open_file: Opener) -> dict[str, list[bytes]]:
    packing = packed.Packing()
    pulled(packing.read(), open_file)
    files = {packed.PACKED: [_gzipped(data) for data in iter(lambda: packing.take_output(SHARD_BYTES), b"")]}
    for file in (CONFIG, TOKENIZER):
        stream = open_file(file)
        assert stream  # it has just been read
        with stream:
            files[file] = [zlib.compress(stream.read(), 9, wbits=31)]
    return files


def _gzipped(data: bytes) -> bytes:
    """Weights do not repeat, so looking for repeats would only take time."""
    compressor = zlib.compressobj(wbits=31, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    return compressor.compress(data) + compressor.flush()
