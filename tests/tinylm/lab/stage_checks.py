"""What holds for every real model on the pages tokens, embeddings, positions, mlp and generation.

The everyday suite runs `RealModelChecks` on Pythia, and tests/heavy on GPT-2 and SmolLM2.
"""

import re
import sys
from functools import lru_cache

import numpy as np
import pytest

import tinylm
from tests.tinylm.lab.drawn import act, figure, having, is_printed_as, lesson, of_class, tree, words
from tinylm.cache import KeyValueCache
from tinylm.fast import Packed, packed
from tinylm.lab import jobs, models, why
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import similarity, temperatures, writer
from tinylm.lab.figures.real import cache
from tinylm.lab.link import read_address, read_link
from tinylm.lab.scene import Scene
from tinylm.sampling import probabilities

STAGES = ("tokens", "embeddings", "positions", "mlp", "generation")
MOST_ELEMENTS = 3000  # on a page, whatever the model and the text
RARE = "鬱 한글 👩🏽‍🔬"
ASKED = (
    "turned_products:1",
    "tried_outputs:1",
    "tried_gated:",
    "cosines:1",
    "neuron_total:",
    "neuron_update:3",
)
MARKUP = "the <img src=x onerror=alert(1)> {{7*7}} \"'></textarea> %(x)s the"


@lru_cache(maxsize=1)
def as_in_the_browser(name):
    return packed(tinylm.load(name))


def bring(name):
    models.add(as_in_the_browser(name))
    return name


def pressed(model, page, label):
    """The state after pressing a lesson's button."""
    boxes = of_class(tree(lesson(Experiment(model), page)), "try")
    (button,) = [each for box in boxes for each in having(box, "data-action") if words(each) == label]
    return act(Experiment(model), "try-out", value=button.get("data-value"))


def cosines_with_cat(model):
    """That of “dog”, and the median of all."""
    scene = Scene(Experiment(model))
    cat, dog = scene.model.tokenizer.encode(" cat dog")
    table = np.asarray(scene["embedding"])
    cosines = table @ table[cat] / np.linalg.norm(table, axis=1) / np.linalg.norm(table[cat])
    return cosines[dog], np.median(cosines)


def finish_jobs():
    while jobs.any_running():
        jobs.take_turn()


def assert_true_and_small(experiment, page):
    root, scene = tree(lesson(experiment, page)), Scene(experiment)
    drawn = [each for each in having(root, "data-figure") if each.get("data-figure") != "all_weights"]
    assert sum(1 for each in drawn for _ in each.iter()) < MOST_ELEMENTS
    assert not root.findall(".//img")
    for each in drawn:
        styles = " ".join(element.get("style", "") + element.get("d", "") for element in each.iter())
        assert not re.findall(r"\bnan\b|\binf\b|\ufffd", styles + words(each)), each.get("data-figure")
        for cell in having(each, "data-cell"):
            assert is_printed_as(scene.value(*read_address(cell.get("data-cell"))), words(cell))
    return root


def calls_of(model):
    """The names of the functions of the pass that a run really enters."""
    entered = set()
    sys.setprofile(lambda frame, event, _: entered.add((frame.f_globals["__name__"], frame.f_code.co_name)))
    try:
        model.run([0, 1])
    finally:
        sys.setprofile(None)
    return {(module.replace(".", "/") + ".py", name) for module, name in entered}


def assert_code_is_run(root, model):
    panels = [each for each in of_class(root, "function") if each.get("data-key")]
    shown = {(words(each[0]), each.get("data-key").split(".")[-1]) for each in panels}
    assert {each for each in shown if each[0] in ("tinylm/forward.py", "tinylm/parts.py")} <= calls_of(model)
    assert shown


def assert_first_mlp_matters(model):
    whole, without = (Scene(pressed(model, "mlp", label)) for label in ("With the first MLP", "Without it"))
    assert whole.ids == without.ids
    assert whole.likeliest(1) != without.likeliest(1)


