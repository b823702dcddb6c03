"""A figure's numbers as CSV."""

import csv
import io
from itertools import groupby

import numpy as np
import pytest

import tinylm
from tests.tinylm.lab import drawn
from tests.tinylm.lab.experiments import random_experiment
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import FIGURES
from tinylm.lab.figures.temperatures import COLD, HOT
from tinylm.lab.link import read_address, read_link
from tinylm.lab.scene import Scene
from tinylm.lab.spreadsheets import figure_csv


def tables(experiment, figure):
    """Quoted cells come back as text, and all others as numbers."""
    text = figure_csv(drawn.page(experiment), figure)
    rows = csv.reader(io.StringIO(text, newline=""), quoting=csv.QUOTE_NONNUMERIC)
    return [list(group) for filled, group in groupby(rows, bool) if filled]


@pytest.mark.parametrize("figure", FIGURES)
def test_every_number_on_view_is_there_unrounded(figure):
    experiment = drawn.act(random_experiment(3, "readable"), "type-text", value="the cat sat on the")
    found = tables(experiment, figure)
    assert all(len({len(row) for row in table}) == 1 for table in found)
    saved = {cell for table in found for row in table for cell in row}
    cells = drawn.having(drawn.figure(experiment, figure), "data-cell")
    scene = Scene(experiment)
    assert {scene.value(*read_address(cell.get("data-cell"))) for cell in cells} <= saved


def test_a_table_is_whole_though_the_figure_shows_a_window():
    model = tinylm.load("readable")
    header, *rows = tables(Experiment("readable"), "embedding_table")[0]
    assert header == ["embedding table", *model.labels.dimensions]
    assert rows[2][0] == "▁cat (2)"
    assert np.array_equal([row[1:] for row in rows], model.weights["embedding"])


def test_each_head_has_a_table():
    model = tinylm.load("readable")
    weights = model.run(model.tokenizer.encode("the cat sat"))["blocks.0.attention.weights"]
    found = tables(Experiment("readable", "the cat sat"), "attention")
    assert found[1][0] == ["attention weight, subject head", "▁the (0)", "▁cat (1)", "▁sat (2)"]
    assert np.array_equal([[row[1:] for row in table[1:]] for table in found], weights)


def test_figures_without_cells_have_tables_of_their_own():
    start = Experiment()
    assert tables(start, "vocabulary")[0][:3] == [["token id", "token"], [0, "the"], [1, "cat"]]
    assert tables(start, "merges")[0][1] == [1, "he", "h", "e", 10]
    assert tables(start, "pipeline")[-1][0][:2] == ["probability", "the (0)"]
    _, cold, hot = tables(start, "temperatures")[0]
    assert (cold[0], hot[0], cold[2]) == (COLD, HOT, start.text)
    assert cold[3].startswith(" mat")


def test_a_cosine_with_a_row_of_zeros_is_undefined():
    (table,) = tables(read_link("edit=tiny:embedding:1,0,0;1,3,0"), "similarity")
    assert table[0][1] == "cosine similarity, cat"
    assert {row[1] for row in table[1:]} == {"undefined"}


def test_text_never_starts_a_formula():
    found = tables(Experiment(text='=1+1 -2 @SUM(A1) "=2" the =1+1'), "token_strip")
    words = [cell for table in found for row in table for cell in row if isinstance(cell, str)]
    assert not [word for word in words if word.startswith(tuple("=+-@"))]
    assert any(word.startswith("'=") for word in words)


@pytest.mark.parametrize(("text", "figure"), [("", "attention"), ("", "pipeline"), ("the", "neurons")])
def test_an_empty_figure_says_so(text, figure):
    with pytest.raises(tinylm.InputError, match="no numbers"):
        tables(Experiment(text=text), figure)
