from dataclasses import replace

import numpy as np
import pytest

import tinylm
from tests.tinylm.checkpoints.samples import PROMPT
from tinylm.cache import KeyValueCache
from tinylm.sampling import Sampler


def by_running_again(model, ids, steps, temperature, hook=None):
    text = list(ids)
    for _ in range(steps):
        logits = model.run(text[-model.context :], hook)["logits"]
        text.append(Sampler(temperature).choose(logits[-1], len(text)))
    return text[len(ids) :]


def blank_second_last(name, value):
    """A hook that a cache would get wrong: the position that it blanks moves at every step."""
    if name == "blocks.0.output":
        value = value.copy()
        value[-2] = 0
    return value


def test_cached_passes_give_the_logits_of_one_pass(model):
    cache = KeyValueCache(40)
    passes = [
        model.logits(ids, cache.advance(len(ids)), cache)
        for ids in np.split(np.array(PROMPT[:40]), [7, 8, 9, 30])
    ]
    np.testing.assert_allclose(np.concatenate(passes), model.run(PROMPT[:40])["logits"], atol=2e-4)


@pytest.mark.parametrize("length", [2, 11, 12, 13, 20])
@pytest.mark.parametrize("temperature", [0, 1])
def test_generating_equals_running_again_up_to_the_context_and_past_it(model, length, temperature):
    short, ids = replace(model, context=12), PROMPT[:length]
    assert short.generate(ids, 14, temperature) == by_running_again(short, ids, 14, temperature)


@pytest.mark.parametrize("name", ["tiny", "readable"])
def test_so_it_does_for_the_hand_set_models(name):
    model = tinylm.load(name)
    steps = model.context + 5
    assert model.generate([0, 1], steps, 1) == by_running_again(model, [0, 1], steps, 1)


def test_a_hook_sees_every_position_at_every_step(model):
    short, ids = replace(model, context=12), PROMPT[:4]
    hooked = short.generate(ids, 14, 1, hook=blank_second_last)
    assert hooked == by_running_again(short, ids, 14, 1, blank_second_last) != short.generate(ids, 14, 1)


def test_each_token_is_read_once_until_the_window_slides(model):
    lengths = []

    def embed(ids, *rest):
        lengths.append(len(ids))
        return model.architecture.embed(ids, *rest)

    replace(model, context=8, architecture=replace(model.architecture, embed=embed)).generate(PROMPT[:5], 6)
    assert lengths == [5, 1, 1, 1, 8, 8]
