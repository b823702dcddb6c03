"""The figures of the limits page: what they show, and what the page claims of them."""

import re
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import tinylm
from tests.tinylm.lab.drawn import act, figure, having, lesson, of_class, page, tree, words
from tests.tinylm.lab.test_figures import assert_sound
from tinylm.lab import jobs, models
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import limits
from tinylm.lab.figures.limits import endings, letters, peeking, sorter, timing, town_search
from tinylm.lab.figures.limits.subject import subject_of
from tinylm.lab.link import read_link
from tinylm.lab.scene import Scene
from tinylm.lab.spreadsheets import figure_csv
from tinylm.town.text import town_text

START = Experiment()
PYTHIA = "EleutherAI/pythia-14m"
FIELDS = (
    "start",
    "round",
    "word",
    "sum",
    "merges",
    "tokenizer",
    "story",
    "length",
    "width",
    "race",
    "listed",
)
FIELDS += ("unlisted", "town", "admissions", "noted", "note", "sorted", "use", "real_tasks", "real_address")


@pytest.fixture(autouse=True)
def no_job_outlives_its_test():
    yield
    for name in limits.WITH_JOBS:
        jobs.drop(name)


def given(**fields):
    return Experiment(fields=fields)


def data(experiment, name):
    return limits.FIGURES[name](Scene(experiment))


def caption(experiment, name):
    return words(figure(experiment, name).find(".//figcaption"))


def press(experiment, name, label):
    button = next(each for each in figure(experiment, name).iter("button") if words(each).startswith(label))
    return act(experiment, *(button.get(f"data-{key}", "") for key in ("action", "name", "value")))


def run(experiment, name):
    act(experiment, "run-experiment", name)
    while jobs.find(name).is_running:
        jobs.find(name).step()


@pytest.mark.parametrize(
    "typed", ["", " ", "-1", "the " * 2500, "<img src=x onerror=1> {{7*7}} %(x)s (", "鬱 👩🏽‍🔬"]
)
def test_anything_may_be_in_a_field(typed):
    experiment = given(**dict.fromkeys(FIELDS, typed))
    assert_sound(lesson(experiment, "limits"))


def test_extreme_edits_to_the_model_reach_the_figures():
    edited = read_link(
        "model=trained&edit=trained:final_norm.scale:0,10000;1,-10000&mean=blocks.0.mlp.update"
    )
    assert_sound(lesson(edited, "limits"))
    assert data(edited, "tasks") != data(START, "tasks")


def test_the_figures_do_not_depend_on_another_model_in_the_bar():
    other = read_link("model=readable&text=&off=blocks.0.attention.mixed:2&temperature=3")
    assert all(page(other).figure(name) == page(START).figure(name) for name in limits.NAMES)


def test_every_button_of_the_lesson_sets_a_field_that_a_figure_reads():
    plain = lesson(START, "limits")
    values = [each.get("data-value") for box in of_class(tree(plain), "try") for each in box.iter("button")]
    unchanged = [value for value in values if lesson(act(START, "try-out", "", value), "limits") == plain]
    assert len(values) == 9
    assert unchanged == ["field=noted:zoe&field=note:true"]


def test_the_less_a_start_leaves_open_the_fewer_the_endings():
    starts = ("the dog", "the dog saw the cats .", "where does ada live ?")
    many, two, one = (data(given(start=start), "endings")["texts"] for start in starts)
    assert len(many) > 5
    assert (sorted(two), one) == (["it barked .", "they purred ."], ["oak street ."])
    assert data(press(START, "endings", "Draw again"), "endings")["texts"] != data(START, "endings")["texts"]


def test_the_animal_is_open_and_its_sound_all_but_certain():
    drawn = endings.endings(subject_of(Scene(START)), endings.START, 0)
    assert all(ending[0].chance < 0.2 and ending[-2].chance > 0.95 for ending in drawn)


def test_five_tasks_are_done_by_writing_on():
    written = [" ".join(word.text for word in row[2]) for row in data(START, "tasks")["rows"]]
    assert written == [
        "oak street .",
        "tower street .",
        "croaked .",
        "goat cello elm bee .",
        "i do not know .",
    ]


def test_merges_shorten_the_text_and_hide_the_letters():
    none, some, most = (data(given(merges=merges), "letters") for merges in ("0", "50", "120"))
    assert len(letters.SAMPLE) == none["tokens"] > some["tokens"] > most["tokens"]
    assert [len(each["pieces"]) for each in (none, some, most)] == [11, 2, 2]
    assert [[digits for digits, _ in number] for number in some["numbers"][:2]] == [["199", "5"], ["250"]]
    assert "r occurs 3 times" in caption(START, "letters")


