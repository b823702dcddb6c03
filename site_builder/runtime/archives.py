"""The containers that files travel in, on their way to Pyodide."""

import marshal
from io import BytesIO
from zipfile import ZipFile, ZipInfo

import deflate

from site_builder.cache import cached

Files = dict[str, bytes]


def unzipped(data: bytes) -> Files:
    with ZipFile(BytesIO(data)) as archive:
        return {item.filename: archive.read(item) for item in archive.infolist() if not item.is_dir()}


def zipped(files: Files) -> bytes:
    """A zip with no dates and no compression: gzip over the whole is smaller, and faster to read."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(ZipInfo(name), data)
    return buffer.getvalue()


def packed(files: Files) -> bytes:
    """An archive for `sitecustomize`. Every Python reads version 2 of marshal alike."""
    return marshal.dumps(dict(sorted(files.items())), 2)


def gzipped(name: str, data: bytes) -> bytes:
    """libdeflate's best is smaller than zlib's, and every browser reads it just the same."""
    return cached(f"deflate-{name}", data, lambda: bytes(deflate.gzip_compress(data, 12)))


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}
