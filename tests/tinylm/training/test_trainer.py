"""Whole steps and whole runs. tests/heavy/test_training.py sets them beside PyTorch."""

import gc
import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import tinylm
from tests.tinylm.training.examples import SMALL, TEXT, trainer
from tinylm.errors import InputError
from tinylm.training import (
    AdamW,
    Batch,
    Diverged,
    Settings,
    Trainer,
    TrainingError,
    cross_entropy,
    loss_and_gradients,
    measure,
    scrambled,
    snapshots,
    to_files,
    unmasked,
)
from tinylm.training.batches import in_order, shuffled
from tinylm.training.optimisers import clipped, evened


def test_the_loss_by_hand():
    logits, targets = np.log([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]]) + 1000, np.array([1, 2])
    assert cross_entropy(logits, targets) == pytest.approx(-math.log(0.25 * 0.8) / 2)
    assert cross_entropy(logits, targets, np.array([3, 1])) == pytest.approx(-math.log(0.25**3 * 0.8) / 4)
    assert cross_entropy(logits, targets, np.zeros(2)) == 0


@pytest.mark.parametrize(("tied", "hook"), [(False, lambda name, value: value), (True, unmasked())])
def test_every_weights_gradient_matches_finite_differences(tied, hook):
    run, random = trainer(layers=2, tied=tied), np.random.default_rng(0)
    weights = {name: weight.astype(float) for name, weight in run.model.weights.items()}
    batch = run.batches(0)._replace(weights=random.uniform(size=(4, 12)))
    _, found = loss_and_gradients(replace(run.model, weights=weights), batch, hook)
    for name, weight in weights.items():
        nudge = random.normal(size=weight.shape) * 1e-7
        up, down = (
            measure(replace(run.model, weights=weights | {name: weight + x}), [batch], hook)
            for x in (nudge, -nudge)
        )
        assert np.vdot(found[name], nudge) == pytest.approx((up - down) / 2, rel=1e-4, abs=1e-14), name


def test_adamws_first_step_is_the_rate_long_and_only_matrices_decay():
    weights = {"matrix": np.array([[1.0, 2.0]]), "scale": np.array([1.0])}
    moved = AdamW(decay=0.5).step(weights, {"matrix": np.array([[30.0, -0.01]]), "scale": np.zeros(1)}, 0.1)
    np.testing.assert_allclose(moved["matrix"], [[0.95 - 0.1, 1.9 + 0.1]], rtol=1e-6)
    assert (moved["scale"].tolist(), weights["matrix"].tolist()) == ([1], [[1, 2]])


@pytest.mark.parametrize("shape", [(8, 20), (20, 8)])
def test_muon_keeps_a_matrixs_directions_and_evens_their_strengths(shape):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), full_matrices=False)
    found = left.T @ evened(left * np.geomspace(1, 50, 8) @ right) @ right.T
    np.testing.assert_allclose(found, np.diag(found.diagonal()), atol=1e-9)
    assert found.diagonal() == pytest.approx([1] * 8, abs=0.35)


def test_clipping_shortens_all_the_gradients_together():
    gradients = {"a": np.array([3.0]), "b": np.array([4.0])}
    assert [g.item() for g in clipped(gradients, 2.5).values()] == [1.5, 2]
    assert [g.item() for g in clipped(gradients, 6).values()] == [3, 4]


def test_the_rate_climbs_holds_and_falls():
    settings = Settings(steps=10, rate=1, warm_up=0.2, cool_down=0.4)
    assert [settings.rate_at(step) for step in range(10)] == [0.5, 1, 1, 1, 1, 1, 1, 0.75, 0.5, 0.25]


