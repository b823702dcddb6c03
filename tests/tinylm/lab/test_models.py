"""Links, files and services around models that the shell brings."""

import json
import weakref
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

import tinylm
from site_builder.templates import PAGES, site_environment
from tests.tinylm.checkpoints.samples import GPT2, files_for, write
from tinylm.addresses import Address
from tinylm.checkpoints import packed
from tinylm.checkpoints.sources import locate
from tinylm.checkpoints.streams import pulled
from tinylm.errors import InputError
from tinylm.lab import models, supplies
from tinylm.lab.changes import whole_text, with_model
from tinylm.lab.link import read_link, write_link
from tinylm.lab.models import stock
from tinylm.lab.saved import file_name, read_file, write_file
from tinylm.lab.session import Session

NAME = "someone/small"
FILES = files_for(GPT2)


@pytest.fixture(autouse=True)
def nothing_brought(monkeypatch):
    monkeypatch.setattr(models, "_brought", {})
    monkeypatch.setattr(models, "_tokenizers", {})
    monkeypatch.setattr(stock, "_stock", None)


@pytest.fixture
def model(tmp_path):
    return replace(tinylm.load(write(tmp_path / "small", FILES)), name=NAME)


@pytest.fixture(scope="module")
def environment():
    return site_environment()


def wanted(function, *given):
    with pytest.raises(supplies.Wanted) as caught:
        function(*given)
    return caught.value.kind, caught.value.name


@pytest.mark.parametrize("name", [NAME, "my-run~0123abcd"])
def test_a_link_to_a_real_model_asks_the_shell_for_it(name):
    assert wanted(read_link, f"model={name}") == ("model", name)


@pytest.mark.parametrize("name", ["huge", "a/b/c", "../a", "a/b?c", "a~1", "é/a", "a/" + "b" * 200, ""])
def test_any_other_name_is_refused_and_never_asked_for(name):
    with pytest.raises(InputError) as refusal:
        models.load(name)
    assert refusal.value.code == "unknown_model"


def test_a_folder_is_known_by_its_name_in_the_site_that_holds_it():
    with stock.stocked([models.Offer("class", "class", 1, 1, 1)]):
        assert wanted(models.load, "class") == ("model", "class")


def test_edits_to_a_model_that_is_not_loaded_survive_links_and_files():
    experiment = read_link(f"model=tiny&edit={NAME}:embedding:1,2,0.5&needs=a/b:{'0' * 16}")
    assert experiment.edits == {NAME: {Address("embedding", (1, 2)): 0.5}}
    assert read_link(write_link(experiment)) == read_file(write_file(experiment).encode()) == experiment
    assert with_model(experiment, "readable").edits == experiment.edits


def test_they_are_checked_when_it_arrives(model):
    experiment = read_link(f"edit={NAME}:embedding:1,2,0.5;999,0,1&edit={NAME}:nothing:0,1")
    models.add(model)
    assert with_model(experiment, NAME).own_edits == {Address("embedding", (1, 2)): 0.5}


def test_written_bytes_join_into_characters_and_no_space_is_trimmed(model):
    models.add(model)
    written = ",".join(map(str, model.tokenizer.encode("鬱 ")))
    assert whole_text(read_link(f"model={NAME}&text=+a+&written={written}")) == " a 鬱 "


def test_a_saved_file_has_no_slash_in_its_name():
    assert file_name("openai-community/gpt2", "0123456789") == "tinylm-gpt2-01234567.json"


def feed(session, task, files):
    """What the shell does. Returns the last reply, and the packed weights."""
    output = b""
    reply = session.answer({"service": "begin-reading", "value": task})
    while file := reply.get("answer", {}).get("open"):
        reply = session.answer({"service": "file-found" if file in files else "file-absent", "value": task})
        for data in (files[file], b"") if file in files else ():
            step = reply.get("answer", {})
            if step.get("isDone") is False and not step["open"]:
                reply = session.answer({"service": "feed-file", "value": task}, data)
    if reply.get("answer", {}).get("output"):
        output = session.answer({"service": "take-packed", "value": task})["answer"]
    session.answer({"service": "end-reading", "value": task})
    return reply, output


