"""Attribution: split one token's lead over another among the parts that wrote to the final vector."""

from typing import NamedTuple

import numpy as np

from tinylm.analysis.errors import AnalysisError
from tinylm.analysis.study import Contrast, Study, lead, stream_name
from tinylm.arguments import index
from tinylm.arrays import Array


class Attribution(NamedTuple):
    """Parts that add up to `whole`, in logits."""

    inputs: Array  # the embedding, then the position's vector if the model adds one
    heads: Array  # (layer, head)
    mlps: Array  # (layer,): zeros for a model with no MLP
    constant: Array  # what no text changes: attention's biases, the final shift, a whole attention's mean
    whole: float

    @property
    def unexplained(self) -> float:
        """Rounding, unless the stream itself was replaced, or edited code no longer just adds to it."""
        return self.whole - float(self.inputs.sum() + self.heads.sum() + self.mlps.sum() + self.constant)


class Split(NamedTuple):
    """One head's or MLP's share, divided further."""

    parts: Array
    constant: float  # a bias, or the mean that stands in for the head or MLP


def direction(study: Study, contrast: Contrast) -> tuple[Array, Array]:
    """A vector and a number such that the lead is `final_vector @ vector + number`."""
    if contrast not in study.directions:
        study.directions[contrast] = _probed(study, contrast)
    return study.directions[contrast]


def _probed(study: Study, contrast: Contrast) -> tuple[Array, Array]:
    """The final normalisation divides by the vector's size. Holding that size at what it really was makes the
    rest linear, so sending each dimension through alone shows how much it counts.
    """
    if not study.has_final_norm:
        table = study[study.model.architecture.output_table]
        token, rival = map(study.model.tokenizer.checked, contrast[:2])
        return table[token] - table[rival], np.zeros(())
    final = study.row(stream_name(study.layers), study.position(contrast.position))[None]
    sizes: list[Array] = []

    def hold_size(name: str, value: Array) -> Array:
        if name != "final_norm.size":
            return value
        sizes.append(value)
        return sizes[0]

    study.leads(final, contrast, hold_size)
    probes = np.eye(study.model.width + 1, study.model.width, dtype=final.dtype)  # the last is all zeros
    step = float(sizes[0][0, 0])  # probes of this length lose no digits to the shift
    leads = study.leads(probes * step, contrast, hold_size)
    return (leads[:-1] - leads[-1]) / step, leads[-1]


def attribute(study: Study, contrast: Contrast) -> Attribution:
    """The final vector is a sum of entries, so the lead is a sum too: one dot product for each entry."""
    position = study.position(contrast.position)
    towards, constant = direction(study, contrast)
    heads, mlps = [], []
    for layer in range(study.layers):
        by_head, fixed = attention_entries(study, layer, position)
        heads.append(by_head @ towards)
        constant = constant + fixed @ towards
        mlps.append(study.row(f"blocks.{layer}.mlp.update", position) @ towards if study.has_mlp else 0.0)
    inputs = np.stack([study.row(name, position) @ towards for name in input_names(study, position)])
    return Attribution(inputs, np.stack(heads), np.stack(mlps), constant, lead(study, contrast))


def input_names(study: Study, position: int) -> list[str]:
    """What the stream starts from. A model with rotary positions adds no vector for them."""
    return ["embeddings", "positions"] if study.has("positions", position) else ["embeddings"]


def attention_entries(study: Study, layer: int, position: int) -> tuple[Array, Array]:
    """What each head adds to the stream, (head, width), and what attention adds besides, (width,)."""
    part = f"blocks.{layer}.attention."
    nothing = np.zeros((study.heads, study.model.width), np.float32)
    if study.is_replaced(part + "update", position).any():
        return nothing, study.row(part + "update", position)
    mixed = study.row(part + "mixed", position)  # (head, head_size)
    gap = np.zeros(mixed.size, mixed.dtype)
    size = mixed.shape[-1]
    alone = [np.concatenate([gap[: h * size], mixed[h], gap[(h + 1) * size :]]) for h in range(study.heads)]
    bias = study[part + "output_bias"] if part + "output_bias" in study.model.weights else nothing[0]
    return np.stack(alone) @ study[part + "output"], bias


def by_source(study: Study, contrast: Contrast, layer: int, head: int) -> Split:
    """A head's share, split over the tokens that it looked at: attention weight × what each had to say."""
    position, head = study.position(contrast.position), index("head", head, study.heads)
    part = f"blocks.{index('layer', layer, study.layers)}.attention."
    values = study[part + "values"]
    values = values[head * len(values) // study.heads]  # (key, head_size): heads may share their values
    size, (towards, _) = values.shape[-1], direction(study, contrast)
    counts_for = (study[part + "output"] @ towards)[head * size : (head + 1) * size]  # (head_size,)
    seen = position + 1 if study.shortcuts else len(study.ids)
    parts = study.row(part + "weights", position)[head, :seen] * (values[:seen] @ counts_for)
    if study.is_replaced(part + "update", position).any():
        return Split(parts * 0, 0.0)
    if study.is_replaced(part + "mixed", position)[head].any():
        return Split(parts * 0, float(study.row(part + "mixed", position)[head] @ counts_for))
    return Split(parts, 0.0)


def by_neuron(study: Study, contrast: Contrast, layer: int) -> Split:
    """An MLP's share, split over its neurons: how active each is × what it has to say."""
    if not study.has_mlp:
        raise AnalysisError("no_mlp")
    position = study.position(contrast.position)
    part = f"blocks.{index('layer', layer, study.layers)}.mlp."
    towards, _ = direction(study, contrast)
    parts = study.row(part + "neurons", position) * (study[part + "output"] @ towards)
    if study.is_replaced(part + "update", position).any():
        return Split(parts * 0, float(study.row(part + "update", position) @ towards))
    has_bias = part + "output_bias" in study.model.weights
    return Split(parts, float(study[part + "output_bias"] @ towards) if has_bias else 0.0)
