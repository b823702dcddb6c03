"""The package as it is uploaded, in a frame of a page that runs scorm-again, with Moodle's MIME types."""

import json
import random
from dataclasses import replace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from site_builder.build import build_site
from site_builder.course import read_course
from site_builder.downloads import npm_file
from site_builder.grading.collecting import collect
from site_builder.grading.marking import mark
from site_builder.scorm import LAUNCH, scorm_files
from site_builder.scorm.upload import write_upload
from tests.browser.reader import go_to, live
from tests.site_builder.grading.classroom import GROW, write_course
from tinylm.lab.exercises.checking import solution
from tinylm.lab.exercises.seeds import seed_of

STUDENT = "ana.diaz"
SHELF = f"tinylm progress 1 /a/b/ of {STUDENT}"
# `stored` is what a server would hold: the data as it was at the last commit.
PLAYER = """<!doctype html><link rel="icon" href="data:,"><script src="scorm12.js"></script><script>
const [calls, refused] = [[], []];
let stored;
function begin(cmi) {
  const runtime = new Scorm12API({logLevel: 5});
  runtime.loadFromJSON(cmi, "cmi");
  window.API = {};
  for (const name of ["Initialize", "GetValue", "SetValue", "Commit", "Finish"]) {
    API["LMS" + name] = (...values) => {
      calls.push(name);
      const result = runtime["LMS" + name](...values);
      if (runtime.LMSGetLastError() !== "0") refused.push([name, ...values]);
      if (name === "Commit") stored = JSON.parse(JSON.stringify(runtime.cmi));
      return result;
    };
  }
}
</script><iframe style="width: 98vw; height: 95vh"></iframe>"""
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return read_course(write_course(tmp_path_factory.mktemp("course")))


@pytest.fixture(scope="module")
def site(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lms") / "package"
    with ZipFile(write_upload(build_site(course=course, scorm=True), folder)) as archive:
        archive.extractall(folder)
    (folder / "player.html").write_text(PLAYER)
    (folder / "scorm12.js").write_bytes(npm_file("scorm-again", "dist/scorm12.min.js"))
    return folder


class Session:
    def __init__(self, page, host, stored=None, **core):
        """`stored` is what an earlier session left."""
        for unknown_to_moodle in ("*.bin", "*.woff2"):
            host.misbehave(unknown_to_moodle, "wrong-mime")
        kept = (
            {key: stored["core"][key] for key in ("lesson_location", "lesson_status", "score")}
            if stored
            else {}
        )
        cmi = {
            "core": {"student_id": STUDENT, **kept, **core},
            "suspend_data": stored["suspend_data"] if stored else "",
        }
        self.page = page
        page.goto(f"{host.url}player.html")
        page.evaluate("cmi => begin(cmi)", cmi)
        self.launch()

    def launch(self):
        self.page.evaluate("href => document.querySelector('iframe').src = href", LAUNCH)
        self.page.frame_locator("iframe").frame_locator("body > iframe").locator("#main").wait_for()
        self.launcher = self.page.frames[1]
        self.site = self.launcher.child_frames[0]

    def open(self, id):
        live(self.site, "week")
        self.site.locator("[data-exercises]").evaluate("list => list.open = true")
        exercise = self.site.locator(f"[data-exercise={id}]")
        exercise.locator("> summary").click()
        exercise.locator(".exercise-answer").wait_for()
        return exercise

    def reaches(self, score, status="incomplete"):
        core = "stored?.core"
        self.page.wait_for_function(f"{core}.score.raw === '{score}' && {core}.lesson_status === '{status}'")

    def leave(self):
        self.page.evaluate("document.querySelector('iframe').src = 'about:blank'")
        self.page.wait_for_function("calls.at(-1) === 'Finish'")
        calls = self.page.evaluate("calls")
        assert (calls[0], calls.count("Initialize"), calls.count("Finish")) == ("Initialize", 1, 1)
        assert self.page.evaluate("refused") == []
        return self.page.evaluate("stored")


@pytest.mark.slow
def test_a_student_scores_leaves_and_completes_on_another_computer(new_page, host, course):
    double = solution(course.exercises[1], seed_of(STUDENT))
    page = new_page()
    page.context.add_init_script(BLOCK_STORAGE)
    first = Session(page, host)
    first.reaches(0)
    live(first.site)
    go_to(first.site, "week")
    number = first.open("double")
    number.locator("[data-answer]").fill(double)
    number.locator("[data-check]").click()
    first.reaches(13.33)  # 2 points of 15
    first.open("why").locator("textarea").fill("Porque sí 😀")
    expect(first.site.locator("[data-unkept]:visible")).to_have_count(0)

    first.site.goto(first.site.url.replace("week.html", "index.html"))
    first.site.goto(first.site.url.replace("index.html", "week.html"))
    expect(first.site.locator("[data-exercise=double] .exercise-mark")).to_have_attribute(
        "data-status", "right"
    )
    assert "Finish" not in page.evaluate("calls")
    page.wait_for_function("stored.core.lesson_location === 'week'")
    stored = first.leave()
    assert (stored["core"]["exit"], stored["core"]["lesson_status"]) == ("suspend", "incomplete")

    second = Session(new_page(), host, stored, entry="resume")
    expect(second.open("double").locator("[data-answer]")).to_have_value(double)
    expect(second.open("why").locator("textarea")).to_have_value("Porque sí 😀")
    expect(second.site.locator("[data-student]").first).to_have_value(STUDENT)
    second.open("place").locator("[data-guess='1']").click()
    weight = second.open("grass").locator("[data-field]").first
    weight.fill("0.123")
    weight.press("Tab")
    code = second.open("grow")
    code.locator("textarea").fill(GROW)
    second.reaches(13.33)
    code.locator("[data-check]").click()
    second.reaches(66.67, "completed")

    with second.page.context.expect_page():  # and not in the course's place
        second.site.locator("[data-worksheet]").click()
    second.site.locator("[data-exercises] [data-exercise-overview]").click()
    with second.page.expect_download() as saved:
        second.site.locator("[data-hand-in=file]").click()
    [marks] = mark(course.exercises, course.version, collect([saved.value.path()]), seconds=60)
    assert (marks.total, marks.written, marks.notes) == (10, {"why": "Porque sí 😀"}, [])
    assert second.leave()["core"]["lesson_status"] == "completed"


def without_python(page):
    """The shell keeps score by itself, and these tests need no more."""
    page.context.route("**/*.bin", lambda route: None)
    return page


def keep_locally(session, course, **answers):
    """Put right answers where the page keeps them, as another tab would."""
    stamps = {exercise.id: exercise.stamp for exercise in course.exercises}
    entries = {
        id: {
            "answer": text,
            "status": "written" if id == "why" else "right",
            "tries": 1,
            "hints": 0,
            "beforeId": id == "why",
            "stamp": stamps[id],
        }
        for id, text in answers.items()
    }
    session.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [SHELF, json.dumps(entries)])


