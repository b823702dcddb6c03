"""A site with real models packed into it, and a stand-in for the Hub.

A test module that imports `site` from here gets that site from `host` and `site_url`.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Page, Route

from site_builder.build import build_site
from site_builder.models import pack_models
from site_builder.output import publish
from tests.tinylm.checkpoints.samples import LLAMA, files_for, write

PYTHIA = "EleutherAI/pythia-14m"
FOLDER = "class-model"  # a small one with random weights, packed from a folder
HUB = "https://huggingface.co/"


@cache
def _built(base: Path) -> Path:
    folder = write(base / FOLDER, files_for(LLAMA))
    publish(
        build_site(offline=True, packed=pack_models([PYTHIA, str(folder)])), base / "site with models é#1"
    )
    return base / "site with models é#1"


@pytest.fixture
def site(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return _built(tmp_path_factory.getbasetemp())


@dataclass
class Hub:
    """Answers in the Hub's place: no request leaves the browser. Keys are "owner/name/file"."""

    files: dict[str, bytes] = field(default_factory=dict)
    faults: dict[str, int | Callable[[Route], None]] = field(default_factory=dict)  # a status, or an answer
    requests: list[str] = field(default_factory=list)  # "GET owner/name/file"
    headers: set[str] = field(default_factory=set)
    cut_at: dict[str, int] = field(default_factory=dict)  # no byte of the file from here on arrives
    ranges: Literal["served", "ignored", "refused"] = "served"
    sent: Counter[str] = field(default_factory=Counter)  # bytes

    def hold(self, name: str, files: dict[str, bytes]) -> None:
        self.files |= {f"{name}/{file}": data for file, data in files.items()}

    def serve(self, page: Page) -> None:
        page.context.route(f"{HUB}**", self._answer)

    def _answer(self, route: Route) -> None:
        request = route.request
        key = urlsplit(request.url).path[1:].replace("/resolve/main/", "/")
        self.requests.append(f"{request.method} {key}")
        self.headers |= {name for name, value in request.headers.items() if value}
        fault, data = self.faults.get(key), self.files.get(key, b"")
        if callable(fault):
            fault(route)
            return
        start = int(request.headers.get("range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
        if start and self.ranges == "refused":
            route.abort()
            return
        start = start if self.ranges == "served" else 0
        body = data[start : self.cut_at.get(key)] if request.method == "GET" else b""
        self.sent[key] += len(body)
        route.fulfill(
            status=fault or (404 if key not in self.files else 206 if start else 200),
            body=body,
            headers={"Access-Control-Allow-Origin": "*", "Content-Length": str(len(data) - start)},
        )
