"""How wrong the model is, and how each weight is to blame."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tinylm.arrays import Array, Hook, unchanged
from tinylm.forward import softmax
from tinylm.model import Model
from tinylm.recording import NoGradient, gradients, source, without_lines
from tinylm.training.batches import Batch
from tinylm.training.errors import TrainingError


def surprises(logits: Array, targets: Array) -> Array:
    """Minus the logarithm of the probability that each true next token was given."""
    top = np.asarray(logits.max(axis=-1, keepdims=True))  # off the record: subtracting it changes no share
    scores = logits - top
    true = np.take_along_axis(scores, targets[..., None], axis=-1)[..., 0]
    return np.log(np.exp(scores).sum(axis=-1)) - true  # (position,)


def cross_entropy(logits: Array, targets: Array, weights: Array | None = None) -> Array:
    """The loss: the mean surprise. With weights, some positions count for more than others."""
    each = surprises(logits, targets)
    if weights is None:
        return each.mean()
    return (each * (weights / (weights.sum() or 1)).astype(each.dtype)).sum()


def loss_and_gradients(model: Model, batch: Batch, hook: Hook = unchanged) -> tuple[float, dict[str, Array]]:
    """Run the usual forward pass on weights that record, then walk the record backwards."""
    recording = {name: source(weight, name, "weight") for name, weight in model.weights.items()}
    with without_lines():
        loss = _loss(replace(model, weights=recording), batch, hook)
    try:
        slopes = gradients(loss, recording.values())
    except NoGradient as error:
        line = error.line.text if error.line else ""
        raise TrainingError("no_gradient", function=error.function, line=line) from error
    return float(loss), dict(zip(recording, slopes, strict=True))


def measure(model: Model, batches: Iterable[Batch], hook: Hook = unchanged) -> float:
    """The loss over some batches, with no record kept."""
    total = count = 0.0
    for batch in batches:
        share = batch.targets.size if batch.weights is None else float(batch.weights.sum())
        total += share * float(_loss(model, batch, hook))
        count += share
    return total / (count or 1)


def unmasked() -> Hook:
    """A hook that lets every position see the later ones too: the weights come from all the scores."""
    scores: list[Array] = []

    def see_everything(name: str, value: Array) -> Array:
        if name.endswith("attention.weights"):
            return softmax(scores.pop())
        if name.endswith("attention.scores"):
            scores[:] = [value]
        return value

    return see_everything


def _loss(model: Model, batch: Batch, hook: Hook) -> Array:
    ids = model.readable(batch.ids)
    logits = model.logits(ids, np.arange(ids.shape[-1]), hook)
    return cross_entropy(logits, np.asarray(batch.targets), batch.weights)
