import pytest

from tests.tinylm.lab.drawn import environment, having, tree
from tinylm.lab.experiment import Experiment
from tinylm.lab.link import read_link, write_link
from tinylm.lab.session import Session

DEFAULT = write_link(Experiment())


def answer(link, do=None, name="", value="", session=None):
    action = do and {"do": do, "name": name, "value": value}
    request = {"link": link, "page": "tokens", "action": action, "regions": ["next"]}
    return (session or Session(environment())).answer(request)


def test_an_action_gives_a_new_link_and_the_regions_asked_for():
    reply = answer("", "type-text", value="the dog ran on the")
    assert read_link(reply["link"]).text == reply["text"] == "the dog ran on the"
    assert having(tree(reply["regions"]["next"]), "data-token")[0].get("data-token") == "7"


@pytest.mark.parametrize(("do", "changed"), [("add-next", True), ("select", False)])
def test_only_work_counts_as_a_change(do, changed):
    assert answer("", do, value="1")["changed"] is changed


def test_a_refusal_leaves_everything_as_it_was():
    reply = answer(DEFAULT, "set-sampling", "temperature", "-1")
    assert "out of range" in reply.pop("refusal")
    assert reply == answer(DEFAULT)


def test_a_mangled_link_gives_the_default_page_with_a_notice():
    reply = answer("text=dog&token=x")
    assert "token=x" in reply.pop("notice")
    assert reply == answer(DEFAULT)


def test_cutting_a_long_text_is_announced():
    assert "10,000" in answer("", "type-text", value="cat " * 250_000)["notice"]


def test_an_answer_does_not_depend_on_earlier_requests():
    used = Session(environment())
    for link in ("", "model=readable&temperature=3", "", DEFAULT):
        assert answer(link, "write", session=used) == answer(link, "write")


@pytest.mark.parametrize("page", ["attention", "generation"])
def test_the_top_of_a_page_and_the_regions_that_it_leaves_make_the_whole_page(page):
    def ask(**request):
        return Session(environment()).answer({"link": "model=readable", "page": page, **request})

    top = ask(whole=True, figures=2)
    assert top["whole"]["main"].count("<figure") == 2
    filled, marked = str(top["whole"]["main"]), '<div data-region="{}">{}</div>'
    for name, html in ask(regions=top["undrawn"])["regions"].items():
        filled = filled.replace(marked.format(name, ""), marked.format(name, html))
    assert filled == ask(whole=True)["whole"]["main"]


@pytest.mark.parametrize("do", ["nudge-weight", "restore-weight"])
def test_a_weight_of_another_model_is_refused(do):
    assert "blocks.0.mlp.threshold" in answer(DEFAULT, do, "blocks.0.mlp.threshold:0", "1")["refusal"]
