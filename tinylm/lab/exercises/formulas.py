"""The words that a formula may use. docs/exercises.md lists them."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tinylm import forward
from tinylm.addresses import Address
from tinylm.lab.exercises.exercise import Unknown
from tinylm.lab.exercises.tables import bare, place_of, table, tensor
from tinylm.lab.scene import Scene

# "{}" stands for the chosen layer.
TENSORS = {
    "embedding": "embedding",
    "unembedding": "unembedding",
    "query_matrix": "{}attention.query",
    "key_matrix": "{}attention.key",
    "value_matrix": "{}attention.value",
    "output_matrix": "{}attention.output",
    "neuron_inputs": "{}mlp.input",
    "thresholds": "{}mlp.threshold",
    "neuron_outputs": "{}mlp.output",
    "embeddings": "embeddings",
    "positions": "positions",
    "inputs": "input",
    "queries": "{}attention.queries",
    "keys": "{}attention.keys",
    "values": "{}attention.values",
    "scores": "{}attention.scores",
    "attention": "{}attention.weights",
    "mixed": "{}attention.mixed",
    "middle": "{}middle",
    "sums": "{}mlp.sums",
    "neurons": "{}mlp.neurons",
    "outputs": "{}output",
    "logits": "logits",
    "probabilities": "probabilities",
}


def length(vector: Any) -> float:
    return float(np.sqrt(np.dot(vector, vector)))


def cosine(first: Any, second: Any) -> float:
    return float(np.dot(first, second)) / (length(first) * length(second))


MATHS: dict[str, Any] = {
    "np": np,
    **{name: getattr(np, name) for name in ("dot", "exp", "log", "log2", "sqrt", "sin", "cos", "mean")},
    "softmax": lambda scores: forward.softmax(np.asarray(scores, float)),
    "relu": forward.relu,
    "length": length,
    "cosine": cosine,
    "table": table,
    "yes": True,
    "no": False,
}


def head_called(scene: Scene, name: str) -> int:
    if name.isdecimal() and int(name) < scene.heads:
        return int(name)
    named = [head.name for head in scene.labels.heads] if scene.is_hand_set else []
    if name not in named:
        raise Unknown(name, named or [str(head) for head in range(scene.heads)])
    return named.index(name)


def parts_called(scene: Scene, names: str) -> frozenset[Address]:
    """Such as "positions", "mlp", "attention", "topic head" and "head 1.2", with commas between them."""
    parts = set()
    for name in filter(None, map(str.strip, names.lower().split(","))):
        if name == "positions":
            parts.add(Address(name))
        elif name == "attention" or (name == "mlp" and scene.anatomy.mlp):
            parts |= {Address(f"blocks.{layer}.{name}.update") for layer in range(scene.layers)}
        elif found := re.fullmatch(r"head (?:(\d+)\.)?(\d+)|(.+) head", name):
            layer = range(scene.layers)[int(found[1] or scene.layer)]
            parts.add(Address(f"blocks.{layer}.attention.mixed", (head_called(scene, found[2] or found[3]),)))
        else:
            raise Unknown(name, ["positions", "attention", *["mlp"] * bool(scene.anatomy.mlp), "head 0"])
    return frozenset(parts)


def about_model(scene: Callable[[], Scene]) -> dict[str, Callable[..., Any]]:
    """Each takes another `text`, or parts to switch `off`, to ask the same model a further question."""

    def asked(text: str | None = None, off: str = "") -> Scene:
        own = scene()
        if text is None and not off:
            return own
        state = replace(own.experiment, off=own.experiment.off | parts_called(own, off))
        return Scene(state if text is None else replace(state, text=text, written=()))

    def probability(token: str, text: str | None = None, off: str = "") -> float:
        return float(asked(text, off).row("probabilities", -1)[place_of(token, scene().vocabulary)])

    def likeliest(count: int, text: str | None = None, off: str = "") -> list[str]:
        return [bare(scene().vocabulary[id]) for id in asked(text, off).likeliest(count)]

    def prediction(text: str | None = None, off: str = "") -> str:
        return likeliest(1, text, off)[0]

    def continuation(count: int, text: str | None = None, off: str = "") -> str:
        seen = asked(text, off)
        return seen.model.tokenizer.decode(seen.model.generate(seen.ids, count, hook=seen.hook)).strip()

    def tokens(text: str | None = None) -> list[str]:
        return asked(text).tokens

    def named_tensor(name: str, text: str | None = None, off: str = "") -> Any:
        return tensor(asked(text, off), TENSORS.get(name, name).format(scene().block))

    def top(count: int, text: str | None = None, off: str = "") -> Any:
        return named_tensor("probabilities", text, off)[-1, asked(text, off).likeliest(count)]

    functions = (probability, likeliest, prediction, continuation, tokens, top)
    earlier_names = {"chance": probability}  # which courses still use
    return {function.__name__: function for function in functions} | {"tensor": named_tensor} | earlier_names
