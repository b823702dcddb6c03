"""Cases worked by hand."""

import re

import pytest

from tests.tinylm.bytelevel.samples import GPT2, MODELS, PYTHIA, SMOLLM, added, ours, small_file
from tinylm import InputError
from tinylm.bytelevel import ByteLevelTokenizer
from tinylm.bytelevel.merging import merge


def labels(tokenizer, text):
    return [piece.text for piece in tokenizer.split(text)]


def grouped(tokenizer, text):
    return [(cluster.text, [piece.text for piece in cluster.pieces]) for cluster in tokenizer.clusters(text)]


def small(*merges, **options):
    return ByteLevelTokenizer.from_json(small_file(merges, **options))


@pytest.mark.parametrize(
    ("merges", "text", "expected"),
    [
        (["b c", "a b"], "abc", ["a", "bc"]),
        (["a b", "b c"], "abc", ["ab", "c"]),
        ([["a", "b"], ["ab", "c"]], "abc", ["abc"]),
        (["a a"], "aaa", ["aa", "a"]),
        (["a Ġ", "Ġ b"], "a b", ["a", "▁b"]),
    ],
    ids=["earliest", "earliest-again", "pairs", "leftmost", "not-across-words"],
)
def test_the_order_of_merges(merges, text, expected):
    assert labels(small(*merges), text) == expected


def test_a_long_word_takes_a_few_lookups_for_each_byte():
    class Counting(dict):
        lookups = 0

        def get(self, pair):
            self.lookups += 1
            return super().get(pair)

    ranks = Counting({"a a": 0, "aa aa": 1})
    assert merge("a" * 100_000, ranks) == ["aaaa"] * 25_000
    assert 100_000 < ranks.lookups < 600_000


def test_whitespace_is_visible_and_never_trimmed():
    assert labels(ours(GPT2), "a  b\t\n\n") == ["a", "▁", "▁b", "⇥", "↵↵"]
    assert labels(ours(GPT2), " Hello ") == ["▁Hello", "▁"]
    assert labels(ours(GPT2), "\r\xa0") == ["␍", "⟨U+00A0⟩"]
    assert ours(GPT2).decode([18435, 220]) == " Hello "


@pytest.mark.parametrize("model", MODELS)
def test_labels_are_visible_and_differ_when_the_bytes_do(model):
    tokenizer = ours(model)
    for id, label in enumerate(tokenizer.vocabulary):
        assert label and not re.search(r"\s|[\x00-\x1f\u200b\ufffd]", re.sub("⟨[0-9A-F ]+⟩", "", label))
        if tokenizer.ids[label] != id:  # Pythia lists runs of spaces twice
            assert (model, set(tokenizer.spell(id))) == (PYTHIA, {" "})


def test_a_typed_mark_is_not_mistaken_for_what_it_marks():
    assert labels(small("â ĸ", "âĸ ģ"), "▁ ") == ["⟨U+2581⟩", "▁"]


def test_parts_of_a_character_are_hex_under_that_character():
    assert grouped(ours(GPT2), "a鬱 🦙") == [
        ("a", ["a"]),
        ("鬱", ["⟨E9⟩", "⟨AC⟩", "⟨B1⟩"]),
        (" 🦙", ["▁⟨F0 9F⟩", "⟨A6⟩", "⟨99⟩"]),
    ]


def test_text_that_stops_inside_a_character_ends_in_hex():
    ids = ours(GPT2).encode("a鬱")
    assert [ours(GPT2).decode(ids[:end]) for end in (2, 3, 4)] == ["a⟨E9⟩", "a⟨E9 AC⟩", "a鬱"]
    assert ours(GPT2).spell(ids[-1]) == "⟨B1⟩"


def test_half_an_emoji_is_three_bytes():
    assert grouped(small(), "\ud83d") == [("\ud83d", ["⟨ED⟩", "⟨A0⟩", "⟨BD⟩"])]


def test_a_dropped_byte_is_skipped():
    assert ours(SMOLLM).split("a\x04b") == [("a", 81), ("⟨U+0004⟩", None), ("b", 82)]


def test_a_token_reaches_across_dropped_bytes():
    tokenizer = small("a b", without="x")
    assert grouped(tokenizer, "xaxxbc") == [("x", ["x"]), ("axxb", ["ab", "x", "x"]), ("c", ["c"])]
    assert tokenizer.decode(tokenizer.encode("xaxxbc")) == "abc"


def test_the_longest_added_token_wins_and_is_spelled_as_written():
    tokenizer = small(added_tokens=[added("<é"), added("<é >")])
    assert tokenizer.split("<é ><é") == [("<é▁>", 257), ("<é", 256)]
    assert tokenizer.decode([257, 256]) == "<é ><é"


def test_spare_rows_of_a_model_are_tokens_with_no_text():
    tokenizer = ByteLevelTokenizer.from_json(small_file(), size=258)
    assert tokenizer.vocabulary[256:] == ("⟨#256⟩", "⟨#257⟩")
    assert tokenizer.decode([64, 257]) == "a"


@pytest.mark.parametrize("id", [-1, 256])
def test_an_unknown_id_is_refused(id):
    with pytest.raises(InputError, match="ids run from 0 to 255"):
        small().spell(id)


# The ids are those that llama.cpp publishes for GPT-2, in models/ggml-vocab-gpt-2.gguf.out.
@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("ied 4 ½ months", [798, 604, 25208, 1933]),
        ("Führer", [37, 9116, 71, 11751]),
        ("\n\n\n", [628, 198]),
        (" this is 🦙.cpp", [428, 318, 12520, 99, 247, 13, 20322]),
        ("w048 7tuijk dsdfhu", [86, 47202, 767, 28047, 45961, 288, 82, 7568, 13415]),
        ("    Hello\n    Hello", [220, 220, 220, 18435, 198, 220, 220, 220, 18435]),
        ("\n =", [198, 796]),
        ("' era", [6, 6980]),
        ("3333333", [24840, 20370]),
        ("333333333", [24840, 2091, 20370]),
        ("Cửa Việt", [34, 157, 119, 255, 64, 16049, 157, 119, 229, 83]),
        (" discards", [1221, 1371]),
    ],
)
def test_public_cases(text, ids):
    assert ours(GPT2).encode(text) == ids
    assert ours(GPT2).decode(ids) == text
