"""Exercises as a student does them, with the numbers that CPython draws for the same id."""

import pytest
from playwright.sync_api import Locator, Page, expect

from site_builder.exercises import builtin_exercises
from tests.browser.reader import START_MS, assert_predicts, go_to, open_live, reach
from tinylm.lab.exercises.checking import check, solution
from tinylm.lab.exercises.hand_in import Answer, as_code, read_hand_in
from tinylm.lab.exercises.seeds import seed_of

EXERCISES = {exercise.id: exercise for exercise in builtin_exercises()}
STUDENT = "Zoë 0042"
BLOCKED = (
    "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"
)


def right(id: str, student: str = STUDENT) -> str:
    return solution(EXERCISES[id], seed_of(student))


def marked(page: Page) -> None:
    page.wait_for_selector("html:not([data-marking])", state="attached", timeout=START_MS)


def listed(page: Page) -> Locator:
    section = page.locator("[data-exercises]")
    if section.get_attribute("open") is None:
        section.locator("summary").first.click()
    return section


def opened(page: Page, id: str) -> Locator:
    host = listed(page).locator(f"[data-exercise={id}]")
    host.locator("summary").first.click()
    host.locator(".exercise-question").wait_for(timeout=START_MS)
    marked(page)
    return host


def sign_in(page: Page, student: str = STUDENT) -> None:
    listed(page).locator("[data-student]").first.fill(student)
    page.keyboard.press("Enter")


def answer(host: Locator, text: str) -> Locator:
    host.locator("[data-answer], textarea").fill(text)
    host.locator("[data-check]").click()
    marked(host.page)
    return host.locator(".exercise-verdict")


def set_weight(host: Locator, address: str, text: str) -> Locator:
    field = host.locator(f'[data-field="{address}"]')
    field.fill(text)
    field.press("Enter")
    marked(host.page)
    return field


def has_status(host: Locator, status: str) -> None:
    expect(host.locator("summary .exercise-mark")).to_have_attribute("data-status", status)