def written_until_it_repeats(model):
    """Until the last three tokens have come before. The figure is drawn at each step, as it is in Play."""
    experiment = pressed(model, "generation", "Start afresh")
    while (written := experiment.written)[-3:] not in zip(written, written[1:], written[2:-1], strict=False):
        assert len(written) < 50
        figure(experiment, "writer")
        experiment = act(experiment, "write")
    return experiment


class RealModelChecks:
    """A subclass gives the fixture `model`: the name of one that has been brought."""

    @pytest.mark.parametrize("page", STAGES)
    def test_every_number_is_true_and_the_code_is_what_runs(self, model, page):
        root = assert_true_and_small(read_link("show=layer:2,head:3", Experiment(model, MARKUP + RARE)), page)
        assert_code_is_run(root, models.load(model))

    def test_no_packed_weight_is_unpacked_whole(self, model, monkeypatch):
        monkeypatch.setattr(Packed, "__array__", lambda *_, **__: pytest.fail("that would fill the heap"))
        for page in STAGES:
            lesson(Experiment(model), page)

    def test_bytes_stand_under_their_character(self, model):
        strip = figure(pressed(model, "tokens", RARE), "token_strip")
        first = of_class(strip, "cluster")[0]
        assert words(first[0]) == "鬱"
        assert [words(each) for each in of_class(first, "token")] == ["⟨E9⟩", "⟨AC⟩", "⟨B1⟩"]
        shown = [int(words(each)) for each in having(strip, "data-cell")]
        assert models.load(model).tokenizer.decode(shown) == RARE

    def test_whitespace_is_visible_and_counts(self, model):
        strip = figure(pressed(model, "tokens", "Spaces, a tab and new lines"), "token_strip")
        assert "".join(words(each) for each in of_class(strip, "token")) == "a▁▁b⇥↵↵"
        assert Scene(Experiment(model, "Hello ")).tokens == ["Hello", "▁"]
        assert Scene(Experiment(model, "cat cat")).tokens == ["cat", "▁cat"]

    @pytest.mark.parametrize("name", ["token_strip", "writer"])
    def test_writing_can_stop_inside_a_character(self, model, name):
        *start, last = models.load(model).tokenizer.encode("鬱")
        stopped = Experiment(model, "a", written=tuple(start))
        assert "unfinished" in words(figure(stopped, name))
        assert Scene(stopped).text == "a⟨E9 AC⟩"
        (cluster,) = of_class(figure(act(stopped, "add-next", value=str(last)), name), "cluster")
        assert words(cluster[0]) == "鬱"

    def test_the_indent_the_digits_and_the_greeting_cost_what_the_lesson_says(self, model):
        def column(label):
            return of_class(figure(pressed(model, "tokens", label), "tokenizers"), "costs")[0][3]

        english, *_, hindi = (int(words(row[-1])) for row in column("Languages").iter("tr"))
        assert hindi >= 4 * english
        digits, code = ([words(each) for each in of_class(column(x), "token")] for x in ("Numbers", "Code"))
        if "SmolLM2" in model:
            assert digits[:7] == list("1234567")
        if "gpt2" in model:
            assert digits[:3] == ["123", "45", "67"]
            assert code.count("▁") == 4 + 8 - 2
        assert 49_000 < len(models.load(model).tokenizer.vocabulary) < 51_000

    @pytest.mark.parametrize(
        ("label", "kin"), [("Monday", "▁Friday"), ("seven", "▁six"), ("Paris", "▁London")]
    )
    def test_neighbours_are_of_a_kind_and_are_the_true_nearest(self, model, label, kin):
        scene = Scene(pressed(model, "embeddings", label))
        shown = similarity.data(scene)
        assert scene.vocabulary[shown["word"]] == "▁" + label
        assert scene.vocabulary.index(kin) in shown["neighbours"]
        table = np.asarray(scene["embedding"])
        cosines = table @ table[shown["word"]] / np.linalg.norm(table, axis=1)
        assert shown["neighbours"] == np.argsort(-cosines)[1:8].tolist()

    def test_only_distance_counts_once_both_are_turned(self, model):
        scene = Scene(read_link("show=layer:1,head:2,shift:40", Experiment(model)))
        own, both, one = scene["turned_products"]
        assert both == pytest.approx(own, rel=1e-4, abs=1e-4)
        assert one != pytest.approx(own, rel=1e-3)
        if scene.anatomy.positions == "rotary":
            assert own == pytest.approx(scene.value("blocks.1.attention.products", (2, 4, 3)), rel=1e-4)

    def test_twins_start_equal_and_end_different(self, model):
        assert "end up different" in words(figure(Experiment(model, " the cat sat on the"), "twins"))

    @pytest.mark.parametrize("layer", [0, 3])
    def test_a_page_of_the_ledger_adds_up(self, model, layer):
        experiment = read_link(f"show=layer:{layer}", Experiment(model))
        scene, rows = Scene(experiment), of_class(figure(experiment, "ledger"), "grid")[0].findall("tbody/tr")
        *entries, total = (
            [scene.value(*read_address(each.get("data-cell"))) for each in having(row, "data-cell")]
            for row in rows
        )
        assert np.sum(entries, axis=0) == pytest.approx(total, rel=1e-4, abs=1e-4)

    def test_a_neuron_is_its_products_and_its_bias(self, model):
        scene = Scene(read_link("show=layer:1,at.neuron:7", Experiment(model)))
        bias = scene.model.weights.get("blocks.1.mlp.input_bias", np.zeros(8))[7]
        assert scene["neuron_total"] + bias == pytest.approx(
            scene.value("blocks.1.mlp.sums", (4, 7)), abs=2e-3
        )

    def test_the_cache_is_as_large_as_stated_and_old_keys_stay(self, model):
        scene = Scene(Experiment(model))
        real = KeyValueCache(len(scene.ids))
        scene.model.residual(np.array(scene.ids), real.advance(len(scene.ids)), real)
        assert cache.data(scene)["size"] == sum(each.nbytes for each in real._kept.values())
        name = f"blocks.{scene.layers - 1}.attention.keys"
        before, after = (scene.model.run(ids, keep=[name])[name] for ids in (scene.ids[:-1], scene.ids))
        np.testing.assert_allclose(after[:, :-1], before, rtol=1e-2, atol=1e-2)

    def test_without_the_first_mlp_the_favourite_changes(self, model):
        assert_first_mlp_matters(model)

    def test_greedy_repeats_itself_and_each_tint_is_the_chance_that_the_token_had(self, model):
        experiment = written_until_it_repeats(model)
        scene = Scene(experiment)
        chances = probabilities(scene.model.run(scene.ids, keep=["logits"])["logits"], 1)
        shown = writer.chances_then(scene, range(len(scene.ids)))
        assert list(shown.values()) == pytest.approx(chances[range(scene.last), scene.ids[1:]], abs=5e-3)

    def test_writing_stops_at_the_end_of_text(self, model):
        ended = Experiment(model, "Bye.", written=tuple(models.load(model).tokenizer.encode("<|endoftext|>")))
        assert "The end" in words(figure(ended, "writer"))
        with pytest.raises(tinylm.InputError, match="finished"):
            act(ended, "write")

    def test_cold_repeats_itself_more_than_hot(self, model):
        start = Experiment(model, "the cat")
        assert not temperatures.data(Scene(start))["continuations"][0].text
        start = act(start, "write-both")
        finish_jobs()
        cold, hot = (each.text.split() for each in temperatures.data(Scene(start))["continuations"])
        assert len(set(cold)) / len(cold) < 0.9 < len(set(hot)) / len(hot)
        assert not temperatures.data(Scene(act(start, "type-text", value="a")))["continuations"][0].text

    @pytest.mark.parametrize("cell", ASKED)
    def test_a_new_number_can_be_asked_why(self, model, cell):
        shown = why.answer(act(Experiment(model), "ask", cell))
        assert shown.operands
        assert shown.number.value == pytest.approx(
            Scene(Experiment(model)).value(*read_address(cell)), 1e-3, 1e-3
        )
