"""A course's accent colour and logo, as CSS."""

import colorsys
import re

from PIL import ImageColor

from site_builder.sources import package_folder

Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1

CONTRAST = 4.5  # WCAG AA, for text in the accent and for text on it
GROUNDS = ("paper", "raised", "wash")
STEPS = 200


def read_colour(text: str) -> Colour:
    """Any way that CSS writes one, or six bare digits. Raises ValueError."""
    red, green, blue, *_ = ImageColor.getrgb(f"#{text}" if re.fullmatch("[0-9A-Fa-f]{6}", text) else text)
    if max(red, green, blue) > 255:
        raise ValueError(text)
    return red / 255, green / 255, blue / 255


def contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def accents(colour: Colour) -> tuple[str, str]:
    """For the light theme and the dark: the same hue, made only as much darker or lighter as text needs."""
    theme = (package_folder("tinylm") / "lab/parts/theme.css").read_text(encoding="utf-8")
    light, dark = zip(
        *re.findall(rf"--(?:{'|'.join(GROUNDS)}): light-dark\((#\w+), (#\w+)\)", theme), strict=True
    )
    return _legible(colour, light, towards=0), _legible(colour, dark, towards=1)


def _legible(colour: Colour, grounds: tuple[str, ...], towards: float) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    shades = (
        colorsys.hls_to_rgb(hue, lightness + (towards - lightness) * step / STEPS, saturation)
        for step in range(STEPS + 1)
    )
    written = ("#" + bytes(round(255 * part) for part in shade).hex() for shade in shades)
    return next(
        shade
        for shade in written
        if all(contrast(read_colour(shade), read_colour(ground)) >= CONTRAST for ground in grounds)
    )


def look_styles(accent: Colour | None, logo: str, logo_size: tuple[int, int] | None) -> str:
    css = ":root{{--accent:light-dark({},{})}}".format(*accents(accent)) if accent else ""
    if logo:
        shape = min(4, logo_size[0] / logo_size[1]) if logo_size else 1
        css += f'.wordmark::before{{content:"";aspect-ratio:{shape:.3f};background-image:url({logo})}}'
    return css
