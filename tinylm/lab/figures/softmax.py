"""Softmax on three scores that the reader sets."""

from typing import Any

import numpy as np

from tinylm.arrays import Array
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import derived
from tinylm.translation import translatable

NOTCHES, MIDDLE, NOTCH = 17, 8, 0.5  # a slider runs from -4 to 4
START = (12, 10, 6)


def notches(scene: Scene) -> list[int]:
    return [scene.choice(f"score{i}", NOTCHES, start) for i, start in enumerate(START)]


@derived(translatable("your score"), "example", source="given")
def example_scores(scene: Scene) -> Array:
    return (np.array(notches(scene)) - MIDDLE) * NOTCH


@derived(translatable("power of e"), "example")
def example_powers(scene: Scene) -> Array:
    return np.exp(scene["example_scores"])


@derived(translatable("total"))
def example_total(scene: Scene) -> Array:
    return scene["example_powers"].sum()


@derived(translatable("share"), "example")
def example_shares(scene: Scene) -> Array:
    return scene["example_powers"] / scene["example_total"]


def data(scene: Scene) -> dict[str, Any]:
    return {"notches": notches(scene), "last_notch": NOTCHES - 1}
