"""The pages index, attention and prediction, "why?" and the exports, on models that were trained."""

import random
import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import tinylm
from tests.tinylm.checkpoints.samples import files_for, write
from tests.tinylm.lab.drawn import act, figure, having, is_printed_as, lesson, of_class, page, tree, words
from tests.tinylm.lab.families import CONFIGS, bring_family
from tests.tinylm.lab.stage_checks import (
    MARKUP,
    RARE,
    assert_code_is_run,
    assert_true_and_small,
    bring,
    calls_of,
    pressed,
)
from tests.tinylm.lab.test_cached_runs import NO_MASK
from tests.tinylm.lab.test_csv import tables
from tinylm import forward, parts
from tinylm.checkpoints.families import FAMILIES, neox
from tinylm.errors import InputError
from tinylm.fast import Packed
from tinylm.lab import models
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures.all_weights import names_on_offer
from tinylm.lab.link import read_address, read_link
from tinylm.lab.recorded_scene import RecordedScene
from tinylm.lab.scene import Scene
from tinylm.lab.why import MORE_TERMS_SHOWN, answer
from tinylm.rewriting import rewritten

PYTHIA = "EleutherAI/pythia-14m"
PAGES = ("index", "attention", "prediction")
TEXT = "the cat sat on the mat. the dog"


def brought(name):
    return bring_family(name) if name in CONFIGS else bring(name) if name == PYTHIA else name


@pytest.fixture(autouse=True)
def _nothing_large_is_unpacked(monkeypatch):
    unpack = Packed.__array__

    def only_if_small(weight, *args, **options):
        assert weight.size < 1_000_000, "a whole table was unpacked"
        return unpack(weight, *args, **options)

    monkeypatch.setattr(Packed, "__array__", only_if_small)
    yield
    models.release_models("")


@pytest.fixture(params=["trained", *CONFIGS, PYTHIA])
def model(request):
    return brought(request.param)


@pytest.fixture
def pythia():
    return bring(PYTHIA)


def looking(model, text=TEXT, link=""):
    """At the last head of a middle layer, from a token before the last."""
    return read_link(f"show=layer:1,head:3&token=4&{link}", Experiment(model, text))


def cells_of(experiment):
    drawn = (having(tree(lesson(experiment, name)), "data-cell") for name in PAGES)
    return sorted({(read_address(each.get("data-cell")), words(each)) for cells in drawn for each in cells})


def panel(experiment):
    return words(tree(page(experiment).region("why")))


def test_every_number_is_true_and_is_what_its_explanation_comes_to(model):
    experiment = looking(model, link="off=blocks.1.attention.mixed:0")
    scene, recorded = Scene(experiment), RecordedScene(experiment)
    cells = cells_of(experiment)
    assert all(is_printed_as(scene.value(*address), text) for address, text in cells)
    for address in {address.name: address for address, _ in cells}.values():
        explanation, _ = recorded.explained(recorded.made(address))
        assert explanation.operation != "unknown", address
        assert explanation.evaluate() == pytest.approx(scene.value(*address), rel=2e-3, abs=2e-3), address


def test_asking_again_and_again_goes_down_the_layers_to_a_weight_a_constant_or_the_text(model):
    chance, experiment, functions, ends = random.Random(0), looking(model), set(), set()
    for root in ("probabilities:4,7", "blocks.1.mlp.neurons:3,5", "blocks.1.attention.weights:3,4,2") * (
        1 if model == PYTHIA else 3
    ):
        found = answer(act(experiment, "ask", root))
        while found.operands:
            functions.add(found.explanation.line.function)
            inner = [each for each in found.operands if each.title != "constant"]
            operand = chance.choice(inner or found.operands)
            found = answer(act(experiment, "ask", root, operand.path))
            assert found.number.value == operand.value
            assert found.explanation.evaluate() == pytest.approx(operand.value, rel=2e-3, abs=2e-3)
        ends.add(found.source)
    assert {"softmax", "attend"} <= functions
    assert "learned" in ends
    assert ends <= {"learned", "given", "chosen"}


