"""An attention head written as what it asks for, is found by, hands over and writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tinylm.arrays import Array
from tinylm.handset.features import Features, matrix
from tinylm.labels import Head


@dataclass(frozen=True)
class HeadPlan:
    """Each of the four mappings goes from one of the head's slots to dimensions of the residual stream."""

    name: str
    job: str
    asks: Mapping[str, Features]  # the query
    offers: Mapping[str, Features]  # the key, with the same slots as the query
    hands_over: Mapping[str, Features]  # the value
    writes: Mapping[str, Features]  # the output, with the same slots as the value

    @property
    def label(self) -> Head:
        return Head(self.name, self.job, tuple(self.asks), tuple(self.hands_over))


def attention_weights(heads: Sequence[HeadPlan], dimensions: Sequence[str]) -> dict[str, Array]:
    """The four attention matrices of block 0, with the heads side by side."""
    query = [matrix(list(head.asks), dimensions, head.asks).T for head in heads]
    key = [matrix(list(head.asks), dimensions, head.offers).T for head in heads]
    value = [matrix(list(head.hands_over), dimensions, head.hands_over).T for head in heads]
    output = [matrix(list(head.hands_over), dimensions, head.writes) for head in heads]
    return {
        "blocks.0.attention.query": np.concatenate(query, axis=1),
        "blocks.0.attention.key": np.concatenate(key, axis=1),
        "blocks.0.attention.value": np.concatenate(value, axis=1),
        "blocks.0.attention.output": np.concatenate(output, axis=0),
    }
