"""From logits to one chosen token."""

import math
import random
from dataclasses import dataclass

import numpy as np

from tinylm.arguments import number, whole
from tinylm.arrays import Array
from tinylm.errors import InputError
from tinylm.forward import softmax

COLDEST = 1e-20  # below this, dividing a float32 logit by the temperature could overflow
LIKELY = 1e-5


def probabilities(logits: Array, temperature: float) -> Array:
    """Turn logits into probabilities. A low temperature sharpens them, and a high one flattens them."""
    if temperature < COLDEST:  # greedy: the top logit takes all, and the lowest id wins a tie
        return np.where(np.arange(logits.shape[-1]) == logits.argmax(axis=-1)[..., None], 1.0, 0.0)
    return softmax(logits / temperature)


def ranked(scores: Array, count: int | None = None) -> Array:
    """Token ids from the highest score down, the lowest id first among equals: all, or the first `count`."""
    costs = -np.asarray(scores)
    if count is None or not 0 < count < costs.shape[-1] or costs.ndim > 1:
        return np.argsort(costs, kind="stable")[..., :count]
    hopeful = np.flatnonzero(~(costs > np.partition(costs, count - 1)[count - 1]))  # sort only these
    return hopeful[np.argsort(costs[hopeful], kind="stable")[:count]]


def survivors(probabilities: Array, top_k: int | None, top_p: float) -> Array:
    """Mark the tokens that stay: the k likeliest, and of those the fewest that hold a share p."""
    best = ranked(probabilities, top_k)
    running = np.cumsum(np.asarray(probabilities)[best])
    enough = np.searchsorted(running / running[-1], top_p - 1e-12) + 1 if top_p < 1 else len(best)
    stays = np.zeros(len(probabilities), dtype=bool)
    stays[best[:enough]] = True
    return stays


def cut(probabilities: Array, top_k: int | None, top_p: float) -> Array:
    """Set the tokens that do not survive to 0, and scale up the rest to sum to 1 again."""
    kept = np.where(survivors(probabilities, top_k, top_p), probabilities, 0.0)
    return kept / kept.sum()


def draw(probabilities: Array, dart: float) -> int:
    """Lay the probabilities end to end from 0 to 1, likeliest first, and see where the dart lands."""
    order = ranked(probabilities)
    ends = np.cumsum(probabilities[order])
    return int(order[np.searchsorted(ends, dart * ends[-1], side="right")])


@dataclass(frozen=True)
class Sampler:
    """The settings for choosing a token. The same settings always make the same choices."""

    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= number("temperature", self.temperature) < math.inf:
            raise InputError("bad_temperature", value=self.temperature)
        if self.top_k is not None and whole("top_k", self.top_k) < 1:
            raise InputError("bad_top_k", value=self.top_k)
        if not 0 <= number("top_p", self.top_p) <= 1:
            raise InputError("bad_top_p", value=self.top_p)
        whole("seed", self.seed)

    def dart(self, position: int) -> float:
        """The random number in [0, 1) that picks the token at this position of the text."""
        # The standard library promises this sequence on every platform and version; NumPy does not.
        return random.Random((int(self.seed) << 32) + position).random()

    def choose(self, logits: Array, position: int) -> int:
        if self.temperature < COLDEST:
            return int(logits.argmax())
        shares = probabilities(logits, self.temperature)
        if self.top_k is not None or self.top_p < 1:  # cutting sorts the whole vocabulary
            shares = cut(shares, self.top_k, self.top_p)
        dart = self.dart(position)
        likely = np.flatnonzero(shares > LIKELY)
        covered = shares[likely].sum() / shares.sum()
        if dart < covered:  # as it mostly is, and then the unlikely tokens need no sorting
            return int(likely[draw(shares[likely], dart / covered)])
        return draw(shares, dart)
