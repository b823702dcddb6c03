"""Bringing a real model into the page: from the site, from the Hub, and from the reader's files."""

import json
import re
import shutil
from base64 import b64encode

import pytest
from playwright.sync_api import expect

import tinylm
from site_builder.one_file import ONE_FILE
from tests.browser.coding import run
from tests.browser.reader import NEXT_TOKENS, START_MS, open_live, open_real, reach, write
from tests.browser.real_models import FOLDER, HUB, PYTHIA, Hub, site  # noqa: F401
from tests.tinylm.checkpoints import samples
from tests.tinylm.checkpoints.test_files import POINTER, SEVEN_BILLION
from tinylm import fast
from tinylm.lab.training import own
from tinylm.learned import to_files
from tinylm.sampling import probabilities

LOAD, PANEL, WEIGHTS = "[data-action=load-model]", "#model-panel", "model.safetensors"
NAME, TEXT = "someone/small", "a cat sat"
FILES = samples.files_for(samples.LLAMA)
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, base64] of Object.entries(files)) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  }
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""
# A heap has room to spare after it has grown. This takes all of that but 12 MB.
LEAVE_LITTLE_MEMORY = """
np.hoard = []
try:
    while True:
        np.hoard.append(bytes(1_000_000))
except MemoryError:
    del np.hoard[-12:]
"""


@pytest.fixture
def folder(tmp_path):
    return samples.write(tmp_path / "My <b>run", FILES)


@pytest.fixture
def small(folder):
    return tinylm.load(folder)


@pytest.fixture
def hub(page, watch):
    hub = Hub()
    hub.hold(NAME, FILES)
    hub.serve(page)
    watch.allowed.append(HUB)
    return hub


def assert_runs(page, model, text=TEXT, within=1e-5):
    page.wait_for_function("n => location.hash.includes(n)", arg=f"model={page.input_value('#model')}")
    reach(page)
    chances = probabilities(model.run(model.tokenizer.encode(text))["logits"][-1], 1.0)
    shown = page.evaluate(NEXT_TOKENS)
    assert shown[0][0] == chances.argmax()
    assert [p for _, p in shown] == pytest.approx([chances[id] for id, _ in shown], abs=within)


def assert_says(page, words):
    expect(page.locator(PANEL).get_by_text(words).filter(visible=True)).to_have_count(1, timeout=START_MS)


def assert_waits(page, words, state="static"):
    assert_says(page, words)
    expect(page.locator("html")).to_have_attribute("data-state", state)
    assert page.inner_html("#next") == ""


def switched(page, name):
    expect(page).to_have_url(re.compile(f"#model={name}"), timeout=START_MS)
    reach(page)


def look_up(page, typed):
    page.select_option("#model", "")
    page.fill("#hub-id", typed)
    page.press("#hub-id", "Enter")


def shards(host):
    return [name for name in host.requests if name.startswith("models/")]


def test_a_link_waits_for_a_click_that_states_the_size_and_then_never_again(page, host):
    text = "She lives in the United States of"
    page.goto(f"{host.url}teach.html#model={PYTHIA}&text={text}")
    assert_waits(page, "This link uses Pythia-14m")
    stated = page.inner_text(LOAD)
    assert not [name for name in host.requests if name.startswith("models/") or name.endswith(".bin")]
    page.click(LOAD)
    pythia = fast.packed(tinylm.load(PYTHIA))
    assert_runs(page, pythia, text, within=0.01)
    assert stated == f"Download {sum(host.sent[name] for name in shards(host)) / 1e6:.0f} MB"
    host.requests.clear()
    page.reload()
    assert_runs(page, pythia, text, within=0.01)
    assert not shards(host)

    page.click("#rounded")
    expect(page.locator("#models")).to_contain_text("rounded to 8 bits")
    page.get_by_role("button", name="Remove Pythia-14m").click()
    expect(page.get_by_role("button", name="MB Pythia-14m")).to_be_visible()
    page.reload()
    assert_waits(page, stated)


