"""`--model`: names, shards and the cache."""

import gzip
import json
import random

import pytest

from site_builder import models
from site_builder.errors import BuildError
from site_builder.models import pack_models
from site_builder.site_models import SiteModels, as_script
from tests.tinylm.checkpoints.samples import GPT2, LLAMA, files_for, write
from tests.tinylm.checkpoints.test_files import POINTER, SEVEN_BILLION
from tests.tinylm.checkpoints.test_packed import packed_files
from tinylm.lab.models import HUB_OFFERS, NAME

FILES = files_for(GPT2)


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    monkeypatch.setenv("TINYLM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def carried(script):
    """What the shell makes of a shard. JSON's strings are a subset of JavaScript's."""
    units = iter(json.loads(script.decode("utf-16").partition("=")[2], strict=False))
    text = "".join(chr(ord(next(units)) ^ 0x4000) if unit == "~" else unit for unit in units)
    return text.encode("utf-16-le", "surrogatepass")


def test_a_script_carries_any_bytes_in_little_more_room():
    every_pair = b"".join(unit.to_bytes(2, "little") for unit in range(1 << 16))
    data = every_pair + random.Random(0).randbytes(100_001)
    script = as_script(data)
    assert carried(script) == data + b"\0"
    assert script.decode("utf-16").count("\n") == 1 and "\r" not in script.decode("utf-16")
    assert len(script) < len(data) * 1.04


def test_the_shards_join_to_the_packed_files_and_the_menu_states_their_size(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "SHARD_BYTES", 50_000)
    site = SiteModels(pack_models([str(write(tmp_path / "run", FILES | {"resume.tinylm": b"private"}))]))
    first, *others = site.manifest()["offers"]
    joined = {
        file: b"".join(gzip.decompress(carried(site.files[s["url"]])[: s["holds"]]) for s in shards)
        for file, shards in first["files"].items()
    }
    assert joined | {"model.safetensors": FILES["model.safetensors"]} == packed_files(FILES)
    assert len(first["files"]["weights.packed"]) == 4
    assert first["size"] == sum(map(len, site.files.values()))
    assert [offer["name"] for offer in others] == [offer.name for offer in HUB_OFFERS]


@pytest.mark.parametrize(
    ("folder", "name"),
    [("run-2", "run-2"), ("_My é#1", "My-1"), ("模型", "model"), ("<img src=x>", "img-src-x")],
)
def test_a_folder_goes_by_its_own_name(tmp_path, folder, name):
    write(tmp_path / folder, FILES)
    (model,) = pack_models([f"./{folder}/", str(tmp_path / folder)])
    assert (model.name, model.title) == (name, folder)
    assert NAME.fullmatch(name)


def test_packing_is_done_once_until_a_file_changes(tmp_path, monkeypatch):
    before = pack_models([str(write(tmp_path / "run", FILES))])
    with monkeypatch.context() as patch:
        patch.setattr(models, "_shards", None)
        assert pack_models(["run"]) == before
    write(tmp_path / "run", files_for(LLAMA))
    assert pack_models(["run"])[0].files != before[0].files


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (["tiny"], "already has a model called tiny"),
        (["run", "old/run"], "both be called run"),
        (["./gone/away"], "no folder"),
        (["pointer"], "--model pointer: model.safetensors is only a Git LFS pointer"),
        (["large"], "6,738,415,616 parameters"),
    ],
)
def test_what_cannot_be_packed_is_named(tmp_path, given, words):
    (tmp_path / "old").mkdir()
    large = {"config.json": json.dumps(SEVEN_BILLION).encode()}
    folders = {
        "run": FILES,
        "old/run": FILES,
        "pointer": FILES | {"model.safetensors": POINTER},
        "large": large,
    }
    for folder, files in folders.items():
        write(tmp_path / folder, files)
    with pytest.raises(BuildError, match=words):
        pack_models(given)
