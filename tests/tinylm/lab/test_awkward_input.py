"""Input of the kinds that have broken similar tools, followed to what the reader sees."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import tinylm
from tests.tinylm.bytelevel.samples import small_file
from tests.tinylm.lab.drawn import environment, figure, having, is_printed_as, of_class, page, tree, words
from tests.tinylm.lab.families import bring_family
from tests.tinylm.lab.test_csv import tables
from tests.tinylm.lab.test_figures import assert_sound
from tinylm.bytelevel import ByteLevelTokenizer
from tinylm.lab import models
from tinylm.lab.digits import LEVELS
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import FIGURES
from tinylm.lab.link import read_address, read_link, write_link
from tinylm.lab.scene import Scene
from tinylm.lab.session import Session
from tinylm.learned.tokenizers import MergingTokenizer
from tinylm.training import Settings, untrained

MARKUP = ["<img", "=1+1", "{{7*7}}", "@a", "-b"]
TEXT = "the frog sat on the"


def own_model(tokenizer):
    model = untrained(tokenizer, Settings(layers=1, heads=2, width=8, context=16), "own-awkward")
    models.add(model)
    return model.name


def with_markup_as_tokens():
    merges = [(token[:end], token[end]) for token in MARKUP for end in range(1, len(token))]
    tokenizer = MergingTokenizer(sorted(set("".join(MARKUP))), merges)
    written = tuple(tokenizer.ids[token] for token in MARKUP)
    return Experiment(own_model(tokenizer), "=1+1", written=written)


def stopped_inside_a_character():
    name = bring_family("llama")
    *start, _ = models.load(name).tokenizer.encode("鬱")
    return Experiment(name, "=한\t\n", written=tuple(start))


@pytest.mark.parametrize("make", [with_markup_as_tokens, stopped_inside_a_character])
def test_every_figure_and_its_csv_keep_odd_tokens_as_text(make):
    experiment, saved = make(), []
    for name in FIGURES:
        drawn = page(experiment).figure(name)
        assert_sound(drawn)
        try:
            saved += [cell for table in tables(experiment, name) for row in table for cell in row]
        except tinylm.InputError as error:
            assert error.code == "no_numbers"
    texts = [cell for cell in saved if isinstance(cell, str)]
    assert not [text for text in texts if re.match(r"\s*[=+@-]", text) or "\ufffd" in text]
    assert any(text.startswith("'=") for text in texts)
    assert not np.isnan([cell for cell in saved if not isinstance(cell, str)]).any()


def test_a_token_that_looks_like_a_template_is_shown_as_it_is():
    for name in ("token_strip", "attention", "writer", "lens", "sources"):
        assert "{{7*7}}" in words(figure(replace(with_markup_as_tokens(), token=6), name)), name


def test_a_byte_that_the_tokenizer_drops_is_shown_as_skipped():
    experiment = Experiment(own_model(ByteLevelTokenizer.from_json(small_file(without="Ą"))), "a\x04b")
    for drawn in (figure(experiment, "token_strip"), tree(page(experiment).region("flags"))):
        assert [words(each) for each in drawn.iter("s")] == ["⟨U+0004⟩"]
    assert ["⟨U+0004⟩", "skipped"] in tables(experiment, "token_strip")[0]


def test_the_tokens_that_are_cut_are_shown_as_cut():
    strip = figure(Experiment(text="dog ran " + "cat " * 12), "token_strip")
    assert [words(of_class(each, "token")[0]) for each in of_class(strip, "outside")] == ["dog", "ran"]


@pytest.mark.parametrize("text", ["", " \n", "123"])
@pytest.mark.parametrize("name", ["lens", "attribution", "head_sweep", "patching", "attention"])
def test_a_trained_model_with_nothing_to_read_says_what_to_do(name, text):
    drawn = figure(Experiment("trained", text), name)
    assert not having(drawn, "data-cell")
    assert of_class(drawn, "empty")[0].find(".//button").get("data-action") == "type-text"


@pytest.mark.parametrize("temperature", [0, 1e-45])
def test_the_lowest_id_wins_a_tie_in_python_and_on_the_page(temperature):
    tiny = tinylm.load("tiny")
    ids, mat = tiny.tokenizer.encode(Experiment().text), tiny.weights["embedding"][6].tolist()
    twins = {tinylm.Address("embedding", (7, i)): value for i, value in enumerate(mat)}
    logits = tiny.edited(twins).run(ids)["logits"][-1]
    assert logits[6] == logits[7] == logits.max()
    assert {tiny.edited(twins).generate(ids, 1, temperature, seed=seed)[0] for seed in range(8)} == {6}

    link = write_link(read_link(f"temperature={temperature}", Experiment(edits={"tiny": twins})))
    request = {"link": link, "page": "index", "regions": ["next"]}
    session = Session(environment())
    shown = having(tree(session.answer(request)["regions"]["next"]), "data-token")[:2]
    assert [(int(each.get("data-token")), float(each.get("data-p"))) for each in shown] == [(6, 1), (7, 0)]
    written = session.answer(request | {"action": {"do": "write", "name": "random", "value": ""}})
    assert read_link(written["link"]).written == (6,)


@pytest.mark.parametrize(
    ("cut", "survivors"),
    [
        ({"top_p": 0}, {1}),
        ({"top_p": 0.5}, {1}),
        ({"top_p": 0.8}, {1, 2}),
        ({"top_p": 1}, {0, 1, 2}),
        ({"top_k": 99}, {0, 1, 2}),
    ],
)
def test_generating_draws_from_the_survivors_of_a_cut(cut, survivors):
    logits = [*np.log([0.2, 0.5, 0.3]), *[-np.inf] * 5]
    written = tinylm.load("tiny").generate(
        [0], 40, temperature=1, hook=lambda name, value: logits if name == "logits" else value, **cut
    )
    assert set(written) == survivors


@pytest.mark.parametrize("name", ["cosine", "similarity"])
def test_a_cosine_with_a_trained_row_of_zeros_is_undefined(name):
    zeros = ";".join(f"5,{i},0" for i in range(tinylm.load("trained").width))
    plain = read_link("model=trained&show=word:5,other:6")
    assert "undefined" not in words(figure(plain, name))
    assert "undefined" in words(figure(read_link(f"edit=trained:embedding:{zeros}", plain), name))


def legends_that_agree(root, scene):
    """Each table's legend, once it is seen to give the shade of every number in that table."""
    found = []
    for tensor in of_class(root, "tensor"):
        cells = [cell for cell in having(tensor, "data-cell") if cell.tag == "td"]
        for legend in of_class(tensor, "legend")[:1]:
            end = float(legend.find("i").tail.lstrip("≥ ").replace("−", "-"))
            for cell in cells:
                for level in re.findall(r"\b[pn](\d)\b", cell.get("class", "")):
                    share = abs(scene.value(*read_address(cell.get("data-cell")))) / end
                    assert int(level) == pytest.approx(min(share, 1) * LEVELS, abs=0.7), cell.attrib
            found.append(end)
    return found


