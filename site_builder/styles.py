"""The one style sheet that every page carries, and its fonts."""

import json
import re
from base64 import b64encode
from dataclasses import dataclass

from site_builder.assets import Assets
from site_builder.downloads import npm_file
from site_builder.scripts import bundle_styles

MATH_FONT = "stix-two-math-latin-400-normal.woff2"
# Each font file that the styles name, and its npm package.
FONTS = {
    "source-serif-4-latin-wght-normal.woff2": "@fontsource-variable/source-serif-4",
    "source-serif-4-latin-400-italic.woff2": "@fontsource/source-serif-4",
    "source-sans-3-latin-wght-normal.woff2": "@fontsource-variable/source-sans-3",
    "source-code-pro-latin-400-normal.woff2": "@fontsource/source-code-pro",
    MATH_FONT: "@fontsource/stix-two-math",
}
FONT_FACE = re.compile(r"@font-face\{[^}]*\}")


@dataclass(frozen=True)
class Styles:
    """They go inside each page: a browser would refuse a linked sheet that came with the wrong MIME type."""

    rules: str  # everything but the fonts, which a document takes in one of three forms:
    linked_fonts: str  # CSS that names `font_urls`
    inline_fonts: str  # CSS that holds the fonts
    font_script: str  # the URL of a script that adds that CSS, less the large math font
    font_urls: list[str]


def add_styles(assets: Assets) -> Styles:
    css = bundle_styles("site.css").decode()
    faces = FONT_FACE.findall(css)
    fonts = {name: npm_file(package, f"files/{name}") for name, package in FONTS.items() if name in css}
    linked = {name: assets.add(name, font) for name, font in fonts.items()}
    inline = {name: f"data:font/woff2;base64,{b64encode(font).decode()}" for name, font in fonts.items()}
    text_fonts = json.dumps(_with_urls([face for face in faces if MATH_FONT not in face], inline))
    script = f'document.head.appendChild(document.createElement("style")).textContent={text_fonts}'
    return Styles(
        rules=FONT_FACE.sub("", css),
        linked_fonts=_with_urls(faces, linked),
        inline_fonts=_with_urls(faces, inline),
        font_script=assets.add("fonts.js", script.encode()),
        font_urls=list(linked.values()),
    )


def _with_urls(faces: list[str], urls: dict[str, str]) -> str:
    css = "".join(faces)
    for name, url in urls.items():
        css = css.replace(name, url)
    return css
