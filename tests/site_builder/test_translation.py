"""In a made-up language with letters of its own, any word in English letters has bypassed the catalogue."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest
from jinja2 import nodes

import tinylm
from site_builder.languages import read_language
from site_builder.templates import PAGES, site_environment
from site_builder.worksheets import worksheet
from tests.pseudo_locale import LETTERS, disguised, pseudo_course
from tests.tinylm.lab.drawn import BAR, tree
from tests.tinylm.lab.stage_checks import bring
from tinylm import load, translation
from tinylm.lab.exercises import checking, desk
from tinylm.lab.exercises.seeds import seed_of
from tinylm.lab.figures import FIGURES
from tinylm.lab.link import read_link
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene
from tinylm.lab.session import Session

READ_ATTRIBUTES = ("aria-label", "title", "placeholder", "alt", "data-empty", "data-fault", "data-confirm")
NAMES = {"tinylm", "tiny", "readable", "trained", "SVG", "PNG", "CSV", "GPT", "SmolLM", "Pythia", "pythia"}
NAMES |= {"ReLU", "GELU", "SiLU"}
NOT_PROSE = (
    r'(?s)<(code|style)\b.*?</\1>|<(\w+)[^<>]* translate="no".*?</\2>|<[^<>]*>'
    r'|&[^\s"]+|,[\w.]+:|[\w-]+="[^"]*"'  # a macro may write part of a link, or an attribute
)
SMALL = [load(name) for name in ("tiny", "readable", "trained")]
TOKENS = {token.lstrip("▁") for model in SMALL for token in model.tokenizer.vocabulary} | {"giraffe", "mats"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return pseudo_course(tmp_path_factory.mktemp("pseudo"))


@pytest.fixture(scope="module")
def environment(course):
    """The lessons come from the build's catalogue, and all else from what the browser is sent."""
    language = read_language(course)
    assert language.warnings == ()
    with translation.using(language.catalogue):
        environment = site_environment(course)
    with translation.using(translation.Catalogue.from_json(language.for_browser)):
        yield environment


def prose(element):
    """What a reader is shown or told, apart from code and from a model's text."""
    is_tokens = {"token", "continuation"} & set(element.get("class", "").split())
    if is_tokens or element.get("translate") == "no":
        return
    yield from (element.get(name, "") for name in READ_ATTRIBUTES)
    if element.tag not in ("code", "pre", "script", "style", "mi", "mo"):
        yield element.text or ""
        for child in element:
            yield from prose(child)
            yield child.tail or ""


def english_words(text):
    return set(re.findall("[A-Za-z]{2,}", re.sub(r"https://\S+", "", text))) - NAMES


def untranslated(html):
    return english_words(" ".join(prose(tree(html)))) - TOKENS


def test_the_search_finds_a_bare_word_in_text_and_attributes():
    fine = disguised("Fine <b>too</b>")
    assert untranslated(f'<p title="Hint">{fine} bare <code>code</code></p>') == {"Hint", "bare"}


LINKS = {
    "tiny": "model=tiny",
    "readable": "model=readable&show=patch_heads:1",
    "trained": "model=trained",
    "empty": "text=",
    "one token": "model=readable&text=cat&temperature=0&show=merges:999,zeros:1,matrix:6",
    "long": "text=" + "the+cat+1+" * 20 + "&written=0,0,0&token=3&edit=tiny:embedding:1,0,0&off=positions",
}


@pytest.mark.parametrize("state", LINKS)
def test_every_word_of_every_page_is_translated(environment, state):
    assert_translated(environment, Scene(read_link(LINKS[state])))


def test_every_word_about_a_real_model_is_translated(environment):
    assert_translated(
        environment, Scene(read_link(f"model={bring('EleutherAI/pythia-14m')}&text=the+cat+sat+on+the"))
    )


def assert_translated(environment, scene):
    likeliest = [scene.vocabulary[id] for id in scene.likeliest(5)] if scene.ids else []
    its_own, found = english_words(" ".join([*scene.labels.examples, *likeliest])), {}
    for name in PAGES:
        page = Page(environment, scene, name)
        found[name] = untranslated("".join([*page.whole().values(), *map(page.region, BAR)])) - its_own
    assert {name: words for name, words in found.items() if words} == {}