@pytest.mark.parametrize("name", ["readable", "trained"])
def test_legends_captions_and_prose_follow_the_last_head_and_an_edit(name):
    model, session = tinylm.load(name), Session(environment())
    last, query = model.architecture.heads - 1, "blocks.0.attention.query"
    weight = model.weights[query]
    column = weight.shape[1] - weight.shape[1] // model.architecture.heads  # the last head's first
    row = int(np.abs(model.run(model.tokenizer.encode(TEXT))["input"][-1]).argmax())
    steps = [
        (("type-text", "", TEXT), model),
        (("choose", "head", str(last)), model),
        (("set-weight", f"{query}:{row},{column}", "-40"), model.edited({(query, (row, column)): -40})),
    ]
    link, seen = f"model={name}", []
    for action, expected in steps:
        action = dict(zip(("do", "name", "value"), action, strict=True))
        reply = session.answer({"link": link, "page": "attention", "action": action, "whole": True})
        link, root = reply["link"], tree(reply["whole"]["main"])
        trace = expected.run(model.tokenizer.encode(TEXT))
        sentences = [*root.iter("p"), *root.iter("figcaption")]
        said = {
            (read_address(x.get("data-cell")), words(x)) for s in sentences for x in having(s, "data-cell")
        }
        checked = {(address, text) for address, text in said if address.name in trace}
        assert all(is_printed_as(trace[address.name][address.at], text) for address, text in checked)
        assert {address.at[0] for address, _ in checked if len(address.at) == 3} >= {last if seen else 0}
        seen.append((checked, legends_that_agree(root, Scene(read_link(link)))))
    for before, after in pairwise(seen):
        assert before[0] != after[0] and before[1] != after[1]


def test_an_enormous_link_gives_the_default_page_with_a_notice():
    request = {"page": "index", "regions": ["next"]}
    reply = Session(environment()).answer(request | {"link": "model=readable&text=" + "a" * 10**6})
    assert "characters long" in reply.pop("notice")
    assert reply == Session(environment()).answer(request | {"link": ""})
