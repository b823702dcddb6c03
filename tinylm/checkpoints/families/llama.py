"""Llama, and so SmolLM2: rotary positions, RMS norm, grouped queries and a gated MLP."""

from functools import partial

from tinylm import parts
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.families import common
from tinylm.checkpoints.families.common import linear_slots
from tinylm.checkpoints.plan import Plan, Slot
from tinylm.model import Architecture


def plan(config: Config) -> Plan:
    width, neurons = config.count("hidden_size"), config.count("intermediate_size")
    heads = config.divisor("num_attention_heads", of=width)
    groups = config.divisor("num_key_value_heads", of=heads, default=heads)
    head_size = config.count("head_dim", width // heads)
    attention_bias, mlp_bias = config.flag("attention_bias", False), config.flag("mlp_bias", False)
    activate = config.choice("hidden_act", common.ACTIVATIONS, "silu")
    norm = partial(parts.rms_norm, epsilon=config.number("rms_norm_eps", 1e-6))
    rope = common.rope_settings(config)
    for settings in (config, rope):
        settings.only(partial_rotary_factor=1)
    turn = common.rotation(head_size, rope.number("rope_theta", config.number("rope_theta", 10_000)))
    return Plan(
        Architecture(
            embed=parts.embed_without_positions,
            block=partial(
                parts.serial_block,
                norm=norm,
                look=partial(parts.attention, project=common.projection(attention_bias), turn=turn),
                think=partial(parts.gated_mlp, project=common.projection(mlp_bias), activate=activate),
            ),
            layers=config.count("num_hidden_layers"),
            heads=heads,
            output_table=common.output_table(config, tied_by_default=False),
            final_norm=norm,
        ),
        context=config.count("max_position_embeddings", 2048),
        prefix="model.",
        outer={
            "embed_tokens.weight": Slot((config.count("vocab_size"), width), ("embedding",)),
            "norm.weight": Slot((width,), ("final_norm.scale",)),
        },
        blocks="layers",
        block={
            "input_layernorm.weight": Slot((width,), ("attention_norm.scale",)),
            **linear_slots("self_attn.q_proj", "attention.query", width, heads * head_size, attention_bias),
            **linear_slots("self_attn.k_proj", "attention.key", width, groups * head_size, attention_bias),
            **linear_slots("self_attn.v_proj", "attention.value", width, groups * head_size, attention_bias),
            **linear_slots("self_attn.o_proj", "attention.output", heads * head_size, width, attention_bias),
            "post_attention_layernorm.weight": Slot((width,), ("mlp_norm.scale",)),
            **linear_slots("mlp.gate_proj", "mlp.gate", width, neurons, mlp_bias),
            **linear_slots("mlp.up_proj", "mlp.input", width, neurons, mlp_bias),
            **linear_slots("mlp.down_proj", "mlp.output", neurons, width, mlp_bias),
        },
    )
