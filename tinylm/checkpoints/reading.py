"""From a checkpoint's files to a model. The small files come first, so that a refusal costs no download."""

import re
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from typing import TypeAlias

import numpy as np

from tinylm.arrays import Array
from tinylm.bytelevel import ByteLevelTokenizer
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.errors import CheckpointError
from tinylm.checkpoints.families import plan_for
from tinylm.checkpoints.formats import Safetensors, read_json, read_text
from tinylm.checkpoints.plan import Plan
from tinylm.model import Model, read_only

Opener: TypeAlias = Callable[[str], BufferedIOBase | None]  # a file by its name, or None if there is none

WEIGHTS, INDEX = "model.safetensors", "model.safetensors.index.json"
PLAIN_NAME = re.compile(r"\w[\w.-]*")
# Older checkpoints store the mask and the rotary speeds, which we work out.
NOT_WEIGHTS = (".attn.bias", ".attention.bias", ".masked_bias", ".inv_freq")


def read_model(name: str, open_file: Opener, max_parameters: int) -> Model:
    with _required(open_file, "config.json") as stream:
        plan = plan_for(Config(read_json(stream, "config.json")))
    if plan.parameters > max_parameters:
        raise CheckpointError(
            "model_too_large",
            parameters=f"{plan.parameters:,}",
            gigabytes=f"{plan.parameters * 4 / 1e9:.1f}",
            limit=f"{max_parameters:,}",
        )
    rows = plan.table_shape[0]
    with _required(open_file, "tokenizer.json") as stream:
        tokenizer = ByteLevelTokenizer.from_json(read_text(stream, "tokenizer.json"), size=rows)
    if len(tokenizer.vocabulary) > rows:
        raise CheckpointError("wrong_tokenizer", tokens=len(tokenizer.vocabulary), rows=rows)
    try:
        weights = _complete(plan, dict(stream_weights(plan, open_file)))
    except MemoryError:
        raise CheckpointError("out_of_memory", name=name) from None
    return Model(name, plan.context, tokenizer, plan.architecture, read_only(weights))


def stream_weights(plan: Plan, open_file: Opener) -> Iterator[tuple[str, Array]]:
    """Each weight under our name for it, as soon as its bytes have been read."""
    slots = plan.slots()
    for file, stream in _shards(open_file):
        with stream:
            tensors = Safetensors(stream, file)
            for entry in tensors.entries:
                if entry.name.endswith(NOT_WEIGHTS):
                    tensors.skip(entry)
                    continue
                slot = slots.pop(entry.name.removeprefix(plan.prefix), None)
                if slot is None:
                    raise CheckpointError("unexpected_tensor", tensor=entry.name)
                if entry.shape != slot.shape:
                    raise CheckpointError(
                        "wrong_shape", tensor=entry.name, found=entry.shape, expected=slot.shape
                    )
                yield from zip(slot.names, slot.unpack(tensors.read(entry)), strict=True)


def _complete(plan: Plan, found: dict[str, Array]) -> dict[str, Array]:
    """The weights in the plan's order, or an error that names a missing one."""
    slots = plan.slots()
    if plan.tied:  # the one table may be stored under either name, or both
        del slots[plan.output]
        if (table := found.pop("unembedding", None)) is not None:
            same = found.setdefault("embedding", table)
            if not np.array_equal(same, table):
                raise CheckpointError("not_tied")
    for stored, slot in slots.items():
        if slot.names[0] not in found:
            raise CheckpointError("missing_tensor", tensor=stored)
    return {name: found[name] for slot in slots.values() for name in slot.names}


def _shards(open_file: Opener) -> Iterator[tuple[str, BufferedIOBase]]:
    if (whole := open_file(WEIGHTS)) is not None:
        yield WEIGHTS, whole
        return
    if (index := open_file(INDEX)) is None:
        raise CheckpointError("no_safetensors")
    with index:
        files = read_json(index, INDEX).get("weight_map")
    if not isinstance(files, dict) or not all(
        isinstance(f, str) and PLAIN_NAME.fullmatch(f) for f in files.values()
    ):
        raise CheckpointError("bad_index", file=INDEX)
    for file in sorted(set(files.values())):
        yield file, _required(open_file, file)


def _required(open_file: Opener, file: str) -> BufferedIOBase:
    if (stream := open_file(file)) is None:
        raise CheckpointError("missing_file", file=file)
    return stream