def test_every_word_of_every_embed_is_translated(environment):
    scene = Scene(read_link("model=readable"))
    for name in FIGURES:
        assert untranslated("".join(Page(environment, scene, f"embed/{name}").whole().values())) == set(), (
            name
        )


@pytest.mark.parametrize(
    "question",
    ["probabilities:4,20" + "/0" * depth for depth in range(12)]
    + ["embeddings:0,0", "ids:0", "unembedding:0,0", "positions:1,13", "blocks.0.mlp.neurons:4,0"],
)
def test_every_word_of_an_answer_to_why_is_translated(environment, question):
    panel = Page(environment, Scene(read_link(f"model=readable&why={question}")), "index").region("why")
    assert set(panel) & set(LETTERS)
    assert untranslated(panel) == set()


def test_refusals_and_notices_are_translated(environment):
    action = {"do": "set-weight", "name": "embedding:0,0", "value": "1..2"}
    reply = Session(environment).answer({"link": "??", "page": "index", "action": action})
    assert untranslated(reply["refusal"] + reply["notice"]) == set()


def test_every_exercise_is_translated_and_takes_the_answer_that_is_right_in_english(environment, course):
    found = {}
    for exercise in course.exercises:
        with translation.using(None):
            answer = checking.solution(exercise, seed_of("1"))
        entry = {"answer": "", "status": "open", "tries": 0, "hints": 9, "beforeId": False}
        request = {"for": "card", "id": exercise.id, "student": "1", "entry": entry}
        unanswered = desk.serve(environment, request, b"")
        answered = desk.serve(
            environment, request | {"attempt": "1" if exercise.kind == "written" else answer}, b""
        )
        assert answered["status"] in ("right", "written"), exercise.id
        found[exercise.id] = untranslated(unanswered["html"] + answered["html"])
    assert {name: words for name, words in found.items() if words} == {}


def test_every_word_of_a_worksheet_and_its_key_is_translated(environment, course):
    with translation.using(read_language(course).catalogue):
        html = worksheet(environment, course.exercises[:5], "", is_key=True)
    assert '<html lang="he" dir="rtl"' in html
    assert untranslated(html) == set()


def own_templates(environment):
    """The text of every template that is written by hand: the dialogs and the rarest states too."""
    generated = environment.loader.loaders[0].mapping
    for name in environment.list_templates(extensions=["html"]):
        if name not in generated:
            yield name, environment.parse(environment.loader.get_source(environment, name)[0])


def test_no_template_has_words_outside_gettext(environment):
    found = {}
    for name, parsed in own_templates(environment):
        html = " ".join(each.data for each in parsed.find_all(nodes.TemplateData))
        told = re.findall(rf'\s(?:{"|".join(READ_ATTRIBUTES)})="([^"]*)"', html)
        shown = re.sub(NOT_PROSE, " ", html)
        found[name] = english_words(" ".join([shown, *told])) - {"roomy", "widest", "EleutherAI"}
    assert {name: words for name, words in found.items() if words} == {}


def test_no_template_changes_the_case_of_translated_text_or_has_a_lone_percent_sign(environment):
    for name, parsed in own_templates(environment):
        for node in parsed.find_all(nodes.Filter):
            if node.name in ("lower", "upper", "capitalize", "title"):
                assert not re.search(r"name='(_|translated)'", repr(node)), name
        for call in parsed.find_all(nodes.Call):
            if getattr(call.node, "name", "") in ("_", "gettext") and isinstance(call.args[0], nodes.Const):
                assert call.args[0].value % defaultdict(int), name  # as Jinja will fill it in


def test_no_message_stands_inside_an_f_string_where_babel_may_miss_it():
    for file in Path(tinylm.__file__).parent.rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(source if "gettext" in source else "")):
            if isinstance(node, ast.JoinedStr):
                assert not re.search(r"gettext\([\"']", ast.unparse(node)), file
