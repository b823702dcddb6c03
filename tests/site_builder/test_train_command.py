"""`tinylm train`, as a user runs it."""

import re
import signal
import unicodedata

import numpy as np
import pytest
from click.testing import CliRunner

import tinylm
from site_builder import train_command
from site_builder.cli import main
from site_builder.folders import read_folder, write_folder
from tests.tinylm.training.examples import TEXT
from tinylm.training import Trainer, measure
from tinylm.training.batches import in_order

SIZES = ["--layers=1", "--heads=2", "--width=16", "--context=12", "--batch=4", "--steps=20", "--rate=0.02"]
DATA = TEXT.encode()
FILES = {"config.json", "tokenizer.json", "model.safetensors"}


@pytest.fixture
def train(tmp_path):
    def run(*options, out="model", texts=(DATA,)):
        write_folder(tmp_path, {f"{i}.txt": text for i, text in enumerate(texts)})
        files = [str(tmp_path / f"{i}.txt") for i in range(len(texts))]
        command = ["train", *files, "--out", str(tmp_path / out), *SIZES, *options]
        return CliRunner().invoke(main, command, catch_exceptions=False)

    return run


@pytest.mark.parametrize("tokenizer", ["char", "word", "bpe"])
def test_it_reports_saves_and_ends_with_the_loss_on_the_last_tenth(train, tmp_path, tokenizer):
    result = train("--tokenizer", tokenizer)
    assert result.exit_code == 0
    assert re.search(r"step 10/20 +training [\d.]+ +held out [\d.]+ +\d\d:\d\d left\n    .*\w", result.output)
    assert read_folder(tmp_path / "model").keys() == FILES
    model = tinylm.load(tmp_path / "model")
    cut = re.compile(r"\s" if tokenizer != "char" else "").search(TEXT, len(TEXT) * 9 // 10).start()
    loss = measure(model, in_order(np.array(model.tokenizer.encode(TEXT[cut:])), 12, 4))
    assert result.output.splitlines()[-1] == f"validation loss {loss:.3f}"


def test_files_are_joined_line_to_line(train, tmp_path):
    first, second = TEXT.encode().split(b"\n", 1)
    train(out="whole")
    train(out="parts", texts=[first, b"\xef\xbb\xbf" + second])
    assert read_folder(tmp_path / "parts") == read_folder(tmp_path / "whole")


def test_a_bom_crlf_and_loose_accents_give_the_same_model(train, tmp_path):
    train(out="clean")
    train(out="messy", texts=[unicodedata.normalize("NFD", TEXT).replace("\n", "\r\n").encode("utf-8-sig")])
    assert read_folder(tmp_path / "messy") == read_folder(tmp_path / "clean")


@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_keeps_a_model_and_resume_finishes_it(train, tmp_path, monkeypatch, kind):
    step = Trainer.step

    def interrupted(trainer):
        if trainer.steps_done == 6:
            signal.raise_signal(kind)
        return step(trainer)

    with monkeypatch.context() as patched:
        patched.setattr(Trainer, "step", interrupted)
        stopped = train()
    assert (stopped.exit_code, "Stopped at step 7" in stopped.output) == (130, True)
    assert tinylm.load(tmp_path / "model").generate([0], 2)
    assert "--resume" in train().output
    assert "--seed 0, which cannot change" in train("--resume", "--seed=1").output
    assert "another text" in train("--resume", texts=[TEXT.encode()[9:]]).output
    assert train("--resume").exit_code == train(out="unbroken").exit_code == 0
    assert read_folder(tmp_path / "model") == read_folder(tmp_path / "unbroken")
    assert "no unfinished run" in train("--resume").output


def test_it_never_destroys_what_a_folder_holds(train, tmp_path):
    write_folder(tmp_path, {"model/notes.txt": b"mine", "other/config.json": b"{}"})
    assert train().exit_code == 0
    before = read_folder(tmp_path)
    assert "--overwrite" in train("--seed=1").output
    assert "not made by tinylm" in train("--overwrite", out="other").output
    assert "not a folder" in train(out="0.txt").output
    assert "Could not save" in train(out="0.txt/model").output
    assert read_folder(tmp_path) == before
    assert train("--seed=1", "--overwrite").exit_code == 0
    changed = {name for name, data in read_folder(tmp_path).items() if before[name] != data}
    assert changed == {"model/config.json", "model/model.safetensors"}


def test_divergence_is_said_and_leaves_a_usable_model(train, tmp_path):
    result = train("--rate=100")
    assert (result.exit_code, "diverged" in result.output) == (1, True)
    assert abs(tinylm.load(tmp_path / "model").run([0])["logits"]).max() < 5


@pytest.mark.parametrize(
    ("options", "text", "words"),
    [
        ([], b"", "0.txt is empty"),
        ([], b"%PDF-1.4", "0.txt is not plain text, but PDF"),
        ([], "café au lait".encode("latin-1"), "0.txt is not UTF-8"),
        ([], b"short", "too short"),
        ([], b"a" * 10_001, "over the limit"),
        (["--heads=5"], b"", "among 5 heads"),
        (["--steps=0"], b"", "steps must be from 1"),
        (["--batch=4096", "--context=4096", "--layers=48"], b"", "MB of memory"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named_and_nothing_is_written(train, tmp_path, monkeypatch, options, text, words):
    monkeypatch.setattr(train_command, "LARGEST_TEXT", 10_000)
    result = train(*options, texts=[text])
    assert (result.exit_code, words in result.output) == (1, True)
    assert not (tmp_path / "model").exists()


def test_a_sample_cannot_command_the_terminal(train):
    assert "\a" not in train(texts=[b"\x1b]0;\a" * 50]).output
