"""Terms open their definitions, and a reader meets no term that the page neither defines nor opens."""

import re

import pytest

from site_builder.errors import CourseError
from site_builder.lectures import compile_lecture
from site_builder.lessons import compile_lesson
from site_builder.lessons.glossary import Terms, glossary, glossary_templates
from site_builder.templates import PAGES, lesson_source
from tests.tinylm.lab.drawn import figure, having, lesson, of_class, tree, words
from tinylm import translation
from tinylm.lab.experiment import Experiment


def opened(html):
    marked = Terms(finds=True).opened(html)
    return re.sub(r'<button[^>]*popovertarget="term-([\w-]+)">(.*?)</button>', r"[\2:\1]", marked)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Tokens and tokens", "[Tokens:token] and tokens"),
        ("<strong>logits</strong> and a logit", "<strong>logits</strong> and a logit"),
        ("<h2>Heads</h2> a head", "<h2>Heads</h2> a [head:head]"),
        ("an attention weight", "an [attention weight:attention-weight]"),
        ("ahead of top-knots", "ahead of top-knots"),
        ('a key <span class="key">key</span>', 'a key <span class="key">[key:key]</span>'),
        (
            "{{ model.weights }} {% if layer > 1 %}{% endif %}",
            "{{ model.weights }} {% if layer > 1 %}{% endif %}",
        ),
        ("{% if a %}loss{% else %}loss{% endif %}", "{% if a %}[loss:loss]{% else %}[loss:loss]{% endif %}"),
        ("<details>mask</details> mask mask", "<details>[mask:mask]</details> [mask:mask] mask"),
        ("a seed, then", 'a <span class="unbroken">[seed:seed],</span> then'),
    ],
)
def test_the_first_use_that_a_reader_can_meet_opens(html, expected):
    assert opened(html) == expected


def test_a_teacher_chooses_which_words_open():
    source = "---\ntitle: T\n---\nThe head of department says that [Heads]{.term} weigh tokens.\n"
    assert re.findall(r'popovertarget="(.*?)">(.*?)<', compile_lesson(source).template) == [
        ("term-head", "Heads")
    ]


def test_a_slide_brings_its_own_definitions():
    (slide,) = compile_lecture("---\ntitle: T\n---\n## One\nWhat?\n\n[waves](#)\n\nA [logit]{.term}.\n").words
    assert 'popovertarget="slide-term-logit"' in slide["answer"]
    assert "anchors=['logit'], prefix='slide-term'" in slide["caption"]


def test_a_caption_brings_its_own_definitions_so_that_they_open_in_an_embed():
    drawn = figure(Experiment("trained"), "pipeline")
    (term,), (definition,) = of_class(drawn.find(".//figcaption"), "term"), having(drawn, "popover")
    assert (words(term), term.get("popovertarget")) == ("layer", definition.get("id"))
    assert "One round of attention" in words(definition)


def test_an_unknown_term_is_refused_with_the_nearest():
    with pytest.raises(CourseError, match=r"(?s)not in the glossary.*softmax"):
        compile_lesson("---\ntitle: T\n---\nUse [softmux]{.term}.\n")


def test_terms_are_found_and_sorted_in_the_courses_language():
    class Spanish(translation.Catalogue):
        def gettext(self, message):
            return {"layer": "capa", "layer, layers": "capas", "token": "átomo"}.get(message, message)

    with translation.using(Spanish()):
        assert opened("dos capas y un layer") == "dos [capas:layer] y un layer"
        listed = glossary_templates()["terms.html"]
    assert listed.index("'átomo'") < listed.index("'batch'") < listed.index("'capa'")


def test_each_spelling_has_one_definition_and_its_page_uses_it():
    spellings = [each.lower() for term in glossary() for each in term.spellings.split(", ")]
    assert len(set(spellings)) == len(spellings)
    absent = [term.name for term in glossary() if term.name.lower() not in lesson_source(term.page).lower()]
    assert not absent


@pytest.mark.parametrize("name", PAGES)
def test_every_button_has_its_definition_on_the_page(name):
    page = tree(lesson(Experiment(), name))
    definitions = {each.get("id"): words(each) for each in having(page, "popover")}
    assert {each.get("popovertarget") for each in of_class(page, "term")} <= definitions.keys()
    assert 0 < len("".join(definitions.values())) < 4000
