from base64 import b64decode
from html import escape
from io import BytesIO

import pytest
from PIL import Image

from site_builder.course import read_course
from site_builder.lectures import compile_lecture
from site_builder.lessons import compile_lesson
from site_builder.lessons.source import Source, page_name
from tests.site_builder.course.courses import SETTINGS, answer, drawn, image, mistake, site_of
from tests.tinylm.lab.drawn import environment, having, tree, words
from tinylm.lab.session import Session

RAN = "model=tiny&text=the%20cat%20ran%20on%20the"


@pytest.mark.parametrize(
    "prose",
    [
        "Fill in {{name}} and {{ model }}, or {{7*7}}.",
        "A lone {{ here, a {# there #}, {% include 'x' %} and }}.",
        "Django has {% if user.name %} and {% endfor %}.",
        "It costs $5, or $10 with $HOME and $PATH.",
        "If a < b and c > d, write <script>alert(1)</script> or <eos> & stop.",
    ],
)
def test_ordinary_writing_stays_as_it_is(tmp_path, prose):
    assert words(drawn(tmp_path, prose)) == prose


@pytest.mark.parametrize(
    ("markdown", "is_block"),
    [
        ("A\n$$\nx^2\n$$\nB", True),
        ("A\n\\[x^2\\]\nB", True),
        ("A \\(x^2\\) B", False),
        ("A $$x^2$$ B", False),
    ],
)
def test_a_formula_may_be_written_as_latex_has_it(tmp_path, markdown, is_block):
    root = drawn(tmp_path, markdown)
    assert "".join(words(root).split()) == "Ax2B" and root.find(".//msup") is not None
    assert len(root) == (3 if is_block else 1)


def test_only_an_address_of_this_site_places_a_figure(tmp_path):
    root = drawn(
        tmp_path, "[cache](https://example.org/wiki#a=b)\n\n[waves](attention.html)\n\nhttp://localhost:8000/"
    )
    assert [each.get("data-figure") for each in having(root, "data-figure")] == ["pipeline"]


def test_a_line_can_be_shown_without_being_run(tmp_path):
    line = '{{ figure("waves") }}'
    root = drawn(tmp_path, f"`{line}`\n\n\\{line}\n\n```\n{line}\n\n<!-- kept -->\n[waves](#text=cat)\n```")
    assert words(root) == f"{line} {line} {line} <!-- kept --> [waves](#text=cat)"


def test_comments_are_not_published():
    lesson = compile_lesson("A <!-- secret --> B\n\n<!--\nsecret\n\n{{ figure('x') }}\n-->\nC")
    assert "secret" not in lesson.template and lesson.messages[1:] == ("A  B", "C")


def test_lists_boxes_and_formulas_keep_their_shape(tmp_path):
    root = drawn(tmp_path, "1. A\n\n    B\n\n2. $\\frac{{a}}{b}$\n\n::: more\n::: try\nIn.\n:::\nOut.\n:::")
    assert [len(item) for item in root.find("ol")] == [2, 1] and root.find(".//mfrac") is not None
    assert [each.tag for each in root.find("details")] == ["summary", "div", "p"]


@pytest.mark.parametrize(
    ("text", "title"),
    [("—\ntitle: “A: b”\n—\nWords", "A: b"), ("#\xa0The *top*\n", "The top"), ("Words", "lesson")],
)
def test_the_title_is_found_without_ceremony(text, title):
    assert Source(text).title == title


def test_names_in_any_script_get_addresses_of_their_own():
    assert [page_name(name) for name in ("Lección 1.md", "_draft.md.txt")] == ["leccion-1", "draft"]
    assert page_name("注意") != page_name("位置")


