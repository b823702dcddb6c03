"""Giving a lecture."""

import pytest
from playwright.sync_api import expect

LIVE = "html[data-state=live]"
FIT = "document.documentElement.style.getPropertyValue('--fit')"


@pytest.fixture
def lecture(page, site_url):
    page.goto(site_url + "teach.html#model=tiny&text=the+dog&edit=tiny:embedding:2,0,1.5")
    page.wait_for_selector(LIVE)
    page.get_by_role("button", name="Present").first.click()
    expect(page.locator(".slide h1")).to_have_text("What comes next?")
    page.wait_for_selector(LIVE)
    return page


def test_a_prediction_stays_hidden_until_it_is_revealed(lecture):
    assert lecture.evaluate("document.fullscreenElement !== null")
    expect(lecture.locator("figure:visible")).to_have_count(1)
    for hidden in ("#next li", ".slide .answer", ".slide .odds .token"):
        expect(lecture.locator(hidden).first).to_be_hidden()
    lecture.keyboard.press("ArrowRight")
    expect(lecture.locator("#next li").first).to_be_visible()
    expect(lecture.locator(".slide .answer")).to_contain_text("mat")


def test_every_press_of_a_clicker_counts_and_a_reload_keeps_the_slide(lecture):
    for key in ("PageDown", "PageDown", "PageDown", "PageDown", "PageUp"):
        lecture.keyboard.press(key)
    expect(lecture.locator(".slide")).to_have_attribute("data-slide", "0.2")
    lecture.wait_for_timeout(300)
    lecture.wait_for_selector(LIVE)
    lecture.reload()
    lecture.wait_for_selector(LIVE)
    expect(lecture.locator(".slide h1")).to_have_text("Each token becomes a row")


def test_a_slide_is_live_and_leaving_brings_back_the_teachers_work(lecture):
    lecture.keyboard.press("ArrowRight")
    lecture.fill("#text", "the cat ran on the")
    lecture.keyboard.press("ArrowLeft")  # moves the caret, not the slide
    expect(lecture.locator(".slide .answer")).to_contain_text("grass")
    lecture.select_option("[data-action=use-model]", "readable")
    expect(lecture.locator(".slide .answer")).to_contain_text("▁")
    lecture.get_by_role("button", name="Leave").click()
    expect(lecture.locator("#text")).to_have_value("the dog")
    expect(lecture.locator(".slide")).to_have_count(0)
    expect(lecture.locator(".flags")).to_contain_text("1 weight edited")


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.slow
def test_every_slide_fits_a_projector(page, site_url, number):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(site_url + "teach.html")
    page.wait_for_selector(LIVE)
    page.get_by_role("button", name="Present").nth(number).click()
    onward, seen = page.locator(".slide [data-step=on]"), set()
    while True:
        slide = page.locator(".slide").get_attribute("data-slide")
        seen.add(slide)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight"), slide
        assert float(page.evaluate(FIT)) >= 0.7, slide
        if onward.get_attribute("aria-disabled"):
            break
        onward.click()
        page.wait_for_selector(LIVE)
    assert len(seen) >= (10, 20)[number]


@pytest.mark.parametrize("way_out", ["reload and leave", "back"])
def test_the_teachers_work_outlasts_a_reload_and_the_back_button(lecture, way_out):
    lecture.keyboard.press("ArrowRight")
    expect(lecture.locator(".slide .answer")).to_be_visible()
    if way_out == "back":
        lecture.go_back()
    else:
        lecture.reload()
        lecture.get_by_role("button", name="Leave").click()
    expect(lecture.locator("#text")).to_have_value("the dog")
    expect(lecture.locator(".flags")).to_contain_text("1 weight edited")


@pytest.mark.slow
def test_a_figure_that_grows_as_it_is_used_stays_on_the_screen(page, site_url):
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto(site_url + "teach.html#model=tiny&text=the+cat&show=lecture:0,lecture.slide:4")
    page.wait_for_selector(f"{LIVE} [data-figure=attention]")
    before = float(page.evaluate(FIT))
    page.fill("#text", "the cat sat on the mat")  # the longest text that is shown as a grid
    page.wait_for_selector(LIVE)
    assert float(page.evaluate(FIT)) < before
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
