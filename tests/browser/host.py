"""A loopback host for a built site, which logs requests and can be told to misbehave."""

import gzip
import mimetypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from site_builder.server import HOST, SiteHandler, SiteServer

Fault = Literal[
    "unreachable",  # no answer, as with no network
    "silent",  # no answer until `release`, as on a crowded network
    "missing",  # 404
    "broken",  # 500
    "wrong-mime",  # text/plain
    "cut-short",  # half of the file, as if that were all
    "dropped",  # half of the file, and then the connection closes
    "altered",  # one byte changed
    "held",  # half of the file, and the rest after `release`
    "compressed",  # gzipped on the way, with Content-Encoding
    "labelled-gzip",  # Content-Encoding on the bytes as they are
]


@dataclass
class Host:
    """Serves `folder` under /a/b/, and forbids caching. Patterns match paths from the site's root."""

    folder: Path
    origin: str = ""
    prefix: str = "/a/b/"
    requests: list[str] = field(default_factory=list)  # from the site's root; from "/" if outside it
    sent: dict[str, int] = field(default_factory=dict)  # bytes of the last response for each path
    faults: dict[str, Fault] = field(default_factory=dict)
    released: threading.Event = field(default_factory=threading.Event)

    @property
    def url(self) -> str:
        return self.origin + self.prefix

    def misbehave(self, pattern: str, fault: Fault) -> None:
        """For example `host.misbehave("assets/interpreter.*", "missing")`. Runtime files end in `.bin`."""
        self.faults[pattern] = fault

    def behave(self) -> None:
        self.faults.clear()
        self.release()

    def release(self) -> None:
        self.released.set()


class Handler(SiteHandler):
    def __init__(self, host: Host, *args: Any) -> None:
        self.host = host
        super().__init__(*args)

    def do_GET(self) -> None:
        name = unquote(urlsplit(self.path).path).removeprefix(self.host.prefix) or "index.html"
        self.host.requests.append(name)
        fault = next((fault for each, fault in list(self.host.faults.items()) if fnmatch(name, each)), None)
        file = self.host.folder / name
        if fault == "silent":
            self.host.released.wait()
        if fault in ("unreachable", "silent"):
            return
        if fault == "broken":
            self.send_error(500)
        elif fault == "missing" or name.startswith("/") or ".." in name or not file.is_file():
            self.send_error(404)
        else:
            self.send_file(name, file.read_bytes(), fault)

    def send_file(self, name: str, body: bytes, fault: Fault | None) -> None:
        half = len(body) // 2
        if fault == "cut-short":
            body = body[:half]
        elif fault == "altered":
            body = body[:half] + bytes([body[half] ^ 1]) + body[half + 1 :]
        elif fault == "compressed":
            body = gzip.compress(body, 6)
        mime = "text/plain" if fault == "wrong-mime" else mimetypes.guess_type(name)[0]
        self.host.sent[name] = len(body)
        self.send_response(200)
        self.send_header("Content-Type", mime or "application/octet-stream")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        if fault in ("compressed", "labelled-gzip"):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body[:half])
        if fault == "held":
            self.host.released.wait()
        if fault != "dropped":
            self.wfile.write(body[half:])


@contextmanager
def hosting(folder: Path) -> Iterator[Host]:
    host = Host(folder)
    with SiteServer((HOST, 0), partial(Handler, host)) as server:
        host.origin = server.url.rstrip("/")
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield host
        finally:
            host.release()
            server.shutdown()
