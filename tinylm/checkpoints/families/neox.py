"""GPT-NeoX, and so Pythia: rotary positions on part of each head, and attention beside the MLP."""

from functools import partial

from tinylm import parts
from tinylm.arrays import Array
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.families import common
from tinylm.checkpoints.plan import Plan, Slot
from tinylm.model import Architecture


def plan(config: Config) -> Plan:
    width, neurons = config.count("hidden_size"), config.count("intermediate_size")
    heads = config.divisor("num_attention_heads", of=width)
    has_bias = config.flag("attention_bias", True)
    activate = config.choice("hidden_act", common.ACTIVATIONS, "gelu")
    norm = partial(parts.layer_norm, epsilon=config.number("layer_norm_eps", 1e-5))
    rope = common.rope_settings(config)
    share = rope.number("partial_rotary_factor", config.number("rotary_pct", 0.25, most=1), most=1)
    theta = rope.number("rope_theta", config.number("rotary_emb_base", 10_000))
    turn = common.rotation(int(width // heads * share), theta)
    unpack = partial(_thirds_of_each_head, heads=heads)
    bias = {"attention.query_key_value.bias": Slot((3 * width,), common.QUERY_KEY_VALUE_BIASES, unpack)}
    return Plan(
        Architecture(
            embed=parts.embed_without_positions,
            block=partial(
                parts.parallel_block if config.flag("use_parallel_residual", True) else parts.serial_block,
                norm=norm,
                look=partial(parts.attention, project=common.projection(has_bias), turn=turn),
                think=partial(parts.mlp, project=parts.biased, activate=activate),
            ),
            layers=config.count("num_hidden_layers"),
            heads=heads,
            output_table=common.output_table(config, tied_by_default=False),
            final_norm=norm,
        ),
        context=config.count("max_position_embeddings", 2048),
        prefix="gpt_neox.",
        outer={
            "embed_in.weight": Slot((config.count("vocab_size"), width), ("embedding",)),
            **common.layer_norm_slots("final_layer_norm", "final_norm", width),
        },
        blocks="layers",
        block={
            **common.layer_norm_slots("input_layernorm", "attention_norm", width),
            "attention.query_key_value.weight": Slot((3 * width, width), common.QUERY_KEY_VALUE, unpack),
            **(bias if has_bias else {}),
            **common.linear_slots("attention.dense", "attention.output", width, width, has_bias),
            **common.layer_norm_slots("post_attention_layernorm", "mlp_norm", width),
            **common.linear_slots("mlp.dense_h_to_4h", "mlp.input", width, neurons, has_bias=True),
            **common.linear_slots("mlp.dense_4h_to_h", "mlp.output", neurons, width, has_bias=True),
        },
        output="embed_out.weight",
    )


def _thirds_of_each_head(tensor: Array, heads: int) -> list[Array]:
    """The rows are stored head by head: its queries, its keys, its values."""
    by_head = tensor.reshape(heads, 3, -1, *tensor.shape[1:])
    return [by_head[:, third].reshape(-1, *tensor.shape[1:]).T for third in range(3)]
