"""The reader's own run, from the text to the downloaded model."""

import json
import unicodedata
import zipfile
from base64 import b64decode

import numpy as np
import pytest

import tinylm
from tests.tinylm.lab.drawn import having, of_class, words
from tests.tinylm.lab.training.tab import SMALL, Tab, fields
from tinylm.errors import InputError
from tinylm.lab import models
from tinylm.lab.link import read_link
from tinylm.lab.scene import Scene
from tinylm.lab.training import checkpoint, own, run, shelf, studio
from tinylm.lab.training.fables import fables
from tinylm.lab.training.recipe import USUAL, chosen_settings
from tinylm.lab.training.texts import MOST_BYTES
from tinylm.rewriting import rewritten
from tinylm.tokenizers import WordTokenizer
from tinylm.training import Corpus, Settings, Trainer, to_files, untrained
from tinylm.training.corpus import finish

TEXT = "Zoë ate crème brûlée.\nThe café was closed.\n" * 12


def steps():
    return [each.step for each in studio.current().checkpoints]


def assert_is_trained_straight_through(name, settings):
    expected = Trainer(settings, Corpus.of(fables(), settings)).run()
    for key, weights in models.load(name).weights.items():
        np.testing.assert_array_equal(weights, expected.weights[key])


def test_pauses_and_single_steps_change_nothing_and_the_result_becomes_the_model(tab):
    tab.choose(steps=12)
    tab.act("train", "step")
    tab.act("train", "step")
    tab.work()
    assert (steps()[-1], tab.model) == (2, "tiny")
    tab.act("train", "on")
    tab.work(until=lambda: studio.current().step == 7)
    assert "Pause" in tab.words("training_run")
    tab.act("train", "pause")
    tab.work()
    paused = tab.model
    assert steps()[-1] == 7
    assert f"model on every page: {paused}" in tab.words("training_run")
    tab.act("train", "on")
    tab.work()
    assert tab.model != paused
    assert read_link(tab.link).text == models.load(tab.model).labels.prompt
    assert_is_trained_straight_through(tab.model, studio.current().recipe.settings)


def test_a_new_worker_carries_on_from_the_last_checkpoint(tab, monkeypatch):
    monkeypatch.setattr(studio, "SAVE_SECONDS", 0)
    tab.choose(steps=40)
    tab.act("train", "on")
    tab.work(until=lambda: studio.current().step == 11)
    seen, shown = steps(), studio.current().checkpoints[-1].written
    tab.new_worker()
    assert f"Step {seen[-1]} of 40" in tab.words("training_run")
    assert (steps(), studio.current().checkpoints[-1].written) == (seen, shown)
    tab.act("train", "on")
    tab.work()
    assert steps() == sorted(studio.current().planned)
    assert_is_trained_straight_through(tab.model, studio.current().recipe.settings)


def test_the_slider_shows_an_earlier_checkpoint_which_can_be_used(tab):
    tab.train()
    last, earlier = tab.model, studio.current().checkpoints[2]
    tab.act("look-back", value=2)
    assert f"what it writes at step {earlier.step}" in tab.words("training_run")
    tab.act("use-checkpoint", value=earlier.step)
    assert tab.model != last
    assert "model on every page" in tab.words("training_run")
    model = models.load(tab.model)
    trace = model.run(model.tokenizer.encode(fables()[: checkpoint.PROBE_TOKENS]))
    np.testing.assert_allclose(earlier.patterns[0], trace["blocks.0.attention.weights"] * 100, atol=0.501)
    tab.act("look-back", value=99)
    assert "what it writes at step 6" in tab.words("training_run")


def test_a_run_holds_only_so_many_checkpoints_and_weights(tab, monkeypatch):
    monkeypatch.setattr(run, "LOOK_SECONDS", 0)
    monkeypatch.setattr(run, "WEIGHT_BYTES", 60_000)
    monkeypatch.setattr(run, "CURVE_POINTS", 10)
    monkeypatch.setattr(checkpoint, "SAMPLE_CHARACTERS", 4)
    tab.choose(steps=60)
    tab.train()
    done = studio.current()
    assert len(done.checkpoints) <= run.CHECKPOINTS + 1
    assert 0 < sum(4 * each.model.parameters for each in done.checkpoints if each.model) <= 60_000
    assert len(done.curve) == 10
    assert "not kept" in tab.act("use-checkpoint", value=done.checkpoints[1].step)["refusal"]


