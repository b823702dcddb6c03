"""Settings and ways of storing weights that several families share."""

from functools import partial

import numpy as np

from tinylm import forward, parts
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.errors import CheckpointError
from tinylm.checkpoints.plan import Slot

ACTIVATIONS: dict[str, parts.Activation] = {
    "gelu": parts.gelu,
    "gelu_fast": parts.tanh_gelu,
    "gelu_new": parts.tanh_gelu,
    "gelu_pytorch_tanh": parts.tanh_gelu,
    "relu": forward.relu,
    "silu": parts.silu,
    "swish": parts.silu,
}
QUERY_KEY_VALUE = ("attention.query", "attention.key", "attention.value")
QUERY_KEY_VALUE_BIASES = tuple(f"{name}_bias" for name in QUERY_KEY_VALUE)
WIDEST_HEAD = 4096  # so that a wild config.json is refused before anything large is made


def output_table(config: Config, tied_by_default: bool) -> str:
    return "embedding" if config.flag("tie_word_embeddings", tied_by_default) else "unembedding"


def projection(has_bias: bool) -> parts.Projection:
    return parts.biased if has_bias else parts.linear


def rope_settings(config: Config) -> Config:
    """The rotary settings, under their newer name or their older one. Only plain rotation is implemented."""
    rope = config.section("rope_scaling" if config.settings.get("rope_scaling") else "rope_parameters")
    rope.only(rope_type="default", type="default")
    rope.only(
        **dict.fromkeys(rope.settings.keys() - {"rope_type", "type", "rope_theta", "partial_rotary_factor"})
    )
    config.only(rope_interleaved=False)
    return rope


def rotation(columns: int, theta: float) -> parts.Turn:
    """Turn this many columns of each head: the first pair by 1 radian a position, later ones ever less."""
    if columns % 2 or not 0 < columns <= WIDEST_HEAD:
        raise CheckpointError("bad_rotation", columns=columns)
    speeds = theta ** -(np.arange(0, columns, 2) / columns)
    return partial(parts.rotate, speeds=speeds.astype(np.float32))


def layer_norm_slots(stored: str, name: str, width: int) -> dict[str, Slot]:
    return {
        f"{stored}.weight": Slot((width,), (f"{name}.scale",)),
        f"{stored}.bias": Slot((width,), (f"{name}.shift",)),
    }


def linear_slots(stored: str, name: str, inputs: int, outputs: int, has_bias: bool) -> dict[str, Slot]:
    """PyTorch keeps a row for each output, and `x @ w` wants a column."""
    bias = {f"{stored}.bias": Slot((outputs,), (f"{name}_bias",))} if has_bias else {}
    return {f"{stored}.weight": Slot((outputs, inputs), (name,), lambda matrix: [matrix.T]), **bias}
