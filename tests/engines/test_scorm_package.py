"""A SCORM package reports a score, and resumes from what the LMS kept, in each engine."""

import json

from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

from site_builder.course import Course
from site_builder.scorm import LAUNCH
from tests.browser.host import Host
from tests.browser.test_scorm import STUDENT, course, site  # noqa: F401
from tests.engines.test_main_path import find, live, open_exercise, solve
from tinylm.lab.exercises.checking import solution
from tinylm.lab.exercises.seeds import seed_of


def launch(driver: WebDriver, host: Host, suspend_data: str = "") -> None:
    """In a browser that holds nothing of an earlier session."""
    driver.get(f"{host.url}player.html")
    cmi = {"core": {"student_id": STUDENT, "lesson_location": "week"}, "suspend_data": suspend_data}
    # As text, since in Firefox an object that the driver made is not the page's own.
    driver.execute_script("localStorage.clear(); begin(window.JSON.parse(arguments[0]))", json.dumps(cmi))
    driver.execute_script("document.querySelector('iframe').src = arguments[0]", LAUNCH)
    has_page = "return !!frames[0]?.frames[0]?.document.querySelector('#main')"
    WebDriverWait(driver, 45).until(lambda _: driver.execute_script(has_page))
    for _ in ("the launch page", "the site"):
        driver.switch_to.frame(find(driver, "iframe"))
    live(driver, "week")


def test_it_reports_and_resumes(driver: WebDriver, host: Host, course: Course) -> None:  # noqa: F811
    answer = solution(course.exercises[1], seed_of(STUDENT))
    launch(driver, host)
    solve(driver, "double", answer)
    driver.switch_to.default_content()
    scored = (
        "return window.eval('stored?.core.score.raw === `13.33` && stored.suspend_data')"  # 2 points of 15
    )
    kept = WebDriverWait(driver, 45).until(lambda _: driver.execute_script(scored))

    launch(driver, host, kept)
    assert find(driver, f"{open_exercise(driver, 'double')} [data-answer]").get_property("value") == answer
