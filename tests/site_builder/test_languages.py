"""A course's catalogues: how they are found, read, checked, layered and brought up to date."""

import gettext
from io import BytesIO

import pytest
from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.plurals import get_plural
from babel.messages.pofile import read_po
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.build import Site
from site_builder.cli import main
from site_builder.course import read_course
from site_builder.errors import CourseError
from site_builder.languages import read_language
from site_builder.languages.checks import Unfit, fitted
from site_builder.languages.extraction import Original, originals
from site_builder.languages.files import read_catalogue
from site_builder.sources import web_folder
from site_builder.templates import site_environment
from tests.site_builder.course.courses import ENGINE, write
from tests.tinylm.lab.drawn import tree, words
from tinylm import translation
from tinylm.lab.link import read_link
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene
from tinylm.translation import Catalogue

SPANISH = web_folder() / "locales" / "es.po"
EDITED = "%(count)s weight edited.", "%(count)s weights edited."
PARAGRAPH = "It has {{ model.width }} dimensions: 100% of them. [Try](#text=the+cat)"


def entry(english, translated):
    return f'msgid "{english}"\nmsgstr "{translated}"\n\n'


@pytest.fixture
def course(tmp_path):
    """A course of one short lesson, in a language, with a catalogue."""
    (tmp_path / "lessons").mkdir()
    (tmp_path / "locales").mkdir()
    (tmp_path / "lessons" / "index.md").write_text(f"---\ntitle: Home\n---\n{PARAGRAPH}\n")

    def written(language, catalogue=None, name=None):
        (tmp_path / "site.toml").write_text(f'stages = ["index"]\nlectures = []\nlanguage = "{language}"\n')
        if catalogue is not None:
            data = catalogue if isinstance(catalogue, bytes) else catalogue.encode()
            (tmp_path / "locales" / f"{name or language}.po").write_bytes(data)
        return read_course(tmp_path)

    return written


def test_spanish_is_complete_and_up_to_date():
    """If this fails, run `tinylm translate web --language es`, and translate what is empty or fuzzy."""
    known, file = originals(read_course()), read_catalogue(SPANISH, Locale("es"))
    assert (file.faults, file.translated_by) == ((), "model")
    assert {each.english for each in file.entries} ^ set(known) == set()
    for each in file.entries:
        assert fitted(known[each.english], each.forms, 2) == each.forms


def test_spanish_keeps_to_the_glossary():
    manual = (web_folder().parent / "docs" / "development.md").read_text(encoding="utf-8")
    avoided = manual.partition("It does not use ")[2].partition(".")[0].split("*")[1::2]
    spanish = " ".join(form for each in read_catalogue(SPANISH, Locale("es")).entries for form in each.forms)
    assert avoided
    assert [word for word in avoided if word in spanish.lower()] == []


def test_an_english_site_carries_no_catalogue(course):
    assert read_language(read_course()) == read_language(course("en", "", name="fr")) == (None, b"", ())


def test_a_course_overrides_single_strings_of_a_shipped_catalogue(course):
    catalogue, _, warnings = read_language(course("es-MX", entry("Reset", "Restablecer"), name="es_mx"))
    assert (catalogue.code, catalogue.direction, catalogue.is_model_translated) == ("es-MX", "ltr", True)
    assert (catalogue.gettext("Reset"), catalogue.gettext("Undo"), warnings) == (
        "Restablecer",
        "Deshacer",
        (),
    )


def test_a_course_can_say_that_people_have_checked_the_translation(course):
    header = 'msgid ""\nmsgstr ""\n"X-Translated-By: the teachers\\n"\n'
    for text in (header, header.replace('"\n', "”  \n")):
        assert not read_language(course("es", text)).catalogue.is_model_translated


def test_a_course_rewords_the_english(course):
    catalogue = read_language(course("en", entry("Reset", "Start afresh"))).catalogue
    assert (catalogue.gettext("Reset"), catalogue.gettext("Undo")) == ("Start afresh", "Undo")
    assert not catalogue.is_model_translated


def test_a_missing_empty_or_fuzzy_string_stays_english_without_a_word(course):
    text = entry("Reset", "") + "#, fuzzy\n" + entry("Undo", "Annuler") + entry("Redo", "Rétablir")
    catalogue, _, warnings = read_language(course("fr", text))
    assert list(map(catalogue.gettext, ["Reset", "Undo", "Close", "Redo"])) == [
        "Reset",
        "Undo",
        "Close",
        "Rétablir",
    ]
    assert warnings == ()


