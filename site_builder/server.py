"""Serve a built site to this machine alone."""

import os
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from site_builder.errors import BuildError

HOST = "127.0.0.1"
DEFAULT_PORT = 8000


class SiteHandler(SimpleHTTPRequestHandler):
    # The Windows registry, which Python consults, may give these the wrong types.
    extensions_map = {".html": "text/html; charset=utf-8", ".js": "text/javascript"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the next build is served at the same address
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader left the page
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class SiteServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let us take a port that is in use
    request_queue_size = 64  # a page asks for many files at once

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}/"


def open_server(folder: Path, port: int | None = None) -> SiteServer:
    """Listen on the given port. With none given, take the default, or any free one if that is taken."""
    handler = partial(SiteHandler, directory=str(folder))
    try:
        return SiteServer((HOST, DEFAULT_PORT if port is None else port), handler)
    except OSError as error:
        if port is None:
            return open_server(folder, 0)
        raise BuildError(f"Cannot serve on port {port} ({error.strerror}). Try another --port.") from error
