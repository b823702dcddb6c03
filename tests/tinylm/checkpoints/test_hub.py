"""Downloads, against a stand-in for the Hub on loopback."""

import hashlib
import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest

import tinylm
from tests.tinylm.checkpoints.samples import GPT2, files_for
from tinylm.checkpoints import hub as client

NAME, COMMIT, WEIGHTS = "someone/small", "c0" * 20, "model.safetensors"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, file = self.server, self.path.rpartition("/")[2]
        hub.asked.append(file)
        data = hub.files.get(file, b"")
        self.send_response(hub.statuses.get(file, 200 if data else 404))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(data).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        if not data:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return data[: len(data) // 2] if file == hub.cut else data

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.statuses, server.cut, server.asked = files_for(GPT2), {}, None, []
    endpoint = f"http://127.0.0.1:{server.server_port}"
    download = partial(huggingface_hub.hf_hub_download, endpoint=endpoint, token=False)
    monkeypatch.setattr(client, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # the client waits between tries
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    stop(server)


def stop(server):
    server.shutdown()
    server.server_close()


def refusal(name=NAME):
    with pytest.raises(tinylm.InputError) as caught:
        tinylm.load(name)
    assert str(caught.value).endswith(".")
    return caught.value.code


@pytest.mark.parametrize("shards", [1, 2])
def test_a_model_is_downloaded_once_and_then_loads_with_no_hub(hub, shards):
    hub.files = files_for(GPT2, shards=shards)
    written = tinylm.load(NAME).generate([1, 2])
    hub.asked.clear()
    tinylm.load(NAME)
    assert hub.asked == ["config.json"]
    stop(hub)
    assert tinylm.load(NAME).generate([1, 2]) == written


@pytest.mark.parametrize("file", ["config.json", WEIGHTS])
@pytest.mark.parametrize(
    ("status", "code"),
    [
        (401, "hub_unauthorised"),
        (403, "hub_unauthorised"),
        (404, "hub_not_found"),
        (429, "hub_rate_limited"),
        (503, "hub_failed"),
    ],
)
def test_each_status_has_its_message(hub, file, status, code):
    hub.statuses[file] = status
    assert refusal() == code


def test_a_cut_connection_leaves_nothing_broken_behind(hub):
    hub.cut = WEIGHTS
    assert refusal() == "download_cut"
    hub.cut = None
    assert tinylm.load(NAME).width == 32


def test_no_connection(hub):
    stop(hub)
    assert refusal() == "hub_unreachable"


def test_too_large_is_refused_before_the_download(hub):
    hub.files["config.json"] = json.dumps(GPT2 | {"n_embd": 4096, "n_layer": 35}).encode()
    assert refusal() == "model_too_large"
    assert set(hub.asked) == {"config.json"}


def test_pickled_weights_are_never_asked_for(hub):
    hub.files["pytorch_model.bin"] = hub.files.pop(WEIGHTS)
    assert refusal() == "no_safetensors"
    assert "pytorch_model.bin" not in hub.asked


def test_a_name_that_the_hub_cannot_have_is_not_sent(hub):
    assert refusal("someone/a--b") == "hub_not_found"
    assert hub.asked == []
