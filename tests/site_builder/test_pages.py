import re
import textwrap
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import tinylm
from site_builder.templates import PAGES
from tests.tinylm.lab.drawn import everything, having, lesson, of_class, page, tree, words
from tinylm.forward import softmax
from tinylm.lab.experiment import Experiment
from tinylm.lab.link import read_link

both_models = pytest.mark.parametrize("model", ["tiny", "readable"])


def test_the_pages_come_in_the_order_of_the_pipeline():
    order = ("index", "tokens", "embeddings", "positions", "attention", "mlp", "prediction", "generation")
    assert PAGES[: len(order)] == order
    for name, following in pairwise(order):
        assert tree(lesson(Experiment(), name)).find(".//a[@rel='next']").get("href") == f"{following}.html"


@both_models
@pytest.mark.parametrize("name", PAGES[1:8])
def test_a_stage_has_every_part_of_a_lesson(model, name):
    root = tree(lesson(Experiment(model), name))
    (heading,) = root.iter("h1")
    assert words(heading).endswith("?")
    assert [part for part in ("figure", "try", "code", "real", "recap") if not of_class(root, part)] == []
    assert not re.search(r"JINJA|\{\{|\{%|:::|\*\*|\]\(", "".join(words(each) for each in root.iter("p")))


@both_models
def test_the_code_shown_is_a_whole_function_of_the_source(model):
    listings = of_class(tree(everything(Experiment(model))), "listing")
    shown = [part for each in listings for part in each.iter("section") if part.get("data-key")]
    assert len(shown) > 15
    for part in shown:
        file, code = part.find("small").text, list(part.find("div/pre").itertext())
        source = (Path(tinylm.__file__).parent.parent / file).read_text(encoding="utf-8") + "\n"
        forms = [textwrap.indent("".join(code), indent) + "\n" for indent in ("", "    ")]
        assert any(form in source for form in forms), file
        assert re.match("def |@", forms[0])


def test_the_result_under_the_code_is_for_the_current_text_and_weights():
    root = tree(lesson(read_link("text=dog&edit=tiny:embedding:2,0,77"), "embeddings"))
    assert re.search(r'trace\["embeddings"\] \[\[ ?77\.', words(of_class(root, "result")[0]))


@both_models
def test_the_next_tokens_are_listed_best_first_at_the_chosen_temperature_before_any_cut(model):
    experiment, base = read_link(f"model={model}&temperature=2&top_k=1&token=0"), tinylm.load(model)
    chances = softmax(base.run(base.tokenizer.encode(experiment.text))["logits"][-1] / 2)
    listed = having(tree(page(experiment).region("next")), "data-token")
    best = np.argsort(-chances, kind="stable")[:5]
    assert [int(each.get("data-token")) for each in listed] == best.tolist()
    assert [float(each.get("data-p")) for each in listed] == pytest.approx(chances[best], abs=1e-12)


@both_models
@pytest.mark.parametrize("name", PAGES)
def test_a_region_drawn_alone_is_as_it_is_in_the_whole_page(model, name):
    whole = lesson(Experiment(model), name)
    regions = [each.get("data-region") for each in having(tree(whole), "data-region")]
    assert len(set(regions)) == len(regions) > 0
    for region in regions:
        assert page(Experiment(model), name).placed_region(region) in whole


@pytest.mark.parametrize("name", PAGES)
def test_all_that_changes_with_the_state_is_inside_a_region(name):
    def fixed_part(experiment):
        root = tree(lesson(experiment, name))
        for region in having(root, "data-region"):
            region[:], region.text = [], ""
        return words(root)

    assert fixed_part(Experiment()) == fixed_part(Experiment("readable", ""))


def test_with_tiny_the_mlp_page_shows_the_ledger_and_the_other_models_neurons():
    root = tree(lesson(Experiment(), "mlp"))
    assert having(root.find(".//*[@data-figure='ledger']"), "data-cell")
    assert "has no MLP" in words(root)
    assert [words(each) for each in of_class(root, "place-model")] == ["readable", "readable"]
    alone = tree(page(Experiment()).figure("neurons"))
    assert alone.find(".//button[@data-action='use-model']").get("data-value") == "readable"
