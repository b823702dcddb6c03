import re
from collections.abc import Callable

import pytest
from playwright.sync_api import Locator, Page, expect

from tests.browser.reader import assert_predicts, cell, figure, open_live, reach
from tinylm import load

ADDRESS = "embedding:3,3"
ORIGINAL = float(load("tiny").weights["embedding"][3, 3])
EDITED = re.compile(r"\bedited\b")


@pytest.fixture
def weight(page: Page, site_url: str) -> Locator:
    open_live(page, site_url + "embeddings.html")
    return cell(figure(page, "embedding_table"), ADDRESS)


def field_of(page: Page) -> Locator:
    return page.locator("#editor input")


def assert_holds(weight: Locator, value: float) -> None:
    """The weight has this value, is marked if that is an edit, and the prediction follows it."""
    assert_predicts(weight.page, f"edit=tiny:{ADDRESS},{value}")
    assert float(weight.get_attribute("data-weight") or "") == pytest.approx(value)
    assert bool(EDITED.search(weight.get_attribute("class") or "")) == (value != ORIGINAL)


def type_into(weight: Locator, typed: str) -> None:
    weight.click()
    field_of(weight.page).fill(typed)
    weight.page.keyboard.press("Enter")


def centre(element: Locator) -> tuple[float, float]:
    element.evaluate("element => element.scrollIntoView({block: 'center', behavior: 'instant'})")
    box = element.bounding_box()
    assert box
    return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)


def test_typing_sets_a_weight_which_can_be_restored(page: Page, weight: Locator) -> None:
    for typed, value in ("0,25", 0.25), ("−7", -7), ("1e-3", 0.001), (" .75 ", 0.75):
        type_into(weight, typed)
        assert_holds(weight, value)
        expect(weight).to_be_focused()
    weight.click()
    page.click("#editor [data-edit=restore]")
    assert_holds(weight, ORIGINAL)


def test_a_refusal_stands_beside_the_field_and_the_old_value_stays(page: Page, weight: Locator) -> None:
    weight.click()
    for typed in ("abc", "", "NaN", "1e999", "10001"):
        field_of(page).fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("#editor [role=alert]")).to_contain_text(typed or "Type a number")
        expect(field_of(page)).to_have_value(typed)
        expect(field_of(page)).to_have_attribute("aria-invalid", "true")
    page.keyboard.press("Escape")
    expect(page.locator("#editor")).to_be_hidden()
    assert_holds(weight, ORIGINAL)
    expect(page.locator("#undo")).to_be_disabled()


def test_the_keyboard_alone_reaches_and_changes_a_weight(page: Page, weight: Locator) -> None:
    figure(page, "embedding_table").locator('[data-cell][tabindex="0"]').first.focus()
    for key in ["ArrowDown", "ArrowRight"] * 3:
        page.keyboard.press(key)
    expect(weight).to_be_focused()
    for key in ("Enter", "ArrowUp", "ArrowUp", "ArrowDown", "Shift+ArrowUp"):
        page.keyboard.press(key)
    assert_holds(weight, ORIGINAL + 1.1)
    page.keyboard.press("Escape")
    page.keyboard.type("-25\n")
    assert_holds(weight, -25)
    page.keyboard.press("Control+z")
    assert_holds(weight, ORIGINAL + 1.1)


def test_leaving_the_field_keeps_what_was_typed(page: Page, weight: Locator) -> None:
    weight.click()
    page.keyboard.type("4")
    page.click("#text")
    assert_holds(weight, 4)
    expect(page.locator("#editor")).to_be_hidden()


def test_a_late_answer_leaves_the_next_weights_field_alone(page: Page, weight: Locator) -> None:
    weight.click()
    page.keyboard.type("4")
    cell(figure(page, "embedding_table"), "embedding:0,0").evaluate("""next => {
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
        next.click();
    }""")
    assert_holds(weight, 4)
    expect(field_of(page)).to_be_focused()


def test_a_drag_changes_a_weight_and_is_one_step_to_undo(page: Page, weight: Locator) -> None:
    x, y = centre(weight)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 50, y, steps=5)
    assert_holds(weight, ORIGINAL + 1)
    page.mouse.move(x + 10, y + 5)
    page.mouse.move(x + 10, y)
    page.mouse.up()
    assert_holds(weight, ORIGINAL + 0.2)
    expect(page.locator("#editor")).to_be_hidden()
    page.click("#undo")
    assert_holds(weight, ORIGINAL)


def test_a_finger_scrolls_and_taps_but_never_drags(new_page: Callable[..., Page], site_url: str) -> None:
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    open_live(page, site_url + "embeddings.html")
    weight, finger = cell(figure(page, "embedding_table"), ADDRESS), page.context.new_cdp_session(page)
    x, y = centre(weight)
    top = page.evaluate("scrollY")
    for kind, rise in ("touchStart", 0), *(("touchMove", rise) for rise in (8, 16, 40, 80, 81)):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    assert_holds(weight, ORIGINAL)
    assert page.evaluate("scrollY") > top
    weight.tap()
    editor, tapped = page.locator("#editor").bounding_box(), weight.bounding_box()
    assert editor and tapped
    assert 0 <= editor["y"] - tapped["y"] - tapped["height"] < 20
    page.keyboard.type("2")
    page.tap("#editor [data-edit=sign]")
    assert_holds(weight, -2)
    expect(field_of(page)).to_be_focused()


def test_undo_redo_and_reset(page: Page, weight: Locator) -> None:
    reset = page.locator("[data-action=reset]")
    expect(reset).to_be_disabled()
    for value in (2, 3):
        type_into(weight, str(value))
        assert_holds(weight, value)
    for button, value in ("#undo", 2), ("#redo", 3), ("[data-action=reset]", ORIGINAL), ("#undo", 3):
        page.click(button)
        assert_holds(weight, value)
    type_into(weight, "5")
    reach(page)
    expect(page.locator("#redo")).to_be_disabled()


def test_temperature_follows_its_slider_and_field_and_a_negative_one_is_refused(
    page: Page, site_url: str
) -> None:
    open_live(page, site_url + "prediction.html")
    slider, field = (figure(page, "chances").get_by_role(role) for role in ("slider", "textbox"))
    slider.fill("2.5")
    assert_predicts(page, "temperature=2.5")
    for typed in ("0,5", "-1"):
        field.fill(typed)
        field.press("Enter")
        assert_predicts(page, "temperature=0.5")
        expect(field).to_have_value("0.5")
        expect(slider).to_have_value("0.5")
    expect(page.locator("#refusal")).to_be_in_viewport()
    page.fill("#text", "the cat")
    expect(page.locator("#refusal")).to_be_hidden()


def test_a_weight_can_be_dragged_in_a_figure_with_a_state_of_its_own(page, site_url):
    open_live(page, site_url + "mlp.html")
    weight = page.locator("[data-place] [data-weight='1']").first
    weight.hover()
    box, address = weight.bounding_box(), weight.get_attribute("data-cell")
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 52, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    expect(cell(page.locator("[data-place]").first, address)).to_have_attribute("data-weight", "2")
