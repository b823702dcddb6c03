"""What the reader did first happens first, and a fault leaves no stale figure."""

from playwright.sync_api import expect

from tests.browser.reader import assert_predicts, cell, open_live, reach


def test_a_half_typed_weight_goes_before_the_next_click_or_drag(page, site_url):
    open_live(page, site_url + "prediction.html")
    weight = cell(page, "blocks.0.attention.output:0,0")
    weight.click()
    page.keyboard.type("-900")
    page.get_by_role("button", name="Take the likeliest").click()
    expect(page.locator("#text")).to_have_value("the cat sat on the cat")

    weight.click()
    page.keyboard.type("5")
    weight.hover()
    page.mouse.down()
    box = weight.bounding_box()
    page.mouse.move(box["x"] + 150, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    reach(page)
    dragged = weight.get_attribute("data-weight")
    assert dragged not in ("5", "-900")
    page.locator("h1").click()
    reach(page)
    assert weight.get_attribute("data-weight") == dragged


def test_a_fault_in_python_falls_back_to_the_last_state_that_was_drawn(page, site_url, watch):
    watch.expect_errors("KeyError")
    open_live(page, site_url + "#text=the+dog")
    page.locator("#next button").first.evaluate("button => button.dataset.action = 'no-such-action'")
    page.locator("#next button").first.click()
    expect(page.locator("#notice")).to_be_visible()
    assert_predicts(page, "text=the+dog")
    page.fill("#text", "the cat")
    assert_predicts(page, "text=the+cat")


def test_text_that_the_model_wrote_cannot_be_typed_over_before_it_is_shown(page, site_url, host):
    host.misbehave("assets/interpreter.*", "held")
    page.goto(site_url + "#text=dog&written=3,5")
    expect(page.locator("#text")).not_to_be_editable()
    host.release()
    expect(page.locator("#text")).to_have_value("dog sat on", timeout=30_000)
    expect(page.locator("#text")).to_be_editable()


def test_a_cut_in_a_links_text_is_announced_until_the_text_changes(page, site_url):
    open_live(page, site_url + "#text=" + "dog+" * 5000 + "&why=then.head_updates:0,1,0")
    expect(page.locator("#notice")).to_contain_text("10,000")
    page.fill("#text", "the cat")
    expect(page.locator("#notice")).to_be_hidden()
    assert_predicts(page, "text=the+cat")
