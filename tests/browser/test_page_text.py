from urllib.parse import quote

from playwright.sync_api import Page, expect

from tests.browser.reader import assert_predicts, figure, go_to, open_live, reach

MARKUP = "the <img src=x onerror=alert(1)> {{7*7}} =1+1 </textarea> cat"


def caret(page: Page) -> int:
    return page.locator("#text").evaluate("field => field.selectionStart")


def test_typing_in_the_middle_keeps_focus_caret_and_every_key(page: Page, site_url: str) -> None:
    open_live(page, site_url + "attention.html")
    page.locator("#text").evaluate("field => { field.focus(); field.setSelectionRange(4, 4); }")
    page.keyboard.type("dog ran  on The ")
    assert_predicts(page, "text=the+dog+ran+on+the+cat+sat+on+the")
    expect(page.locator("#text")).to_have_value("the dog ran  on The cat sat on the")
    expect(page.locator("#text")).to_be_focused()
    assert caret(page) == 20


def test_a_composition_survives_redrawing(page: Page, site_url: str) -> None:
    open_live(page, site_url + "tokens.html")
    page.fill("#text", "cat ")
    keyboard = page.context.new_cdp_session(page)
    for syllable in "ㅎ하한":
        keyboard.send("Input.imeSetComposition", {"text": syllable, "selectionStart": 1, "selectionEnd": 1})
        expect(figure(page, "token_strip").locator("s")).to_have_count(1)
        reach(page)
    keyboard.send("Input.insertText", {"text": "한"})
    reach(page)
    expect(page.locator("#text")).to_have_value("cat 한")


def test_a_megabyte_is_cut_with_a_notice_and_the_page_carries_on(page: Page, site_url: str) -> None:
    open_live(page, site_url + "tokens.html#model=readable")
    page.fill("#text", "the cat sat on the mat. " * 44_000 + "the frog")
    assert_predicts(page, "model=readable&text=" + "the cat sat on the mat. " * 9 + "the frog")
    expect(page.locator("#notice")).to_contain_text("10,000")
    assert len(page.input_value("#text")) == 10_000
    page.fill("#text", "the")
    assert_predicts(page, "model=readable&text=the")


def test_markup_stays_text_on_every_page(page: Page, site_url: str) -> None:
    open_live(page, f"{site_url}tokens.html#text={quote(MARKUP)}")
    expect(figure(page, "token_strip")).to_contain_text("<")
    for name in ("attention", "generation", "tokens"):
        go_to(page, name)
        expect(page.locator("#text")).to_have_value(MARKUP)
        expect(page.locator("img, [onerror]")).to_have_count(0)


def test_with_no_known_word_nothing_stale_stays_and_an_example_is_offered(page: Page, site_url: str) -> None:
    open_live(page, site_url + "attention.html")
    for text in ("", "鬱 👩🏽‍🔬"):
        page.fill("#text", text)
        reach(page)
        expect(page.locator('#next [data-token], [data-cell^="blocks.0.attention.weights"]')).to_have_count(0)
    figure(page, "attention").locator("[data-action=type-text]").click()
    assert_predicts(page, "")
    expect(page.locator("#text")).to_have_value("the cat sat on the")


def test_tokens_can_be_added_by_clicking_and_the_model_changed(page: Page, site_url: str) -> None:
    open_live(page, site_url + "tokens.html#text=the")
    figure(page, "vocabulary").locator('[data-action=add-token][data-value="2"]').click()
    expect(page.locator("#text")).to_have_value("the dog")
    page.locator("select[data-action=use-model]").select_option("readable")
    assert_predicts(page, "model=readable&text=the+dog")
    page.click("#undo")
    assert_predicts(page, "text=the+dog")
    expect(page.locator("select[data-action=use-model]")).to_have_value("tiny")
