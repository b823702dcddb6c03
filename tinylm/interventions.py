"""Switch off part of a model: a hook that replaces what the part says by zero, or by its mean.

A part is an Address of a result. `head`, `neuron`, `link` and `layer` build the usual ones.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from tinylm.addresses import EVERY, Address
from tinylm.arguments import addresses, count
from tinylm.arrays import Array, Hook, Trace, Weights, unchanged
from tinylm.model import Model

PATTERNS = (".attention.products", ".attention.scores", ".attention.weights")  # (head, query, key)
BY_HEAD = (*PATTERNS, ".attention.queries", ".attention.keys", ".attention.values", ".attention.mixed")

# What a model with no examples of its own reads to find its means. Changing it changes what saved links show.
PASSAGE = (
    "The train left the station at nine, and Anna opened her book. Outside, the fields were still wet from "
    "the rain. A man across from her asked what time they would reach the city. She told him that she did "
    "not know, but that it usually took about two hours. He thanked her and went back to sleep."
)


def head(layer: int, number: int) -> Address:
    """All that one head found, at every position."""
    return _part(layer, "attention.mixed", head=number)


def neuron(layer: int, number: int) -> Address:
    """One neuron's output, at every position."""
    return _part(layer, "mlp.neurons", EVERY, neuron=number)


def link(layer: int, number: int, query: int, key: int) -> Address:
    """One attention weight of one head. Changing it leaves the other weights in its row as they are."""
    return _part(layer, "attention.weights", head=number, query=query, key=key)


def attention(layer: int) -> Address:
    """All that a layer's attention adds to the residual stream, its bias included."""
    return _part(layer, "attention.update")


def mlp(layer: int) -> Address:
    """All that a layer's MLP adds to the residual stream, its bias included."""
    return _part(layer, "mlp.update")


def layer(number: int) -> list[Address]:
    """All that a layer adds. With both at zero, the stream passes through it unchanged."""
    return [attention(number), mlp(number)]


def _part(layer: int, result: str, *leading: int, **indices: int) -> Address:
    """An index cannot count from the end here: in an Address, -1 stands for all."""
    at = (*leading, *(count(name, value) for name, value in indices.items()))
    return Address(f"blocks.{count('layer', layer)}.{result}", at)


def sample(model: Model) -> list[list[int]]:
    """The texts that means are taken over: the model's own examples, or else `PASSAGE`."""
    texts = [model.tokenizer.encode(text)[: model.context] for text in model.labels.examples or (PASSAGE,)]
    any_tokens = list(range(min(len(model.tokenizer.vocabulary), model.context, 64)))
    return [ids for ids in texts if ids] or [any_tokens]  # a model of another script may know none of it


def means(model: Model) -> Trace:
    """Each result of the pass, averaged over the tokens of `sample(model)`, with nothing switched off.

    The sample is fixed, so a mean holds nothing of the text that is being read, neither earlier nor later
    tokens. Each text's first token is left out: trained models give it numbers far larger than any other's.
    """
    totals: Trace = {}
    tokens = 0

    def add_up(name: str, value: Array) -> Array:
        if not name.endswith(PATTERNS):
            totals[name] = totals.get(name, 0) + np.asarray(value)[..., first:, :].sum(axis=-2, keepdims=True)
        return value

    for ids in sample(model):
        first = min(1, len(ids) - 1)
        tokens += len(ids) - first
        model.run(ids, add_up, keep=())
    return {name: total / tokens for name, total in totals.items()}


def intervening(
    off: Iterable[Address], averaged: Collection[Address] = (), usual: Weights | None = None, start: int = 0
) -> Hook:
    """The hook that puts zero at each address in `off`, and the mean at each in `averaged`.

    `usual` is `means(model)`. An attention weight has no such mean, since it belongs to two positions: it
    gets the mean of its own row, over the keys that its query may see. An address in both gets zero, and one
    that the model or the text lacks is ignored. So is zero for a norm's size, which the pass divides by.

    The hook remembers nothing. If it is shown only the positions from `start` on, as beside a key/value
    cache, it gives those what it would in a whole pass. Call it before the cache.
    """
    if averaged and usual is None:
        raise TypeError("replacing by the mean needs `usual`, which `means(model)` gives")
    zeroed, levelled = _by_name(addresses("off", off)), _by_name(addresses("averaged", averaged))
    if not zeroed and not levelled:
        return unchanged

    def hook(name: str, value: Array) -> Array:
        if name in levelled and name.endswith(PATTERNS):
            seen = np.arange(value.shape[-1]) <= start + np.arange(value.shape[-2])[:, None]  # (query, key)
            keys = seen.sum(axis=-1, keepdims=True).astype(value.dtype)
            mean = np.where(seen, value, 0.0).sum(axis=-1, keepdims=True) / keys
            value = np.where(_cells(levelled[name], name, value.shape, start) & seen, mean, value)
        elif name in levelled and usual and name in usual:
            mean = usual[name] if value.ndim > 1 else usual[name][0]
            value = np.where(_cells(levelled[name], name, value.shape, start), mean, value)
        if name in zeroed and not name.endswith("norm.size"):
            value = np.where(_cells(zeroed[name], name, value.shape, start), 0.0, value)
        return value

    return hook


def _by_name(parts: Iterable[Address]) -> dict[str, list[tuple[int, ...]]]:
    places = defaultdict(list)
    for name, at in parts:
        places[name].append(at)
    return dict(places)


def _cells(places: list[tuple[int, ...]], name: str, shape: tuple[int, ...], start: int) -> Array:
    """True in the cells at these places. It is no larger than it must be to broadcast against `shape`."""
    if len(shape) == 1:  # a single position's vector
        return _cells(places, name, (1, *shape), start)[0]
    *indices, positions, columns = np.indices(shape[-3 if name.endswith(BY_HEAD) else -2 :], sparse=True)
    indices += [start + positions, columns]
    chosen = np.zeros((1,) * len(indices), dtype=bool)
    for at in places:
        here = np.array(len(at) <= len(indices))
        for along, index in zip(indices, at, strict=False):
            if index != EVERY:
                here = here & (along == index)
        chosen = chosen | here
    return chosen