@pytest.mark.parametrize(
    "line",
    [
        f"[attention](#{RAN})",
        "[attention](#text=the cat ran on the)",
        f"[Attention](https://example.org/mlp.html#{RAN}&v=2)",
        f"[attention](https://example.org/course/one.html#{RAN}&v=2)",
        f"http://127.0.0.1:8000/attention.html#{RAN}&v=2",
        f"file:///C:/site/index.html#{RAN}&v=2&page=attention",
        f'<iframe src="https://example.org/embed/attention.html?hide=text#{escape(RAN)}"></iframe>',
        f"{{{{ figure(“attention”, state=“{RAN}”) }}}}",
    ],
)
def test_one_line_places_a_figure_in_a_state(tmp_path, line):
    (place,) = having(drawn(tmp_path, f"Before.\n{line}"), "data-place")
    assert place.find("figure").get("data-figure") == "attention"
    assert place.find(".//input[@type='search']").get("value") == "the cat ran on the"


def test_each_figure_lends_its_state_to_the_words_up_to_the_next_heading(tmp_path):
    says = "Text: {{ scene.text }}"
    lesson = f"{says}\n\n[waves](#text=cat)\n{says}\n\n[waves](#text=dog)\n\n{says}\n\n## On\n{says}"

    def texts(**request):
        return [
            words(each)[6:] for each in drawn(tmp_path, lesson, **request).iter("p") if "Text:" in words(each)
        ]

    assert texts(link="text=mat") == ["mat", "cat", "dog", "mat"]
    link = "text=grass"
    for place, original, text in ("one.6", "text=dog", "on"), ("one.3", "text=cat", "ran"):
        request = {"place": place, "original": original}
        action = {"do": "type-text", "name": "", "value": text}
        link = Session(environment()).answer({"link": link, "page": "index", "action": action, **request})[
            "link"
        ]
    assert texts(link=link) == texts(link=link, **request) == ["grass", "ran", "on", "grass"]


def test_a_figure_of_a_real_model_waits_for_the_reader(tmp_path):
    root = drawn(tmp_path, "[attention](#model=openai-community/gpt2&text=Hi)\n\nIt says {{ favourite() }}.")
    assert words(root) == "This figure shows the model GPT-2. Download GPT-2 (549 MB)"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{{ figure("atention") }}', "Did you mean “attention”?"),
        ('{{ figrue("attention") }}', "Did you mean “figure”?"),
        ("[atention](#text=cat)", "Did you mean “attention”?"),
        ("[attention](#txt=cat)", "Did you mean “text”?"),
        ("[attention](#model=tinny)", "Did you mean “tiny”?"),
        ("[attention](#edit=tiny:embedding:99,0,1)", "no weight at"),
        ("[attention](#text=cat&until=v&token=)", "Copy the whole link again."),
        ("https://example.org/mine.html#model=tiny", "does not say which figure"),
        ("It has {{ model.widht }}.", "Did you mean “width”?"),
        ('It is {{ number("logits", 99, 0) }}.', "fails"),
        ('See {{ figure("waves") }} here.', "a line of its own"),
        ('{{ figure("waves" }}', "cannot be read"),
        ('{{ code("forward.atend") }}', "Did you mean “forward.attend”?"),
        ('{{ exercise("none") }}', "is not an exercise"),
        ("$\\fracc{a}{b}$", 'Unknown command "\\fracc"'),
        ("$x = {{ model.width }}$", "cannot stand in a formula"),
        ("::: tyr", "Did you mean “try”?"),
        ("::: try", "is never closed"),
        ("{% if scene.last %}a{% endif %}{% endif %}", "nothing that is open"),
        ("{% if scene.last %}a{% else %}b{% else %}c{% endif %}", "Put {% endif %} before it."),
        ("{{ figure(attention) }}", 'Write figure("attention").'),
        ("<!-- note", "never ends"),
        ("[on](atention.html)", "Did you mean “attention”?"),
        ("![cat](images/cta.png)", "Did you mean “images/cat.png”?"),
        ("![cat](https://example.org/cat.png)", "load nothing from elsewhere"),
        ("![key](../../outside.png)", "outside the course’s folder"),
        ("![key](.hidden/cat.png)", "is hidden"),
        ("![key](site.toml)", "is not a picture"),
        ("[key](../site.toml)", "not a file that a site hands out"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, line, said):
    (tmp_path / "outside.png").write_bytes(image())
    files = {"images/cat.png": image(), ".hidden/cat.png": image()}
    error = mistake(tmp_path / "course", files | {"lessons/one.md": f"# A\n\nWords.\n\n{line}\n\nMore."})
    assert (error.file, error.line) == (str(tmp_path / "course/lessons/one.md"), 5)
    assert said in str(error)


