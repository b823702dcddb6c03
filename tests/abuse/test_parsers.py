"""Damaged input either works or is refused in words, quickly. tests/heavy tries many more seeds."""

import json
import time

import pytest

from site_builder.errors import CourseError
from site_builder.lessons import compile_lesson
from site_builder.typed_toml import read_toml
from tests.abuse import caps, parsers
from tests.tinylm.checkpoints.samples import GPT2, files_for
from tests.tinylm.checkpoints.test_packed import code_of, packed_files
from tests.tinylm.lab.families import bring_family
from tinylm.checkpoints.packed import PACKED, Packing, read_packed
from tinylm.errors import InputError
from tinylm.fast import Packed, packed
from tinylm.lab import models
from tinylm.lab.link import read_link


@pytest.mark.parametrize("name", parsers.PARSERS)
def test_damaged_input_works_or_is_refused(name):
    parsers.assert_withstands(name, range(15))


def spin():
    while True:
        time.process_time()


def refuse():
    raise CourseError("x" * 5000, "")


@pytest.mark.parametrize(("fault", "named"), [(spin, "TooSlow"), (refuse, "long"), ({}.popitem, "KeyError")])
def test_the_check_can_fail(fault, named, monkeypatch):
    monkeypatch.setattr(caps, "CPU_SECONDS", 0.05)
    assert named in parsers.outcome(lambda files: fault(), {}, "")


def test_a_message_quotes_little_and_can_be_printed():
    for error in InputError("file_mangled", part="\ud83d" * 10**5), CourseError("a.md", "\ud83d" * 10**5):
        assert len(str(error).encode()) < 500


def test_millions_of_narrow_layers_are_refused():
    narrow = json.dumps(GPT2 | {"n_embd": 1, "n_head": 1, "n_layer": 10**7}).encode()
    with caps.capped():
        assert code_of(Packing().read(), files_for(GPT2) | {"config.json": narrow}) == "too_many_layers"


def test_a_number_too_long_for_python_is_damage(tmp_path):
    assert code_of(Packing().read(), {"config.json": b'{"n_layer": %s}' % (b"9" * 5000)}) == "bad_json"
    for value in ("9" * 5000, "[" * 5000):
        (tmp_path / "site.toml").write_text(f"version = {value}")
        with pytest.raises(CourseError):
            read_toml(tmp_path / "site.toml")


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [(b"[264, 32]", b"[32, 264]"), (b"[264, 32]", b"[9999999]"), (b'"<f4"', b'"<i4"'), (b'"<f4"', b'"|O8"')],
)
def test_a_packed_weight_must_be_what_the_config_calls_for(sound, damaged):
    files = packed_files(files_for(GPT2))
    assert (
        code_of(read_packed(""), files | {PACKED: files[PACKED].replace(sound, damaged, 1)}) == "not_packed"
    )


def test_a_link_with_many_edits_reads_a_packed_weight_once_for_each_field(monkeypatch):
    name, reads, read = bring_family("gpt2"), [], Packed.__getitem__
    models.add(packed(models.load(name)))
    monkeypatch.setattr(Packed, "__getitem__", lambda *given: reads.append(1) or read(*given))
    rows = (";".join(f"{row},{column},7" for column in range(32)) for row in range(20))
    link = f"model={name}" + "".join(f"&edit={name}:embedding:{cells}" for cells in rows)
    assert len(read_link(link).own_edits) == 640
    assert len(reads) == 20


@pytest.mark.parametrize(("formula", "cause"), [("[" * 22, "brackets open"), ("x" * 3001, "characters long")])
def test_a_formula_that_would_stall_the_converter_is_refused(formula, cause):
    with pytest.raises(CourseError, match=cause):
        compile_lesson(f"---\ntitle: Mine\n---\n\nSo ${formula}$.\n")