def test_a_real_tokenizer_is_used_once_it_is_there(monkeypatch):
    tokenizer = tinylm.load(PYTHIA).tokenizer
    monkeypatch.setattr(models, "tokenizer", lambda name: tokenizer)
    assert [piece.id for piece in data(START, "letters")["pieces"]] == tokenizer.encode(" strawberry")
    assert not data(press(START, "letters", "learned here"), "letters")["is_real"]


def test_the_head_follows_the_noun_and_its_switch_breaks_the_answer():
    assert re.search("from it to dog, and the model says barked", caption(START, "pronoun"))
    swapped = press(START, "pronoun", "Swap")
    assert swapped.fields["story"] == "the dog saw the cats . it"
    assert "from it to dog, and the model says barked" in caption(swapped, "pronoun")
    assert "from they to cats, and the model says purred" in caption(
        press(swapped, "pronoun", "they"), "pronoun"
    )
    off = press(START, "pronoun", "Head 0.2")
    assert off.model == "trained"
    assert "barked" not in caption(off, "pronoun")
    assert not press(off, "pronoun", "Head 0.2").off


@pytest.mark.parametrize(
    ("story", "says"),
    [
        ("the owl heard the frogs . they", "to frogs, and the model says croaked"),
        ("the old horse met the bees by the pond . it", "to horse, and the model says neighed"),
    ],
)
def test_the_other_stories_work(story, says):
    assert says in caption(given(story=story), "pronoun")


@pytest.mark.parametrize("name", ["pronoun", "address", "note"])
def test_in_the_bar_the_numbers_are_the_same_and_can_be_asked_why(name):
    there = press(START, name, "Put this text")
    before, after = (words(of_class(figure(each, name), "figure-body")[0]) for each in (START, there))
    assert before == after
    assert not having(figure(START, name), "data-cell")
    assert having(figure(there, name), "data-cell")


def test_the_sweep_switches_off_every_head_for_every_test():
    assert len(of_class(figure(START, "head_jobs"), "unmeasured")) == 36
    run(START, "head_jobs")
    assert not of_class(figure(START, "head_jobs"), "unmeasured")
    without = data(START, "head_jobs")["without"]
    worst = [min((key for key in without if key[0] == test), key=without.get)[1:] for test in range(3)]
    assert worst == [(0, 2), (0, 0), (1, 2)]
    assert sum(all(without[test, *head] == 1 for test in range(3)) for head in np.ndindex(3, 4)) >= 6


def test_the_squares_are_the_scores_that_the_model_computes():
    weights = tinylm.load("trained").run([0] * 10)["blocks.0.attention.weights"][0]
    _, (length, used, hidden) = data(given(length="5"), "comparisons")["texts"]
    assert (length, used.count("M"), hidden.count("M")) == (10, (weights > 0).sum(), (weights == 0).sum())
    assert "leaves 15 and 55" in caption(given(length="5"), "comparisons")


def test_the_count_of_multiplications_is_that_of_a_block():
    weights = tinylm.load("trained").weights
    matrices = sum(w.size for name, w in weights.items() if name.startswith("blocks.0.") and w.ndim == 2)
    assert timing.multiplications(10, 64) == (2 * 4 * 10 * 10 * 16, 10 * matrices)
    assert timing.multiplications(384, 64).share == 0.5


def test_timing_gives_attention_the_time_spent_comparing(monkeypatch):
    """The clock stands still, but for a microsecond a score in softmax and one a neuron in ReLU."""
    now, exp, maximum = [0.0], np.exp, np.maximum

    def costing(function):
        def timed(x, *others):
            now[0] += x.size * 1e-6
            return function(x, *others)

        return timed

    monkeypatch.setattr(timing, "perf_counter", lambda: now[0])
    monkeypatch.setattr(np, "exp", costing(exp))
    monkeypatch.setattr(np, "maximum", costing(maximum))
    *_, found = timing.timings(64, [32, 128, 256])
    assert found == {n: pytest.approx((4 * n * n * 1e-6, 256 * n * 1e-6)) for n in (32, 128, 256)}
    assert timing.takes_over(found) == 128


def test_attention_takes_over_only_where_it_stays_ahead():
    ahead, behind = timing.Times(2, 1), timing.Times(1, 2)
    assert timing.takes_over(dict(zip(count(1), [ahead, behind, ahead, ahead]))) == 3
    assert timing.takes_over({1: ahead, 2: behind}) is None


