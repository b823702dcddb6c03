"""The forward pass: token ids in, a score for every possible next token out.

There are three steps: `embed`, one or more blocks, and `unembed`. `Model.logits`, in model.py, calls them
in a row, and parts.py holds what real models add.

Shapes stand at the ends of lines. Axes are counted from the last, so any number of batch axes may come first.

`w` holds the weights. `hook(name, value)` sees every named result and returns the value to carry on with.
"""

from collections.abc import Callable

import numpy as np

from tinylm.arrays import Array, Hook, Weights, hook_under, weights_under


def look_up(table: Array, ids: Array) -> Array:
    """Take one row of the table for each token id."""
    return table[ids]  # (position, width)


def waves(positions: Array, speeds: Array, phases: Array) -> Array:
    """Describe each position by the heights of some waves, one wave for each dimension."""
    return np.sin(positions[..., None] * speeds + phases)  # (position, width)


def embed(ids: Array, positions: Array, w: Weights, hook: Hook, place: Callable[[Array], Array]) -> Array:
    """Turn each token into a vector that says what it is and where it stands."""
    what = hook("embeddings", look_up(w["embedding"], ids))  # (position, width)
    where = hook("positions", place(positions))  # (position, width)
    return hook("input", what + where)  # (position, width)


def softmax(scores: Array) -> Array:
    """Turn each row of scores into shares that are positive and sum to 1."""
    top = scores.max(axis=-1, keepdims=True)
    raised = np.exp(scores - top)  # subtracting the top changes no share, and exp cannot overflow
    return raised / raised.sum(axis=-1, keepdims=True)


def hide_future(scores: Array, positions: Array) -> Array:
    """Give a score of minus infinity wherever the key comes after the query."""
    later = np.arange(scores.shape[-1]) > positions[:, None]  # (query, key)
    return np.where(later, -np.inf, scores)


def attend(queries: Array, keys: Array, values: Array, positions: Array, hook: Hook) -> Array:
    """Let each position take a weighted mix of the values at or before it."""
    head_size = queries.shape[-1]
    products = hook("products", queries @ keys.mT)  # (head, query, key)
    scores = hook("scores", products / head_size**0.5)
    weights = hook("weights", softmax(hide_future(scores, positions)))  # each row sums to 1
    return hook("mixed", weights @ values)  # (head, position, head_size)


def split_heads(x: Array, heads: int) -> Array:
    """Deal out the columns among the heads."""
    return x.reshape(*x.shape[:-1], heads, -1).swapaxes(-3, -2)  # (head, position, head_size)


def join_heads(x: Array) -> Array:
    """Lay the heads' columns side by side again."""
    by_position = x.swapaxes(-3, -2)
    return by_position.reshape(*by_position.shape[:-2], -1)  # (position, head * head_size)


def attention(x: Array, positions: Array, w: Weights, hook: Hook, heads: int) -> Array:
    """Work out what each position should take from the ones before it."""
    queries = hook("queries", split_heads(x @ w["query"], heads))  # what I look for
    keys = hook("keys", split_heads(x @ w["key"], heads))  # what I can be found by
    values = hook("values", split_heads(x @ w["value"], heads))  # what I hand over
    mixed = attend(queries, keys, values, positions, hook)
    return hook("update", join_heads(mixed) @ w["output"])  # (position, width)


def relu(x: Array) -> Array:
    """Keep positive numbers, and turn negative ones into 0."""
    return np.maximum(x, 0)


def mlp(x: Array, w: Weights, hook: Hook) -> Array:
    """Let each position, by itself, draw conclusions from what it holds."""
    sums = hook("sums", x @ w["input"])  # (position, neuron)
    neurons = hook("neurons", relu(sums - w["threshold"]))
    return hook("update", neurons @ w["output"])  # (position, width)


def attention_block(x: Array, positions: Array, w: Weights, hook: Hook, heads: int) -> Array:
    """Add what attention found to the residual stream."""
    found = attention(x, positions, weights_under(w, "attention"), hook_under(hook, "attention"), heads)
    return hook("output", x + found)  # (position, width)


def transformer_block(x: Array, positions: Array, w: Weights, hook: Hook, heads: int) -> Array:
    """Add what attention found to the residual stream, then what the MLP concludes from it."""
    found = attention(x, positions, weights_under(w, "attention"), hook_under(hook, "attention"), heads)
    x = hook("middle", x + found)
    concluded = mlp(x, weights_under(w, "mlp"), hook_under(hook, "mlp"))
    return hook("output", x + concluded)  # (position, width)


def unembed(x: Array, table: Array, hook: Hook) -> Array:
    """Score every token in the vocabulary by how well its row matches each position's vector."""
    return hook("logits", x @ table.mT)  # (position, vocabulary)
