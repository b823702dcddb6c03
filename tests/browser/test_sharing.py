"""Handing an experiment from one reader to another, by link and by file."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PLAIN_HOST
from tests.browser.reader import TEXT, go_to, live, predicts, write
from tinylm.lab import limits
from tinylm.lab.experiment import Experiment
from tinylm.lab.saved import write_file

MANY_EDITS = "model=readable&text=the+cat+sat+on+the&edit=readable:embedding:" + ";".join(
    f"{row},{column},0.0{row}1{column}7" for row in range(30) for column in range(9)
)
DROP = """(bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "<img src=x>.json"));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  return !document.querySelector("h1").dispatchEvent(event);
}"""


def chances(page):
    return page.locator("#next li").evaluate_all("all => all.map(li => [li.dataset.token, li.dataset.p])")


def visit(page, address):
    page.goto(address)
    live(page)
    return page


def choose(page, button, data):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": "saved.json", "mimeType": "application/json", "buffer": data})


def test_a_copied_link_gives_the_same_page_and_numbers(new_page, site_url):
    sender = new_page(permissions=["clipboard-read", "clipboard-write"])
    visit(sender, site_url + "#edit=tiny:embedding:6,2,1.7&temperature=3")
    go_to(sender, "attention")
    sender.fill("#text", TEXT)
    sender.click("[data-share]")
    sender.click("#copy-link")
    expect(sender.get_by_text("Copied.")).to_be_visible()
    receiver = visit(new_page(), sender.evaluate("navigator.clipboard.readText()"))
    live(receiver, "attention")
    expect(receiver.locator("#text")).to_have_value(TEXT)
    assert chances(receiver) == chances(sender)
    assert not predicts(receiver)


def test_without_a_clipboard_the_link_is_selected_and_a_long_text_is_a_file(page, site_url):
    visit(page, site_url.replace("127.0.0.1", PLAIN_HOST))
    page.click("[data-share]")
    page.click("#copy-link")
    expect(page.get_by_text("did not allow copying")).to_be_visible()
    selected = page.evaluate(
        "(({value, selectionStart: a, selectionEnd: b}) => value.slice(a, b))(document.activeElement)"
    )
    assert selected.endswith("#model=tiny&text=the%20cat%20sat%20on%20the&v=2")
    page.keyboard.press("Escape")
    write(page, "the cat " * 300)
    page.click("[data-share]")
    expect(page.locator("#save-file")).to_be_focused()
    expect(page.locator("#copy-link")).to_be_hidden()


@pytest.mark.slow
def test_a_link_to_many_edits_asks_for_its_file(new_page, site_url):
    sender = visit(new_page(), f"{site_url}#{MANY_EDITS}")
    sender.click("[data-share]")
    with sender.expect_download() as saved:
        sender.click("#save-file")
    link = sender.input_value("#shared-link")
    assert len(link) < 200

    receiver = visit(new_page(), link)
    receiver.reload()
    live(receiver)
    asking = receiver.locator("#file-needed")
    expect(asking).to_contain_text(saved.value.suggested_filename)
    choose(receiver, "Choose the file", write_file(Experiment()).encode())
    expect(asking).to_contain_text("other weights")
    assert chances(receiver) != chances(sender)
    choose(receiver, "Choose the file", saved.value.path().read_bytes())
    expect(asking).to_be_hidden()
    live(receiver)
    assert chances(receiver) == chances(sender)
    expect(receiver.locator("#notice")).to_be_hidden()

    receiver.click("#undo")
    receiver.get_by_role("button", name="Use the original weights").click()
    receiver.wait_for_url(lambda url: "needs=" not in url and "edit=" not in url)


def test_a_file_opens_by_drop_and_a_bad_one_costs_nothing(page, site_url):
    visit(page, site_url)
    file = write_file(Experiment(text=TEXT))
    for number, encoding in enumerate(["utf-8-sig", "utf-16", "utf-16-be"]):
        other = write_file(Experiment(text="the cat" + " ran" * number))
        assert page.evaluate(DROP, list(other.encode(encoding))), "the browser would have left the page"
        expect(page.locator("#text")).to_have_value("the cat" + " ran" * number)
    page.evaluate(DROP, list(file.encode()))
    expect(page.locator("#text")).to_have_value(TEXT)

    for data, cause in {
        file[:-20].encode(): "cut short",
        file.replace('"version": 1', '"version": 2').encode(): "newer version",
        b"[" * 1_000_000: "not an experiment",
        b"": "empty",
        b"[" * limits.FILE_BRACKETS: "not an experiment",
        b"\x89PNG" * limits.FILE_BYTES: "too large",
    }.items():
        page.click("[data-share]")
        choose(page, "Open a file", data)
        expect(page.locator("#notice")).to_contain_text(cause)
        live(page)
        assert predicts(page)
    page.click("#undo")
    expect(page.locator("#text")).to_have_value("the cat ran ran")


@pytest.mark.parametrize("start", ["", "#text=the+dog+sat+on+the"])
def test_a_link_cut_short_gives_a_notice_and_changes_nothing(page, site_url, start):
    if start:
        visit(page, site_url + start)
    page.goto(site_url + "#model=readable&text=the&until=v&seed=12")
    expect(page.locator("#notice")).to_contain_text("end of this link is missing", timeout=30_000)
    live(page)
    assert predicts(page, TEXT if start else Experiment().text)