def test_the_download_opens_in_python_and_gives_a_link_its_model_in_another_browser(tab, tmp_path):
    tab.train()
    name, link = tab.model, tab.link
    file = tmp_path / f"{name}.zip"
    file.write_bytes(b64decode(tab.send(service="trained-model", value=name)["answer"]))
    scene = Scene(read_link(link))
    np.testing.assert_array_equal(tinylm.load(file).run(scene.ids)["logits"], scene["logits"])

    other = Tab()
    other.link = link
    assert other.send()["wants"] == {"kind": "model", "name": name}  # the shell then asks for the file
    assert f"download {name}.zip" in other.send(service="trained-model", value=name)["refusal"]
    assert "damaged" in other.send(file.read_bytes()[:-99], service="adopt-model", value="")["refusal"]
    assert other.send(file.read_bytes(), service="adopt-model", value="")["answer"] == name
    other.link = link
    assert not {"notice", "wants"} & set(other.send())
    assert f"{name} in use" in other.words("own_models")


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_a_damaged_zip_is_refused_by_the_page_and_by_python(tab, tmp_path, method):
    file, tiny = tmp_path / "model.zip", Settings(layers=1, heads=1, width=2, context=2)
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in to_files(untrained(WordTokenizer(["a"]), tiny)).items():
            archive.writestr(name, data)
    whole = file.read_bytes()
    for damaged in (whole[:5] + whole[25:], whole[:45] + b"\xff" * 8 + whole[53:]):
        assert "damaged" in tab.send(damaged, service="adopt-model", value="")["refusal"]
        file.write_bytes(damaged)
        with pytest.raises(InputError, match="could not be read"):
            tinylm.load(file)


def test_a_zip_that_would_fill_the_storage_is_refused(tab, monkeypatch):
    tab.train()
    monkeypatch.setattr(own, "MOST_BYTES", 1000)
    assert "too much to keep" in tab.send(tab.storage[tab.model], service="adopt-model", value="")["refusal"]


def test_a_deleted_model_leaves_the_storage_and_the_link(tab):
    tab.train()
    name = tab.model
    tab.act("set-weight", "embedding:0,0", "2")
    tab.act("delete-trained", value=name)
    assert name not in tab.link + tab.words("own_models")
    assert not tab.kept("own-")


def test_a_model_that_another_tab_has_listed_stays_listed(tab):
    tab.train()
    theirs, stored = tab.model, dict(tab.storage)
    mine = Tab()
    assert "None yet" in mine.words("own_models")
    mine.storage |= stored
    for name in stored:
        mine.send(service="kept-elsewhere", value=name)
    mine.choose(seed=1)
    mine.train()
    mine.new_worker()
    listed = [words(code) for code in mine.figure("own_models").findall(".//li//code")]
    assert listed == [mine.model, theirs]


def in_tab(tab, ids):
    """The same browser, in the tab with these ids."""
    tab.storage["tab"] = ids.encode()
    tab.new_worker()
    return tab


def test_each_tab_keeps_its_own_run_and_the_text_that_it_needs(tab):
    for id, steps_taken in ("a", 1), ("b", 2):
        in_tab(tab, id).give((id + TEXT).encode())
        tab.act("train", "anew")
        tab.work(until=lambda: studio.current().step == steps_taken)  # noqa: B023
        tab.act("train", "pause")
        tab.work()
    for ids, step in ("a", 1), ("b", 2), ("copy a", 1), ("new", 2):
        assert f"Step {step} of 6" in in_tab(tab, ids).words("training_run")
    in_tab(tab, "copy a").act("train", "on")
    tab.work()
    assert studio.current().is_done and studio.current().recipe.text.start.startswith("a")
    assert "Step 1 of 6" in in_tab(tab, "a").words("training_run")


def test_only_the_latest_runs_are_kept(tab, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_RUNS", 2)
    tab.choose(steps=1)
    for id in "abac":
        in_tab(tab, id).train()
    assert sorted(tab.kept("training-run")) == ["training-run-a", "training-run-c"]


def test_the_page_says_when_nothing_can_be_stored(tab):
    tab.is_storage_blocked = True
    tab.give(TEXT.encode())
    tab.train()
    for figure in ("training_text", "training_run", "own_models"):
        assert "will not store" in tab.words(figure)


@pytest.mark.parametrize("kept", [b"\xff", b"[]", b'{"version": 1}', json.dumps({"version": 2}).encode()])
def test_what_cannot_be_read_from_storage_is_passed_over(tab, kept):
    tab.storage = {"training-run": kept, "training-shelf": kept}
    assert "Press Start" in tab.words("training_run")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "mine.txt is empty"),
        (b"%PDF-1.7\n", "PDF"),
        ("café au lait".encode("latin-1"), "not UTF-8"),
        (b"a" * (MOST_BYTES + 1), "20 MB"),
    ],
    ids=["empty", "pdf", "latin-1", "large"],
)
def test_a_bad_file_is_refused_by_its_cause_and_the_earlier_text_stays(tab, data, cause):
    tab.give(TEXT.encode(), "good.txt")
    assert cause in tab.give(data)["refusal"]
    assert "good.txt" in tab.words("training_text")