@pytest.mark.slow
def test_the_model_in_use_survives_a_faulty_site_and_a_lack_of_memory(page, host, watch, small):
    open_live(page, f"{host.url}teach.html#text={TEXT}")
    page.select_option("#model", FOLDER)
    expect(page.locator(LOAD)).to_be_visible()
    assert not [name for name in host.requests if re.match(r"models/|assets/(kernel|checkpoints)\.", name)]
    watch.expect_errors("404", "ERR_CONTENT_LENGTH_MISMATCH")
    faults = {
        "missing": "This site lacks",
        "altered": "arrived damaged",
        "dropped": "could not be downloaded",
    }
    for fault, words in faults.items():
        host.misbehave("models/*/weights-*", fault)
        page.click(LOAD)
        assert_says(page, words)
    host.misbehave("models/*/weights-*", "held")
    page.click(LOAD)
    page.wait_for_function(f"() => document.querySelector('{PANEL} progress').value > 0.3")
    write(page, "the dog sat")  # the page stays live
    page.click("#model-cancel")
    expect(page.locator(PANEL)).to_be_hidden()
    assert page.input_value("#model") == "tiny"
    host.behave()
    page.select_option("#model", FOLDER)
    page.click(LOAD)
    switched(page, FOLDER)
    assert_runs(page, small, "the dog sat")
    expect(page.locator("#rounded")).to_be_hidden()
    page.click("#undo")
    switched(page, "tiny")
    page.click("#redo")  # it was freed, and comes back from the store
    switched(page, FOLDER)
    assert_runs(page, small, "the dog sat")

    run(page, "scratch", "pass")  # which brings in all that the next one needs
    page.workers[-1].evaluate("WebAssembly.Memory.prototype.grow = () => { throw new RangeError() }; 0")
    run(page, "scratch", LEAVE_LITTLE_MEMORY)
    page.select_option("#model", PYTHIA)
    page.click(LOAD)
    assert_says(page, "not enough memory")
    page.click("#model-decline")
    write(page)
    assert_runs(page, small, "the dog sat on the")


def test_each_failure_of_the_hub_has_its_words_and_costs_no_work(page, site_url, hub, watch, small):
    def cut(route):
        headers = {"Access-Control-Allow-Origin": "*", "Content-Length": str(len(FILES[WEIGHTS]))}
        route.fulfill(body=FILES[WEIGHTS][:5000], headers=headers)

    watch.expect_errors("Failed to load resource")
    open_live(page, f"{site_url}teach.html#text={TEXT}&edit=tiny:embedding:1,0,3")
    before = page.url, page.evaluate(NEXT_TOKENS)
    look_up(page, "gpt2")
    expect(page.locator("#hub-id-refusal")).to_be_visible()
    page.keyboard.press("Escape")
    look_up(page, f" {HUB}{NAME}/tree/main ")
    assert_says(page, "Download 0.1 MB")
    assert sorted(hub.requests) == [
        f"GET {NAME}/config.json",
        f"HEAD {NAME}/{WEIGHTS}",
        f"HEAD {NAME}/tokenizer.json",
    ]
    failures = [
        ({"config.json": json.dumps(SEVEN_BILLION).encode()}, {}, "has 6,738,415,616 parameters"),
        ({WEIGHTS: FILES[WEIGHTS][:-9]}, {}, "model.safetensors is cut short"),
        ({WEIGHTS: POINTER}, {}, "only a Git LFS pointer"),
        ({"config.json": b"[" * 100_000}, {}, "nested too deeply"),
        ({}, {"config.json": 401}, "private or gated"),
        ({}, {"config.json": 404}, "has no model of that name"),
        ({}, {WEIGHTS: 429}, "too many requests"),
        ({}, {WEIGHTS: 404}, "has no model.safetensors"),
        ({}, {WEIGHTS: 503}, "error 503"),
        ({}, {WEIGHTS: cut}, "connection was lost while downloading model.safetensors"),
        ({}, {"config.json": lambda route: route.abort()}, "cannot be reached"),
    ]
    for files, faults, words in failures:
        hub.hold(NAME, FILES | files)
        hub.faults, hub.requests = {f"{NAME}/{file}": fault for file, fault in faults.items()}, []
        page.click(LOAD)
        assert_says(page, words)
        assert (f"GET {NAME}/{WEIGHTS}" in hub.requests) == (WEIGHTS in files | faults)
        reach(page)
        assert (page.url, page.evaluate(NEXT_TOKENS)) == before
    hub.faults, hub.requests = {}, []
    page.click(LOAD)
    switched(page, NAME)
    assert_runs(page, small)
    assert "edit=tiny:embedding:1,0,3" in page.url
    assert hub.requests == [f"GET {NAME}/{file}" for file in ("config.json", "tokenizer.json", WEIGHTS)]
    assert not hub.headers & {"range", "referer", "cookie"}


def test_a_link_to_any_hub_model_asks_nothing_of_the_hub_until_the_click(page, site_url, hub, watch, small):
    watch.expect_errors("429")
    open_live(page, f"{site_url}teach.html#model=readable&text=the+dog")
    page.goto(f"{site_url}teach.html#model={NAME}&text={TEXT}")  # only the fragment changes
    assert_waits(page, "Download up to 50 MB")
    assert_says(page, "Use readable instead")
    assert (hub.requests, page.input_value("#text")) == ([], TEXT)
    hub.faults = {f"{NAME}/{WEIGHTS}": 429}
    page.click(LOAD)
    assert_waits(page, "too many requests", "failed")
    hub.faults = {}
    page.click(LOAD)
    assert_runs(page, small)


