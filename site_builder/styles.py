"""The one style sheet that every page carries, and its fonts."""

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


@dataclass(frozen=True)
class Styles:
    """It goes inside each page: a browser would refuse a linked sheet that came with the wrong MIME type."""

    css: str
    fonts: dict[str, str]  # each font's URL from the site's root, by the name that the CSS uses

    def at(self, root: str) -> str:
        """The sheet for a document from which `root` leads to the site's root."""
        css = self.css
        for name, url in self.fonts.items():
            css = css.replace(name, root + url)
        return css


def add_styles(assets: Assets) -> Styles:
    fonts = {name: assets.add(name, npm_file(package, f"files/{name}")) for name, package in FONTS.items()}
    return Styles(bundle_styles("site.css").decode(), fonts)
