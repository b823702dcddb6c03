"""The manual's tables and claims say what the code holds, and leave nothing out."""

import click
import pytest

import tinylm
from site_builder import cli
from site_builder.course.settings import Settings
from tests.manual.reading import PAGES, ROOT, quoted, table
from tinylm import training
from tinylm.checkpoints.families import FAMILIES
from tinylm.lab.exercises.formulas import TENSORS
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import FIGURES
from tinylm.lab.models.stock import HUB_OFFERS
from tinylm.lab.scene import Scene


def column(page, heading, first, place=0):
    return quoted(*(row[place] for row in table(f"docs/{page}.md", heading, first)))


def test_the_settings():
    assert sorted(column("courses", "Settings", "Key")) == sorted(Settings.model_fields)


def test_the_figures_and_the_page_that_shows_each():
    assert sorted(column("courses", "Figures", "See them on", 1)) == sorted(FIGURES)
    for page, figures in table("docs/courses.md", "Figures", "See them on"):
        for name in quoted(page):
            lesson = (ROOT / f"web/lessons/{name}.md").read_text(encoding="utf-8")
            assert [figure for figure in quoted(figures) if f'figure("{figure}"' not in lesson] == []


def test_the_tensors_of_formulas():
    assert set(TENSORS) <= set(column("exercises", "Formulas", "Name"))


@pytest.mark.parametrize("row", table("docs/models.md", "Models", "Name"), ids=lambda row: row[0])
def test_the_sizes_of_a_built_in_model(row):
    (name,) = quoted(row[0])
    model, scene = tinylm.load(name), Scene(Experiment(name))
    sizes = (
        model.parameters,
        len(model.tokenizer.vocabulary),
        model.context,
        scene.layers,
        scene.heads,
        model.width,
    )
    assert row[1:-1] == [f"{size:,}" for size in sizes]


def test_the_real_models_and_their_families():
    offered = [[f"`{each.name}`", f"{each.megabytes(each.size)} MB"] for each in HUB_OFFERS]
    assert [row[:2] for row in table("docs/models.md", "Real models", "Hub id")] == offered
    assert sorted(column("models", "Which checkpoints open", "`model_type`")) == sorted(FAMILIES)


def test_the_defaults_of_training():
    for options, defaults, _ in table("docs/models.md", "Training your own", "Option"):
        held = [getattr(training.Settings, option[2:], "") for option in quoted(options)]
        assert ", ".join(map(str, held)) == defaults.strip("`")


def test_every_option_of_every_command_is_mentioned():
    manual = " ".join((ROOT / page).read_text(encoding="utf-8") for page in PAGES)
    for name, command in cli.main.commands.items():
        options = [each.opts[0] for each in command.params if isinstance(each, click.Option)]
        assert [each for each in (f"tinylm {name}", *options) if each not in manual] == []


@pytest.mark.parametrize(
    ("text", "likelier", "than"),
    [
        ("the cats on the mat", "are", "is"),
        ("the cats on the dog", "is", "are"),
        ("the cat sat on the mat", ".", "sat"),
        ("the cat jumped on the mat", "sat", "."),
    ],
)
def test_the_limits_of_readable(text, likelier, than):
    model = tinylm.load("readable")
    logits = model.run(model.tokenizer.encode(text))["logits"][-1]
    assert logits[model.tokenizer.encode(likelier)[-1]] > logits[model.tokenizer.encode(than)[-1]]


def test_tiny_needs_its_positions_for_grass():
    model = tinylm.load("tiny")
    ids = model.tokenizer.encode("the cat ran on the")
    without = model.generate(ids, 1, hook=lambda name, value: value * (name != "positions"))
    assert model.generate(ids, 1) == model.tokenizer.encode("grass") != without
