"""The whole site as one HTML file: the first page, and a Python that can draw the others."""

from dataclasses import replace
from typing import Any

from site_builder.assets import Assets
from site_builder.notices import notices_text
from site_builder.runtime import Runtime
from site_builder.runtime.carriers import carrier_element
from site_builder.runtime.policies import allowing_script
from site_builder.site_models import SiteModels
from tinylm.lab.page import Page

ONE_FILE = "tinylm-offline.html"
LARGEST_MODEL = 30_000_000  # bytes. A larger one stays in its folder, and is read from there


def one_file(page: Page, assets: Assets, shared: dict[str, Any], models: SiteModels) -> bytes:
    runtime: Runtime = shared["runtime"]
    script = _inline(
        "".join(assets.files[url].decode() for url in (shared["site"]["editor"], shared["script"]))
    )
    own = {
        "inline_script": script,
        "notices": notices_text(models.notices),
        "runtime": replace(
            runtime,
            manifest=runtime.manifest | {"inline": True},
            policy=allowing_script(runtime.policy, script.encode()),
        ),
    }
    document = page.block("frame/page.html", "document", whole=page.whole(), **(shared | own)).encode()
    # At the end, so that the page shows before the browser has read them.
    parts = b"".join(carrier_element(url, assets.files[url]) for url in runtime.urls)
    for shards in models.contents.values():
        if sum(map(len, shards.values())) <= LARGEST_MODEL:
            parts += b"".join(carrier_element(url, data) for url, data in shards.items())
    before, end, after = document.rpartition(b"</body>")
    return before + parts + end + after


def _inline(script: str) -> str:
    """An inline script cannot be deferred, and `<!--` in it would change where HTML takes it to end."""
    return 'addEventListener("DOMContentLoaded",()=>{' + script.replace("<!--", r"\x3c!--") + "})"
