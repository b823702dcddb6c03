"""The three files of a trained model."""

import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import tinylm
from site_builder.folders import write_folder
from tests.tinylm.training.examples import SMALL, TEXT, trainer
from tinylm.learned import from_files, to_files
from tinylm.learned.tokenizers import MergingTokenizer
from tinylm.training import untrained


@pytest.mark.parametrize(
    "changes", [{"tied": True}, {"tokenizer": "word", "words": 5}, {"tokenizer": "bpe"}], ids=str
)
def test_a_folder_opens_as_the_model_that_was_saved(changes, tmp_path):
    model = trainer(steps=3, **changes).run()
    write_folder(tmp_path, to_files(model))
    opened, text = tinylm.load(tmp_path), "The café, ⟨rare⟩ dog\n"
    assert opened.tokenizer.split(text) == model.tokenizer.split(text)
    assert opened.labels.prompt == model.labels.prompt
    assert TEXT.lower().startswith(opened.labels.prompt.lower()[:3]) and opened.labels.prompt
    np.testing.assert_array_equal(opened.run([1, 2, 3])["logits"], model.run([1, 2, 3])["logits"])
    assert to_files(opened) == to_files(model)


@pytest.mark.parametrize(("half", "dtype"), [(False, np.float32), (True, np.float16)])
def test_the_safetensors_library_reads_our_weights_and_we_read_its(half, dtype):
    model = trainer().model
    files = to_files(model, half=half)
    theirs = safetensors.numpy.load(files["model.safetensors"])
    ours = from_files("x", files | {"model.safetensors": safetensors.numpy.save(theirs)}).weights
    assert theirs.keys() == model.weights.keys()
    for name, weight in model.weights.items():
        np.testing.assert_array_equal(theirs[name], weight.astype(dtype), strict=True)
        np.testing.assert_array_equal(ours[name], theirs[name])


def test_a_folder_of_version_1_still_opens():
    model = tinylm.load(Path(__file__).with_name("version_1"))
    assert model.tokenizer.decode(model.generate(model.tokenizer.encode("one two"), 3)) == " three\none"


@pytest.mark.parametrize(
    ("old", "new", "part"), [('"é"', '"e\u0301"', "tokens"), ('["t", "h"]', '["T", "h "]', "merges")]
)
def test_a_tokenizer_whose_tokens_could_never_be_met_is_refused(old, new, part):
    files = to_files(untrained(MergingTokenizer("éth", [("t", "h")]), SMALL))
    files["tokenizer.json"] = files["tokenizer.json"].replace(old.encode(), new.encode())
    with pytest.raises(tinylm.InputError, match=f"damaged .at “{part}”"):
        from_files("x", files)


@pytest.mark.parametrize(
    ("file", "changes", "code"),
    [
        ("config.json", {"version": 2}, "file_too_new"),
        ("config.json", {"width": 32}, "wrong_shape"),
        ("config.json", {"layers": 2}, "missing_tensor"),
        ("config.json", {"layers": 10**9}, "model_too_large"),
        ("config.json", {"heads": 3}, "bad_setting"),
        ("config.json", {"prompt": 3}, "bad_setting"),
        ("tokenizer.json", {"version": 2}, "file_too_new"),
        ("tokenizer.json", {"kind": "other"}, "tokenizer_mangled"),
        ("tokenizer.json", {"tokens": ["a", 1]}, "tokenizer_mangled"),
        ("tokenizer.json", {"merges": [["a"]]}, "tokenizer_mangled"),
        ("tokenizer.json", {"merges": []}, "tokenizer_mangled"),
    ],
    ids=str,
)
def test_a_file_that_does_not_fit_is_refused(file, changes, code):
    files = to_files(trainer(tokenizer="bpe").model)
    files[file] = json.dumps(json.loads(files[file]) | changes).encode()
    with pytest.raises(tinylm.InputError) as caught:
        from_files("x", files)
    assert caught.value.code == code
