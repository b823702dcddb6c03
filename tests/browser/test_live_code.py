"""Editing, running and stopping code on the built site."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.coding import opened, run, start_running
from tests.browser.reader import NEXT_TOKENS, go_to, is_prediction, open_live, predicts, reach, write
from tinylm.rewriting import source_of

UNEMBED = "forward.unembed"
DOUBLED = source_of(UNEMBED).replace("x @ table.mT", "2 * x @ table.mT")


def is_doubled(page, text="the cat sat on the"):
    return is_prediction(page.evaluate(NEXT_TOKENS), f"text={text}&temperature=0.5")


def test_edited_code_runs_follows_the_reader_and_survives_a_reload(page, host):
    open_live(page, host.url + "prediction.html")
    assert not [
        name for name in host.requests if name.startswith(("assets/editor", "assets/rest", "assets/code"))
    ]
    field = opened(page, UNEMBED).locator("textarea")
    field.fill(DOUBLED)
    field.press("Control+Enter")
    reach(page)
    assert is_doubled(page)

    field.press("Control+End")
    field.press("Enter")
    field.press_sequentially("# a draft")
    assert field.input_value().endswith("\n# a draft")
    write(page, "the dog")
    go_to(page, "attention")
    go_to(page, "prediction")
    page.reload()
    reach(page)
    assert is_doubled(page, "the dog")
    section = opened(page, UNEMBED)
    assert section.locator("textarea").input_value().endswith("# a draft")

    section.locator("[data-restore]").click()
    expect(section.locator("textarea")).to_have_value(source_of(UNEMBED).rstrip())
    reach(page)
    assert predicts(page, "the dog")


def test_the_editor_indents_marks_a_mistake_and_lets_the_keyboard_leave(page, site_url):
    open_live(page, site_url + "prediction.html")
    section = run(page, UNEMBED, DOUBLED.replace("table.mT", "table"))
    expect(section.locator(".at-fault")).to_contain_text("2 * x @ table")
    expect(section.locator(".code-failure")).to_contain_text("should have 4 rows")
    expect(page.locator(".code-state")).to_contain_text("The figures show the original code")

    field = section.locator("textarea")
    field.fill("if x:")
    field.press("Enter")
    field.press("Tab")
    assert field.input_value() == "if x:\n" + " " * 8
    field.press("Control+z")
    assert "code=" in page.url  # that undid typing, not the run
    field.press("Escape")
    field.press("Tab")
    expect(section.locator("[data-run]")).to_be_focused()


def test_a_run_waits_for_the_parts_that_the_editor_is_already_fetching(page, host):
    open_live(page, host.url + "prediction.html")
    host.misbehave("assets/extras.*", "held")
    start_running(page, UNEMBED, DOUBLED)
    page.wait_for_timeout(500)
    host.behave()
    reach(page)
    assert is_doubled(page)
    assert sum(name.startswith("assets/extras") for name in host.requests) == 1


def test_an_endless_loop_is_stopped_and_nothing_is_lost(page, site_url):
    open_live(page, site_url + "prediction.html#edit=tiny:embedding:7,0,9")
    run(page, UNEMBED, DOUBLED)
    shown, endless = (
        page.evaluate(NEXT_TOKENS),
        DOUBLED.replace("    return", "    while True: pass\n    return"),
    )
    section = start_running(page, UNEMBED, endless)
    page.click("#stop")
    reach(page)
    expect(page.locator("#notice")).to_contain_text("Stopped")
    assert page.evaluate(NEXT_TOKENS) == shown and "embedding:7,0,9" in page.url
    assert section.locator("textarea").input_value() == endless

    # Code that loops only on a later text: the text is kept, and the code waits to be agreed to again.
    run(page, UNEMBED, DOUBLED.replace("    return", "    while len(x) == 2: pass\n    return"))
    page.fill("#text", "the dog")
    page.click("#stop")
    reach(page)
    assert is_prediction(page.evaluate(NEXT_TOKENS), "text=the dog&edit=tiny:embedding:7,0,9")
    expect(page.locator(".code-offered")).to_contain_text("len(x) == 2")


@pytest.mark.slow
def test_the_scratch_cell_has_all_of_numpy_and_survives_a_huge_allocation(page, site_url):
    open_live(page, site_url + "index.html")
    source = """\
print("once")
import fractions, statistics, decimal
print(fractions.Fraction(1, 3), np.linalg.svd(np.eye(2) * 3)[1], np.fft.rfft([1, 1])[0].real)
print(np.unique([2, 2]))
np.random.default_rng(0).random((3, 2))"""
    scratch = page.locator("[data-region=scratch]")
    run(page, "scratch", source)
    expect(scratch.locator(".result")).to_have_text("printedonce\n1/3 [3. 3.] 2.0\n[2]\n")
    expect(scratch.locator("td")).to_have_count(6)
    for greedy in ("np.ones((40_000, 40_000))", "bytes(2**31 - 100) + bytes(2**31 - 100)"):
        run(page, "scratch", greedy)
        expect(scratch.locator(".code-failure")).to_contain_text("more memory")
    with page.expect_download() as download:
        page.click("[data-notebook]")
    assert "tinylm.load('tiny')" in json.loads(download.value.path().read_text())["cells"][1]["source"]
    write(page)
    assert predicts(page)


@pytest.mark.parametrize("document", ["prediction.html", "embed/chances.html"])
def test_code_in_a_link_waits_until_the_reader_agrees(page, site_url, document):
    page.goto(f"{site_url}{document}#model=tiny&code={UNEMBED}:{quote(DOUBLED)}")
    expect(page.locator(".code-offered")).to_contain_text("2 * x @ table.mT", timeout=60_000)
    reach(page)
    assert predicts(page, "the cat sat on the")
    page.get_by_role("button", name="Run this code").click()
    reach(page)
    assert is_doubled(page)


def test_a_function_fetches_the_rest_of_the_library_only_when_it_uses_it(page, host):
    open_live(page, host.url + "prediction.html")
    expect(run(page, UNEMBED, DOUBLED.replace("table.mT", "tabel.mT"))).to_contain_text("tabel")
    run(page, UNEMBED, DOUBLED)
    assert is_doubled(page)
    assert not [name for name in host.requests if name.startswith("assets/rest")]
    run(page, UNEMBED, DOUBLED.replace("2 * x", "float(np.linalg.det(np.diag([1.0, 3.0]))) * x"))
    assert is_prediction(page.evaluate(NEXT_TOKENS), f"temperature={1 / 3}")