def test_a_logit_leads_through_the_norm_and_every_layer_to_the_packed_embedding_table(pythia):
    experiment, names = Experiment(pythia, TEXT), []
    found = answer(act(experiment, "ask", "logits:4,7"))
    while found.operands:
        following = found.operands[found.explanation.operation == "lookup"]
        names += [following.address.name] if following.address else []
        asked = act(experiment, "ask", "logits:4,7", following.path)
        found = answer(asked)
    assert names == [
        "final_norm.output",
        *(f"blocks.{n}.output" for n in range(5, -1, -1)),
        "input",
        "embedding",
    ]
    assert found.number.address.at[0] == Scene(experiment).ids[4]
    assert "Training set it" in panel(asked)
    assert "rounded" in panel(asked)
    assert "You gave it" in panel(act(asked, "set-weight", str(found.number.address), "0.5"))


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("blocks.1.attention.keys:0,3,0", "turning a pair"),
        ("blocks.1.mlp.neurons:3,0", "neuron’s curve"),
        ("blocks.1.mlp.sums:3,0", "plus a bias"),
        ("blocks.1.mlp_norm.size:3,0", "A vector’s size"),
        ("blocks.1.mlp_norm.size:3,0/0/0", "total ÷ 128"),
        ("blocks.1.attention.mixed:0,3,0&off=blocks.1.attention.mixed:0", "You switched this part off"),
        ("blocks.1.attention.mixed:0,3,0&mean=blocks.1.attention.mixed:0", "replaced by its mean"),
    ],
)
def test_why_has_words_for_what_real_models_add(pythia, question, said):
    assert said in panel(read_link(f"why={question}", Experiment(pythia, TEXT)))


def test_a_total_over_the_vocabulary_lists_only_its_largest_terms(pythia):
    found = answer(read_link("why=probabilities:4,7/1&show=every_term:1", Experiment(pythia, TEXT)))
    assert (len(found.terms), len(found.terms) + found.rest) == (MORE_TERMS_SHOWN, 50_304)
    assert max(term.value for term in found.terms) == 1
    assert sum(term.value for term in found.terms) + found.rest_value == pytest.approx(found.number.value)


@pytest.mark.parametrize(
    "address",
    [
        "blocks.3.output:0,0",
        "blocks.9.mlp.sums:0,0",
        "positions:0,0",
        "logits:99,0",
        "logits:",
        "blocks.0.attention.keys:0",
        "blocks.0.middle:0,0",
    ],
)
def test_a_number_that_this_model_lacks_has_no_panel(address):
    assert panel(read_link(f"why={address}", Experiment(bring_family("neox"), TEXT))) == ""


def test_the_pages_stay_small_on_a_text_longer_than_the_context(pythia):
    experiment = Experiment(pythia, " ".join(f"the {n}" for n in range(520)) + MARKUP + RARE)
    assert len(Scene(experiment).ids) == 1024
    for name in PAGES:
        assert_true_and_small(act(experiment, "select", value="700"), name)
    assert len(lesson(experiment, "attention")) < 250_000


@pytest.mark.parametrize("name", ["trained", "llama", "neox"])
@pytest.mark.parametrize("text", ["", "t", "the " * 40], ids=["empty", "short", "long"])
def test_the_pages_are_sound_with_odd_texts_choices_and_weights(name, text):
    model = brought(name)
    edits = f"edit={model}:blocks.1.attention.query:0,0,1e4&edit={model}:blocks.0.mlp.input:0,0,-1e4"
    choices = "show=layer:99,head:99,slot:999,at.slots:999,at.dimensions:999,at.logits:999999,stretch:99"
    for each in PAGES:
        assert_true_and_small(read_link(f"{edits}&{choices}&temperature=0", Experiment(model, text)), each)


def test_the_code_panels_show_what_this_model_runs(model):
    shown = " ".join("".join(tree(lesson(Experiment(model), name)).itertext()) for name in PAGES)
    functions = set(re.findall(r"(tinylm/(?:forward|parts)\.py).*?def (\w+)", shown, re.DOTALL))
    assert functions <= calls_of(models.load(model))
    assert {("tinylm/parts.py", "attention"), ("tinylm/parts.py", "standard_size")} <= functions


def test_no_page_says_of_a_trained_model_what_is_true_only_of_a_hand_set_one(model):
    said = " ".join(words(tree(lesson(Experiment(model), name))) for name in PAGES)
    assert not re.findall(
        "Ours were set by hand|here set by hand|With the waves|topic head|skips the step", said
    )
    assert ("grouped queries" in said) == (model == "random/llama")
    assert ("uses layer norm" in said) != ("uses RMS norm" in said) == (model in ("trained", "random/llama"))


