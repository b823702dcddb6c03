"""Read JSON and safetensors from a stream, front to back, so that bytes can be used as they arrive.

A safetensors file is the length of its header in 8 bytes, the header as JSON, and the tensors with no gaps.
"""

import json
import math
from io import BufferedIOBase
from typing import Any, NamedTuple

import numpy as np

from tinylm.arrays import Array
from tinylm.checkpoints.errors import CheckpointError

STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
LFS_POINTER = b"version "
LONGEST_HEADER = 100_000_000  # the format's own limit
CHUNK = 1 << 16  # numbers converted at a time: few enough to stay in the processor's cache


def read_text(stream: BufferedIOBase, file: str) -> str:
    data = stream.read()
    if data.startswith(LFS_POINTER):
        raise CheckpointError("lfs_pointer", file=file)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError as error:
        raise CheckpointError("bad_json", file=file, reason=error) from None


def read_json(stream: BufferedIOBase, file: str) -> dict[str, Any]:
    try:
        content = json.loads(read_text(stream, file))
    except (json.JSONDecodeError, RecursionError) as error:
        raise CheckpointError("bad_json", file=file, reason=error) from None
    if not isinstance(content, dict):
        raise CheckpointError("bad_json", file=file, reason="expected {…}")
    return content


class Entry(NamedTuple):
    start: int
    end: int
    name: str
    dtype: str
    shape: tuple[int, ...]


class Safetensors:
    """Reads the header at once. Then `read` or `skip` each of `entries` in turn."""

    def __init__(self, stream: BufferedIOBase, file: str) -> None:
        self._stream, self._file = stream, file
        opening = self._take(8)
        if opening == LFS_POINTER:
            raise CheckpointError("lfs_pointer", file=file)
        length = int.from_bytes(opening, "little")
        if length > LONGEST_HEADER:
            raise CheckpointError("not_safetensors", file=file)
        header = self._take(length)
        try:
            self.entries = _entries(json.loads(header))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise CheckpointError("not_safetensors", file=file) from None

    def read(self, entry: Entry) -> Array:
        """The next tensor, as float32."""
        if entry.dtype not in STORED_AS:
            known = ", ".join(STORED_AS)
            raise CheckpointError("unsupported_dtype", tensor=entry.name, dtype=entry.dtype, known=known)
        stored = np.dtype(STORED_AS[entry.dtype])
        numbers = np.empty(math.prod(entry.shape), np.float32)
        for start in range(0, numbers.size, CHUNK):
            part = numbers[start : start + CHUNK]
            raw = part if stored == part.dtype else np.empty(part.size, stored)
            self._fill(raw.data)
            if entry.dtype == "BF16":  # the upper half of a float32
                np.left_shift(raw, 16, out=part.view(np.uint32), dtype=np.uint32)
            elif raw is not part:
                part[:] = raw
            if not np.isfinite(part).all():
                raise CheckpointError("not_finite", tensor=entry.name)
        return numbers.reshape(entry.shape)

    def skip(self, entry: Entry) -> None:
        for start in range(entry.start, entry.end, CHUNK):
            self._take(min(CHUNK, entry.end - start))

    def _take(self, count: int) -> bytearray:
        data = bytearray(count)
        self._fill(memoryview(data))
        return data

    def _fill(self, room: memoryview) -> None:
        if self._stream.readinto(room) < room.nbytes:  # a buffered stream waits for all that is asked
            raise CheckpointError("truncated_checkpoint", file=self._file)


def _entries(header: dict[str, Any]) -> list[Entry]:
    """The tensors in the order of their bytes."""
    entries = []
    for name, about in header.items():
        if name != "__metadata__":
            start, end = about["data_offsets"]
            entries.append(Entry(start, end, name, str(about["dtype"]), tuple(about["shape"])))
    entries.sort()
    reached = 0
    for start, end, name, dtype, shape in entries:
        if start != reached or not all(type(n) is int and n >= 0 for n in (start, end, end - start, *shape)):
            raise ValueError(name)
        if dtype in STORED_AS and end - start != math.prod(shape) * np.dtype(STORED_AS[dtype]).itemsize:
            raise ValueError(name)
        reached = end
    return entries
