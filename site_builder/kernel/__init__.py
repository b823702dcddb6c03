"""The matrix products that the browser runs as WebAssembly. `tinylm.fast` calls them."""

from functools import cache

from wasmtime import wat2wasm

from site_builder.kernel import floats, packed
from site_builder.kernel.text import Function, module
from site_builder.kernel.ways import RELAXED_WAYS, Pairs, byte_dot


@cache
def kernel_files() -> dict[str, bytes]:
    """The files that belong in `tinylm/fast/`. Only some engines accept relaxed SIMD."""
    kinds = {"relaxed.wasm": True, "plain.wasm": False}
    return {name: bytes(wat2wasm(module(functions(relaxed)))) for name, relaxed in kinds.items()}


def functions(relaxed: bool) -> list[Function]:
    found = [*floats.functions(fused=relaxed), *packed.functions(Pairs())]
    if relaxed:
        found += [byte_dot(), *(each for way in RELAXED_WAYS for each in packed.functions(way))]
    return found
