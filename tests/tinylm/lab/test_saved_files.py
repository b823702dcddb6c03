"""Experiments as files, and the choice between a link and a file."""

import json
from base64 import b64encode
from dataclasses import replace

import pytest
from hypothesis import given

from tests.tinylm.lab.drawn import act
from tests.tinylm.lab.experiments import SEEDED, experiments
from tinylm import Address, InputError
from tinylm.lab import limits
from tinylm.lab.experiment import Experiment
from tinylm.lab.link import read_link
from tinylm.lab.saved import FORMAT, needed_file, read_file, ways_to_share, write_file

ADDRESS = "https://example.org/course/attention.html"
SMALL = Experiment(text="the “cat” 鬱\r\n", edits={"tiny": {Address("embedding", (1, 0)): 0.1}})
MANY = {Address("embedding", (row, column)): (row + 1) / 97 for row in range(30) for column in range(9)}
LARGE = Experiment("readable", "the dog", edits={"readable": MANY}, token=0)


def opened(experiment, text):
    return act(experiment, "open-file", value=b64encode(text.encode()).decode())


def file_with(**changes):
    return json.dumps(json.loads(write_file(SMALL)) | changes).encode()


@SEEDED
@given(experiments)
def test_a_file_holds_the_whole_experiment(experiment):
    assert opened(SMALL, write_file(experiment)) == experiment


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_saved_again_by_an_editor_opens(encoding):
    assert read_file(write_file(SMALL).replace("\n", "\r\n").encode(encoding)) == SMALL


def test_a_cut_anywhere_is_noticed():
    data = write_file(SMALL).strip().encode()
    for end in range(len(data)):
        with pytest.raises(InputError) as raised:
            read_file(data[:end])
        assert raised.value.code == "file_broken" or FORMAT.encode() not in data[:end]


REFUSED = {
    "is empty": [b"", b" \r\n"],
    "too large": [b"x" * (limits.FILE_BYTES + 1)],
    "not an experiment": [b"%PDF-1.7\n\xe2\xe3", b"[]", b'{"cells": []}', b"[" * 100_000, b"9" * 5000],
    "newer version": [file_with(version=2, link=None), file_with(link="model=new&v=3")],
    "at “version”": [file_with(version="one"), file_with(version=0)],
    "at “format”": [file_with(format="tinylm")],
    "at “link”": [file_with(link=7), file_with(link=""), file_with(link="until=v&seed=1")],
    "at “seed=x”": [file_with(link="seed=x")],
    "no model called “gone”": [file_with(link="model=gone")],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    for data in REFUSED[cause]:
        with pytest.raises(InputError, match=cause):
            read_file(data)


def test_a_small_experiment_is_a_link():
    ways = ways_to_share(SMALL, ADDRESS)
    assert not ways.needs_file
    assert read_link(ways.link) == SMALL


def test_the_limit_counts_the_whole_address():
    room = limits.SHARED_LINK_CHARACTERS - len(f"{ADDRESS}#model=tiny&text=&v=1")
    assert ways_to_share(Experiment(text="a" * room), ADDRESS).link
    too_long = Experiment(text="a" * (room + 1))
    ways = ways_to_share(too_long, ADDRESS)
    assert ways.link is None
    assert opened(SMALL, ways.file) == too_long


def test_edits_to_a_model_that_is_not_on_view_do_not_call_for_a_file():
    ways = ways_to_share(replace(SMALL, edits={**SMALL.edits, "readable": MANY}), ADDRESS)
    assert not ways.needs_file
    assert read_link(ways.link) == SMALL


def test_a_short_link_is_completed_by_its_file_and_no_other():
    ways = ways_to_share(LARGE, ADDRESS)
    waiting = read_link(ways.link)
    assert ways.needs_file and not waiting.edits
    assert needed_file(waiting) == ways.file_name
    nearly = act(LARGE, "nudge-weight", "embedding:0,0", "0.000001")
    for other in nearly, SMALL:
        with pytest.raises(InputError, match=ways.file_name):
            opened(waiting, write_file(other))
    assert opened(waiting, ways.file) == LARGE


def test_one_file_completes_every_link_to_its_weights():
    later = replace(LARGE, text="the birds", token=None)
    assert opened(read_link(ways_to_share(later, ADDRESS).link), write_file(LARGE)) == later


def test_doing_without_the_file_keeps_the_rest():
    waiting = read_link(ways_to_share(LARGE, ADDRESS).link)
    assert act(waiting, "do-without-file") == replace(LARGE, edits={})