def test_what_cannot_be_trained_is_refused_and_the_earlier_run_stays(tab):
    tab.train()
    earlier = studio.current()
    tab.choose(text="own")
    assert "Paste or drop" in tab.act("train", "anew")["refusal"]
    tab.give(b"too short")
    assert "too short for a context of 16" in tab.act("train", "anew")["refusal"]
    tab.choose(text="fables", layers=4, heads=8, width=128, context=128, batch=32)
    assert "MB of memory" in tab.act("train", "anew")["refusal"]
    assert studio.current() is earlier
    assert "with the settings that it began with" in tab.words("training_run")


def test_a_bom_crlf_and_loose_accents_give_the_same_model(tab):
    untidy = "\ufeff" + unicodedata.normalize("NFD", TEXT).replace("\n", "\r\n")
    names = set()
    for file, text in (("a.txt", TEXT), ("b.txt", untidy)):
        tab.give(text.encode(), file)
        tab.train()
        names.add(tab.model)
    assert len(names - {"tiny"}) == len(names) == 1


def test_merges_stop_when_pairs_run_out_and_an_unseen_character_is_shown_as_skipped(tab):
    tab.give(b"ab " * 200)
    tab.choose(tokenizer="bpe")
    tab.train()
    assert len(models.load(tab.model).tokenizer.vocabulary) < 8
    tab.act("type-text", value="ab z")
    assert "<s>z</s>" in tab.send(regions=["flags"])["regions"]["flags"]


@pytest.mark.parametrize("how", ["on", "step"])
@pytest.mark.parametrize("rate", [100, 1000])
def test_a_wild_rate_diverges_and_the_last_good_weights_are_kept(tab, how, rate):
    tab.choose(rate=rate)
    tab.act("train", how)
    tab.work()
    for _ in range(2):
        assert "diverged at step 1" in words(of_class(tab.figure("training_run"), "trouble")[0])
        assert "↑" in tab.words("training_run")
        assert (steps(), tab.model) == ([0], "tiny")
        assert studio.current().checkpoints[0].held_out_loss < 4
        tab.new_worker()


@pytest.mark.parametrize(
    "text", ["a" * 300, "鬱 한글 👩🏽‍🔬 " * 40, "<img src=x onerror=1> {{7*7}} %(x)s " * 20]
)
@pytest.mark.parametrize("tokenizer", ["char", "word"])
def test_odd_texts_train_and_stay_text(tab, text, tokenizer):
    tab.give((text if " " in text or tokenizer == "char" else " ".join(text)).encode(), "<img src=x>.txt")
    tab.choose(tokenizer=tokenizer, steps=2)
    tab.train()
    assert tab.model.startswith("own-")
    for name in ("training_text", "training_run", "training_samples", "own_models"):
        drawn = tab.figure(name)
        assert not drawn.findall(".//img") + having(drawn, "onerror")
    assert "<img src=x>.txt" in tab.words("own_models")


def test_a_text_is_stored_only_while_it_is_chosen_or_a_run_needs_it(tab):
    tab.give(TEXT.encode())
    tab.act("train", "step")
    tab.work()
    for more in ("!", "?"):
        tab.give((TEXT + more).encode())
    assert len(tab.kept("training-text")) == 2
    tab.train()
    assert len(tab.kept("training-text")) == 1


def test_settings_are_checked_when_typed_and_passed_over_when_a_link_mangles_them(tab):
    for name, typed in [("rate", "0"), ("rate", "abc"), ("steps", "1e9"), ("width", "17"), ("colour", "1")]:
        assert "refusal" in tab.act("set-training", name, typed)
    tab.choose(rate="0,5")
    assert chosen_settings(read_link(tab.link).fields).rate == 0.5
    assert chosen_settings(read_link(fields(**dict.fromkeys(SMALL, "-1"))).fields) == USUAL
    tab.act("usual-training")
    assert chosen_settings(read_link(tab.link).fields) == USUAL


def test_words_are_found_whole_across_the_portions_of_a_long_text(monkeypatch):
    monkeypatch.setattr(checkpoint, "PORTION", 7)
    assert finish(checkpoint.words_of('"Hello, wonderful World!" café_2')) == {
        "hello",
        "wonderful",
        "world",
        "café",
    }


def test_a_run_carries_on_when_the_reader_runs_code_of_their_own(tab):
    tab.act("train", "on")
    tab.work(until=lambda: studio.current().step == 3)
    with rewritten({"forward.relu": "def relu(x):\n    return x\n"}):
        tab.work()
    assert steps()[-1] == 6 and tab.model.startswith("own-")
