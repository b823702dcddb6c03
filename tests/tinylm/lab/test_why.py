import random
import re
from dataclasses import replace

import pytest

from tests.tinylm.lab.drawn import act, everything, having, is_printed_as, of_class, page, tree, words
from tests.tinylm.lab.experiments import random_experiment
from tinylm.catalogue import MODELS
from tinylm.lab.experiment import Experiment, Question
from tinylm.lab.link import read_address, read_link
from tinylm.lab.recorded_scene import RecordedScene
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import TENSORS
from tinylm.lab.why import TERMS_SHOWN, answer

random_experiments = pytest.mark.parametrize(
    "experiment",
    [pytest.param(random_experiment(i, m), id=f"{m} {i}") for m in ("tiny", "readable") for i in range(6)],
)


def drawn_cells(experiment):
    """Each number on any page: its address, and what is printed there."""
    root = tree(everything(experiment))
    for borrowed in having(root, "data-place"):  # drawn from a state of its own
        borrowed.clear()
    cells = having(root, "data-cell")
    return sorted({(read_address(each.get("data-cell")), words(each)) for each in cells})


def panel(experiment):
    return tree(page(experiment).region("why"))


def test_the_check_on_printed_numbers_can_fail():
    assert is_printed_as(-0.126, "−0.13")
    assert not any(
        is_printed_as(0.126, text) for text in ("0", "0.12", "−0.13", "12%", "<1%", ">99%", "1.3e5")
    )


@random_experiments
def test_every_number_on_every_page_is_what_its_explanation_comes_to(experiment):
    scene, recorded = Scene(experiment), RecordedScene(experiment)
    for address, text in drawn_cells(experiment):
        explanation = recorded.explained(recorded.made(address))[0]
        assert explanation.operation != "unknown", address
        assert explanation.evaluate() == pytest.approx(scene.value(*address), rel=1e-9, abs=1e-9), address
        assert is_printed_as(scene.value(*address), text), (address, text)


@random_experiments
def test_asking_again_and_again_ends_at_a_weight_a_constant_or_the_text(experiment):
    chance = random.Random(0)
    cells = [address for address, _ in drawn_cells(experiment)]
    chance.shuffle(cells)
    for address in {cell.name: cell for cell in cells}.values():
        asked, value = act(experiment, "ask", str(address)), Scene(experiment).value(*address)
        while True:
            found = answer(asked)
            assert found.number.value == pytest.approx(value, abs=1e-9)
            assert found.explanation.evaluate() == pytest.approx(value, rel=1e-9, abs=1e-9)
            if found.explanation.operation in ("dot", "sum"):
                total = sum(term.value for term in found.terms) + found.rest_value
                assert total == pytest.approx(value, rel=1e-9, abs=1e-9)
            if not found.operands:
                break
            operand = chance.choice(found.operands)
            asked, value = act(experiment, "ask", str(address), operand.path), operand.value
        assert found.explanation.operation in ("source", "constant"), asked.question
        assert not re.search(r"\b(nan|inf)\b", words(of_class(panel(asked), "asked")[0]))


# Only "why?" leads to these, or only a real model draws them.
ON_THE_WAY = {
    "turned_queries",
    "turned_keys",
    "tried_sums",
    "tried_gate_sum",
    "neuron_total",
    "centred",
    "lead_direction",
}


def test_the_pages_draw_every_tensor_that_a_figure_derives():
    drawn = {cell.name for model in MODELS for cell, _ in drawn_cells(Experiment(model))}
    assert {name for name, tensor in TENSORS.items() if tensor.recipe} - drawn <= ON_THE_WAY


def test_a_logit_is_a_dot_product_with_its_operands_addressed_and_its_line_of_code():
    shown = panel(read_link("why=logits:4,6"))
    pairs = [(f"blocks.0.output:4,{i}", f"embedding:6,{i}") for i in range(4)]
    assert [each.get("data-lights") for each in having(shown, "data-lights")] == [a for p in pairs for a in p]
    assert "x @ table.mT" in words(shown.find(".//pre"))


def test_a_long_sum_shows_its_largest_terms_and_the_rest_on_request():
    found = answer(read_link("model=readable&why=logits:4,20"))
    assert len(found.terms) <= TERMS_SHOWN
    assert len(found.terms) + found.rest == 29
    every = answer(read_link("model=readable&why=logits:4,20&show=every_term:1")).terms
    assert len(every) == 29
    sizes = sorted((abs(term.value) for term in every), reverse=True)
    assert sorted((abs(term.value) for term in found.terms), reverse=True) == sizes[: len(found.terms)]


@pytest.mark.parametrize(
    ("question", "source"),
    [("embeddings:1,0/0", "given"), ("embeddings:1,0/1", "learned"), ("logits:0,0", "computed")],
)
def test_an_answer_names_its_source(question, source):
    assert answer(read_link(f"why={question}")).source == source


@pytest.mark.parametrize("link", ["why=logits:9,0", "why=logits:0", "why=nothing:0", "why=logits:0,0&text="])
def test_a_number_that_is_gone_has_no_panel(link):
    assert page(read_link(link)).region("why") == ""


def test_a_trail_that_no_longer_leads_anywhere_stops_where_it_can():
    question = Question(read_address("logits:0,0"), (1, 5, 5))
    assert answer(replace(Experiment(), question=question)).number.address == read_address("embedding:0,0")
