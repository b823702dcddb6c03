"""Whole words and subwords, on clean text and on whatever a reader may paste."""

import time
import unicodedata
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tinylm
from tinylm import InputError
from tinylm.bytelevel.cutting import composed
from tinylm.learned.tokenizers import clean
from tinylm.tokenizers import SubwordTokenizer, normalise

quick = settings(max_examples=100, derandomize=True, deadline=None)
WORDS, SUBWORDS = tinylm.load("tiny").tokenizer, tinylm.load("readable").tokenizer
both = pytest.mark.parametrize("tokenizer", [WORDS, SUBWORDS], ids=["words", "subwords"])


def shown(tokenizer, text):
    """The pieces, with skipped ones in brackets."""
    return " ".join(f"[{piece.text}]" if piece.id is None else piece.text for piece in tokenizer.split(text))


def test_normalise_by_hand():
    assert normalise("\ufeffThe\u00a0“Ｃat’s” ﬁ\u00adsh cafe\u0301") == 'the "cat\'s" fish café'


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("the cat sat", "the cat sat"),
        ("The Cat SAT.", "the cat sat [.]"),
        ("the cats, the giraffe", "the [cats] [,] the [giraffe]"),
        ("“cat”", '["] cat ["]'),
    ],
)
def test_words_by_hand(text, pieces):
    assert shown(WORDS, text) == pieces


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("The Cats SAT.", "▁the ▁cat s ▁sat ."),
        ("sleep sleeps sleeping", "▁sleep ▁sleeps ▁sleep ing"),
        ("giraffe", "▁ g i ra f f e"),
        ("bobcat", "▁ b o b c a t"),  # "▁cat" only starts a word
        ("mat...the", "▁mat . . . ▁the"),
        ("café, 42", "▁ c a f [é] [,] [42]"),
        ("鬱 한글 👩🏽‍🔬", "[鬱] [한글] [👩🏽‍🔬]"),
        ("▁cat", "[▁] ▁cat"),
        ("{{7*7}}", "[{{] [7] [*] [7] [}}]"),
    ],
)
def test_subwords_by_hand(text, pieces):
    assert shown(SUBWORDS, text) == pieces


def test_the_longest_piece_wins_whatever_its_id():
    tokenizer = SubwordTokenizer(["▁", "a", "b", "▁a", "ab", "▁ab"])
    assert tokenizer.encode("abab b") == [5, 4, 0, 2]


@both
@pytest.mark.parametrize(
    "text",
    [
        "The Cat SAT",
        "the\u00a0cat\u2003sat",
        " the  cat\t\n\nsat\r\n",
        "‘the’ “cat” sat!",
        "the c\u00adat\u200b sat",
    ],
)
def test_untidy_text_reads_like_clean_text(tokenizer, text):
    assert tokenizer.decode(tokenizer.encode(text)) == "the cat sat"


@both
@pytest.mark.parametrize("text", ["", " \t\n", "鬱 42 ?!", "\ud800\x00"])
def test_text_with_nothing_known_has_no_ids(tokenizer, text):
    assert tokenizer.encode(text) == []


@both
@quick
@given(st.lists(st.text(max_size=4) | st.sampled_from(["the", "Cats", " ", ".", "▁", "é"])).map("".join))
def test_pieces_join_to_the_normalised_text(tokenizer, text):
    pieces = tokenizer.split(text)
    joined = "".join(p.text if p.id is None else tokenizer.decode([p.id]) for p in pieces)
    assert joined == "".join(normalise(text).split())


@quick
@given(st.lists(st.text(ascii_lowercase, min_size=1), min_size=1).map(lambda words: " ".join(words) + "."))
def test_any_words_in_a_to_z_join_back(text):
    assert SUBWORDS.decode(SUBWORDS.encode(text)) == text


@both
def test_an_id_outside_the_vocabulary_is_refused(tokenizer):
    for id in (-1, len(tokenizer.vocabulary)):
        with pytest.raises(InputError, match=f"no token with id {id}"):
            tokenizer.decode([0, id])


@both
@pytest.mark.parametrize("unit", ["a", "é", "the cat. "])
def test_a_long_text_takes_near_linear_time(tokenizer, unit):
    text = unit * (100_000 // len(unit))
    start = time.process_time()
    tokenizer.encode(text)
    assert time.process_time() - start < 2  # about 0.1 s; a quadratic split takes minutes


@pytest.mark.parametrize(("tidy", "form"), [(normalise, "NFKC"), (clean, "NFC"), (composed, "NFC")])
def test_a_heap_of_accents_reaches_pythons_slow_ordering_already_in_order(tidy, form, monkeypatch):
    heap, normalize, given = "e" + "\u0301\u0323\u0f73" * 200, unicodedata.normalize, []
    monkeypatch.setattr(unicodedata, "normalize", lambda *both: given.append(both[1]) or normalize(*both))
    assert tidy(heap) == normalize(form, heap)
    classes = list(map(unicodedata.combining, max(given, key=len)))
    assert len(classes) > 600 and classes == sorted(classes)
