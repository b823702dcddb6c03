"""Two rows of the embedding table compared: their dot product, their lengths and their angle."""

import math
from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.axes import Heading
from tinylm.lab.grids import Line, in_use, stack
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import derived
from tinylm.translation import gettext, translatable


def compared(scene: Scene) -> tuple[int, int]:
    """The ids of the two tokens, which are cat and dog until the reader chooses."""
    cat, dog = scene.model.tokenizer.encode("cat dog")
    return scene.choice("word", len(scene.vocabulary), cat), scene.choice("other", len(scene.vocabulary), dog)


@derived(translatable("length"), "vocabulary")
def lengths(scene: Scene) -> Array:
    table = scene["embedding"]
    return np.sqrt((table * table).sum(axis=-1))


@derived(translatable("dot product"), "vocabulary")
def dot_products(scene: Scene) -> Array:
    table, (word, _) = scene["embedding"], compared(scene)
    return table @ table[word]


@derived(translatable("cosine similarity"), "vocabulary")
def cosines(scene: Scene) -> Array:
    """With a row of zeros there is no cosine. It is 0 here, and `has_cosine` says not to show it."""
    both_lengths = scene["lengths"] * scene["lengths"][compared(scene)[0]]
    if not has_cosine(scene).all():
        both_lengths = np.where(has_cosine(scene), both_lengths, 1.0)
    return scene["dot_products"] / both_lengths


def has_cosine(scene: Scene) -> Array:
    sizes = np.asarray(scene["lengths"])
    return sizes * sizes[compared(scene)[0]] > 0


@derived(translatable("product"), "width")
def pair_products(scene: Scene) -> Array:
    table, (word, other) = scene["embedding"], compared(scene)
    return table[word] * table[other]


def data(scene: Scene) -> dict[str, Any]:
    word, other = compared(scene)
    lines = [Line(Heading(scene.vocabulary[id], True), "embedding", (id, None)) for id in (word, other)]
    lines.append(Line(Heading(gettext("product")), "pair_products", (None,)))
    cosine = min(1.0, max(-1.0, scene.value("cosines", (other,))))
    return {
        "word": word,
        "other": other,
        "table": stack(scene, lines, gettext("two rows"), in_use(scene, lines), total=True),
        "degrees": math.degrees(math.acos(cosine)) if has_cosine(scene)[other] else None,
    }
