"""GPT-2: learned positions, layer norm, and a bias after every matrix."""

from functools import partial

import numpy as np

from tinylm import parts
from tinylm.arrays import Array
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.families import common
from tinylm.checkpoints.plan import Plan, Slot
from tinylm.model import Architecture


def plan(config: Config) -> Plan:
    config.only(scale_attn_weights=True, scale_attn_by_inverse_layer_idx=False)
    width, context = config.count("n_embd"), config.count("n_positions", 1024)
    neurons = config.count("n_inner", 4 * width)
    activate = config.choice("activation_function", common.ACTIVATIONS, "gelu_new")
    norm = partial(parts.layer_norm, epsilon=config.number("layer_norm_epsilon", 1e-5))
    return Plan(
        Architecture(
            embed=parts.embed_with_learned_positions,
            block=partial(
                parts.serial_block,
                norm=norm,
                look=partial(parts.attention, project=parts.biased, turn=parts.unturned),
                think=partial(parts.mlp, project=parts.biased, activate=activate),
            ),
            layers=config.count("n_layer"),
            heads=config.divisor("n_head", of=width),
            output_table=common.output_table(config, tied_by_default=True),
            final_norm=norm,
        ),
        context,
        prefix="transformer.",
        outer={
            "wte.weight": Slot((config.count("vocab_size"), width), ("embedding",)),
            "wpe.weight": Slot((context, width), ("position_embedding",)),
            **common.layer_norm_slots("ln_f", "final_norm", width),
        },
        blocks="h",
        block={
            **common.layer_norm_slots("ln_1", "attention_norm", width),
            "attn.c_attn.weight": Slot((width, 3 * width), common.QUERY_KEY_VALUE, _thirds),
            "attn.c_attn.bias": Slot((3 * width,), common.QUERY_KEY_VALUE_BIASES, _thirds),
            "attn.c_proj.weight": Slot((width, width), ("attention.output",)),
            "attn.c_proj.bias": Slot((width,), ("attention.output_bias",)),
            **common.layer_norm_slots("ln_2", "mlp_norm", width),
            "mlp.c_fc.weight": Slot((width, neurons), ("mlp.input",)),
            "mlp.c_fc.bias": Slot((neurons,), ("mlp.input_bias",)),
            "mlp.c_proj.weight": Slot((neurons, width), ("mlp.output",)),
            "mlp.c_proj.bias": Slot((width,), ("mlp.output_bias",)),
        },
    )


def _thirds(tensor: Array) -> list[Array]:
    """The columns are stored as all the queries, all the keys, all the values."""
    return np.split(tensor, 3, axis=-1)
