"""The limits page in the browser: its jobs run in Pyodide, and its switch reaches the bar."""

import re

from playwright.sync_api import expect

from tests.browser.reader import START_MS, assert_predicts, figure, open_live, stop_at
from tinylm.lab.figures.limits.town_search import search


def test_the_experiments_run_beside_another_model_and_hand_over_to_the_bar(page, site_url):
    open_live(page, site_url + "limits.html")

    page.get_by_text("search everything that it read").first.click()
    found = figure(page, "town_search")
    found.get_by_label("Find").fill("ben lives")
    total = sum(each.times for each in search("ben lives"))  # so Pyodide wrote the same text as CPython
    expect(found.locator("figcaption")).to_contain_text(f"Found {total} times")

    stop_at(figure(page, "tuning"))
    admitted = re.compile(r"does so for (1[3-9]|2[01]) of the 24")
    expect(figure(page, "tuning").locator("figcaption")).to_contain_text(admitted, timeout=START_MS)

    timing = figure(page, "timing")
    expect(timing.locator("[data-starts-itself]")).to_be_attached()  # it is folded away, so it has not run
    page.get_by_text("Time it on your machine").click()
    stop_at(timing)
    expect(timing.locator("figcaption")).to_contain_text("On this machine", timeout=START_MS)

    figure(page, "pronoun").get_by_role("switch").click()
    expect(figure(page, "pronoun").locator("figcaption")).to_contain_text("The head is off")
    assert_predicts(page, "model=trained&text=the+cats+saw+the+dog+.+it&off=blocks.0.attention.mixed:2")
