"""From gradients to new weights. The old weights are left as they were, so a checkpoint costs no copy."""

import math

import numpy as np

from tinylm.arrays import Array, Weights


def length(gradients: Weights) -> float:
    """The length of all the gradients, taken as one long vector."""
    return math.sqrt(sum(float(np.vdot(gradient, gradient)) for gradient in gradients.values()))


def clipped(gradients: Weights, longest: float) -> Weights:
    """Shorten the gradient if it is too long, so that one odd batch cannot undo much."""
    found = length(gradients)
    return gradients if found <= longest else {name: g * (longest / found) for name, g in gradients.items()}


class AdamW:
    """Moves each weight along its recent mean gradient, measured against that gradient's usual size."""

    memories = (0.9, 0.99)  # how much of the mean, and of the mean square, outlasts a step

    def __init__(self, decay: float = 0.1) -> None:
        self.decay = decay
        self.steps = 0
        self.state: dict[str, Array] = {}

    def step(self, weights: Weights, gradients: Weights, rate: float) -> dict[str, Array]:
        self.steps += 1
        moved = {}
        for name, weight in weights.items():
            shrink = 1 - rate * self.decay if weight.ndim > 1 else 1  # a norm's scale is not pulled to 0
            moved[name] = weight * shrink - self.move(name, gradients[name], rate)
        return moved

    def move(self, name: str, gradient: Array, rate: float) -> Array:
        short, long = self.memories
        mean = self.running_total(f"mean.{name}", gradient, short)
        square = self.running_total(f"square.{name}", gradient * gradient, long)
        # Dividing a total by the number of steps that it holds makes it a mean.
        in_mean, in_square = ((1 - kept**self.steps) / (1 - kept) for kept in self.memories)
        return mean / (np.sqrt(square) + 1e-8 * in_square**0.5) * (rate * in_square**0.5 / in_mean)

    def running_total(self, key: str, latest: Array, kept: float) -> Array:
        """Add to a total in which older terms fade."""
        if key not in self.state:
            self.state[key] = np.zeros_like(latest)
        total = self.state[key]
        total *= kept
        total += latest
        return total


class Muon(AdamW):
    """Moves the blocks' matrices equally far in every direction of their gradient. The rest is AdamW's."""

    MOMENTUM = 0.95

    def move(self, name: str, gradient: Array, rate: float) -> Array:
        if gradient.ndim != 2 or not name.startswith("blocks."):
            return super().move(name, gradient, rate)
        total = self.running_total(f"mean.{name}", gradient, self.MOMENTUM)
        as_large_as_adamw = 0.2 * max(gradient.shape) ** 0.5  # so that one rate suits both
        return evened(gradient + self.MOMENTUM * total) * (rate * as_large_as_adamw)


def evened(matrix: Array) -> Array:
    """The same directions, each of strength near 1: Newton-Schulz steps with Keller Jordan's factors."""
    from tinylm.fast import quick

    tall = matrix.shape[0] > matrix.shape[1]
    x = quick(matrix.T if tall else matrix) / (float(np.vdot(matrix, matrix)) ** 0.5 + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * (gram @ gram)) @ x
    return np.asarray(x.T if tall else x)


OPTIMISERS = {"adamw": AdamW, "muon": Muon}
