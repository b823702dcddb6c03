"""Tokenizers and texts for the tests."""

import json
import random
import unicodedata
from functools import cache
from itertools import accumulate
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, pre_tokenizers

from tinylm.bytelevel import ByteLevelTokenizer, tables

GPT2, SMOLLM, PYTHIA = MODELS = [
    "openai-community/gpt2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "EleutherAI/pythia-14m",
]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}

AWKWARD = [
    *["", " ", "Hello", "Hello ", "a  b\t\n\n", "\x1c\t", "q\u0301x", "x²", "I'M", "1234567", "नमस्ते दुनिया"],
    *[
        "鬱 한글 👩🏽‍🔬",
        "<|endoftext|>",
        "a <|endoftext|>\u0338 <|im_start|>user\n",
        " " * 51 + "x",
        "a\x04b",
    ],
    *["\ufeffa\r\n", "\ufffd", "'s'S''ll 've", "\u1112\u1161\u11ab", "a" + "\u0301\u0323\u0f73" * 99],
    # Unicode 10, 13, 15 and 16 added these accents and compositions, which the library does not know.
    *["a\u1df6\u0323", "\U00011935\U00011930", "a\U0001e08f\u0323", "\U000105d2\u0307"],
]


@cache
def hub_file(model):
    return Path(hf_hub_download(model, "tokenizer.json")).read_text(encoding="utf-8")


@cache
def ours(model):
    return ByteLevelTokenizer.from_json(hub_file(model))


@cache
def library(model):
    return Tokenizer.from_str(hub_file(model))


def library_ids(tokenizer, text):
    return tokenizer.encode(text, add_special_tokens=False).ids


def added(content, **options):
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    return {"id": 0, "content": content, **flags, **options}


def small_file(merges=(), without="", model=(), **parts):
    """A tokenizer.json with every byte but those `without`, and these merges."""
    alphabet = sorted(set(pre_tokenizers.ByteLevel.alphabet()) - set(without))
    tokens = dict.fromkeys([*alphabet, *("".join(merge).replace(" ", "") for merge in merges)])
    vocabulary = {token: id for id, token in enumerate(tokens)}
    settings = {"type": "BPE", "vocab": vocabulary, "merges": list(merges), **dict(model)}
    return json.dumps({"added_tokens": [], "pre_tokenizer": BYTE_LEVEL, "model": settings, **parts})


@cache
def borderline():
    """The characters on both sides of every edge in the tables."""
    every = [tables.LETTERS, tables.NUMBERS, tables.SPACES, tables.DIGITS, tables.COMPOSING]
    edges = {edge for table in every for edge in accumulate(int(length, 16) for length in table.split())}
    codes = edges | {edge - 1 for edge in edges}
    return [chr(code) for code in sorted(codes) if not 0xD800 <= code < 0xE000]


def in_company(character):
    """Beside each kind of character, so that its own kind decides the cuts."""
    return f"a{character}1{character}!{character}\t{character}'s {character}\u0323"


def random_texts(seed, count):
    chance = random.Random(seed)
    pools = [
        [chr(code) for code in range(256)],
        [" ", "  ", "\n", "\t", "'", "'s", "'re", "the", " cat", "12", "e", "<|endoftext|>", "<|im_end|>"],
        [chr(code) for code in range(0x20000) if unicodedata.combining(chr(code))],
        borderline(),
        AWKWARD,
    ]

    def fragment():
        if chance.random() < 0.15:
            return chr(chance.choice([chance.randrange(0xD800), chance.randrange(0xE000, 0x110000)]))
        part = chance.choice(chance.choice(pools))
        return unicodedata.normalize("NFD", part) if chance.random() < 0.2 else part

    return ["".join(fragment() for _ in range(chance.randrange(16))) for _ in range(count)]
