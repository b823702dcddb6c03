"""Each tool beside the plain, slow way of getting the same number: a whole pass with a hook."""

from dataclasses import replace

import numpy as np
import pytest

import tinylm
from tinylm import analysis, fast, interventions, rewriting
from tinylm.addresses import Address
from tinylm.analysis import Contrast, Study, finished, sweeps
from tinylm.errors import InputError
from tinylm.interventions import head, intervening, link, means, neuron

ASKED = Contrast(6, 2, 5)
OTHER = [0, 1, 4, 5, 2, 1, 7]
CHANGES = {
    "plain": ((), ()),
    "head off": ([head(0, 0), link(1, 1, 5, 2)], [neuron(0, 3)]),
    "head at its mean": ([link(0, 1, 5, 0)], [head(0, 0), interventions.mlp(0)]),
    "attention at its mean": ([Address("positions"), interventions.mlp(1)], [interventions.attention(0)]),
}


class Lenient(Study):
    """As on the page: of the same changes, each model takes those that it has the parts for."""

    ignores_missing_parts = True


@pytest.fixture(params=CHANGES)
def study(request, model, ids):
    return Lenient(model, ids, *CHANGES[request.param])


def close(found, expected):
    return np.allclose(found, expected, atol=2e-4)


def slow_lead(study, change=lambda name, value: value):
    own = study.hook()
    logits = study.model.run(study.ids, lambda name, value: own(name, change(name, value)))["logits"]
    return logits[ASKED.position, ASKED.token] - logits[ASKED.position, ASKED.rival]


def putting(address, source):
    def change(name, value):
        if name == address.name:
            value = value.copy()
            value[address.at] = np.broadcast_to(source, value.shape)[address.at]
        return value

    return change


def check_sweeps(study, other):
    theirs = study.model.run(other.ids, other.hook())
    parts = [head(*at) for at in np.ndindex(study.layers, study.heads)]
    streams = ["input", *(f"blocks.{layer}.output" for layer in range(study.layers))]
    cells = [Address(name, (position,)) for name in streams for position in range(len(study.ids))]
    for sweep, changed, source in (
        (analysis.switch_off_heads(study, ASKED), parts, dict.fromkeys(theirs, 0)),
        (analysis.switch_off_heads(study, ASKED, mean=True), parts, means(study.model)),
        (analysis.patch_heads(study, other, ASKED), parts, theirs),
        (analysis.patch_stream(study, other, ASKED), cells, theirs),
    ):
        found = finished(sweep)
        assert close(found.before, slow_lead(study)) and found.progress == 1
        assert close(found.leads.ravel(), [slow_lead(study, putting(at, source[at.name])) for at in changed])


def test_the_lens_reads_each_stage_and_ends_with_the_real_logits(study):
    trace = study.model.run(study.ids, study.hook())
    found = analysis.lens(study, 3)
    assert close(found[-1], trace["logits"][3])
    assert close(found, [study.model.unembed(trace[name][3]) for name in analysis.stages(study)])
    assert len(found) == {"tiny": 2, "readable": 3}.get(study.model.name, study.layers + 1)


def test_the_parts_sum_to_the_whole_at_every_level(study):
    found = analysis.attribute(study, ASKED)
    assert close(found.whole, slow_lead(study)) and close(found.unexplained, 0)
    for layer, number in np.ndindex(study.layers, study.heads):
        split = analysis.by_source(study, ASKED, layer, number)
        assert close(split.parts.sum() + split.constant, found.heads[layer, number])
    for layer in range(study.layers * study.has_mlp):
        split = analysis.by_neuron(study, ASKED, layer)
        assert close(split.parts.sum() + split.constant, found.mlps[layer])


def test_a_part_is_what_the_lead_loses_without_its_direct_entry(model, ids):
    """Hold all else as it was, the final size too, and take one head, link or neuron away."""
    study, trace = Study(model, ids), model.run(ids)
    found, last = analysis.attribute(study, ASKED), study.layers - 1

    def loss(part, held):
        off = intervening([part])
        frozen = ("final_norm.size", f"blocks.{last}.{held}")
        return found.whole - slow_lead(study, lambda name, x: trace[name] if name in frozen else off(name, x))

    number = study.heads - 1
    assert close(found.heads[last, number], loss(head(last, number), "mlp.update"))
    sources = [loss(link(last, number, 5, key), "mlp.update") for key in range(6)]
    assert close(analysis.by_source(study, ASKED, last, number).parts, sources) and np.ptp(sources) > 1e-3
    if study.has_mlp:
        neurons = [loss(neuron(last, each), "") for each in range(8)]
        assert close(analysis.by_neuron(study, ASKED, last).parts[:8], neurons)


def test_heads_get_no_credit_for_an_attention_that_is_switched_off(model, ids):
    assert not analysis.attribute(Study(model, ids, [interventions.attention(0)]), ASKED).heads[0].any()