@pytest.mark.parametrize("seed", peeking.SEEDS)
def test_without_the_mask_the_loss_collapses_and_the_writing_is_rubbish(seed):
    def familiar(sample):
        tokens = sample.split()
        return np.mean([" ".join(tokens[i : i + 3]) in town_text() for i in range(len(tokens) - 2)])

    experiment = given(race=str(seed))
    run(experiment, "peeking")
    masked, unmasked = data(experiment, "peeking")["looks"]
    assert unmasked.losses[-1] < 0.3 < 1.5 < masked.losses[-1] < 2
    assert unmasked.pattern.diagonal(1).mean() > 0.8
    assert not np.triu(masked.pattern, 1).any()
    assert familiar(unmasked.sample) < 0.4 < 0.6 < familiar(masked.sample)


def test_both_residents_get_a_street_and_only_one_is_in_the_text():
    panels = [words(each) for each in of_class(figure(START, "address"), "marking")]
    assert panels == ["Right. The register agrees.", "Wrong. The register says tower."]
    assert data(START, "town_search")["found"][0][:2] == ("", " oak street .")
    assert "Nowhere" in words(figure(press(START, "town_search", "zoe lives on"), "town_search"))


@pytest.mark.parametrize("wanted", ["bo", "cat", "the", ".", "? oak", "barked . note", "where does kai"])
def test_a_search_counts_whole_words(wanted):
    expected = len(re.findall(rf"(?<!\S){re.escape(wanted)}(?!\S)", town_text()))
    assert sum(found.times for found in town_search.search(wanted)) == expected > 0


def test_a_search_reads_untidy_text_as_the_model_would():
    assert data(given(town=" Where does ADA live?"), "town_search")["words"] == "where does ada live ?"


def test_tuning_fills_its_rows_in_both_figures_and_only_for_its_own_setting():
    assert "not run yet" in words(figure(START, "remedies"))
    run(START, "tuning")
    plain, tuned, *noted = ([each.kind for each in row] for _, row in data(START, "remedies")["rows"])
    assert [kinds.count(0) for kinds in noted[:2]] == [24, 0]
    assert plain.count(1) == 0 < tuned.count(2) < tuned.count(1)
    assert tuned.count(0) <= plain.count(0) <= 4
    assert f"for {tuned.count(1)} of the 24" in caption(START, "tuning")
    assert figure_csv(page(START), "tuning").count("after tuning") == 48
    assert "not run yet" in words(figure(given(admissions="2"), "tuning"))


@pytest.mark.parametrize(
    ("name", "note", "verdict"),
    [("zoe", "true", "Right"), ("zoe", "none", "Wrong"), ("ada", "none", "Right"), ("ada", "false", "Wrong")],
)
def test_the_answer_is_as_good_as_the_note(name, note, verdict):
    (marking,) = of_class(figure(given(noted=name, note=note), "note"), "marking")
    assert words(marking).startswith(verdict)


def test_the_note_is_not_read_without_the_head_that_copies():
    assert "Wrong" in words(figure(press(START, "note", "Head 1.2"), "note"))


def test_a_real_model_continues_each_prompt_and_the_readers_own():
    model = tinylm.load(PYTHIA)
    models.add(model)
    assert having(figure(START, "real_tasks"), "data-fetch-model")
    experiment = Experiment(PYTHIA, fields={"real_tasks": "One, two,"})
    run(experiment, "real_tasks")
    rows = data(experiment, "real_tasks")["rows"]
    assert len(rows) == 5
    assert all(ending for _, _, ending in rows)
    assert model.tokenizer.decode(model.generate(model.tokenizer.encode("One, two,"), 16)).startswith(
        rows[-1][2]
    )


def test_sorting_every_case_gives_each_reason_and_a_count():
    experiment = START
    for nth, use in enumerate(sorter.USES):
        assert use.reason not in words(of_class(figure(experiment, "sorter"), "use-reason")[0])
        experiment = press(experiment, "sorter", "Put it here: Nobody checks, An error costs a lot")
        said = words(of_class(figure(experiment, "sorter"), "use-reason")[0])
        assert use.reason in said
        assert said.startswith("We agree") == (use.corner == sorter.UNCHECKED_COSTLY)
        experiment = press(experiment, "sorter", "Next case") if nth < 7 else experiment
    assert "You sorted 2 of the 8" in caption(replace(experiment, model="readable"), "sorter")
    assert data(press(experiment, "sorter", "Start again"), "sorter") == data(START, "sorter")