def test_a_lesson_is_translated_by_the_build_and_only_the_rest_goes_to_the_browser(course):
    arabic = "[جرب](#text=the+cat) {{ model.width }} أبعاد: 100%"
    written = course("ar", entry(PARAGRAPH, arabic) + entry("Undo", "تراجع"))
    language = read_language(written)
    with translation.using(language.catalogue):
        page = Page(site_environment(written), Scene(read_link("")), "index")
        assert words(tree(page.whole()["main"])).startswith("جرب 4 أبعاد: 100%")
    sent = Catalogue.from_json(language.for_browser)
    assert (sent.code, sent.direction, sent.messages) == ("ar", "rtl", {"Undo": "تراجع"})


@pytest.mark.parametrize("code", ["ar", "cy", "fr", "ja", "pl", "ru", "sl"])
def test_plural_forms_are_chosen_as_gettext_chooses_them(course, code):
    rule = get_plural(code)
    forms = "".join(f'msgstr[{nth}] "%(count)s form {nth}"\n' for nth in range(rule.num_plurals))
    header = f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n"Plural-Forms: {rule}\\n"\n\n'
    text = f'{header}msgid "{EDITED[0]}"\nmsgid_plural "{EDITED[1]}"\n{forms}'
    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO(text.encode())))
    reference = gettext.GNUTranslations(BytesIO(compiled.getvalue()))
    ours = Catalogue.from_json(read_language(course(code, text)).for_browser)
    for count in (*range(1300), 50_257, 100_001):
        assert ours.ngettext(*EDITED, count) == reference.ngettext(*EDITED, count)


def test_two_catalogues_may_number_their_plural_forms_differently(course):
    header = (
        'msgid ""\nmsgstr ""\n"Plural-Forms: nplurals=3; plural=(n == 0 ? 0 : "\n"n == 1 ? 1 : 2);\\n"\n\n'
    )
    forms = 'msgstr[0] "ninguno"\nmsgstr[1] "uno"\nmsgstr[2] "%(count)s"\n'
    catalogue = read_language(
        course("es", f'{header}msgid "{EDITED[0]}"\nmsgid_plural "{EDITED[1]}"\n{forms}')
    )[0]
    assert [catalogue.ngettext(*EDITED, count) for count in (0, 1, 2)] == ["ninguno", "uno", "%(count)s"]
    slides = [catalogue.ngettext("%(count)s slide", "", count) for count in (0, 1, 2)]
    assert slides == ["%(count)s diapositivas", "%(count)s diapositiva", "%(count)s diapositivas"]


@pytest.mark.parametrize(
    ("faulty", "line", "said"),
    [
        (entry("Layer", "Couche %(n)s"), 4, "has “%(n)s”, which the English has not"),
        (entry("of %(total)s", "sur %(totale)s"), 4, "has “%(totale)s” in place of “%(total)s”"),
        (entry("of %(total)s", "sur"), 4, "lacks “%(total)s”"),
        (entry("of %(total)s", "sur %(total)s %"), 4, "Write %% for it"),
        (entry("Layer", "<img src=x>"), 4, "has “<img src=x>”"),
        (entry("Open in <b>tinylm</b>", "Ouvrir </b>tinylm<b>"), 4, "wrong order"),
        (entry(EDITED[0], "%(count)s poids"), 4, "Give msgid_plural"),
        (entry(PARAGRAPH, "{{ model.weights }} [x](#text=the+cat)"), 4, "in place of “{{ model.width }}”"),
        (entry(PARAGRAPH, "{{ model.width }} {% if [x](#text=the+cat)"), 4, "has “{”"),
        (entry(PARAGRAPH, "{{ model.width }} [x](#text=le+chat)"), 4, "#text=le+chat"),
        (entry(PARAGRAPH, "{{ model.width }} [x](#text=the+cat)\\n\\n:::"), 4, "has “:::”"),
        (entry(PARAGRAPH, "{{ model.width }} $\\\\oops$ [x](#text=the+cat)"), 4, "has “$\\oops$”"),
        (entry("Layr", "Couche"), 4, "Did you mean “Layer”?"),
        ('msgid "Layer"\nmsgstr "Couche\n\n', 5, "cannot be read"),
        ('msgid "Layer"\nmsgstr Couche\n\n', 5, "cannot be read"),
        ('msgid "Layer"\n\n', 4, "one msgid, then one msgstr"),
        ('msgid ""\nmsgstr ""\n"Plural-Forms: nplurals=2; plural=open(n);\\n"\n\n', 6, "is no plural rule"),
    ],
)
def test_a_faulty_string_gets_one_message_and_costs_no_other(course, faulty, line, said):
    catalogue, _, (warning,) = read_language(
        course("fr", entry("Undo", "Annuler") + faulty + entry("Redo", "Refaire"))
    )
    assert (catalogue.messages, catalogue.plurals) == ({"Undo": "Annuler", "Redo": "Refaire"}, {})
    assert f"fr.po, line {line}: " in str(warning)
    assert said in str(warning)