def test_heads_of_one_group_are_shown_with_the_same_keys_and_their_own_queries():
    def drawn(head):
        shown = figure(read_link(f"show=head:{head}", Experiment(bring_family("llama"), TEXT)), "projections")
        cells = [each.get("data-cell") for each in having(shown, "data-cell")]
        return [{cell for cell in cells if part in cell} for part in (".quer", ".key")]

    assert drawn(2)[0].isdisjoint(drawn(3)[0])
    assert drawn(2)[1] == drawn(3)[1] != drawn(1)[1]


def test_a_new_family_is_one_registration_even_with_a_rule_for_firing_of_its_own(monkeypatch, tmp_path):
    def plan(config):
        known = neox.plan(config)
        think = partial(parts.mlp, project=parts.biased, activate=forward.softmax)
        block = partial(known.architecture.block, think=think)
        return replace(known, architecture=replace(known.architecture, block=block))

    monkeypatch.setitem(FAMILIES, "new", plan)
    model = tinylm.load(write(tmp_path, files_for(CONFIGS["neox"] | {"model_type": "new"})))
    models.add(replace(model, name="random/new"))
    root = assert_true_and_small(Experiment("random/new", TEXT), "mlp")
    assert "output, after softmax" in words(root)
    assert_code_is_run(root, model)


def test_without_the_mask_no_figure_draws_it():
    with rewritten(NO_MASK):
        experiment = Experiment(bring_family("gpt2"), TEXT)
        drawn = lesson(experiment, "attention")
        found = answer(act(experiment, "ask", "blocks.1.attention.weights:0,2,9"))
        assert found.number.value == pytest.approx(Scene(experiment).value(*found.root), rel=1e-4)
    assert found.number.value > 0
    assert "masked" not in {each.get("class") for each in tree(drawn).iter()}


def test_both_waterfalls_add_up_to_the_logit(model):
    scene = Scene(looking(model))
    logit = scene.value("logits", (4, scene.likeliest(1, 4)[0]))
    assert [scene[name].sum() for name in ("logit_by_writer", "logit_by_group")] == pytest.approx(
        [logit] * 2, 1e-3
    )
    assert "both sets of parts add up" in words(figure(looking(model), "waterfall"))


def test_the_waterfall_says_so_when_its_parts_no_longer_add_up():
    assert "no longer" in words(figure(looking("trained", link="off=blocks.1.output"), "waterfall"))


def test_normalising_gives_the_models_own_result_however_the_vector_is_stretched(model):
    plain, stretched = (Scene(looking(model, link=link)) for link in ("", "show=stretch:7"))
    np.testing.assert_allclose(stretched["stretched"], 2 * plain.row(plain.final, 4))
    for scene in (plain, stretched):
        np.testing.assert_allclose(scene["normalised"], plain.row("final_norm.output", 4), 2e-3, 2e-3)
        assert np.mean(scene["standardised"] ** 2) == pytest.approx(1, abs=1e-3)


def test_the_vector_grows_and_comes_to_resemble_the_last(model):
    scene = Scene(looking(model))
    first, last = scene["input"][4], scene[scene.final][4]
    assert scene["stream_sizes"][0] == pytest.approx(np.linalg.norm(first) / len(first) ** 0.5)
    cosine = first @ last / np.linalg.norm(first) / np.linalg.norm(last)
    assert scene["stream_likeness"][[0, -1]] == pytest.approx([cosine, 1], abs=1e-5)
    assert scene["stream_sizes"][-1] > scene["stream_sizes"][0]


@pytest.mark.parametrize("name", ["heads", "layers", "normalisation"])
def test_a_hand_set_model_offers_one_that_has_the_part(name):
    (offer,) = [
        each
        for each in having(figure(Experiment(), name), "data-action")
        if each.get("data-action") == "use-model"
    ]
    assert not of_class(figure(Experiment(offer.get("data-value")), name), "offer")


