"""What has been done or downloaded outlasts a cut connection, a crash and a second tab."""
# ruff: noqa: F811 (fixtures are imported)

from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from playwright.sync_api import expect

import tinylm
from tests.browser.reader import START_MS, assert_predicts, figure, open_live, reach, write
from tests.browser.real_models import FOLDER, PYTHIA, site  # noqa: F401
from tests.browser.test_page_training import adopted, press, step_shown
from tests.browser.test_real_models import (  # noqa: F401
    FILES,
    LOAD,
    NAME,
    TEXT,
    WEIGHTS,
    assert_runs,
    assert_says,
    folder,
    hub,
    shards,
    small,
    switched,
)
from tests.tinylm.checkpoints import samples
from tests.tinylm.lab.training.tab import SMALL, fields
from tinylm import fast

pytestmark = pytest.mark.slow

KEY, SIZE = f"{NAME}/{WEIGHTS}", len(FILES[WEIGHTS])
PIECES = """async () => {
  const result = (request) => new Promise((done) => request.onsuccess = () => done(request.result));
  const database = await result(indexedDB.open("tinylm-runtime"));
  const keys = await result(database.transaction("files").objectStore("files").getAllKeys());
  return keys.filter((key) => key.includes("/arrived/")).length;
}"""


def cut_off(page, site_url, hub):
    hub.cut_at[KEY] = SIZE * 3 // 4
    page.goto(f"{site_url}teach.html#model={NAME}&text={TEXT}")
    page.click(LOAD)
    assert_says(page, "connection was lost")
    assert page.evaluate(PIECES)
    hub.cut_at.clear()
    hub.sent.clear()