def test_a_student_does_each_kind_beside_their_own_experiment_and_hands_in(page, new_page, site_url):
    own = "model=tiny&text=the+dog+ran&edit=tiny:blocks.0.attention.query:0,0,9&off=positions"
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    open_live(page, f"{site_url}attention.html#{own}")
    address = page.url
    sign_in(page)
    assert not [url for url in fetched if "exercises" in url]

    number = opened(page, "one-score")
    assert [url for url in fetched if "exercises" in url]
    expect(answer(number, "twelve")).to_contain_text("is not a number")
    expect(answer(number, str(2 * float(right("one-score"))))).to_contain_text("That is the dot product.")
    has_status(number, "wrong")
    number.locator("[data-answer]").fill("half typ")
    number.locator("[data-hint]").click()
    expect(number.locator(".exercise-hints li")).to_have_count(1)
    expect(number.locator("[data-answer]")).to_have_value("half typ")
    expect(answer(number, right("one-score"))).to_contain_text("Right.")

    guess = opened(page, "who-looks-where")
    guess.locator("[data-guess='3']").click()
    expect(guess.locator(".button.right")).to_have_attribute("data-guess", right("who-looks-where"))
    expect(guess.locator("[data-reset], [data-guess]:not([aria-disabled])")).to_have_count(0)
    has_status(guess, "wrong")

    edit = opened(page, "look-at-animal")
    weight = "blocks.0.attention.query:0,0"
    expect(set_weight(edit, weight, "abc")).to_have_value("2")
    set_weight(edit, weight, "5")
    expect(edit.locator(".exercise-verdict")).to_contain_text("works backwards")
    set_weight(edit, weight, "−3")
    has_status(edit, "right")
    set_weight(edit, weight, "1")
    set_weight(edit, "blocks.0.attention.query:1,1", "7")
    expect(edit.locator(".edited")).to_have_count(2)
    expect(edit).to_contain_text("that answer is kept")
    expect(page.locator("[data-done]")).to_have_text("2")
    assert page.url == address
    assert_predicts(page, own)

    go_to(page, "limits")
    opened(page, "advise-a-friend").locator("textarea").fill("=1+1 </textarea><b>¿no?")
    trained = opened(page, "false-note")
    trained.locator(f"[data-guess='{right('false-note')}']").click()
    has_status(trained, "right")

    page.reload()
    reach(page)
    expect(opened(page, "advise-a-friend").locator("textarea")).to_have_value("=1+1 </textarea><b>¿no?")
    listed(page).locator("[data-exercise-overview]").click()
    expect(page.locator(".exercise-score")).to_contain_text(f"4 of {len(EXERCISES)} done. 4 of")
    expect(page.locator("dialog [data-student]")).to_have_value(STUDENT)
    with page.expect_download() as download:
        page.click("[data-hand-in=file]")
    page.click("[data-hand-in=code]")
    marked(page)
    code = page.input_value("[data-code][readonly]")
    handed_in = read_hand_in(download.value.path().read_bytes())
    assert read_hand_in(code.encode()) == handed_in
    assert (handed_in.student, handed_in.seed) == (STUDENT, seed_of(STUDENT))
    assert handed_in.answers["one-score"][1:] == (3, 1, False)
    assert {
        id: check(EXERCISES[id], handed_in.seed, each.text).status for id, each in handed_in.answers.items()
    } == {
        "one-score": "right",
        "who-looks-where": "wrong",
        "look-at-animal": "right",
        "false-note": "right",
        "advise-a-friend": "written",
    }
    page.click("dialog [data-to-exercises=one-score]")
    expect(page.locator("[data-exercise=one-score] .exercise-verdict")).to_contain_text("Right.")
    sign_in(page, "someone else")
    expect(page.locator("[data-done]")).to_have_text("0")
    sign_in(page, STUDENT.upper())
    expect(page.locator("[data-done]")).to_have_text("2")

    elsewhere = new_page()
    elsewhere.add_init_script(BLOCKED)
    open_live(elsewhere, f"{site_url}attention.html")
    expect(listed(elsewhere).locator("[data-unkept]").first).to_be_visible()
    listed(elsewhere).locator("[data-exercise-overview]").click()
    elsewhere.click("[data-hand-in=code]", timeout=START_MS)
    expect(elsewhere.locator("[data-refusal]")).to_contain_text("Type your student id first")
    elsewhere.click("text=Carry on from a hand-in")
    elsewhere.fill("textarea[data-resume]", code[:-60])
    expect(elsewhere.locator("[data-refusal]")).to_contain_text("cut short")
    elsewhere.fill("textarea[data-resume]", code)
    expect(elsewhere.locator(".exercise-score")).to_contain_text("4 of")
    expect(elsewhere.locator("dialog [data-student]")).to_have_value(STUDENT)

    # Pyodide draws the same numbers as CPython for every exercise. Code stays unchecked until it is run.
    solved = {id: Answer(right(id)) for id in EXERCISES}
    elsewhere.fill("textarea[data-resume]", as_code(handed_in._replace(answers=solved)))
    count = sum(exercise.kind != "code" for exercise in EXERCISES.values()) - 1  # the wrong guess stands
    expect(elsewhere.locator(".exercise-score")).to_contain_text(f"{count} of {len(EXERCISES)} done.")


@pytest.mark.slow
def test_code_is_checked_only_on_request_and_can_be_stopped(page, site_url):
    open_live(page, f"{site_url}prediction.html")
    host = opened(page, "write-softmax")
    answer(host, "def softmax(logits):\n    return np.epx(logits)")
    expect(host.locator(".code-failure")).to_contain_text(
        "Line 2. Nothing here is called “epx”. Did you mean"
    )
    naive = "def softmax(logits):\n    print(logits)\n    return np.exp(logits) / np.exp(logits).sum()"
    expect(answer(host, naive)).to_contain_text("overflows")
    expect(host.locator(".result").first).to_have_text("printed[2.  1.  0.5]")

    endless = "def softmax(logits):\n    while True:\n        pass"
    host.locator("textarea").fill(endless)
    host.locator("[data-check]").click()
    page.click("#stop")
    marked(page)
    reach(page)
    page.reload()
    reach(page)
    host = opened(page, "write-softmax")
    expect(host.locator("textarea")).to_have_value(endless)
    expect(answer(host, right("write-softmax"))).to_contain_text("Right.")
    has_status(host, "right")
    host.locator("textarea").fill(endless)
    has_status(host, "open")
    host.locator("[data-reset]").click(click_count=2)
    expect(host.locator("textarea")).to_have_value(EXERCISES["write-softmax"].one("start").text)
    expect(host.locator(".code-failure")).to_have_count(0)