def test_an_expression_may_not_leave_the_statement_that_guards_it():
    original = Original("{% if a %}Has {{ a.b }}.{% endif %}", is_markdown=True)
    with pytest.raises(Unfit):
        fitted(original, ("{{ a.b }} {% if a %}Tiene.{% endif %}",), 2)


def test_a_string_cannot_end_an_attribute_or_start_a_line_of_a_notebook():
    assert fitted(Original("Undo", is_live=True), ('un "deshacer"\nimport os',), 2) == (
        "un “deshacer” import os",
    )


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["%", "(n)s", "%(n)s", "s", "<", "b>", "<b>", "</b>", '"', "&", " "]), max_size=7
    )
)
def test_whatever_is_accepted_can_be_filled_in_and_leaves_the_html_whole(pieces):
    try:
        (text,) = fitted(Original("<b>%(n)s</b>", is_live=True), ("<b>%(n)s</b>" + "".join(pieces),), 2)
    except Unfit:
        return
    (element,) = tree(f'<p title="{text % {"n": 1}}">{text % {"n": 1}}</p>')
    assert (list(element.attrib), [child.tag for child in element]) == (["title"], ["b"])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(' "', " “").replace('"', "”").rstrip().encode(),
        lambda text: b'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=CHARSET\\n"\n' + text.encode(),
    ],
    ids=["Notepad", "UTF-16", "curled quotes", "unfilled header"],
)
def test_a_catalogue_is_read_however_it_was_saved(course, saved):
    catalogue, _, warnings = read_language(course("fr", saved(entry("Redo", "Rétablir"))))
    assert (catalogue.messages, warnings) == ({"Redo": "Rétablir"}, ())


@pytest.mark.parametrize("name", ["Spanish", "español", "spansh"])
def test_the_name_of_a_language_is_answered_with_its_code(course, name):
    with pytest.raises(CourseError, match=r"site.toml, line 3, language: .* Did you mean “es”"):
        read_language(course(name))


def test_a_language_with_no_catalogue_builds_with_a_note(course):
    catalogue, _, (warning,) = read_language(course("de"))
    assert (catalogue.code, catalogue.gettext("Undo")) == ("de", "Undo")
    assert "tinylm translate" in str(warning)


def translate(folder, *options):
    return CliRunner().invoke(main, ["translate", str(folder), *options])


def test_the_command_starts_a_catalogue_and_loses_nothing_when_the_english_changes(course, tmp_path):
    course("fr")
    assert "0 of " in translate(tmp_path).output
    file, lesson = tmp_path / "locales" / "fr.po", tmp_path / "lessons" / "index.md"
    french = "{{ model.width }} dimensions. [Essaie](#text=the+cat)"
    text = file.read_text(encoding="utf-8")
    for english, translated in (("Home", "Accueil"), ("Undo", "Annuler"), (PARAGRAPH, french)):
        text = text.replace(entry(english, ""), entry(english, translated))
    file.write_text(text, encoding="utf-8")
    assert "3 of " in translate(tmp_path).output
    assert file.read_text(encoding="utf-8") == text

    lesson.write_text(lesson.read_text().replace("It has", "This has").replace("Home", "Welcome"))
    assert "1 of " in translate(tmp_path).output
    updated = read_po(BytesIO(file.read_bytes()))
    reworded = updated[PARAGRAPH.replace("It has", "This has")]
    assert (reworded.string, reworded.fuzzy) == (french, True)
    assert (updated["Welcome"].string, updated.obsolete["Home"].string) == ("", "Accueil")


def test_the_command_shows_what_a_shipped_catalogue_has_and_does_not_copy_it(course, tmp_path):
    course("en")
    assert translate(tmp_path, "--language", "es").exit_code == 0
    undo = read_po(BytesIO((tmp_path / "locales" / "es.po").read_bytes()))["Undo"]
    assert (undo.string, undo.auto_comments) == ("", ["If left empty: Deshacer"])


def test_the_command_leaves_a_file_alone_that_it_cannot_read_in_full(course, tmp_path):
    text = 'msgid "Undo"\nmsgstr "Annuler\n'
    course("fr", text)
    result = translate(tmp_path)
    assert (result.exit_code, "line 2" in result.output) == (1, True)
    assert (tmp_path / "locales" / "fr.po").read_text() == text


@pytest.mark.parametrize("language", ["es", "en"])
def test_every_kind_of_document_says_that_a_model_translated_it(tmp_path, language):
    settings = f'language = "{language}"\nstages = ["tokens"]\nlectures = []'
    site = Site(read_course(write(tmp_path, {"site.toml": settings})), engine=ENGINE)
    for name in ("tokens.html", "embed/token_strip.html", "worksheets/tokens.html"):
        assert (b'class="translated-by"' in site.file(name)) == (language == "es"), name
