"""The figures. Each is a template, with its data and its styles in files of the same name where it has any.

A template has the blocks "title", "body" and "caption", and "width" if it needs more room than the text.
`data(scene)` gives it the names that it draws.
"""

from collections.abc import Callable
from typing import Any

from tinylm.lab.figures import (
    all_weights,
    attention,
    calculation,
    contexts,
    cosine,
    embedding_table,
    ledger,
    logits,
    merges,
    neuron,
    output_matrix,
    position_sum,
    product,
    projections,
    sampler,
    scores,
    similarity,
    softmax,
    temperatures,
    token_strip,
    twins,
    waterfall,
    waves,
    writer,
)
from tinylm.lab.scene import Scene


def no_data(scene: Scene, **options: Any) -> dict[str, Any]:
    return options


FIGURES: dict[str, Callable[..., dict[str, Any]]] = {
    "pipeline": no_data,
    "token_strip": token_strip.data,
    "vocabulary": no_data,
    "merges": merges.data,
    "embedding_table": embedding_table.data,
    "cosine": cosine.data,
    "similarity": similarity.data,
    "waves": waves.data,
    "position_sum": position_sum.data,
    "twins": twins.data,
    "order": no_data,
    "attention": attention.data,
    "product": product.data,
    "projections": projections.data,
    "softmax": softmax.data,
    "scores": scores.data,
    "calculation": calculation.data,
    "ledger": ledger.data,
    "neurons": no_data,
    "neuron": neuron.data,
    "contexts": contexts.data,
    "output_matrix": output_matrix.data,
    "logits": logits.data,
    "chances": no_data,
    "waterfall": waterfall.data,
    "writer": writer.data,
    "sampler": sampler.data,
    "temperatures": temperatures.data,
    "journey": no_data,
    "all_weights": all_weights.data,
}
