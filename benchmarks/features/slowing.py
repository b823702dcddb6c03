"""A slow processor and a slow network for a whole browser. DevTools' own throttling spares workers."""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from multiprocessing.synchronize import Event
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

from playwright.sync_api import Browser

SLOWDOWN, TURN_SECONDS = 4, 0.002
BYTES_A_SECOND, ROUND_TRIP_SECONDS = 1_600_000 / 8, 0.15  # Lighthouse's "slow 4G"
CHUNK = 8192


def _ration(group: int, ended: Event) -> None:
    with suppress(PermissionError):
        os.nice(-20)  # or a busy browser may keep this from stopping it in time
    while not ended.is_set():
        began = time.perf_counter()
        time.sleep(TURN_SECONDS)
        os.killpg(group, signal.SIGSTOP)
        time.sleep((SLOWDOWN - 1) * (time.perf_counter() - began))
        os.killpg(group, signal.SIGCONT)


@contextmanager
def slow_processor(browser: Browser) -> Iterator[None]:
    """Keep every process of the browser stopped for three quarters of the time."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    group = os.getpgid(next(each["id"] for each in processes if each["type"] == "browser"))
    assert group != os.getpgrp(), "the browser must have a process group of its own"
    context = get_context("spawn")
    ended = context.Event()
    rationing = context.Process(target=_ration, args=[group, ended])
    rationing.start()
    try:
        yield
    finally:
        ended.set()
        rationing.join()


@dataclass
class Line:
    """One line that all connections share."""

    url: str = ""
    is_slow: bool = True
    _in_use: threading.Lock = field(default_factory=threading.Lock)
    _free_at: float = 0

    def carry(self, size: int) -> None:
        with self._in_use:
            self._free_at = arrival = max(self._free_at, time.perf_counter()) + size / BYTES_A_SECOND
        time.sleep(max(arrival - time.perf_counter(), 0))


@contextmanager
def slow_network(url: str) -> Iterator[Line]:
    """A relay in front of a loopback host that answers one request on each connection."""
    host, line = urlsplit(url), Line()

    class Relay(BaseRequestHandler):
        def handle(self) -> None:
            with (
                suppress(ConnectionError),
                socket.create_connection((host.hostname, host.port or 80)) as site,
            ):
                if not (request := self.request.recv(1 << 16)):
                    return
                site.sendall(request)
                time.sleep(ROUND_TRIP_SECONDS * line.is_slow)
                while chunk := site.recv(CHUNK if line.is_slow else 1 << 20):
                    line.carry(len(chunk) * line.is_slow)
                    self.request.sendall(chunk)

    with ThreadingTCPServer((str(host.hostname), 0), Relay) as relay:
        relay.daemon_threads = True
        line.url = host._replace(netloc=f"{host.hostname}:{relay.server_address[1]}").geturl()
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield line
        finally:
            relay.shutdown()
