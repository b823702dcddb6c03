"""The one style sheet that every page carries, and its fonts."""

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


def add_styles(assets: Assets) -> str:
    """It goes inside each page: a browser would refuse a linked sheet that came with the wrong MIME type."""
    css = bundle_styles("site.css").decode()
    for name, package in FONTS.items():
        css = css.replace(name, assets.add(name, npm_file(package, f"files/{name}")))
    return css