@pytest.mark.parametrize("length", [5, 6, 8, 9, 13, 50, 403])
def test_batches_stay_in_the_text_and_an_epoch_repeats_no_window(length):
    batches, count = shuffled(np.arange(length), 4, 1, seed=3), max((length - 4) // 4, 1)
    for epoch in range(5):
        found = [batches(epoch * count + step) for step in range(count)]
        assert all((batch.targets == batch.ids + 1).all() for batch in found)
        assert len({id for batch in found for id in batch.ids.flat}) == 4 * count
    targets = [id for batch in in_order(np.arange(length), 4, 3) for id in batch.targets.flat]
    assert targets == list(range(1, length))


def test_a_sample_of_a_long_text_comes_from_all_over_it():
    (batch,) = in_order(np.arange(1001), 10, 8, most=40)
    assert batch.ids[:, 0].tolist() == [0, 250, 500, 750]


@pytest.mark.parametrize("optimiser", ["adamw", "muon"])
def test_it_learns_from_even_guesses_and_a_seed_fixes_the_result(optimiser):
    run = trainer(optimiser=optimiser, steps=80)
    start, guessing = run.model, math.log(len(run.model.tokenizer.vocabulary))
    assert run.held_out_loss() == pytest.approx(guessing, abs=0.1)
    run.run()
    assert run.held_out_loss() < 0.6
    assert {weight.dtype for weight in run.model.weights.values()} == {np.dtype("float32")}
    assert to_files(start) == to_files(trainer(optimiser=optimiser).model)
    assert to_files(trainer(optimiser=optimiser, steps=80).run()) == to_files(run.model)
    assert to_files(trainer(optimiser=optimiser, seed=1).model) != to_files(start)


def test_it_never_learns_from_the_last_tenth():
    run = trainer("ab" * 450 + "c" * 100)
    assert set(run.corpus.held_out.tolist()) == {2}
    assert all(run.batches(step).targets.max() < 2 for step in range(200))


def test_any_model_can_be_trained_on_given_batches():
    tiny = tinylm.load("tiny")
    ids = np.array([tiny.tokenizer.encode("the cat sat on the mat")])
    batch = Batch(ids[:, :-1], ids[:, 1:])
    run = Trainer(Settings(steps=150, rate=0.05), model=scrambled(tiny), batches=lambda step: batch)
    assert tiny.tokenizer.decode(run.run().generate(ids[0, :2].tolist(), 4)) == "sat on the mat"


def test_without_the_mask_a_position_sees_what_follows_it():
    model = trainer().model
    for hook, is_blind in ((None, True), (unmasked(), False)):
        first, second = (model.run([1, 2, last], hook)["logits"][0] for last in (3, 4))
        assert np.array_equal(first, second) == is_blind


@pytest.mark.parametrize("optimiser", ["adamw", "muon"])
@pytest.mark.parametrize("pause", [0, 7])
def test_a_resumed_run_is_the_same_as_an_unbroken_one(optimiser, pause):
    run = trainer(optimiser=optimiser, tokenizer="bpe")
    for _ in range(pause):
        run.step()
    resumed = Trainer.resume(run.snapshot(), trainer(tokenizer="bpe").corpus)
    assert to_files(resumed.run()) == to_files(run.run())
    assert resumed.losses == run.losses


def test_a_snapshot_that_does_not_fit_is_refused(monkeypatch):
    run = trainer()
    snapshot = run.snapshot()
    monkeypatch.setattr(snapshots, "VERSION", 2)
    newer = run.snapshot()
    monkeypatch.undo()
    for data, corpus, code in [
        (snapshot[:-9], run.corpus, "snapshot_damaged"),
        (to_files(run.model)["model.safetensors"], run.corpus, "snapshot_damaged"),
        (snapshot.replace(b'width\\": 16', b'width\\": 18'), run.corpus, "snapshot_damaged"),
        (newer, run.corpus, "snapshot_too_new"),
        (snapshot, trainer(TEXT[5:]).corpus, "snapshot_other_text"),
    ]:
        with pytest.raises(TrainingError) as caught:
            Trainer.resume(data, corpus)
        assert caught.value.code == code


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"steps": 1},
        {"steps": 2000},
        {"optimiser": "muon"},
        {"tokenizer": "word"},
        {"rate": 1e6, "clip": 0},
    ],
    ids=str,
)
def test_a_rate_of_100_diverges_and_keeps_the_last_good_weights(changes):
    run = trainer(**{"rate": 100} | changes)
    at_start = run.held_out_loss()
    with pytest.raises(Diverged, match="diverged"):
        run.run()
    assert run.is_done
    assert run.held_out_loss() < 1.2 * at_start
    resumed = Trainer.resume(run.snapshot(), run.corpus)
    assert to_files(resumed.model) == to_files(run.model)
    with pytest.raises(Diverged):
        resumed.step()


def test_a_late_nan_keeps_what_was_learned_before_it():
    run = trainer(steps=100)
    for _ in range(50):
        before = run.model
        run.step()
    run.hook = lambda name, value: value * (name != "logits")  # back to blind guessing: not good
    run.step()
    run.hook = lambda name, value: value * np.float32("nan")
    with pytest.raises(Diverged) as caught:
        run.step()
    assert (run.model, run.steps_in_model, caught.value.values["kept"]) == (before, 49, 49)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(lambda x: np.hypot(x, 1), r"hypot.*np\.hypot\(x, 1\)"), (np.log, "before the first step")],
)
def test_a_forward_pass_that_cannot_be_trained_says_why(spoil, words):
    run = trainer()
    run.hook = lambda name, value: spoil(value) if name == "input" else value
    with pytest.raises(TrainingError, match=words):
        run.step()


def test_memory_stays_flat_and_within_the_estimate_without_the_garbage_collector():
    run, held = trainer(width=64, context=32, batch=8), []
    run.step()
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(25):
            run.step()
            held.append(tracemalloc.get_traced_memory())
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held[-1][0] < held[4][0] + 30_000  # one record is over a million bytes
    assert 0.4 < held[-1][1] / run.settings.memory(len(run.model.tokenizer.vocabulary)) < 1


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"layers": 0}, "layers must be from 1"),
        ({"rate": math.nan}, "rate must be from"),
        ({"steps": 1.5}, "whole number"),
        ({"heads": 3}, "16 cannot be shared equally among 3"),
        ({"tokenizer": "byte"}, "char, word, bpe"),
    ],
)
def test_bad_settings_are_named(changes, words):
    with pytest.raises(InputError, match=words):
        replace(SMALL, **changes)
