"""The one style sheet that every page carries, and its fonts."""

import json
import re
from base64 import b64encode
from dataclasses import dataclass

from site_builder.assets import Assets
from site_builder.downloads import npm_file
from site_builder.scripts import bundle_styles

# Each font file that the styles name, and its npm package.
FONTS = {
    "source-serif-4-latin-wght-normal.woff2": "@fontsource-variable/source-serif-4",
    "source-serif-4-latin-400-italic.woff2": "@fontsource/source-serif-4",
    "source-sans-3-latin-wght-normal.woff2": "@fontsource-variable/source-sans-3",
    "source-code-pro-latin-400-normal.woff2": "@fontsource/source-code-pro",
}
FONT_FACE = re.compile(r"@font-face\{[^}]*\}")


@dataclass(frozen=True)
class Styles:
    """They go inside each page: a browser would refuse a linked sheet that came with the wrong MIME type."""

    rules: str  # everything but the fonts, which a document takes in one of three forms:
    linked_fonts: str  # CSS that names `font_urls`
    inline_fonts: str  # CSS that holds the fonts
    font_script: str  # the URL of a script that adds that CSS
    font_urls: list[str]


def add_styles(assets: Assets) -> Styles:
    css = bundle_styles("site.css").decode()
    linked = inline = "".join(FONT_FACE.findall(css))
    urls = []
    for name, package in FONTS.items():
        font = npm_file(package, f"files/{name}")
        urls.append(assets.add(name, font))
        linked = linked.replace(name, urls[-1])
        inline = inline.replace(name, f"data:font/woff2;base64,{b64encode(font).decode()}")
    script = f'document.head.appendChild(document.createElement("style")).textContent={json.dumps(inline)}'
    return Styles(FONT_FACE.sub("", css), linked, inline, assets.add("fonts.js", script.encode()), urls)
