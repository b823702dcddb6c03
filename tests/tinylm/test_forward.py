"""The forward pass, against cases worked by hand and against the same arithmetic in plain loops."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import tinylm
from tinylm import forward
from tinylm.arrays import unchanged

quick = settings(max_examples=50, derandomize=True, deadline=None)
both_models = pytest.mark.parametrize("name", ["tiny", "readable"])


def test_look_up_takes_a_row_for_each_id():
    table = np.array([[1, 2], [3, 4], [5, 6]])
    assert forward.look_up(table, np.array([2, 0, 2])).tolist() == [[5, 6], [1, 2], [5, 6]]


def test_waves_make_a_sine_a_cosine_and_an_untouched_dimension():
    quarter = np.pi / 2
    heights = forward.waves(np.arange(3), np.array([quarter, quarter, 0]), np.array([0, quarter, 0]))
    assert_allclose(heights, [[0, 1, 0], [1, 0, 0], [0, -1, 0]], atol=1e-12)


def test_softmax_by_hand():
    assert_allclose(forward.softmax(np.log([[1, 3], [2, 2]])), [[0.25, 0.75], [0.5, 0.5]])


def test_softmax_survives_huge_and_masked_scores():
    assert forward.softmax(np.array([1e300, -1e300, -np.inf])).tolist() == [1, 0, 0]


@quick
@given(arrays(float, (3, 5), elements=st.floats(-50, 50)), st.floats(-1000, 1000))
def test_softmax_gives_shares_that_ignore_a_shift(scores, shift):
    shares = forward.softmax(scores)
    assert (shares > 0).all()
    assert_allclose(shares.sum(axis=-1), 1)
    assert_allclose(forward.softmax(scores + shift), shares)


def test_hide_future_goes_by_absolute_position():
    hidden = forward.hide_future(np.ones((2, 4)), np.array([1, 2]))
    assert hidden.tolist() == [[1, 1, -np.inf, -np.inf], [1, 1, 1, -np.inf]]


def test_attend_by_hand():
    # Four slots halve the products, so the second position scores 0 and ln 3: weights of 1/4 and 3/4.
    queries = np.array([[9.0, 0, 0, 0], [2 * math.log(3), 0, 0, 0]])
    keys = np.array([[0.0, 0, 0, 0], [1, 0, 0, 0]])
    values = np.array([[4.0, 0, 0, 0], [0, 8, 0, 0]])
    mixed = forward.attend(queries, keys, values, np.arange(2), unchanged)
    assert_allclose(mixed, [[4, 0, 0, 0], [1, 6, 0, 0]])


def test_heads_take_neighbouring_columns_and_join_back():
    x = np.arange(8).reshape(2, 4)
    split = forward.split_heads(x, 2)
    assert split.tolist() == [[[0, 1], [4, 5]], [[2, 3], [6, 7]]]
    assert_array_equal(forward.join_heads(split), x)


def test_mlp_by_hand():
    both = {"input": np.array([[1], [1]]), "threshold": np.array([1]), "output": np.array([[0, 5]])}
    x = np.array([[0, 0], [1, 0], [1, 1], [2, 1]])
    assert forward.mlp(x, both, unchanged).tolist() == [[0, 0], [0, 0], [0, 5], [0, 10]]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def times(vector, matrix):
    return [dot(vector, column) for column in zip(*matrix, strict=True)]


def plus(a, b):
    return [x + y for x, y in zip(a, b, strict=True)]


def tiny_waves(p):
    return [math.sin(p), math.cos(p), math.sin(p / 5), math.cos(p / 5)]


def readable_waves(p):
    fast_sine, fast_cosine = [(0, 1), (1, 0), (0, -1), (-1, 0)][p % 4]
    return [0] * 13 + [fast_sine, fast_cosine, math.sin(p / 20), math.cos(p / 20)] + [0] * 12


def logits_in_loops(weights, ids, waves):
    """One position at a time, with lists and `math` only. Heads have 4 slots."""
    w = {name.removeprefix("blocks.0."): array.tolist() for name, array in weights.items()}
    keys, values, logits = [], [], []
    for position, id in enumerate(ids):
        x = plus(w["embedding"][id], waves(position))
        query = times(x, w["attention.query"])
        keys.append(times(x, w["attention.key"]))
        values.append(times(x, w["attention.value"]))
        mixed = []
        for first in range(0, len(query), 4):
            raised = [math.exp(dot(query[first : first + 4], key[first : first + 4]) / 2) for key in keys]
            mixed += times([r / sum(raised) for r in raised], [value[first : first + 4] for value in values])
        x = plus(x, times(mixed, w["attention.output"]))
        if "mlp.input" in w:
            sums = zip(times(x, w["mlp.input"]), w["mlp.threshold"], strict=True)
            x = plus(x, times([max(0, s - threshold) for s, threshold in sums], w["mlp.output"]))
        logits.append([dot(x, row) for row in w.get("unembedding", w["embedding"])])
    return logits


def any_text(model, seed):
    return random.Random(seed).choices(range(len(model.tokenizer.vocabulary)), k=model.context)


@pytest.mark.parametrize(("name", "waves"), [("tiny", tiny_waves), ("readable", readable_waves)])
def test_logits_equal_those_worked_out_in_loops(name, waves):
    model = tinylm.load(name)
    # The hand-set matrices are mostly 0 or symmetric, which could hide a missing term or a transpose.
    chance = random.Random(0)
    shaken = model.edited(
        {
            tinylm.Address(weight, at): array[at] + chance.uniform(-0.3, 0.3)
            for weight, array in model.weights.items()
            for at in np.ndindex(array.shape)
        }
    )
    for each in (model, shaken):
        for ids in (model.tokenizer.encode(model.labels.prompt), any_text(model, 1)):
            assert_allclose(each.run(ids)["logits"], logits_in_loops(each.weights, ids, waves), atol=1e-9)


@both_models
def test_later_tokens_change_nothing_before_them(name):
    model = tinylm.load(name)
    ids = any_text(model, 2)
    whole = model.run(ids)["logits"]
    for length in range(1, model.context):
        assert_allclose(model.run(ids[:length])["logits"], whole[:length], atol=1e-9)


@both_models
def test_batch_axes_give_each_text_its_own_results(name):
    model = tinylm.load(name)
    batch = np.array([any_text(model, seed) for seed in range(6)]).reshape(2, 3, -1)
    together = model.run(batch)
    for at in np.ndindex(2, 3):
        for result, alone in model.run(batch[at]).items():
            shared = result == "positions"  # the waves are the same for every text
            assert_allclose(together[result] if shared else together[result][at], alone, atol=1e-9)


@both_models
def test_the_residual_stream_is_the_sum_of_what_was_written(name):
    model = tinylm.load(name)
    trace = model.run(any_text(model, 3))
    updates = [value for result, value in trace.items() if result.endswith(".update")]
    assert_allclose(
        trace["embeddings"] + trace["positions"] + sum(updates), trace["blocks.0.output"], atol=1e-9
    )