def test_a_replaced_stream_is_reported_as_unexplained(ids):
    model = tinylm.load("tiny")
    found = analysis.attribute(Study(model, ids, [Address("blocks.0.output")]), ASKED)
    assert found.whole == 0 and close(found.unexplained, -analysis.lead(Study(model, ids), ASKED))


def test_sweeps(study):
    check_sweeps(study, Lenient(study.model, OTHER, study.off, study.averaged))


def test_sweeps_a_few_positions_at_a_time(model, ids, monkeypatch):
    monkeypatch.setattr(sweeps, "ROWS", 2)
    changes = CHANGES["head off"]
    check_sweeps(Lenient(model, ids, *changes), Lenient(model, OTHER, *changes))


def test_code_that_looks_ahead_and_takes_no_batch(model, ids):
    source = (
        "def hide_future(scores, positions):\n"
        "    heads, queries, keys = scores.shape\n"
        "    return scores + np.eye(queries, dtype='f')"
    )
    plain = analysis.lead(Study(model, ids), ASKED)
    with rewriting.rewritten({"forward.hide_future": source}):
        study = Study(model, ids, shortcuts=False)
        check_sweeps(study, Study(model, OTHER, shortcuts=False))
        found = analysis.attribute(study, ASKED)
        assert close(found.unexplained, 0) and not close(found.whole, plain)
        assert close(analysis.by_source(study, ASKED, 0, 0).parts.sum(), found.heads[0, 0])


def test_a_sweep_fills_in_as_it_goes_and_never_runs_the_layers_below(model, ids):
    blocks = []

    def counted(x, *rest):
        blocks.append(x)
        return model.architecture.block(x, *rest)

    study = Study(replace(model, architecture=replace(model.architecture, block=counted)), ids)
    analysis.attribute(study, ASKED)
    blocks.clear()
    seen = [(each.progress, np.isnan(each.leads).sum()) for each in analysis.switch_off_heads(study, ASKED)]
    assert seen[0] == (0, study.layers * study.heads) and seen[-1] == (1, 0)
    assert sorted(seen, key=lambda step: step[0]) == seen
    assert len(blocks) == sum(range(study.layers + 1)) == len(seen) - 1


def test_packed_weights_are_never_unpacked_whole(monkeypatch):
    model = tinylm.load("EleutherAI/pythia-14m")
    ids, other = (model.tokenizer.encode(f"The {who} sat down on the old") for who in ("cat", "king"))
    expected = analysis.attribute(Study(model, ids), ASKED)
    packed = fast.packed(model)
    monkeypatch.delattr(fast.Packed, "__array__")
    study = Study(packed, ids, averaged=[neuron(2, 5)])
    found = analysis.attribute(study, ASKED)
    assert abs(found.unexplained) < 0.02 and np.allclose(found.heads, expected.heads, atol=0.2)
    assert analysis.by_source(study, ASKED, 3, 1).parts.sum() == pytest.approx(found.heads[3, 1], abs=0.01)
    split = analysis.by_neuron(study, ASKED, 3)
    assert split.parts.sum() + split.constant == pytest.approx(found.mlps[3], abs=0.01)
    assert analysis.lens(study).shape == (7, len(model.tokenizer.vocabulary))
    assert np.isfinite(finished(analysis.patch_heads(study, Study(packed, other), ASKED)).leads).all()


def test_the_head_finder_averages_the_right_weights(model):
    ids = analysis.repeated_tokens(model, length=3)
    assert len(ids) == 7 and ids[1:4] == ids[4:] and len(set(ids)) == 4
    study, trace = Study(model, ids), model.run(ids)
    w, scores = trace["blocks.0.attention.weights"], analysis.find_heads(study)
    assert close(scores.previous[0], (w[:, 4, 3] + w[:, 5, 4] + w[:, 6, 5]) / 3)
    assert close(scores.duplicate[0], (w[:, 4, 1] + w[:, 5, 2] + w[:, 6, 3]) / 3)
    assert close(scores.induction[0], (w[:, 4, 2] + w[:, 5, 3] + w[:, 6, 4]) / 3)
    chances = tinylm.forward.softmax(trace["logits"])
    assert close(
        analysis.copying(study), [[chances[at - 1, ids[at]] for at in run] for run in ((2, 3), (5, 6))]
    )


def test_bad_questions_are_refused_by_name(ids):
    tiny = tinylm.load("tiny")
    study = Study(tiny, ids)
    for code, ask in {
        "no_such_part": lambda: analysis.by_source(study, ASKED, 0, 1),
        "unknown_id": lambda: analysis.lead(study, Contrast(0, 8)),
        "no_mlp": lambda: analysis.by_neuron(study, ASKED, 0),
        "no_tokens": lambda: Study(tiny, []),
        "lengths_differ": lambda: analysis.patch_heads(study, Study(tiny, ids[1:]), ASKED),
        "not_repeated": lambda: analysis.find_heads(study),
        "no_room_to_repeat": lambda: analysis.repeated_tokens(replace(tiny, context=4)),
    }.items():
        with pytest.raises(InputError) as refusal:
            ask()
        assert refusal.value.code == code and str(refusal.value)
