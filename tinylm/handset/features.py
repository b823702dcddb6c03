"""Matrices written as named features, with 0 wherever nothing is said."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from tinylm.arrays import Array

Features: TypeAlias = Mapping[str, float]


def matrix(rows: Sequence[str], columns: Sequence[str], entries: Mapping[str, Features]) -> Array:
    """Fill in `entries[row][column]`. A misspelt name is a KeyError.

    >>> matrix(["cat", "sat"], ["animal", "action"], {"cat": {"animal": 3}}).tolist()
    [[3.0, 0.0], [0.0, 0.0]]
    """
    row_at = {name: i for i, name in enumerate(rows)}
    column_at = {name: i for i, name in enumerate(columns)}
    result = np.zeros((len(rows), len(columns)))
    for row, features in entries.items():
        for column, amount in features.items():
            result[row_at[row], column_at[column]] = amount
    return result


def total(*parts: Features) -> Features:
    """Add up features by name, rounded to the one decimal that a reader sees."""
    names = {name for part in parts for name in part}
    return {name: round(sum(part.get(name, 0) for part in parts), 1) for name in names}
