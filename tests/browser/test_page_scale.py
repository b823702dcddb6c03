"""Rasters, their movable windows and the wall of heads, on trained models."""

import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.reader import assert_predicts, cell, figure, go_to, open_live, open_real, reach, write
from tests.browser.real_models import PYTHIA, site  # noqa: F401
from tests.browser.test_exports import SVG, exported

DEEPEST = {"light": [(240, 149, 63), (106, 170, 232)], "dark": [(163, 82, 12), (30, 100, 173)]}  # theme.css


def open_weights(page):
    page.get_by_text("Edit any weight of the model").click()
    weights = figure(page, "all_weights")
    weights.locator(".map").scroll_into_view_if_needed()
    return weights


def corner(weights):
    """The row and column at which the window of numbers begins."""
    reach(weights.page)
    return tuple(
        map(int, weights.locator("[data-weight]").first.get_attribute("data-cell").split(":")[1].split(","))
    )


def spot(element, across, down):
    box = element.bounding_box()
    return box["x"] + box["width"] * across, box["y"] + box["height"] * down


def test_the_window_moves_by_click_drag_keys_and_typing(page, site_url):
    open_live(page, site_url + "prediction.html#model=trained&show=matrix:0")
    weights = open_weights(page)
    picture = weights.locator(".map")
    rows, columns = (int(picture.get_attribute(f"data-{way}").split()[-1]) for way in ("down", "across"))

    page.mouse.click(*spot(picture, 0.5, 0.5))
    assert corner(weights) == pytest.approx((rows / 2 - 4, columns / 2 - 4), abs=1)
    page.mouse.down()
    page.mouse.move(*spot(picture, 1.5, -0.1), steps=4)
    page.mouse.up()
    assert corner(weights) == (0, columns - 8)

    for key in ("Home", "ArrowDown", "ArrowDown", "PageDown", "Shift+ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert corner(weights) == (10, 7)
    expect(picture).to_be_focused()

    for typed in ("20", "twenty"):
        weights.get_by_label("From row").fill(typed)
        page.keyboard.press("Enter")
        assert corner(weights) == (20, 7)
    expect(page.locator("#refusal")).to_be_visible()


def test_a_finger_picks_a_head_and_drags_a_window_on_a_phone(new_page, site_url):
    page = new_page(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    open_live(page, site_url + "attention.html#model=trained")
    wall = figure(page, "heads").locator(".map")
    wall.scroll_into_view_if_needed()
    page.touchscreen.tap(*spot(wall, 0.9, 0.4))
    expect(figure(page, "attention").get_by_role("switch")).to_have_text("head 2.1")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    weights, touch = open_weights(page), page.context.new_cdp_session(page)
    top = page.evaluate("scrollY")
    for kind, down in (("touchStart", 0.1), ("touchMove", 0.5), ("touchMove", 0.99), ("touchEnd", None)):
        points = [dict(zip("xy", spot(weights.locator(".map"), 0.01, down), strict=True))] if down else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(weights.locator(".map")).to_have_attribute("data-down", "at.weights0 162 8 170")
    assert page.evaluate("scrollY") == top
    assert_predicts(page, "model=trained")


def test_an_exported_raster_has_sharp_pixels_in_the_colours_of_either_legend(page, site_url):
    open_live(page, site_url + "prediction.html#model=trained&edit=trained:embedding:0,0,99;0,1,-99")
    open_weights(page).locator(".map").press("End")  # the frame would cover the corner
    reach(page)
    svg = ElementTree.fromstring(exported(page, "all_weights", "svg"))
    image = svg.find(f".//{SVG}image")
    source = image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    columns, rows = Image.open(io.BytesIO(base64.b64decode(source))).size
    left, top = map(float, svg.find(SVG + "g").get("transform")[len("translate(") : -1].split())
    x, y, width, height = (float(image.get(name)) for name in ("x", "y", "width", "height"))
    spots = [
        (3 * (left + x + column * width / columns), 3 * (top + y + 0.5 * height / rows))
        for column in (0.7, 1.3)
    ]
    for scheme, deepest in DEEPEST.items():
        page.emulate_media(color_scheme=scheme)
        png = Image.open(io.BytesIO(exported(page, "all_weights", "png"))).convert("RGB")
        found = [png.getpixel((int(across), int(down))) for across, down in spots]
        assert np.abs(np.subtract(found, deepest)).max() < 30, (scheme, found)


@pytest.mark.slow
def test_a_real_model_with_a_full_context_can_be_read_edited_and_asked_why(page, site_url):
    open_real(page, f"{site_url}attention.html#model={PYTHIA}")
    write(page, " ".join(f"the {n}" for n in range(520)))
    expect(page.locator(".flags")).to_contain_text("last 1,024")
    assert page.evaluate("document.querySelectorAll('*').length") < 3500
    figure(page, "attention").get_by_label("Position in the text").fill("500")
    expect(figure(page, "attention").locator("[aria-pressed=true].token")).to_have_attribute(
        "data-value", "500"
    )

    write(page, "The cat sat on the")
    go_to(page, "prediction")
    best = page.locator("#next li").first
    token, chance = best.get_attribute("data-token"), best.get_attribute("data-p")
    cell(figure(page, "logits"), f"logits:4,{token}").click()
    page.locator(".why .terms .operand").nth(1).click()
    expect(page.locator(".why")).to_contain_text("Training set it")
    page.keyboard.press("Escape")
    cell(figure(page, "logits"), f"unembedding:{token},0").click()
    page.keyboard.type("0.5\n")
    expect(cell(figure(page, "logits"), f"unembedding:{token},0")).to_have_text("0.5")
    reach(page)
    assert best.get_attribute("data-p") != chance
