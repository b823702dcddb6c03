"""The `tokenizers` library is the reference."""

import random

import pytest
from tokenizers import Tokenizer, normalizers, pre_tokenizers

from tests.tinylm.bytelevel import samples
from tests.tinylm.bytelevel.derive_tables import EVERY_CHARACTER, derived
from tests.tinylm.bytelevel.samples import MODELS, added, library, library_ids, ours
from tinylm.bytelevel import ByteLevelTokenizer, cutting, tables


def check(tokenizer, reference, text):
    ids = library_ids(reference, text)
    assert tokenizer.encode(text) == ids, ascii(text)
    clusters = tokenizer.clusters(text)
    assert [piece for cluster in clusters for piece in cluster.pieces] == tokenizer.split(text)
    for cluster in clusters:
        if None not in (own := [piece.id for piece in cluster.pieces]):
            assert tokenizer.decode(own) == cluster.text
    joined = "".join(cluster.text for cluster in clusters)
    normalise = reference.normalizer.normalize_str if reference.normalizer else str
    assert normalise(joined) == normalise(text)


@pytest.mark.parametrize("model", MODELS)
def test_awkward_and_random_texts(model):
    for text in samples.AWKWARD + samples.random_texts(model, 600):
        check(ours(model), library(model), text)


@pytest.mark.parametrize("model", MODELS)
def test_borderline_characters_and_long_words(model):
    for text in ["".join(map(samples.in_company, samples.borderline())), "a" * 100_000, " " * 20_000 + "a"]:
        assert ours(model).encode(text) == library_ids(library(model), text)


@pytest.mark.parametrize("model", MODELS)
def test_every_token_spells_what_the_library_decodes(model):
    ids = range(library(model).get_vocab_size())
    assert len(ours(model).vocabulary) == len(ids)
    for id in ids:
        if "\ufffd" not in (text := library(model).decode([id], skip_special_tokens=False)):
            assert ours(model).spell(id) == text


def test_the_tables_are_what_the_library_says_of_every_code_point():
    for name, table in derived().items():
        assert getattr(tables, name).split() == table.split(), f"{name} has changed: run derive_tables.py"


def test_every_code_point_is_cut_as_in_the_library():
    cuts = pre_tokenizers.ByteLevel(add_prefix_space=False).pre_tokenize_str(EVERY_CHARACTER)
    assert list(map(len, cutting.words(EVERY_CHARACTER))) == [end - start for _, (start, end) in cuts]


def test_every_code_point_is_normalised_as_in_the_library():
    for start in range(0, len(EVERY_CHARACTER), 4096):
        block = EVERY_CHARACTER[start : start + 4096]
        text = block + normalizers.NFD().normalize_str(block)
        assert cutting.composed(text).split("\n") == normalizers.NFC().normalize_str(text).split("\n")


@pytest.mark.parametrize("seed", range(40))
def test_random_tokenizers(seed):
    """Merges in any order and repeated, missing bytes, overlapping added tokens, both rules for digits."""
    chance = random.Random(seed)
    tokens, merges = list("ab1Ġ"), []
    for _ in range(25):
        merges.append([chance.choice(tokens[:10]), chance.choice(tokens[:10])])
        tokens.append("".join(merges[-1]))
    chance.shuffle(merges)
    contents = chance.sample(["ab", "abb", "b a", "  ", "é", "e\u0301b", "1x", "x"], 3)
    digits = {"type": "Digits", "individual_digits": seed % 3 == 0}
    file = samples.small_file(
        merges if seed % 2 else [" ".join(pair) for pair in merges],
        without="xé",
        added_tokens=[added(content, normalized=chance.random() < 0.5) for content in contents],
        normalizer=chance.choice([None, {"type": "NFC"}]),
        pre_tokenizer={"type": "Sequence", "pretokenizers": [digits] * (seed % 4 > 0) + [samples.BYTE_LEVEL]},
    )
    tokenizer, reference = ByteLevelTokenizer.from_json(file), Tokenizer.from_str(file)
    for _ in range(50):
        check(tokenizer, reference, "".join(chance.choices([*"aaabbb11 xé鬱", "e\u0301"], k=20)))
