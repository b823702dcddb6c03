import random
import re
from collections import Counter
from itertools import islice, pairwise

import pytest

from tinylm.bpe import learn_merges, merged, split_word


def naive_merges(words):
    """Count everything afresh at each step, on words held as letters with spaces between."""
    spaced = [" ".join(word) for word in words]
    while counts := Counter(pair for word in spaced for pair in pairwise(word.split())):
        leaders = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:3]
        yield leaders
        left, right = leaders[0][0]
        spaced = [re.sub(rf"\b{left} {right}\b", left + right, word) for word in spaced]


def test_a_case_worked_by_hand():
    merges = list(islice(learn_merges(["hug", "hug", "pug", "pun", "bun", "hugs"]), 3))
    assert [merge.leaders for merge in merges] == [[(("u", "g"), 4)], [(("h", "ug"), 3)], [(("u", "n"), 2)]]
    assert split_word("hugs", merges) == ["hug", "s"]
    assert split_word("mugún", merges) == ["m", "ug", "ú", "n"]


def test_overlapping_pairs_join_from_the_left():
    assert merged(list("aaaaa"), ("a", "a")) == ["aa", "aa", "a"]


@pytest.mark.parametrize(("words", "pieces"), [(["ab"], ["ab"]), (["a", "b", ""], []), ([], [])])
def test_it_stops_when_pairs_run_out(words, pieces):
    assert [merge.piece for merge in islice(learn_merges(words), 500)] == pieces


@pytest.mark.parametrize("seed", range(20))
def test_it_agrees_with_counting_afresh(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abc", k=chance.randint(1, 8))) for _ in range(25)]
    merges = list(learn_merges(words, leaders=3))
    assert [merge.leaders for merge in merges] == list(naive_merges(words))
    for word in words:
        assert "".join(split_word(word, merges[:5])) == word
        assert split_word(word, merges) == [word]
