from playwright.sync_api import Page, expect

from tests.browser.reader import assert_predicts, figure, open_live, reach
from tinylm import load

PROMPT = "the cat sat on the"


def continued(steps: int, temperature: float = 0, seed: int = 0) -> str:
    model = load("readable")
    ids = model.tokenizer.encode(PROMPT)
    return model.tokenizer.decode(ids + model.generate(ids, steps, temperature, seed=seed))


def test_step_step_back_and_branch(page: Page, site_url: str) -> None:
    open_live(page, site_url + "generation.html#model=readable")
    writer, text = figure(page, "writer"), page.locator("#text")
    writer.locator("[data-action=write]").click(click_count=3)
    expect(text).to_have_value(continued(3))
    writer.locator("[data-action=unwrite]").click()
    expect(text).to_have_value(continued(2))
    writer.get_by_role("button", name="▁mat").first.click()
    reach(page)
    writer.locator("[data-action=branch]", has_text="▁bed").click()
    expect(text).to_have_value(PROMPT + " bed")
    assert_predicts(page, f"model=readable&text={PROMPT} bed")


def test_a_seed_draws_the_same_tokens_as_in_cpython(page: Page, site_url: str) -> None:
    open_live(page, site_url + "generation.html#model=readable&pick=random&temperature=3&seed=11")
    figure(page, "writer").locator("[data-action=write]").click(click_count=8)
    expect(page.locator("#text")).to_have_value(continued(8, 3, 11))


def test_play_writes_until_paused_and_a_loop_is_pointed_out(page: Page, site_url: str) -> None:
    page.clock.install()
    open_live(page, site_url + "generation.html")
    writer, html = figure(page, "writer"), page.locator("html")
    expect(writer.locator(".loop")).to_have_count(0)
    for interrupt in (writer.locator("[data-play]").click, lambda: page.fill("#text", "the dog")):
        writer.locator("[data-play]").click()
        expect(html).to_have_attribute("data-playing", "")
        expect(writer.locator(".loop")).to_be_visible(timeout=30_000)
        interrupt()
        reach(page)
        written = page.input_value("#text")
        page.clock.run_for(5000)
        reach(page)
        assert page.input_value("#text") == written
