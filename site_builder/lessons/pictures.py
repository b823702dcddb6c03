"""A course's picture, made ready to be part of a page."""

from base64 import b64encode
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageOps

from site_builder.errors import Slip
from site_builder.lessons.files import find_file

MOST_SHOWN_BYTES = 3_000_000  # of a picture as the page holds it
LIGHT_BYTES = 300_000  # a heavier picture is compressed
LONGEST_SIDE = 1600  # pixels: twice the reading column, and more
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
SAVE_AS = "Save it as an ordinary PNG, JPEG, GIF, WebP or SVG."


@dataclass(frozen=True)
class Picture:
    """It is part of its page, as a `data:` address: the only kind that the page's policy allows."""

    address: str
    size: tuple[int, int] | None = None


def picture(name: str, course: Path, beside: Path, longest_side: int = LONGEST_SIDE) -> Picture:
    path = find_file(name, course, beside)
    return _picture(name, path.read_bytes(), path.suffix.lower() == ".svg", longest_side)


@lru_cache(maxsize=64)
def _picture(name: str, data: bytes, is_drawing: bool, longest_side: int) -> Picture:
    kind, shown, size = (
        ("svg+xml", _drawing(name, data), None) if is_drawing else _raster(name, data, longest_side)
    )
    if len(shown) > MOST_SHOWN_BYTES:
        raise Slip(
            name, f"would add over {MOST_SHOWN_BYTES // 10**6} MB to its page.", "Save a smaller copy."
        )
    return Picture(f"data:image/{kind};base64,{b64encode(shown).decode()}", size)


def _drawing(name: str, data: bytes) -> bytes:
    """As a picture, an SVG runs no script and loads nothing."""
    try:
        if ElementTree.fromstring(data).tag == "{http://www.w3.org/2000/svg}svg":
            return data
    except (ElementTree.ParseError, ValueError, LookupError):
        pass
    raise Slip(name, "is not an SVG that a browser can show.", "Export it again.")


def _raster(name: str, data: bytes, longest_side: int) -> tuple[str, bytes, tuple[int, int]]:
    """Saved anew from its pixels, since a camera's notes may say who took it and where."""
    shown = BytesIO()
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as opened:
            kind = str(opened.format).lower()
            if kind in ("gif", "png", "webp") and getattr(opened, "is_animated", False):
                return kind, _moving(opened, data), opened.size
            is_light = len(data) <= LIGHT_BYTES and max(opened.size) <= longest_side
            opened.draft(None, (longest_side, longest_side))
            image = ImageOps.exif_transpose(opened)
        if is_light and kind in ("gif", "png"):  # a diagram or a screenshot, which stays sharp
            image.save(shown, "PNG")
            return "png", shown.getvalue(), image.size
        colours = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
        image = _in_eight_bits(image)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Slip(name, "is damaged, or is not a picture that a page can show.", SAVE_AS) from None
    image.thumbnail((longest_side, longest_side))
    image.save(shown, "WEBP", quality=88, method=2, icc_profile=colours)
    return "webp", shown.getvalue(), image.size


def _moving(opened: Image.Image, data: bytes) -> bytes:
    """To save an animation anew can make it much larger, so that is done only if it has notes."""
    opened.load()
    if not opened.info.keys() & {"exif", "xmp", "comment"}:
        return data
    opened.save(bare := BytesIO(), opened.format, save_all=True, comment=b"")
    return bare.getvalue()


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip deeper greys, and so turn a scan white."""
    if image.mode in ("I", "F"):
        raise ValueError("Measurements, with no known value for white")
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda grey: grey / 257)
    return image.convert("RGBA")