@pytest.mark.parametrize("ranges", ["served", "ignored", "refused"])
def test_a_download_from_the_hub_goes_on_after_a_cut_and_a_reload(page, site_url, hub, watch, small, ranges):
    watch.expect_errors("ERR_FAILED")
    hub.ranges = ranges
    cut_off(page, site_url, hub)
    page.reload()
    page.click(LOAD)
    assert_runs(page, small)
    assert hub.sent[KEY] == (SIZE - SIZE * 3 // 4 + 2**14 if ranges == "served" else SIZE)
    assert not page.evaluate(PIECES)


def test_a_download_in_many_pieces_outlasts_its_worker(page, site_url, hub):
    files = {name: Path(hf_hub_download(PYTHIA, name)).read_bytes() for name in FILES}
    hub.hold(NAME, files)
    page.goto(f"{site_url}teach.html#model={NAME}&text={TEXT}")
    for cut in 10_000_000, 20_000_000:
        hub.cut_at[KEY] = cut
        page.click(LOAD)
        expect(page.locator("#model-cancel")).to_be_visible(timeout=START_MS)
        assert_says(page, "connection was lost")
    assert page.evaluate(PIECES) > 1
    hub.cut_at.clear()
    hub.sent.clear()
    page.click(LOAD)
    assert_runs(page, fast.packed(tinylm.load(PYTHIA)), within=0.01)
    assert hub.sent[KEY] == len(files[WEIGHTS]) - 20_000_000 + 2**14


def test_two_versions_of_a_file_are_never_joined(page, site_url, hub, tmp_path):
    cut_off(page, site_url, hub)
    old = FILES[WEIGHTS]
    other = FILES | {WEIGHTS: old[: SIZE // 2] + bytes(SIZE - SIZE // 2)}
    hub.hold(NAME, other)
    page.click(LOAD)
    assert_says(page, "model.safetensors was changed on the Hub")
    page.click(LOAD)
    assert_runs(page, tinylm.load(samples.write(tmp_path / "other", other)))


@pytest.mark.parametrize("has_storage", [True, False])
def test_a_download_from_the_site_fetches_only_the_shard_that_failed(page, host, watch, has_storage):
    watch.expect_errors("ERR_CONTENT_LENGTH_MISMATCH")
    if not has_storage:
        page.add_init_script("Object.defineProperty(window, 'indexedDB', { get() { throw new Error(); } })")
    host.misbehave("models/*/weights-1.*", "dropped")
    page.goto(f"{host.url}teach.html#model={PYTHIA}")
    page.click(LOAD)
    assert_says(page, "could not be downloaded")
    host.behave()
    host.requests.clear()
    if has_storage:
        page.reload()
    page.click(LOAD)
    reach(page)
    assert [name.rpartition("/")[2].partition(".")[0] for name in shards(host)] == ["weights-1"]


def test_a_model_that_another_tab_has_fetched_is_not_fetched_again(page, host, small):
    open_live(page, f"{host.url}teach.html#text={TEXT}")
    other = page.context.new_page()
    other.goto(f"{host.url}teach.html#model={FOLDER}")
    other.click(LOAD)
    reach(other)
    host.requests.clear()
    page.select_option("#model", FOLDER)
    switched(page, FOLDER)
    assert_runs(page, small)
    assert not shards(host)


def test_one_real_model_makes_room_for_the_next_and_what_it_wrote_stays(page, site_url, hub, small):
    page.goto(f"{site_url}teach.html#model={NAME}&text=a+cat&written=256")
    page.click(LOAD)
    reach(page)
    text = page.input_value("#text")
    page.select_option("#model", FOLDER)
    page.click(LOAD)
    switched(page, FOLDER)
    assert_runs(page, small, text)
    page.click("#undo")
    switched(page, NAME)
    assert "written=256" in page.url


def test_each_tab_comes_back_to_its_own_run(page, site_url):
    tabs = [page, page.context.new_page()]
    for steps, tab in enumerate(tabs, 3):
        open_live(tab, f"{site_url}training.html#{fields(**SMALL | {'steps': steps})}")
    for tab in tabs:
        tab.bring_to_front()
        press(tab, "training_run", "Start")
        adopted(tab)
    for steps, tab in enumerate(tabs, 3):
        tab.reload()
        reach(tab)
        assert step_shown(tab) == steps


def test_a_list_of_models_that_could_not_be_read_is_not_written_over(page, site_url):
    open_live(page, f"{site_url}training.html#{fields(**SMALL)}")
    press(page, "training_run", "Start")
    first = adopted(page)
    other = page.context.new_page()
    other.add_init_script("IDBObjectStore.prototype.get = () => { throw new Error(); }")
    open_live(other, f"{site_url}training.html#{fields(**SMALL, seed=1)}")
    press(other, "training_run", "Start")
    adopted(other)
    expect(figure(other, "own_models")).to_contain_text("will not store")
    page.reload()
    reach(page)
    expect(figure(page, "own_models").locator("li code")).to_have_text([first])


def test_a_full_storage_costs_a_download_nothing(page, site_url, hub, small):
    page.add_init_script(
        "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }"
    )

    def cut_once(route):
        if route.request.method == "GET":
            del hub.faults[KEY]
        headers = {"Access-Control-Allow-Origin": "*", "Content-Length": str(SIZE)}
        route.fulfill(body=FILES[WEIGHTS][: SIZE // 2], headers=headers)

    hub.faults[KEY] = cut_once
    page.goto(f"{site_url}teach.html#model={NAME}&text={TEXT}")
    page.click(LOAD)
    assert_runs(page, small)
    assert hub.sent[KEY] == SIZE - SIZE // 2 + 2**14


def test_a_tab_that_ends_without_warning_comes_back_to_its_latest_state(page, site_url):
    open_live(page, f"{site_url}index.html#text=the+cat")
    page.reload()
    reach(page)
    write(page, "the dog ran")
    page.evaluate("Storage.prototype.setItem = Storage.prototype.removeItem = () => {}; 0")
    page.reload()
    assert_predicts(page, "text=the+dog+ran")


def test_undo_in_a_field_takes_back_typing_and_not_the_last_edit(page, site_url):
    open_live(page, f"{site_url}training.html#{fields(**SMALL, text='own')}")
    write(page, "the dog ran")
    field = figure(page, "training_text").locator("textarea")
    field.press_sequentially("x")
    field.press("ControlOrMeta+z")
    expect(field).to_have_value("", timeout=START_MS)
    assert_predicts(page, "text=the+dog+ran")
