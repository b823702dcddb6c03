"""Small checkpoints with seeded random weights, written the way that `transformers` saves them."""

import json
import zlib

import numpy as np

from tinylm.bytelevel.alphabet import SYMBOLS
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.families import plan_for

GPT2 = {"model_type": "gpt2", "n_embd": 32, "n_head": 4, "n_layer": 2, "n_positions": 320, "vocab_size": 264}
SIZES = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "max_position_embeddings": 320,
    "num_attention_heads": 4,
    "num_hidden_layers": 2,
    "vocab_size": 264,
}
LLAMA = {"model_type": "llama", **SIZES, "num_key_value_heads": 2}
NEOX = {"model_type": "gpt_neox", **SIZES, "rotary_pct": 0.5}
FAMILIES = {"gpt2": GPT2, "llama": LLAMA, "neox": NEOX}

# Every setting that changes the arithmetic is changed in one of these.
CONFIGS = FAMILIES | {
    "gpt2-untied": GPT2 | {"tie_word_embeddings": False, "n_inner": 40, "activation_function": "relu"},
    "gpt2-epsilon": GPT2 | {"layer_norm_epsilon": 0.1, "activation_function": "gelu"},
    "llama-rope_theta": LLAMA | {"rope_theta": 50, "tie_word_embeddings": True, "rms_norm_eps": 0.1},
    "llama-rope_parameters": LLAMA | {"rope_parameters": {"rope_type": "default", "rope_theta": 50.0}},
    "llama-biases": LLAMA | {"attention_bias": True, "mlp_bias": True, "hidden_act": "gelu_pytorch_tanh"},
    "llama-head_dim": LLAMA | {"head_dim": 12, "num_key_value_heads": 1, "hidden_act": "swish"},
    "neox-serial": NEOX | {"use_parallel_residual": False, "attention_bias": False, "rotary_emb_base": 50},
    "neox-tied": NEOX | {"tie_word_embeddings": True, "layer_norm_eps": 0.1, "hidden_act": "gelu_fast"},
    "neox-rope_parameters": NEOX
    | {"rope_parameters": {"rope_type": "default", "rope_theta": 50.0, "partial_rotary_factor": 1.0}},
}

PROMPT = np.random.RandomState(0).randint(0, 257, 300).tolist()

BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
TOKENIZER = {
    "added_tokens": [],
    "pre_tokenizer": BYTE_LEVEL,
    "decoder": BYTE_LEVEL,
    "model": {
        "type": "BPE",
        "vocab": {symbol: id for id, symbol in enumerate([*SYMBOLS, "at"])},
        "merges": ["a t"],
    },
}


def tensors_for(config):
    """Random numbers that all of F32, F16 and BF16 hold exactly, by their stored names."""
    plan = plan_for(Config(config))
    tensors = {}
    for name, slot in plan.slots().items():
        steps = np.random.RandomState(zlib.crc32(name.encode())).randint(-32, 33, slot.shape)
        numbers = (steps / 64 + slot.names[0].endswith(".scale")).astype(np.float32)
        if name != plan.output:
            tensors[plan.prefix + name] = numbers
        elif not plan.tied:
            tensors[name] = numbers
    return tensors


def safetensors(tensors, dtype="F32"):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, tensor in tensors.items():
        stored = "BOOL" if tensor.dtype == bool else dtype
        if stored == "BF16":
            raw = (tensor.view("<u4") >> 16).astype("<u2").tobytes()
        else:
            raw = tensor.astype({"F64": "<f8", "F32": "<f4", "F16": "<f2", "BOOL": "?"}[stored]).tobytes()
        header[name] = {"dtype": stored, "shape": tensor.shape, "data_offsets": [len(data), len(data + raw)]}
        data += raw
    return with_header(header) + data


def with_header(header):
    text = json.dumps(header, sort_keys=True).encode()
    return len(text).to_bytes(8, "little") + text


def files_for(config, tensors=None, dtype="F32", shards=1):
    tensors = tensors_for(config) if tensors is None else tensors
    files = {"config.json": json.dumps(config).encode(), "tokenizer.json": json.dumps(TOKENIZER).encode()}
    if shards == 1:
        return files | {"model.safetensors": safetensors(tensors, dtype)}
    places = {name: f"model-{i % shards}.safetensors" for i, name in enumerate(tensors)}
    for file in set(places.values()):
        files[file] = safetensors({name: t for name, t in tensors.items() if places[name] == file}, dtype)
    return files | {"model.safetensors.index.json": json.dumps({"weight_map": places}).encode()}


def write(folder, files):
    """A file given as None is left out."""
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        if data is not None:
            (folder / name).write_bytes(data)
    return folder


def fingerprint(logits):
    """A few numbers from along the prompt."""
    return [float(logits[position, PROMPT[position]]) for position in (0, 7, 150, 299)]
