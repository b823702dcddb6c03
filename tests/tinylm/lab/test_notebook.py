"""Figures from Python objects, and the examples of docs/python.md."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tinylm
from tests.manual.reading import blocks
from tests.tinylm.lab import drawn
from tinylm.lab.figures import FIGURES
from tinylm.lab.link import read_link

ROOT = Path(__file__).parents[3]
TEXT = "the cat sat on the"
TINY = tinylm.load("tiny")


def numbers(html):
    return [(cell.get("data-cell"), cell.text) for cell in drawn.having(drawn.tree(html), "data-cell")]


def test_the_manual_runs_in_a_real_kernel(tmp_path, monkeypatch):
    from nbformat import read, v4, write

    examples = [each.text for each in blocks("python", "docs/python.md", "In a notebook")]
    path = tmp_path / "manual.ipynb"
    write(v4.new_notebook(cells=[v4.new_code_cell(example) for example in examples]), path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    execute = "from nbclient.cli import main; main()"
    subprocess.run([sys.executable, "-c", execute, "--inplace", "--kernel_name=python3", path], check=True)
    attention, chances = (out.data["text/html"] for cell in read(path, 4).cells for out in cell.outputs)
    assert numbers(attention) == numbers(drawn.page(read_link("")).figure("attention"))
    ranking = [drawn.words(row[0]) for row in drawn.tree(chances).findall(".//tbody/tr")]
    assert ranking[:2] == ["grass", "mat"]


@pytest.mark.parametrize("figure", FIGURES)
def test_a_figure_is_the_one_that_its_link_opens(figure):
    model = tinylm.load("readable").edited({("embedding", (2, 1)): 1.25})
    shown = tinylm.show(model, TEXT, figure, token=1, head=2, temperature=2, top_k=3)
    link = "model=readable&edit=readable:embedding:2,1,1.25&token=1&show=head:2&temperature=2&top_k=3"
    assert read_link(shown.link) == read_link(link)
    assert numbers(shown._repr_html_()) == numbers(drawn.page(read_link(link)).figure(figure))


def test_weights_replaced_in_any_way_are_shown():
    model = replace(TINY, weights={**TINY.weights, "embedding": TINY.weights["embedding"] / 3})
    logit = model.run(model.tokenizer.encode(TEXT))["logits"][-1, 6]
    assert repr(float(logit)) in tinylm.show(model, TEXT, "chances").csv


def test_text_stays_text():
    assert "<img" not in tinylm.show(TINY, "the <img src=x>", "token_strip").html


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"figure": "atention"}, "attention, "),
        ({"text": "zebra"}, "no tokens"),
        ({"token": 5}, "from 0 to 4"),
        ({"head": 1}, "from 0 to 0"),
        ({"temperature": -1}, "0 or more"),
        ({"model": replace(TINY, context=3)}, "other parts"),
        (
            {"model": replace(TINY, weights={**TINY.weights, "embedding": np.full((8, 4), np.nan)})},
            "not a number",
        ),
    ],
)
def test_a_refusal_names_its_cause(change, cause):
    with pytest.raises(tinylm.InputError, match=cause):
        tinylm.show(**{"model": TINY, "text": TEXT} | change)