def test_a_number_must_exist_in_every_small_model_of_the_menu(tmp_path):
    files = {
        "site.toml": SETTINGS.replace('"tiny"', '"readable", "tiny"'),
        "lessons/one.md": '{{ number("logits", 0, 20) }}',
    }
    assert "with the model tiny" in str(mistake(tmp_path, files))


@pytest.mark.parametrize(
    "jinja",
    [
        "{{ model.__class__.__init__.__globals__ }}",
        '{{ scene["logits"].tofile("MADE") ~ scene.text }}',
        '{{ model.weights.embedding.tofile("MADE") }}',
        '{{ scene.text["__class__"] }}',
        '{{ scene.text|attr("__class__") }}',
        '{{ scene.tokens|join(",", "__class__") }}',
        "{{ scene.text.format(model) }}",
        '{% for model in [part] %}{{ model("a", "b") }}{% endfor %}',
        "{% if scene.last and lipsum.__globals__ %}a{% endif %}",
        '{{ part("frame/page.html", "document") }}',
        '{{ code("town.__main__.main") }}',
    ],
)
def test_a_strangers_lesson_runs_no_code(tmp_path, jinja):
    error = mistake(tmp_path, {"lessons/one.md": jinja.replace("MADE", (tmp_path / "made").as_posix())})
    assert "fails" not in str(error) and not (tmp_path / "made").exists()


def test_code_in_a_figures_link_is_not_run_by_the_build(tmp_path):
    source = f"open%28%27{(tmp_path / 'made').as_posix()}%27,%27w%27%29"
    root = drawn(tmp_path, f"[chances](#code=forward.softmax:{source}&field=scratch:{source})")
    assert having(root, "data-cell") and not (tmp_path / "made").exists()


def test_the_built_in_lessons_use_nothing_that_a_teacher_cannot():
    course = read_course()
    for sources, compile_one in ((course.lessons, compile_lesson), (course.lectures, compile_lecture)):
        for source in sources.values():
            assert compile_one(Source(source.text, source.file)).messages == compile_one(source).messages


def test_a_picture_is_held_by_its_page(tmp_path):
    root = drawn(
        tmp_path,
        '![A "cat"](my cat.png)\n\n![](../b.png "Words & more")',
        {"lessons/my cat.png": image(), "b.png": image()},
    )
    first = root.find(".//img")
    assert b64decode(first.get("src").removeprefix("data:image/png;base64,")) == image()
    assert (first.get("alt"), first.get("width"), words(root.find("figure"))) == (
        'A "cat"',
        "4",
        "Words & more",
    )


def test_a_photograph_is_turned_shrunk_and_stripped_of_its_notes(tmp_path):
    notes = Image.Exif()
    notes.update({0x0112: 6, 0x010E: "where I live"})  # on its side, and a description
    root = drawn(tmp_path, "![A](a.JPG)", {"a.JPG": image("JPEG", (3200, 800), exif=notes)})
    data = b64decode(root.find(".//img").get("src").partition(",")[2])
    assert Image.open(BytesIO(data)).size == (400, 1600) and b"where I live" not in data


