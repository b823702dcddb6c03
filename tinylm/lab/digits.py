"""How numbers are printed and shaded."""

import math

LEVELS = 8  # shades on each side of zero


def digits(value: float, decimals: int = 2) -> str:
    """Round for a figure: fewer decimals as the number grows, so that columns keep their width."""
    size = abs(value)
    if size == 0:
        return "0"
    if math.isinf(size):
        text = "∞"
    elif size >= 99_999.5:
        mantissa, exponent = f"{size:.1e}".split("e")
        text = f"{mantissa}e{int(exponent)}"
    else:
        for limit in (10, 100, 1000):
            if decimals and round(size, decimals) >= limit:  # 9.999 becomes 10.0
                decimals -= 1
        text = f"{size:.{decimals}f}"
    return "−" + text if value < 0 and text.strip("0.") else text


def trimmed(value: float, decimals: int = 3) -> str:
    """Like `digits` with no trailing zeros, for numbers that someone chose. Only zero reads as 0."""
    if 0 < abs(value) < 10**-decimals:
        return f"{value:.1g}".replace("e-0", "e-").replace("-", "−")
    text = digits(value, decimals)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def percent(share: float, decimals: int = 0) -> str:
    """Only what is impossible reads as 0%, and only what is certain as 100%."""
    least = 10.0**-decimals
    if share in (0, 1):
        return f"{share:.0%}"
    if share * 100 <= least / 2:
        return f"<{least:g}%"
    if share * 100 >= 100 - least / 2:
        return f">{100 - least:g}%"
    return f"{share:.{decimals}%}"


def shade(value: float, scale: float) -> str:
    """The class for a cell's colour: "p0" to "p8" above zero, "n0" to "n8" below, and "z" at zero."""
    if value == 0:
        return "z"
    return f"{'p' if value > 0 else 'n'}{min(LEVELS, round(abs(value) / scale * LEVELS))}"
