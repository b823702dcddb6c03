"""The changes to a figure with a state of its own travel with the reader's."""

from base64 import b64encode

import pytest

from tests.tinylm.lab.drawn import environment
from tinylm.lab import limits
from tinylm.lab.link import read_link
from tinylm.lab.session import Session

MINE, ORIGINAL = "model=tiny&text=mine&v=2", "text=the+cat"
FIGURE = {"place": "one.3", "original": ORIGINAL}


def send(link, do="", value="", **request):
    action = do and {"do": do, "name": "", "value": value}
    return Session(environment()).answer({"link": link, "page": "index", "action": action, **request})


@pytest.fixture
def link():
    reply = send(MINE, "type-text", "a&b=c%20é", **FIGURE)
    assert reply["changed"] and reply["text"] == read_link(reply["shown"]).text == "a&b=c%20é"
    return reply["link"]


def test_a_shared_link_and_a_saved_file_hold_both_states(link):
    ways = send(link, query={"for": "share", "value": "one.html"})["answer"]
    opened = send("", "open-file", b64encode(ways["file"].encode()).decode())["link"]
    for each in ways["link"], opened:
        assert (send(each)["text"], send(each, **FIGURE)["text"]) == ("mine", "a&b=c%20é")
    assert read_link(send(link)["shown"]) == read_link(MINE)


def test_a_figure_that_is_as_it_began_leaves_nothing_in_the_link(link):
    assert send(MINE, **FIGURE)["link"] == send(link, "open-link", ORIGINAL, **FIGURE)["link"] == MINE


def test_a_figure_that_the_teacher_has_changed_starts_afresh(link):
    assert send(link, place="one.3", original="text=dog")["text"] == "dog"


def test_a_damaged_state_is_reported_and_costs_nothing_else(link):
    reply = send(link.replace("text%3D", "txet%3D"), **FIGURE)
    assert "txet" in reply["notice"]
    assert (reply["text"], reply["link"]) == ("the cat", MINE)


def test_one_figure_too_many_is_refused(link, monkeypatch):
    monkeypatch.setattr(limits, "PLACES", 1)
    reply = send(link, "type-text", "dog", place="one.9", original=ORIGINAL)
    assert "at most 1" in reply["refusal"]
    assert (reply["text"], reply["link"]) == ("the cat", link)


def test_figures_cannot_make_the_readers_own_link_too_long_to_open():
    first = send("", "type-text", "鬱" * 10_000, place="one.5", original=ORIGINAL)
    second = send(first["link"], "type-text", "鬱" * 10_000, place="one.9", original=ORIGINAL)
    assert "refusal" not in first and "too much text" in second["refusal"]
    assert second["link"] == first["link"]
