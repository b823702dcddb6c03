"""The real forward pass and the real sampling code, recorded."""

import random
from dataclasses import replace

import numpy as np
import pytest

import tinylm
from tinylm import Address, InputError, Model, forward, sampling
from tinylm.recording import Cell, explain, gradients, named, record

both_models = pytest.mark.parametrize("name", ["tiny", "readable"])


def any_cell(array, chance):
    return tuple(chance.randrange(size) for size in array.shape)


def any_experiment(name, chance):
    """A model with up to eight edits of any size up to 10,000, and a text of any length."""
    model = tinylm.load(name)
    edits = {
        Address(weight, any_cell(model.weights[weight], chance)): chance.uniform(-1, 1)
        * 10 ** chance.randint(0, 4)
        for weight in chance.choices(list(model.weights), k=chance.randint(0, 8))
    }
    ids = chance.choices(range(len(model.tokenizer.vocabulary)), k=chance.randint(1, model.context))
    return model.edited(edits), ids


def check_back_to_a_leaf(cell, trace, chance):
    """Check the cell's explanation, then that of a random operand, and so on."""
    while True:
        why = explain(cell)
        for address in filter(None, (cell.address, why.address)):
            assert np.asarray(trace[address.name])[address.at] == cell.value
        values = np.array([operand.value for operand in why.operands])
        rounding = 1e-13 * np.abs(values[::2] * values[1::2]).sum() if why.operation == "dot" else 0
        assert why.evaluate() == pytest.approx(cell.value, rel=1e-12, abs=rounding + 1e-300)
        if not why.operands:
            assert why.kind in ("weight", "constant", "text")
            return
        assert why.line.file in (forward.__file__, sampling.__file__)
        cell = chance.choice(why.operands)


@both_models
@pytest.mark.parametrize("seed", range(20))
def test_random_cells_of_every_tensor_are_explained_back_to_weights_constants_and_text(name, seed):
    chance = random.Random(seed)
    model, ids = any_experiment(name, chance)
    trace = record(model, ids)
    trace["chances"] = named("chances", sampling.probabilities(trace["logits"][-1], chance.uniform(0.1, 3)))
    trace["cut"] = named("cut", sampling.cut(trace["chances"], chance.randint(1, 8), chance.random()))
    for array in trace.values():
        for _ in range(5):
            check_back_to_a_leaf(Cell(array, any_cell(array, chance)), trace, chance)


@both_models
@pytest.mark.parametrize("seed", range(5))
def test_recording_changes_no_number(name, seed):
    model, ids = any_experiment(name, random.Random(seed))
    trace, expected = record(model, ids), model.run(ids)
    for key, value in {**expected, **model.weights, "ids": ids, "places": np.arange(len(ids))}.items():
        np.testing.assert_array_equal(np.asarray(trace[key]), value, strict=True)
    for temperature in (0, 0.7):
        chances, plain = (sampling.probabilities(run["logits"][-1], temperature) for run in (trace, expected))
        np.testing.assert_array_equal(sampling.cut(chances, 3, 0.9), sampling.cut(plain, 3, 0.9))


def operand_names(array, at):
    return [str(operand.address) for operand in explain(Cell(array, at)).operands]


def test_operands_have_the_addresses_that_figures_draw():
    trace = record(tinylm.load("readable"), [5, 6, 7])
    part = "blocks.0.attention"
    assert operand_names(trace[f"{part}.products"], (1, 2, 0))[2:4] == [
        f"{part}.queries:1,2,1",
        f"{part}.keys:1,0,1",
    ]
    head_size = trace[f"{part}.queries"].shape[-1]
    assert operand_names(trace[f"{part}.queries"], (1, 2, 0))[:2] == [
        "input:2,0",
        f"{part}.query:0,{head_size}",
    ]
    assert operand_names(trace["embeddings"], (2, 3)) == ["ids:2", "embedding:7,3"]


def test_a_wave_is_explained_by_its_place_speed_and_phase():
    (angle,) = explain(Cell(record(tinylm.load("tiny"), [1, 2])["positions"], (1, 3))).operands
    turned, phase = explain(angle).operands
    assert [str(cell.address) for cell in (*explain(turned).operands, phase)] == [
        "places:1",
        "speeds:3",
        "phases:3",
    ]


def switch_off_by_where(name, value):
    return np.where(np.arange(3)[:, None, None] == 1, 0.0, value) if name.endswith("mixed") else value


def switch_off_in_place(name, value):
    if name.endswith("mixed"):
        value[1] = 0


@pytest.mark.parametrize("hook", [switch_off_by_where, switch_off_in_place])
def test_the_trace_holds_what_the_hook_made(hook):
    model, ids = tinylm.load("readable"), [5, 6, 7]
    trace = record(model, ids, hook)
    assert not np.asarray(trace["blocks.0.attention.mixed"])[1].any()
    np.testing.assert_array_equal(trace["logits"], model.run(ids, hook)["logits"])


@pytest.mark.parametrize("ids", [[], [0.5], [8], [0] * 1000])
def test_bad_ids_are_refused_as_run_refuses_them(ids):
    model = tinylm.load("tiny")
    with pytest.raises(InputError) as by_run:
        model.run(ids)
    with pytest.raises(InputError) as by_record:
        record(model, ids)
    assert by_record.value.code == by_run.value.code


@both_models
def test_the_gradient_of_a_batchs_loss_matches_finite_differences(name):
    random = np.random.default_rng(0)
    model = tinylm.load(name)
    weights = {key: random.normal(0, 0.3, value.shape) for key, value in model.weights.items()}
    text = random.integers(len(model.tokenizer.vocabulary), size=(2, 6))

    def loss(run, weights):
        trace = run(replace(model, weights=weights), text[:, :-1])
        chances = np.take_along_axis(forward.softmax(trace["logits"]), text[:, 1:, None], -1)
        return -np.log(chances).mean(), trace

    recorded, trace = loss(record, weights)
    for key, found in zip(weights, gradients(recorded, [trace[key] for key in weights]), strict=True):
        nudge = random.normal(0, 1e-7, found.shape)
        up, down = (loss(Model.run, {**weights, key: weights[key] + sign * nudge})[0] for sign in (1, -1))
        assert (found * nudge).sum() == pytest.approx((up - down) / 2, rel=1e-4, abs=0), key
