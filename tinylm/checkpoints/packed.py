"""A checkpoint as the pages keep it, with its weights rounded for the kernel. See docs/formats.md.

Each weight is written as soon as it has been read, so that no more than one is ever in memory.
"""

import json
import math
from collections import deque
from typing import Any

import numpy as np

from tinylm import fast
from tinylm.arrays import Array
from tinylm.bytelevel.nesting import parse_json
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.errors import CheckpointError
from tinylm.checkpoints.families import plan_for
from tinylm.checkpoints.plan import Plan
from tinylm.checkpoints.reading import Rows, assembled, gather, read_config, read_tokenizer, read_weights
from tinylm.checkpoints.streams import Reading, bytes_of, fill, required, take
from tinylm.errors import InputError
from tinylm.model import Model

PACKED = "weights.packed"
FORMAT = "tinylm packed weights"
VERSION = f"1.{fast.LAYOUT}"  # of the records, and of the kernel's arrays in them
MOST_PARAMETERS = 500_000_000
UNROUNDED_PARAMETERS = 10_000_000  # a model no larger than this keeps its float32
LONGEST_RECORD = 10_000
WHOLE = "float32"  # the one array of a weight that is not packed
DTYPES = ("<f4", "<i4", "|i1")
PADDING = 128  # the most by which packing lengthens an axis


def is_rounded(parameters: int) -> bool:
    return parameters > UNROUNDED_PARAMETERS


def _plan_for_page(config: Config) -> Plan:
    plan = plan_for(config)
    if plan.parameters > MOST_PARAMETERS:
        raise CheckpointError(
            "too_large_for_page", parameters=f"{plan.parameters:,}", limit=f"{MOST_PARAMETERS:,}"
        )
    return plan


class Packing:
    """Turns a checkpoint into the bytes of its packed weights. They collect until they are taken."""

    def __init__(self) -> None:
        self.output: deque[memoryview] = deque()
        self.parameters = self.expected_bytes = 0  # known as soon as config.json has been read
        self._whole: dict[str, Array] = {}

    def read_plan(self) -> Reading[Plan]:
        config = yield from read_config()
        plan = _plan_for_page(config)
        stored_as = str(config.settings.get("dtype") or config.settings.get("torch_dtype"))
        self.parameters = plan.parameters
        self.expected_bytes = plan.parameters * (2 if stored_as.endswith("16") else 4)
        return plan

    def read(self) -> Reading[None]:
        plan = yield from self.read_plan()
        yield from read_tokenizer(plan)  # a tokenizer that cannot be used should cost no download
        self._write({"format": FORMAT, "version": VERSION}, {})
        yield from read_weights(plan, self._round if is_rounded(self.parameters) else self._keep)
        self._write({}, {})

    def _keep(self, rows: Rows) -> None:
        gather(self._whole, rows)
        if rows.are_last:
            self._write({"weight": rows.name}, {WHOLE: self._whole.pop(rows.name)})

    def _round(self, rows: Rows) -> None:
        if not rows.start:
            self._packer = fast.Packer(rows.name, rows.shape)
        self._packer.add(rows.numbers)
        if rows.are_last:
            weight = self._packer.finish()
            del self._packer
            arrays = weight.to_arrays() if isinstance(weight, fast.Packed) else {WHOLE: weight}
            self._write({"weight": rows.name}, arrays)

    def _write(self, about: dict[str, str], arrays: dict[str, Array]) -> None:
        described = {key: [array.dtype.str, array.shape] for key, array in arrays.items()}
        record = json.dumps(about | {"arrays": described}).encode()
        self.output.append(memoryview(len(record).to_bytes(4, "little") + record))
        self.output.extend(bytes_of(np.ascontiguousarray(array)) for array in arrays.values() if array.size)

    def take_output(self, most: int) -> bytes:
        parts = []
        while self.output and most:
            part = self.output.popleft()
            if len(part) > most:
                self.output.appendleft(part[most:])
            parts.append(part[:most])
            most -= len(parts[-1])
        return b"".join(parts)


def read_packed(name: str) -> Reading[Model]:
    plan = _plan_for_page((yield from read_config()))
    tokenizer = yield from read_tokenizer(plan)
    yield from required(PACKED)
    opening = yield from _read_record()
    if (opening.get("format"), opening.get("version")) != (FORMAT, VERSION):
        raise CheckpointError("packed_otherwise", file=PACKED)
    weights: dict[str, Array] = {}
    shapes = plan.weight_shapes()
    while "weight" in (record := (yield from _read_record())):
        try:
            weight = yield from _read_weight(record["arrays"], shapes.pop(record["weight"]))
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError):
            raise CheckpointError("not_packed", file=PACKED) from None
        weights[record["weight"]] = weight
    return fast.accelerated(assembled(name, plan, tokenizer, weights))


def _read_weight(described: dict[str, Any], shape: tuple[int, ...]) -> Reading[Array]:
    """No room is made for an array that such a weight could not need."""
    most = math.prod(size + PADDING for size in shape)
    arrays = {}
    for key, (dtype, sizes) in described.items():
        if dtype not in DTYPES or any(type(size) is not int for size in sizes) or math.prod(sizes) > most:
            raise ValueError(key)
        arrays[key] = np.empty(sizes, dtype)
        yield from fill(arrays[key], PACKED)
    weight = arrays[WHOLE] if WHOLE in arrays else fast.Packed.from_arrays(arrays)
    if weight.shape != shape or weight.dtype != np.float32:
        raise ValueError(shape)
    return weight


def _read_record() -> Reading[dict[str, Any]]:
    length = int.from_bytes((yield from take(4, PACKED)), "little")
    text = yield from take(min(length, LONGEST_RECORD), PACKED)
    try:
        return dict(parse_json(text.decode()))
    except (ValueError, TypeError, RecursionError):
        raise CheckpointError("not_packed", file=PACKED) from None