def test_the_weights_of_pythia_are_counted_as_by_hand(pythia):
    width, neurons, layers = 128, 512, 6
    assert dict(tables(Experiment(pythia), "parameters")[0][1:]) == {
        "embedding table": 50_304 * width,
        "attention": layers * 4 * (width * width + width),
        "MLP": layers * (2 * width * neurons + neurons + width),
        "normalisation": (2 * layers + 1) * 2 * width,
        "unembedding table": 50_304 * width,
    }


def test_of_the_built_in_models_only_trained_has_layers_and_they_hold_most_of_its_weights():
    layers = [Scene(pressed("tiny", "index", name)).layers for name in ("tiny", "readable", "trained")]
    counts = dict(tables(Experiment("trained"), "parameters")[0][1:])
    assert layers == [1, 1, 3]
    assert counts["attention"] + counts["MLP"] > tinylm.load("trained").parameters / 2


def test_with_attention_silenced_only_the_last_token_counts(model):
    def logits(experiment):
        return [
            Scene(replace(experiment, text=text)).row("logits", -1) for text in ("the cow ran", "the dog ran")
        ]

    silenced = pressed(model, "prediction", "Silence all attention")
    np.testing.assert_allclose(*logits(silenced), atol=1e-3)
    assert np.abs(np.subtract(*logits(Experiment(model)))).max() > 0.01
    assert len(of_class(tree(page(silenced).region("flags")), "flag")) <= 4


def test_the_large_weight_moves_the_chosen_heads_queries_and_no_others(model):
    before, after = (
        Scene(each)["blocks.0.attention.queries"]
        for each in (Experiment(model), pressed(model, "attention", "Set it to 50"))
    )
    assert np.abs(after - before)[0].max() > 1
    np.testing.assert_allclose(after[1:], before[1:], atol=1e-4)


def test_the_last_cell_of_every_weight_can_be_reached_and_edited_exactly(model):
    start, reached = Experiment(model, choices={"layer": Scene(Experiment(model)).layers - 1}), set()
    for i, name in enumerate(names_on_offer(Scene(start))):
        moved = read_link(f"show=matrix:{i},at.weights{i}:999999,at.weights{i}.columns:999999", start)
        corner = f"{name}:" + ",".join(str(size - 1) for size in Scene(start).shape(name))
        (edited,) = of_class(figure(act(moved, "set-weight", corner, "0.1"), "all_weights"), "edited")
        assert (edited.get("data-cell"), edited.get("data-weight")) == (corner, "0.1")
        reached.add(re.sub(r"\d+", "0", name))
    assert reached == {re.sub(r"\d+", "0", name) for name in models.load(model).weights}


def test_a_typed_row_must_be_a_whole_number():
    assert act(Experiment(), "choose-typed", "at.weights0", " 12 ").choices == {"at.weights0": 12}
    with pytest.raises(InputError):
        act(Experiment(), "choose-typed", "at.weights0", "twelve")


def test_branching_inside_a_character_keeps_its_bytes(pythia):
    experiment = Experiment(pythia, "a 鬱")
    ids = Scene(experiment).ids
    assert Scene(act(experiment, "branch", str(len(ids) - 1), "13")).ids == [*ids[:-1], 13]


@pytest.mark.parametrize("name", ["pipeline", "attention", "heads", "projections", "logits", "all_weights"])
def test_a_csv_of_a_large_model_holds_the_numbers_on_view_and_opens_in_a_spreadsheet(pythia, name):
    experiment = looking(pythia)
    rows = [row for table in tables(experiment, name) for row in table]
    numbers, scene = {cell for row in rows for cell in row}, Scene(experiment)
    drawn = [
        scene.value(*read_address(each.get("data-cell")))
        for each in having(figure(experiment, name), "data-cell")
    ]
    assert numbers >= set(drawn)
    assert 0 < len(rows) < 60_000
    assert max(map(len, rows)) <= 16_384


def test_a_notebook_shows_any_model_as_it_was_given():
    model = models.load(bring_family("llama"))
    louder = model.edited({("final_norm.scale", (0,)): 50.0})
    shown = [tinylm.show(each, TEXT, "chances", layer=-1) for each in (model, louder)]
    for each, drawn in zip((model, louder), shown, strict=True):
        logits = each.run(each.tokenizer.encode(TEXT))["logits"][-1]
        assert is_printed_as(
            logits.max(), words(having(tree(drawn.html.partition("</style>")[2][:-6]), "data-cell")[0])
        )
    assert "layer:6" in shown[0].link