def test_a_lecture_is_written_like_a_lesson(tmp_path):
    settings = 'stages = ["teach"]\nlectures = ["mine"]\nbuiltin_exercises = false'
    slides = "# Mine\n\n## Words\n![A](a.png) $x$\n\n"
    slides += f"## Ask\nWhich?\nhttp://a/attention.html#{RAN}\n{{{{ favourite() }}}}"
    site = site_of(tmp_path, {"site.toml": settings, "lectures/mine.md": slides, "a.png": image()})
    first, second = (
        answer(site, page="teach", link=f"{RAN}&show=lecture:0,lecture.slide:{index}")["whole"]["main"]
        for index in (0, 1)
    )
    assert "<img" in first and "<math" in first and "data-figure" not in first
    assert 'data-figure="attention"' in second and "veiled" in second
    error = mistake(tmp_path, {"site.toml": settings, "lectures/mine.md": slides + "\n[waves](#text=cat)"})
    assert (error.line, error.fix) == (10, "Give it a slide of its own.")


def test_a_course_adds_terms_and_replaces_some(tmp_path):
    terms = '"head" = "The <top>."\n[attention]\n"Perplejidad, perplexity" = "How {{ lost }} it is."'
    files = {
        "glossary.toml": terms,
        "lessons/one.md": "[perplexity]{.term} [heads]{.term}",
    }
    site = site_of(tmp_path, files)
    one, attention = (tree(answer(site, page=page)["whole"]["main"]) for page in ("one", "attention"))
    assert [each.get("popovertarget") for each in having(one, "popovertarget")] == [
        "term-perplejidad",
        "term-head",
    ]
    assert [words(each) for each in having(one, "popover")] == [
        "head The <top>.",
        "Perplejidad How {{ lost }} it is. Attention",
    ]
    assert not [each for each in having(attention, "popover") if "Perplejidad" in words(each)]


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("rank = 3", "“rank” is not a term"),
        ('"" = "x"', "is not a term"),
        ('a = "x"\nA = "y"', "too like “a”"),
    ],
)
def test_a_faulty_glossary_is_named(tmp_path, terms, said):
    error = mistake(tmp_path, {"glossary.toml": terms})
    assert error.file.endswith("glossary.toml") and said in error.problem


def test_a_handout_called_glossary_is_no_glossary(tmp_path):
    assert site_of(tmp_path, {"glossary.txt": "Token: a piece."}).notes == []


def test_a_handout_may_lie_in_a_folder_called_worksheets(tmp_path):
    files = {"lessons/one.md": "[Sheet](worksheets/week-1.pdf)", "worksheets/week-1.pdf": "shown"}
    assert 'href="files/week-1.pdf"' in answer(site_of(tmp_path, files))["whole"]["main"]


def test_a_folder_of_lessons_may_not_lead_out_of_the_course(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "course").mkdir()
    (tmp_path / "course/lessons").symlink_to(tmp_path / "private")
    assert "leads out of the course" in mistake(tmp_path / "course", {}).problem


@pytest.mark.parametrize(
    ("line", "fixes"),
    [
        ('{{ figure("attention") }', ['Write {{ figure("attention") }}']),
        ('figure("attention")', ['Write {{ figure("attention") }}']),
        ('<img src="a.png" width="50">', ["Write ![words for who cannot see it](a.png)"]),
        ('{{ figure("attention") }}', []),
        ('```\nfigure("attention")\n```', []),
    ],
)
def test_a_line_that_nearly_places_something_gets_a_note(tmp_path, line, fixes):
    notes = site_of(tmp_path, {"lessons/one.md": line}).notes
    assert [note.partition("plain text. ")[2] for note in notes] == fixes


@pytest.mark.parametrize("caption", ['"The board"', "“The board”"])
def test_a_name_may_hold_spaces_and_brackets(tmp_path, caption):
    lesson = f"![A](Screenshot (2).png {caption})\n\n[Code](my code.py) `f[0](my code.py)`"
    root = drawn(tmp_path, lesson, {"Screenshot (2).png": image(), "my code.py": ""})
    assert words(root.find("figure")) == "The board"
    assert (root.find("p/a").get("href"), words(root.find("p/code"))) == (
        "files/my-code.py",
        "f[0](my code.py)",
    )
