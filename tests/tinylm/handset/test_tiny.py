"""What the pages say about `tiny`."""

from itertools import pairwise, permutations

import numpy as np
import pytest

import tinylm
from tests.tinylm.handset.probe import chances, likeliest, without

TINY = tinylm.load("tiny")
PROMPT = "the cat sat on the"
EXAMPLES = [example.split() for example in TINY.labels.examples]


def test_its_size():
    assert TINY.tokenizer.vocabulary == ("the", "cat", "dog", "sat", "ran", "on", "mat", "grass")
    assert (TINY.width, TINY.architecture.heads, TINY.architecture.output_table) == (4, 1, "embedding")


def test_the_four_examples_use_cat_and_dog_alike():
    examples = set(TINY.labels.examples)
    assert len(examples) == 4
    assert {example.replace("cat", "dog") for example in examples} | {
        example.replace("dog", "cat") for example in examples
    } == examples


@pytest.mark.parametrize("words", EXAMPLES, ids=" ".join)
def test_every_prefix_of_an_example_is_continued_as_in_the_examples(words):
    for length in range(1, len(words)):
        sensible = {example[length] for example in EXAMPLES if example[:length] == words[:length]}
        predicted = chances(TINY, " ".join(words[:length]))
        assert set(list(predicted)[: len(sensible)]) == sensible
        assert predicted[words[length]] > 0.05


def test_the_prompt_gives_mat_with_visible_runners_up():
    assert TINY.labels.prompt == PROMPT
    predicted = chances(TINY, PROMPT)
    assert 0.55 < predicted["mat"] < 0.85
    assert predicted["grass"] > 0.1


def test_with_the_output_matrix_zeroed_it_only_repeats_the_last_word():
    zeroed = TINY.edited({("blocks.0.attention.output", at): 0 for at in np.ndindex(4, 4)})
    assert likeliest(zeroed, PROMPT) == "the"


@pytest.mark.parametrize("words", EXAMPLES, ids=" ".join)
def test_the_looks_for_the_action_and_other_words_at_themselves(words):
    (weights,) = TINY.run(TINY.tokenizer.encode(" ".join(words[:5])))["blocks.0.attention.weights"]
    assert weights.argmax(axis=-1).tolist() == [0, 1, 2, 3, 2]
    assert 0.5 < weights[4, 2] < 0.9


def test_cat_and_dog_are_each_others_nearest_and_no_two_words_coincide():
    table = TINY.weights["embedding"]
    directions = table / np.linalg.norm(table, axis=-1, keepdims=True)
    cosines = directions @ directions.T - 2 * np.eye(8)
    cat, dog = TINY.tokenizer.encode("cat dog")
    assert (cosines[cat].argmax(), cosines[dog].argmax()) == (dog, cat)
    assert 0.95 < cosines[cat, dog] == cosines.max() < 0.999


def test_the_two_thes_start_equal_and_end_different():
    trace = TINY.run(TINY.tokenizer.encode(PROMPT))
    assert (trace["embeddings"][0] == trace["embeddings"][4]).all()
    assert abs(trace["input"][0] - trace["input"][4]).min() > 0.2


def test_word_order_matters_only_through_the_positions():
    assert abs(chances(TINY, "the sat cat on the")["mat"] - chances(TINY, PROMPT)["mat"]) > 0.05
    unplaced = chances(TINY, PROMPT, without("positions"))
    for earlier in permutations(PROMPT.split()[:-1]):
        assert chances(TINY, " ".join([*earlier, "the"]), without("positions")) == pytest.approx(unplaced)


def test_beyond_the_examples_neighbouring_words_still_fit():
    kind = {"dog": "cat", "ran": "sat", "grass": "mat"}  # each stands for the other
    fitting = {pair for words in EXAMPLES for pair in pairwise(kind.get(w, w) for w in [*words, "the"])}
    fits = []
    for seed in range(20):
        new = TINY.generate(TINY.tokenizer.encode(PROMPT), steps=20, temperature=1, seed=seed)
        fits += [
            pair in fitting for pair in pairwise(kind.get(w, w) for w in TINY.tokenizer.decode(new).split())
        ]
    assert np.mean(fits) > 0.95