def test_the_shell_can_bring_a_model_and_free_it(environment, model):
    session = Session(environment)
    request = {"link": f"model={NAME}&text=at", "page": "attention", "whole": True, "regions": ["next"]}
    assert session.answer(request)["wants"] == {"kind": "model", "name": NAME}
    _, weights = feed(session, f"pack {NAME}", FILES)
    feed(session, f"open {NAME}", FILES | {packed.PACKED: weights})
    best = model.run([256])["logits"][-1].argmax()
    assert f'"><li data-token="{best}"' in session.answer(request)["regions"]["next"]
    for page in PAGES:  # no figure may keep the model in a cache of its own
        assert "whole" in session.answer(request | {"page": page, "link": f"model={NAME}&text=a+cat+sat"})
    table = weakref.ref(models.load(NAME).weights["embedding"])
    session.answer({"link": "model=tiny", "page": "index"})
    session.answer({"service": "release-models", "value": "tiny"})
    assert table() is None


@pytest.mark.parametrize("pages", [PAGES, []], ids=["in use", "in a new worker"])
def test_a_model_makes_room_before_the_next_is_opened(environment, pages, monkeypatch):
    session = Session(environment)
    files = FILES | {packed.PACKED: feed(session, f"pack {NAME}", FILES)[1]}
    feed(session, f"open {NAME}", files)
    link = f"model={NAME}&text=c&written=256"
    for page in pages:
        link = session.answer({"link": link, "page": page, "whole": True})["link"]
    table = weakref.ref(models.load(NAME).weights["embedding"])
    action = {"do": "use-model", "name": "", "value": "other/one"}
    request = {"link": link, "page": "index", "action": action}
    assert session.answer(request)["wants"]["name"] == "other/one"
    session.answer({"service": "release-models", "value": "other/one"})
    assert table() is None
    feed(session, "open other/one", files)
    with monkeypatch.context() as patch:  # drawing may want something too, and then the request comes again
        patch.setattr("tinylm.lab.session.Page", Mock(side_effect=supplies.Wanted("part", "rest")))
        assert session.answer(request)["wants"]["name"] == "rest"
    assert session.answer(request)["link"] == "model=other/one&text=cat&v=2"


def test_running_out_of_memory_leaves_the_model_in_use(environment, model, monkeypatch):
    models.add(model)
    session = Session(environment)
    _, weights = feed(session, "pack other/one", FILES)
    monkeypatch.setattr(packed, "fill", lambda *_: np.empty(2**60, np.uint8))
    reply, _ = feed(session, "open other/one", FILES | {packed.PACKED: weights})
    assert reply["answer"] == {"lacksMemory": True}
    assert (models.at_hand("other/one"), models.at_hand(NAME)) == (None, model)


def test_a_reading_starts_over_after_a_late_import(environment, monkeypatch):
    def late(config):
        monkeypatch.setattr(packed, "plan_for", plan_for)
        raise supplies.Wanted("part", "rest")

    plan_for, session = packed.plan_for, Session(environment)
    monkeypatch.setattr(packed, "plan_for", late)
    for service, data in (("begin-reading", b""), ("file-found", b""), ("feed-file", FILES["config.json"])):
        session.answer({"service": service, "value": "pack"}, data)
    assert session.answer({"service": "feed-file", "value": "pack"})["wants"]["name"] == "rest"
    again = session.answer({"service": "feed-file", "value": "pack"})["answer"]
    assert (again["isNew"], again["open"]) == (True, "config.json")


def test_a_tokenizer_is_absent_until_the_reader_has_fetched_it(environment):
    offer, session = models.HUB_OFFERS[0], Session(environment)
    assert models.tokenizer(offer.name) is None
    session.answer(
        {"service": "stock-offers", "value": json.dumps([offer._asdict() | {"has_tokenizer": True}])}
    )
    assert wanted(models.tokenizer, offer.name) == ("tokenizer", offer.name)
    feed(session, f"tokenizer {offer.name}", {"tokenizer.json": FILES["tokenizer.json"]})
    assert models.tokenizer(offer.name).encode("at") == [256]


def check_offer(offer):
    open_file, sizes = locate(offer.name), []
    for file in ("tokenizer.json", "config.json", "model.safetensors"):
        with open_file(file) as stream:
            sizes.append(stream.seek(0, 2))
    parameters = pulled(packed.Packing().read_plan(), open_file).parameters
    assert (offer.size, offer.tokenizer_size, offer.parameters) == (sum(sizes), sizes[0], parameters)


def test_the_menu_states_the_true_size():
    check_offer(models.offer("EleutherAI/pythia-14m"))
