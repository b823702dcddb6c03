"""Matrices from named features, and what both hand-set models promise about their numbers and names."""

import numpy as np
import pytest

import tinylm
from tinylm.handset.features import matrix, total
from tinylm.handset.heads import HeadPlan, attention_weights

both_models = pytest.mark.parametrize("name", ["tiny", "readable"])


def test_matrix_places_entries_by_name():
    assert matrix("ab", "xyz", {"b": {"z": 2, "x": -1}}).tolist() == [[0, 0, 0], [-1, 0, 2]]


@pytest.mark.parametrize("entries", [{"c": {"x": 1}}, {"a": {"w": 1}}])
def test_matrix_refuses_a_misspelt_name(entries):
    with pytest.raises(KeyError):
        matrix("ab", "xyz", entries)


def test_total_adds_by_name_and_rounds():
    assert total({"a": 0.1, "b": 1}, {"a": 0.2}) == {"a": 0.3, "b": 1}


def test_heads_lie_side_by_side():
    first = HeadPlan("", "", {"m": {"x": 1}}, {"m": {"y": 2}}, {"v": {"z": 3}}, {"v": {"x": 4}})
    second = HeadPlan("", "", {"m": {"y": 5}}, {"m": {"z": 6}}, {"v": {"x": 7}}, {"v": {"y": 8}})
    assert {name: w.tolist() for name, w in attention_weights([first, second], "xyz").items()} == {
        "blocks.0.attention.query": [[1, 0], [0, 5], [0, 0]],
        "blocks.0.attention.key": [[0, 0], [2, 0], [0, 6]],
        "blocks.0.attention.value": [[0, 7], [0, 0], [3, 0]],
        "blocks.0.attention.output": [[4, 0, 0], [0, 8, 0]],
    }


@both_models
def test_weights_are_round_and_small(name):
    for weight in tinylm.load(name).weights.values():
        assert weight.dtype == np.float64
        assert (weight == weight.round(1)).all()
        assert abs(weight).max() < 15


@both_models
def test_every_column_has_its_own_short_name(name):
    model = tinylm.load(name)
    labels, trace = model.labels, model.run([0])
    heads, _, head_size = trace["blocks.0.attention.mixed"].shape
    headings = [
        (labels.dimensions, model.width),
        ([head.name for head in labels.heads], heads),
        ([neuron.name for neuron in labels.neurons], np.size(trace.get("blocks.0.mlp.neurons", []))),
        *[(slots, head_size) for head in labels.heads for slots in (head.match_slots, head.value_slots)],
    ]
    for names, count in headings:
        assert len(names) == len(set(names)) == count
        assert all(len(name) <= 12 for name in names)


@both_models
def test_examples_and_prompt_are_read_in_full(name):
    model = tinylm.load(name)
    for text in (*model.labels.examples, model.labels.prompt):
        assert model.tokenizer.decode(model.tokenizer.encode(text)) == text
