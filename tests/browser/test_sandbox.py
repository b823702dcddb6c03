"""The worker reaches neither the network nor the site's storage. An ordinary worker is the control."""

from playwright.sync_api import Page, Worker

from tests.browser.bare_site import bare_site, call, start  # noqa: F401
from tests.browser.conftest import Watch
from tests.browser.host import Host

NETWORK_PROBES = """async (base) => {
  const settled = (target) => new Promise((resolve) => {
    target.onerror = target.onloadend = target.onmessage = () => {
      resolve();
      target.close?.();
      return true;
    };
  });
  const fromBlob = (code) => new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  const probes = {
    fetch: (url) => fetch(url, { mode: "no-cors" }),
    request(url) {
      const request = new XMLHttpRequest();
      request.open("GET", url);
      request.send();
      return settled(request);
    },
    socket: (url) => settled(new WebSocket(url.replace("http", "ws"))),
    events: (url) => settled(new EventSource(url)),
    module: (url) => import(url),
    script: (url) => WorkerGlobalScope.prototype.importScripts.call(self, url),
    font: (url) => new FontFace("probe", `url(${url})`).load(),
    worker: (url) => settled(new Worker(url)),
    nested: (url) => settled(fromBlob(`fetch("${url}").catch(() => {}).then(() => postMessage(0))`)),
  };
  for (const [name, probe] of Object.entries(probes)) {
    try { await probe(`${base}probe/${name}`); } catch {}
  }
  return Object.keys(probes);
}"""

LEAVE_NOTES = """async () => {
  await new Promise((resolve) => indexedDB.open("note").onsuccess = resolve);
  await caches.open("note");
  await (await navigator.storage.getDirectory()).getFileHandle("note", { create: true });
  const channel = window.channel = new BroadcastChannel("note");
  channel.onmessage = () => channel.postMessage("note");
}"""

STORAGE_PROBES = """async () => {
  const probes = {
    database: () => new Promise((resolve) => Object.assign(indexedDB.open("note"), {
      onsuccess: () => resolve(true),
      onupgradeneeded: () => resolve(false), // a new database, not the site's
      onerror: () => resolve(false),
    })),
    cache: () => caches.has("note"),
    files: async () => (await navigator.storage.getDirectory()).getFileHandle("note"),
    broadcast: () => new Promise((resolve) => {
      const channel = new BroadcastChannel("note");
      channel.onmessage = resolve;
      channel.postMessage("");
      setTimeout(resolve, 2000);
    }),
  };
  const found = {};
  for (const [name, probe] of Object.entries(probes)) {
    try { found[name] = Boolean(await probe()); } catch { found[name] = false; }
  }
  return found;
}"""


def ordinary_worker(page: Page, host: Host) -> Worker:
    page.goto(host.url + "no-policy.html")
    with page.expect_worker() as created:
        page.evaluate("window.worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => {}'])))")
    return created.value


def python_worker(page: Page, host: Host) -> Worker:
    with page.expect_worker() as created:
        assert start(page, host.url) == "started"
    call(page, "setattr(load('js'), 'runsPython', True)")
    assert created.value.evaluate("self.runsPython") is True
    return created.value


def probes_received(host: Host) -> set[str]:
    return {name.removeprefix("probe/") for name in host.requests if name.startswith("probe/")}


def test_no_request_leaves_the_worker(page: Page, host: Host, watch: Watch) -> None:
    watch.expect_errors("probe/")
    probes = ordinary_worker(page, host).evaluate(NETWORK_PROBES, host.url)
    assert probes_received(host) == set(probes)

    host.requests.clear()
    python_worker(page, host).evaluate(NETWORK_PROBES, host.url)
    assert probes_received(host) == set()


def test_the_worker_sees_none_of_the_sites_storage(page: Page, host: Host) -> None:
    control = ordinary_worker(page, host)
    page.evaluate(LEAVE_NOTES)
    assert all(control.evaluate(STORAGE_PROBES).values())

    worker = python_worker(page, host)
    page.evaluate(LEAVE_NOTES)
    assert not any(worker.evaluate(STORAGE_PROBES).values())
    assert worker.evaluate("self.origin") == "null"


def test_the_page_runs_no_inline_script(page: Page, host: Host, watch: Watch) -> None:
    watch.expect_errors("Content Security Policy")
    add_script = "document.head.append(Object.assign(document.createElement('script'), {text: 'ran = true'}))"
    for name, runs in [("no-policy.html", True), ("index.html", False)]:
        page.goto(host.url + name)
        page.evaluate(add_script)
        assert page.evaluate("'ran' in window") is runs
