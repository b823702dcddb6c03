"""Files that are damaged, or that ask for something else."""

import json

import pytest

from tests.tinylm.bytelevel.samples import BYTE_LEVEL, added, small_file
from tinylm import InputError
from tinylm.bytelevel import ByteLevelTokenizer


def refusal(text):
    with pytest.raises(InputError) as caught:
        ByteLevelTokenizer.from_json(text)
    return caught.value


def sequence(*steps):
    return {"pre_tokenizer": {"type": "Sequence", "pretokenizers": steps}}


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        ({"model": {"type": "Unigram"}}, "Unigram"),
        ({"model": {"dropout": 0.1}}, "dropout"),
        ({"model": {"unk_token": "a"}}, "unk_token"),
        ({"model": {"continuing_subword_prefix": "##"}}, "continuing_subword_prefix"),
        ({"model": {"end_of_word_suffix": "</w>"}}, "end_of_word_suffix"),
        ({"model": {"byte_fallback": True}}, "byte_fallback"),
        ({"model": {"ignore_merges": True}}, "ignore_merges"),
        ({"normalizer": {"type": "NFKC"}}, "NFKC"),
        ({"normalizer": {"type": "Sequence", "normalizers": [{"type": "NFC"}, {"type": "Strip"}]}}, "Strip"),
        ({"pre_tokenizer": None}, "pre_tokenizer"),
        ({"pre_tokenizer": {"type": "Metaspace"}}, "Metaspace"),
        ({"pre_tokenizer": BYTE_LEVEL | {"add_prefix_space": True}}, "add_prefix_space"),
        ({"pre_tokenizer": BYTE_LEVEL | {"use_regex": False}}, "use_regex"),
        (sequence({"type": "Split"}, BYTE_LEVEL), "Split"),
        (sequence(BYTE_LEVEL, {"type": "Digits"}), '["ByteLevel", "Digits"]'),
        ({"decoder": {"type": "WordPiece"}}, "WordPiece"),
        *(({"added_tokens": [added("<a>", **{f: True})]}, f) for f in ["lstrip", "rstrip", "single_word"]),
    ],
)
def test_other_settings_are_refused_by_name(parts, name):
    error = refusal(small_file(**parts))
    assert error.code == "tokenizer_unsupported"
    assert name in str(error)


@pytest.mark.parametrize(
    "text",
    ["", small_file()[:-9], "version https://git-lfs.github.com/spec/v1", "<html>", "[" * 10**6, "1" * 5000],
    ids=["empty", "cut", "pointer", "page", "deep", "long-number"],
)
def test_what_is_not_json_is_refused(text):
    assert "is not JSON, at line 1" in str(refusal(text))


@pytest.mark.parametrize(
    ("parts", "part"),
    [
        *(({"model": {"vocab": v}}, "model.vocab") for v in [{}, {"a": 1}, {"a": 0, "b": 0}, {"a": "0"}]),
        *(({"model": {"merges": [m]}}, "model.merges[0]") for m in ["a", "a b c", "a b", ["a", 1], None]),
        ({"added_tokens": [added(5)]}, "added_tokens[0]"),
    ],
)
def test_damage_is_located(parts, part):
    error = refusal(small_file(**parts))
    assert error.code == "tokenizer_mangled"
    assert f"“{part}”" in str(error)


def test_a_value_of_the_wrong_type_anywhere_is_refused_or_harmless():
    def damaged(value):
        yield from [None, 7, "x", [], {}, [[]], {"type": []}]
        for key in list(value)[:8] if isinstance(value, dict) else ():
            yield from (value | {key: inner} for inner in damaged(value[key]))
        if isinstance(value, list):
            yield from ([inner, *value[1:]] for inner in damaged(value[0]))

    file = small_file([["a", "b"]], added_tokens=[added("<a>")], **sequence(BYTE_LEVEL))
    codes = set()
    for variant in damaged(json.loads(file)):
        try:
            tokenizer = ByteLevelTokenizer.from_json(json.dumps(variant))
        except InputError as error:
            codes.add(error.code)
        else:
            assert tokenizer.decode(tokenizer.encode("ab <a>")) == "ab <a>"
    assert codes == {"tokenizer_mangled", "tokenizer_unsupported"}


def test_a_byte_order_mark_a_heading_and_the_order_of_keys_change_nothing():
    file = json.loads(small_file(["a b"]))
    file["model"]["merges"].insert(0, "#version: 0.2")
    tokenizer = ByteLevelTokenizer.from_json("\ufeff" + json.dumps(file, sort_keys=True))
    assert tokenizer.split("abc") == [("ab", 256), ("c", 66)]
