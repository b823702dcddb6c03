import json
import math
from pathlib import Path

import numpy as np
import pytest

import tinylm
from tests.tinylm.checkpoints.samples import CONFIGS, PROMPT, files_for, fingerprint
from tinylm import Address, parts
from tinylm.checkpoints.config import Config
from tinylm.checkpoints.families import plan_for
from tinylm.recording import Cell, explain, gradients, record

EXPECTED = json.loads((Path(__file__).parent / "expected.json").read_text())  # see tests/heavy
IDS = PROMPT[:5]


@pytest.mark.parametrize("name", CONFIGS)
def test_logits_are_those_of_transformers(name, loaded):
    model = loaded(files_for(CONFIGS[name]))
    assert fingerprint(model.run(PROMPT)["logits"]) == pytest.approx(EXPECTED[name], abs=2e-4)
    assert model.parameters == plan_for(Config(CONFIGS[name])).parameters


def test_pythia_from_the_hub_is_that_of_transformers():
    model = tinylm.load("EleutherAI/pythia-14m")
    logits = model.run(PROMPT, keep=["logits"])["logits"]
    assert fingerprint(logits) == pytest.approx(EXPECTED["EleutherAI/pythia-14m"], abs=0.02)
    assert (model.parameters, model.context, logits.shape) == (14_067_712, 2048, (300, 50_304))
    ids = model.tokenizer.encode("She lives in the United States of")
    assert model.tokenizer.decode(model.generate(ids, steps=1)) == " America"


def test_the_trace_has_the_promised_names_in_float32(model):
    trace = model.run(IDS)
    assert trace["logits"].shape == (5, len(model.tokenizer.vocabulary)) == (5, 264)
    assert trace["blocks.1.attention.weights"].shape == (4, 5, 5)
    assert trace["blocks.1.attention.mixed"].shape == (4, 5, 8)
    assert trace["blocks.1.output"].shape == (5, 32)
    assert {array.dtype.name for array in (*trace.values(), *model.weights.values())} == {"float32"}
    assert not any(weight.flags.writeable for weight in model.weights.values())
    assert not trace.keys() & model.weights.keys()
    assert list(model.run(IDS, keep=["blocks.0.output"])) == ["blocks.0.output"]


def test_every_named_result_is_carried_on_with(model):
    plain = model.run(IDS)
    for target, before in plain.items():
        changed = np.random.default_rng(0).uniform(1, 2, before.shape).astype(np.float32)
        trace = model.run(IDS, lambda name, value: changed if name == target else value)  # noqa: B023
        assert trace[target] is changed
        assert not np.allclose(trace["logits"], plain["logits"]), target


def test_a_batch_is_its_texts_one_by_one(model):
    texts = [IDS, IDS[::-1]]
    apart = [model.run(text)["logits"] for text in texts]
    np.testing.assert_allclose(model.run(np.array(texts))["logits"], apart, atol=1e-4)


def test_the_record_explains_every_result_back_to_sources(model):
    trace, plain = record(model, IDS), model.run(IDS)
    for name, value in plain.items():
        np.testing.assert_array_equal(np.asarray(trace[name]), value)
    waiting, seen, reached = [Cell(trace["logits"], (4, 7))], set(), set()
    while waiting:  # one cell of each step, and both halves of a rotation
        cell = waiting.pop()
        if (key := (id(cell.array.step), cell.at[-1:] == (0,))) not in seen:
            seen.add(key)
            why = explain(cell)
            assert why.operation != "unknown", why.line.text
            reached.add(why.address and why.address.name)
            waiting += why.operands
    assert reached >= model.weights.keys()
    assert ("speeds" in reached) == ("position_embedding" not in model.weights)


def test_gradients_agree_with_a_nudge(model):
    trace = record(model, IDS)
    names = ["blocks.0.attention.key", "blocks.0.mlp.input"]
    slopes = gradients(trace["logits"][4, 7], [trace[name] for name in names])
    for name, slope in zip(names, slopes, strict=True):
        at = np.unravel_index(np.abs(slope).argmax(), slope.shape)
        up, down = (
            model.edited({Address(name, at): model.weights[name][at] + nudge}).run(IDS)["logits"][4, 7]
            for nudge in (0.002, -0.002)
        )
        assert (up - down) / 0.004 == pytest.approx(slope[at], rel=0.02)


@pytest.mark.parametrize(
    ("activate", "share"),
    [
        (parts.gelu, lambda x: math.erfc(-x / 2**0.5) / 2),
        (parts.silu, lambda x: 1 / (1 + math.exp(min(-x, 700)))),
        (parts.tanh_gelu, lambda x: (1 + math.tanh((2 / math.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2),
    ],
)
def test_activations_follow_their_definitions_without_overflow(activate, share):
    x = np.array([-1e9, -200, *np.linspace(-8, 8, 401), 200, 1e9], np.float32)
    np.testing.assert_allclose(activate(x), [v * share(v) for v in x.tolist()], atol=1e-6, rtol=1e-6)