@pytest.mark.slow
def test_answers_outlast_a_late_id_a_mistyped_one_a_second_tab_and_a_changed_course(page, site_url):
    open_live(page, f"{site_url}tokens.html")
    number, essay = opened(page, "count-pieces"), opened(page, "why-pieces").locator("textarea")
    text = number.locator(".exercise-state").inner_text()
    answer(number, right("count-pieces", ""))
    guess = opened(page, "first-merge")
    guess.locator("[data-guess='1']").click()
    has_status(guess, "wrong")
    essay.fill("First.")
    for student in ("Zoe 042", STUDENT):
        sign_in(page, student)
        marked(page)
        expect(page.locator("[data-done]")).to_have_text("2")
        expect(number.locator(".exercise-state")).to_have_text(text, use_inner_text=True)

    other = page.context.new_page()
    open_live(other, f"{site_url}tokens.html")
    opened(other, "why-pieces").locator("textarea").fill("First. Second.")
    expect(essay).to_have_value("First. Second.", timeout=START_MS)
    listed(other).locator("[data-exercise-overview]").click()
    other.click("[data-hand-in=code]")
    marked(other)
    answers = read_hand_in(other.input_value("[data-code][readonly]").encode()).answers
    assert {id: each.before_id for id, each in answers.items()} == {
        "count-pieces": True,
        "first-merge": True,
        "why-pieces": False,
    }

    change = "for (const key in {...localStorage}) localStorage[key] = localStorage[key].replace(stamp, '')"
    for id in answers:
        other.evaluate(f"stamp => {{ {change} }}", EXERCISES[id].stamp)
    expect(guess.locator("[data-guess]:not([aria-disabled])")).to_have_count(4)
    expect(essay).to_have_value("First. Second.")

    other.click("dialog [data-close]")
    sign_in(other, "")  # the next student at this computer
    expect(essay).to_have_value("")


def test_figures_that_would_give_an_answer_away_are_covered_and_a_links_code_is_kept_out(page, site_url):
    open_live(page, f"{site_url}index.html")
    host = opened(page, "first-guess")
    expect(page.locator("#next")).to_be_visible()
    text = host.locator(".exercise-state bdi").inner_text()
    page.fill("#text", text)
    expect(host.locator("[data-covering]")).to_be_visible()
    expect(page.locator("#next:visible, [data-cell]:visible")).to_have_count(0)
    page.fill("#text", "the dog")
    expect(page.locator("#next")).to_be_visible()

    host.locator("[data-guess='0']").click()
    host.get_by_text("Open this in the page’s figures").click()
    expect(page.locator("#text")).to_have_value(text)
    expect(page.locator("#next")).to_be_visible()
    page.click("#undo")
    expect(page.locator("#text")).to_have_value("the dog")

    page.goto(f"{site_url}index.html#code=forward.relu:def+relu(x):return+x")
    page.click("[data-action=agree-to-code]")
    reach(page)
    listed(page).locator("[data-exercise-overview]").click()
    expect(page.locator("#notice")).to_contain_text("Reload the page to go on with exercises.")
    has_status(host, "wrong")


@pytest.mark.slow
def test_students_who_share_a_tab_keep_their_own_answers(page, site_url):
    open_live(page, f"{site_url}tokens.html")
    essay = opened(page, "why-pieces").locator("textarea")
    essay.fill("Mine.")
    sign_in(page)
    listed(page).locator("[data-exercise-overview]").click()
    page.click("[data-hand-in=code]")
    marked(page)
    handed_in = read_hand_in(page.input_value("[data-code][readonly]").encode())
    page.click("dialog [data-close]")
    sign_in(page, "")
    expect(essay).to_have_value("")

    guess = opened(page, "first-merge")
    guess.locator("[data-guess='1']").click()
    has_status(guess, "wrong")
    essay.fill("Nobody's.")
    listed(page).locator("[data-exercise-overview]").click()
    solved = {**handed_in.answers, "first-merge": Answer(right("first-merge"))}
    page.click("text=Carry on from a hand-in")
    page.fill("textarea[data-resume]", as_code(handed_in._replace(answers=solved)))
    has_status(guess, "right")
    expect(essay).to_have_value("Mine.")
    page.click("dialog [data-close]")
    sign_in(page, "")
    expect(essay).to_have_value("Nobody's.")
