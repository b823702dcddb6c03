from playwright.sync_api import Page, expect

from tests.browser.reader import assert_predicts, cell, figure, open_live, reach


def lit(page: Page) -> set[str]:
    reach(page)
    return set(page.locator("[data-lit]").evaluate_all("cells => cells.map((cell) => cell.dataset.cell)"))


def test_operands_are_lit_and_lead_back_to_a_weight_that_can_be_edited(page: Page, site_url: str) -> None:
    open_live(page, site_url + "positions.html")
    panel = page.locator(".why")
    cell(figure(page, "position_sum"), "input:4,0").click()
    assert lit(page) == {"input:4,0", "embeddings:4,0", "positions:4,0"}
    expect(panel).to_contain_text("what + where")
    for address in ("embeddings:4,0", "embedding:0,0"):
        panel.locator(f'[data-lights="{address}"]').click()
        expect(panel).to_have_attribute("data-asked", address)
    crumbs = panel.get_by_role("navigation").get_by_role("button")
    expect(crumbs).to_have_count(2)

    cell(panel, "embedding:0,0").click()
    page.keyboard.type("7\n")
    assert_predicts(page, "edit=tiny:embedding:0,0,7")
    crumbs.first.click()
    expect(panel.locator('[data-lights="embeddings:4,0"] b')).to_have_text("7")
    panel.get_by_role("button", name="Close").click()
    assert lit(page) == set()
    expect(panel).to_have_count(0)


def test_the_keyboard_asks_follows_and_returns(page: Page, site_url: str) -> None:
    open_live(page, site_url + "prediction.html#model=readable")
    panel, number = page.locator(".why"), cell(figure(page, "chances"), "logits:4,20")
    figure(page, "chances").locator('table [data-cell][tabindex="0"]').first.focus()
    page.keyboard.press("Enter")
    expect(panel).to_be_focused()
    expect(panel).to_have_attribute("data-asked", "logits:4,20")
    panel.locator("[data-name=every_term]").press("Enter")
    expect(panel.locator("[data-lights]")).to_have_count(2 * 29)
    panel.locator("[data-lights]").first.press("Enter")
    expect(panel).to_have_attribute("data-asked", "blocks.0.output:4,0")
    expect(panel).to_be_focused()
    page.keyboard.press("Escape")
    expect(panel).to_have_count(0)
    expect(number).to_be_focused()
