"""A trained model as three files, and back."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from io import BytesIO
from typing import Any

from tinylm.bytelevel.nesting import parse_json
from tinylm.checkpoints.config import Config
from tinylm.errors import InputError
from tinylm.learned.layout import Layout
from tinylm.learned.tensor_files import write_tensors
from tinylm.learned.tokenizers import CharacterTokenizer, MergingTokenizer, word_tokenizer
from tinylm.loading import MAX_PARAMETERS
from tinylm.model import Model
from tinylm.tokenizers import Tokenizer, WordTokenizer

MODEL_TYPE, VERSION = "tinylm", 1
FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
LONGEST_PROMPT = 1000  # characters
_WHOLE_CHARACTERS = re.compile("[^\ud800-\udfff]+")


def to_files(
    model: Model, training: Mapping[str, object] | None = None, half: bool = False
) -> dict[str, bytes]:
    """`training` says how the model was made. Nothing reads it back. `half` rounds the weights to 16 bits."""
    layout = Layout.of(model)
    if layout is None:
        raise ValueError(f"{model.name} does not have the layout that tinylm trains")
    config = {"model_type": MODEL_TYPE, "version": VERSION, **asdict(layout), "prompt": model.labels.prompt}
    return {
        CONFIG: _json(config | ({"training": dict(training)} if training else {}), indent=2),
        TOKENIZER: _json({"version": VERSION, **_described(model.tokenizer)}),
        WEIGHTS: write_tensors({name: model.weights[name] for name in layout.shapes()}, half=half),
    }


def from_files(name: str, files: Mapping[str, bytes]) -> Model:
    from tinylm.checkpoints.reading import read_model  # which imports this module

    return read_model(name, lambda file: BytesIO(files[file]) if file in files else None, MAX_PARAMETERS)


def read_layout(config: Config) -> Layout:
    if config.count("version") > VERSION:
        raise InputError("file_too_new")
    width = config.count("width")
    heads = config.divisor("heads", of=width)
    vocabulary, layers, context = map(config.count, ("vocabulary", "layers", "context"))
    return Layout(vocabulary, layers, heads, width, context, config.flag("tied", False))


def read_prompt(config: Config) -> str:
    prompt = config.settings.get("prompt", "")
    if not isinstance(prompt, str) or len(prompt) > LONGEST_PROMPT:
        raise config.refusal("bad_setting", "prompt")
    return prompt


def read_tokenizer(text: str, rows: int) -> Tokenizer:
    try:
        described = parse_json(text)
    except (ValueError, RecursionError) as error:
        raise InputError("tokenizer_not_json", line=getattr(error, "lineno", 1)) from None
    tokenizer = _tokenizer(described if isinstance(described, dict) else {})
    if len(tokenizer.vocabulary) < rows:
        raise InputError("tokenizer_mangled", part="tokens")
    return tokenizer


def _described(tokenizer: Tokenizer) -> dict[str, object]:
    if isinstance(tokenizer, MergingTokenizer):
        return {"kind": "bpe", "tokens": tokenizer.characters, "merges": tokenizer.merges}
    if isinstance(tokenizer, CharacterTokenizer):
        return {"kind": "char", "tokens": tokenizer.spellings}
    if isinstance(tokenizer, WordTokenizer):
        return {"kind": "word", "tokens": tokenizer.vocabulary}
    raise ValueError(f"a {type(tokenizer).__name__} cannot be saved")


def _tokenizer(described: dict[str, Any]) -> Tokenizer:
    version, kind, tokens, merges = map(described.get, ("version", "kind", "tokens", "merges"))
    if type(version) is not int:
        raise InputError("tokenizer_mangled", part="version")
    if version > VERSION:
        raise InputError("file_too_new")
    if not _are_pieces(tokens) or len(set(described["tokens"])) != len(described["tokens"]):
        raise InputError("tokenizer_mangled", part="tokens")
    if kind == "word":
        return word_tokenizer(described["tokens"])
    if kind not in ("char", "bpe"):
        raise InputError("tokenizer_mangled", part="kind")
    if any(len(character) > 1 for character in described["tokens"]):
        raise InputError("tokenizer_mangled", part="tokens")
    if kind == "char":
        return CharacterTokenizer(described["tokens"])
    if not isinstance(merges, list) or not all(_are_pieces(pair) and len(pair) == 2 for pair in merges):
        raise InputError("tokenizer_mangled", part="merges")
    tokenizer = MergingTokenizer(described["tokens"], [(left, right) for left, right in merges])
    if not {half for pair in merges for half in pair} <= set(tokenizer.spellings):
        raise InputError("tokenizer_mangled", part="merges")
    return tokenizer


def _are_pieces(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(x, str) and _WHOLE_CHARACTERS.fullmatch(x) for x in value
    )


def _json(content: object, indent: int | None = None) -> bytes:
    return (json.dumps(content, ensure_ascii=False, indent=indent) + "\n").encode()