def test_tokenizers_come_alone_from_the_site_or_else_the_hub(page, host, hub):
    open_live(page, f"{host.url}tokens.html")
    button = page.locator("[data-fetch-tokenizers]")
    from_hub = set(button.get_attribute("data-fetch-tokenizers").split()) - {PYTHIA}
    for name in from_hub:
        hub.hold(name, FILES)
    assert from_hub and not hub.requests and not shards(host)
    # The worker draws this button, so a name that the site does not offer must count for nothing.
    button.evaluate("(button, more) => button.dataset.fetchTokenizers += more", f" {PYTHIA} {NAME}")
    button.click()
    expect(button).to_have_count(0, timeout=START_MS)
    assert sorted(hub.requests) == sorted(f"GET {name}/tokenizer.json" for name in from_hub)
    assert [name.rpartition("/")[2].partition("-")[0] for name in shards(host)] == ["tokenizer"]
    page.select_option("#model", "")
    page.get_by_role("button", name="Remove GPT-2").click()
    expect(button).to_have_attribute("data-fetch-tokenizers", "openai-community/gpt2", timeout=START_MS)


def test_a_reader_who_declines_keeps_the_text_and_the_edits(page, site_url):
    page.goto(f"{site_url}teach.html#model=openai-community/gpt2&edit=openai-community/gpt2:embedding:9,9,2")
    assert_waits(page, "Download 549 MB")
    page.fill("#text", "the dog ran")
    page.click("#model-decline")
    switched(page, "tiny")
    assert "text=the%20dog%20ran" in page.url and "edit=openai-community/gpt2:embedding:9,9,2" in page.url


@pytest.mark.slow
def test_a_folder_or_its_files_can_be_opened_and_a_link_asks_for_them(page, site_url, folder, small):
    open_live(page, f"{site_url}teach.html#text={TEXT}")
    page.evaluate(DROP, {WEIGHTS: b64encode(FILES[WEIGHTS]).decode()})
    assert_says(page, "has no config.json")
    page.set_input_files("#model-folder", folder)
    switched(page, "My-b-run~[0-9a-f]{8}&")
    assert_runs(page, small)
    page.select_option("#model", "")
    page.get_by_role("button", name="Remove My-b-run").click()
    expect(page.locator("#models")).not_to_contain_text("My-b-run")
    page.reload()
    assert_waits(page, "folder on the sender’s computer")
    for config, is_right in ((samples.GPT2, False), (samples.LLAMA, True)):
        page.evaluate(
            DROP, {name: b64encode(data).decode() for name, data in samples.files_for(config).items()}
        )
        if not is_right:
            assert_waits(page, "another model than this link names", "failed")
    assert_runs(page, small)


@pytest.mark.slow
def test_a_link_to_a_trained_model_asks_for_its_file(page, site_url, tmp_path):
    files = to_files(tinylm.load("trained"))
    name = own.name_of(files)
    archive = shutil.make_archive(tmp_path / name, "zip", samples.write(tmp_path / "trained", files))
    page.goto(f"{site_url}teach.html#model={name}&text=the+cows+saw")
    assert_waits(page, f"can download {name}.zip")
    page.set_input_files("#model-files", archive)
    assert_runs(page, tinylm.load(archive), "the cows saw")


def test_a_sandboxed_embed_waits_too_and_needs_no_storage(page, host, watch, small):
    page.goto(f"{host.url}embed/host.js")  # any document of this host
    watch.expect_errors("favicon")
    address = f"{host.url}embed/attention.html#model={FOLDER}&text={TEXT}"
    page.set_content(f'<iframe sandbox="allow-scripts" width="320" height="400" src="{address}"></iframe>')
    frame = page.frames[1]
    assert_waits(frame, "This link uses class-model")
    assert not shards(host)
    frame.click(LOAD)
    assert_runs(frame, small)


def test_the_one_file_holds_a_small_model(new_page, site, tmp_path, watch, small):  # noqa: F811
    alone = tmp_path / ONE_FILE
    alone.write_bytes((site / ONE_FILE).read_bytes())
    watch.allowed.append(alone.as_uri())
    page = new_page(offline=True)
    open_real(page, f"{alone.as_uri()}#model={FOLDER}&text={TEXT}&page=teach")
    assert_runs(page, small)


def test_the_policy_allows_the_hub_and_its_storage_and_no_other_host(page, site_url, watch):
    hosts = {
        "huggingface.co": True,
        "us.aws.cdn.hf.co": True,
        "cas-bridge.xethub.hf.co": True,
        "other.test": False,
    }
    page.route(
        re.compile("^https:"), lambda route: route.fulfill(headers={"Access-Control-Allow-Origin": "*"})
    )
    watch.allowed += [f"https://{name}/" for name in hosts]
    watch.expect_errors("Content Security Policy")
    page.goto(f"{site_url}teach.html#model={NAME}")
    attempt = "name => fetch(`https://${name}/`).then(() => true, () => false)"
    assert {name: page.evaluate(attempt, name) for name in hosts} == hosts
