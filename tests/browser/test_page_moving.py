from playwright.sync_api import Page, expect

from tests.browser.host import Host
from tests.browser.reader import assert_predicts, cell, figure, go_to, open_live, reach, write

WORK = "text=the+dog+ran+on+the&edit=tiny:embedding:4,3,-2"


def assert_shows_the_work(page: Page, name: str) -> None:
    expect(page.locator("html")).to_have_attribute("data-page", name)
    assert_predicts(page, WORK)
    assert f"/{name}.html#" in page.url
    expect(page.locator("#text")).to_have_value("the dog ran on the")
    expect(page.locator("#main [data-action=select][aria-pressed=true]").first).to_have_text("dog")


def test_work_and_selection_survive_links_back_forward_and_reload(page: Page, site_url: str) -> None:
    open_live(page, site_url + "tokens.html")
    page.fill("#text", "the dog ran on the")
    figure(page, "token_strip").get_by_role("button", name="dog").click()
    go_to(page, "embeddings")
    cell(figure(page, "embedding_table"), "embedding:4,3").click()
    page.keyboard.type("-2\n")
    go_to(page, "attention")
    assert_shows_the_work(page, "attention")
    page.evaluate("history.go(-2)")
    assert_shows_the_work(page, "tokens")
    page.evaluate("history.go(2)")
    assert_shows_the_work(page, "attention")
    page.reload()
    assert_shows_the_work(page, "attention")
    page.click("#undo")
    assert_predicts(page, "text=the+dog+ran+on+the")


def test_moving_keeps_the_worker_and_fetches_no_page(page: Page, host: Host) -> None:
    open_live(page, host.url)
    title, frame = page.title(), page.frames[1]
    go_to(page, "mlp")
    assert page.title() != title
    expect(page.locator("#main")).to_be_focused()
    page.go_back()
    expect(page).to_have_title(title)
    assert page.frames[1:] == [frame]
    assert "mlp.html" not in host.requests


def test_a_link_pasted_into_an_open_page_is_opened_and_back_returns(page: Page, site_url: str) -> None:
    open_live(page, f"{site_url}#{WORK}")
    page.goto(site_url + "#model=readable&text=a+frog")
    expect(page.locator("#text")).to_have_value("a frog")
    assert_predicts(page, "model=readable&text=a+frog")
    page.go_back()
    expect(page.locator("#text")).to_have_value("the dog ran on the")
    assert_predicts(page, WORK)


def test_a_try_it_button_sets_things_up(page: Page, site_url: str) -> None:
    open_live(page, site_url + "positions.html#text=dog")
    button = page.locator("[data-action=try-out]").first
    fragment = button.get_attribute("data-value") or ""
    button.click()
    assert_predicts(page, fragment)
    switch = figure(page, "order").get_by_role("switch")
    expect(switch).not_to_be_checked()
    switch.click()
    reach(page)
    expect(switch).to_be_checked()


def test_a_page_that_is_reached_by_a_link_is_whole_when_it_is_live(page: Page, site_url: str) -> None:
    open_live(page, site_url + "attention.html")
    written = page.inner_text("#main")
    go_to(page, "mlp")
    go_to(page, "attention")
    assert page.inner_text("#main") == written


def test_a_reload_that_loses_the_historys_state_still_finds_the_work(page: Page, site_url: str) -> None:
    open_live(page, site_url)
    write(page, "the dog ran")
    page.evaluate("history.replaceState(null, '', '#text=the+cat')")
    page.reload()
    assert_predicts(page, "text=the+dog+ran")