def kept_locally(session):
    session.page.wait_for_function("stored?.suspend_data")
    return {
        id: each["answer"]
        for id, each in json.loads(session.page.evaluate(f"localStorage['{SHELF}']")).items()
    }


def test_long_answers_give_way_to_marks_and_are_not_lost(new_page, host, course):
    long = "".join(random.Random(0).choices("abcdefghijklmnopqrstuvwxyzñ語 ", k=9000))
    home, library = without_python(new_page()), without_python(new_page())
    first = Session(home, host)
    first.reaches(0)
    keep_locally(first, course, grow=f"{GROW}# {long}", why="First thoughts.")
    first.reaches(53.33)
    expect(first.launcher.locator("#crowded")).to_be_visible()
    stored = first.leave()
    assert len(stored["suspend_data"]) <= 4096

    second = Session(library, host, stored)
    assert kept_locally(second) == {"grow": "", "why": "First thoughts."}
    resumed = json.loads(library.evaluate(f"localStorage['{SHELF}']"))
    assert [id for id, each in resumed.items() if each["beforeId"]] == ["why"]
    keep_locally(second, course, place="0", why="Second thoughts.")
    second.reaches(60)

    third = Session(home, host, second.leave())
    assert kept_locally(third) == {"grow": f"{GROW}# {long}", "why": "Second thoughts.", "place": "0"}


def test_a_reload_carries_on_and_work_that_the_lms_refused_is_reported_next_time(page, host, course):
    first = Session(without_python(page), host)
    first.reaches(0)
    assert first.leave()["core"]["exit"] == "suspend"
    first.launch()
    keep_locally(first, course, place="0")
    first.reaches(6.67)
    expect(first.launcher.locator("#unsaved")).to_be_hidden()

    page.evaluate("() => { API.LMSCommit = () => 'false' }")
    keep_locally(first, course, place="0", double="2")
    expect(first.launcher.locator("#unsaved")).to_be_visible()
    Session(page, host, page.evaluate("stored")).reaches(20)


def test_a_review_changes_nothing_and_damaged_data_lowers_no_score(page, host, course):
    core = {"lesson_location": "gone", "lesson_status": "passed", "score": {"raw": "80"}}
    stored = {"core": core, "suspend_data": "tinylm1:AAAA"}
    review = Session(without_python(page), host, stored, lesson_mode="review")
    assert review.site.url.endswith("/index.html")
    review.leave()
    assert "SetValue" not in page.evaluate("calls")
    Session(page, host, stored).reaches(80, "passed")


def test_a_course_with_no_exercises_is_complete_once_every_page_was_opened(page, host, course):
    launch = scorm_files(replace(course, exercises=()), [])[LAUNCH]
    without_python(page).route(
        f"**/{LAUNCH}", lambda route: route.fulfill(body=launch, content_type="text/html")
    )
    session = Session(page, host)
    page.wait_for_function("stored?.core.lesson_status === 'incomplete'")
    session.site.locator('nav a[href^="week.html"]').first.click()
    page.wait_for_function("stored.core.lesson_status === 'completed'")
