"""Numbers as people type them."""

import re
import unicodedata

from tinylm.errors import InputError

_DASHES = str.maketrans("−–—‐‑", "-----")
_DECIMAL = re.compile(r"[+-]? ?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]? ?[1-9]\d{0,2},\d{3}")
_LONGEST = 40


def read_number(typed: str, low: float, high: float) -> float:
    """Read "0,5", "−1", "1e-3" or " .5 " as the number that was meant."""
    shown = typed.strip()[:_LONGEST]
    if not shown:
        raise InputError("no_number")
    # Only full-width forms are folded: NFKC as a whole would read "2²" as 22.
    plain = "".join(unicodedata.normalize("NFKC", c) if c >= "！" else c for c in shown).translate(_DASHES)
    if len(typed.strip()) > _LONGEST or not _DECIMAL.fullmatch(plain):
        raise InputError("not_a_number", typed=shown)
    value = float(plain.replace(",", ".").replace(" ", ""))
    if _THOUSANDS_OR_DECIMAL.fullmatch(plain):
        raise InputError("ambiguous_comma", typed=shown, whole=plain.replace(",", ""), fraction=f"{value:g}")
    if not low <= value <= high:
        low_text, high_text = (f"{end:.0f}".replace("-", "−") for end in (low, high))
        raise InputError("out_of_range", typed=shown, low=low_text, high=high_text)
    return value + 0.0  # turns -0.0 into 0.0


def read_whole(typed: str, low: int, high: int) -> int:
    value = read_number(typed, low, high)
    if not value.is_integer():
        raise InputError("not_whole", typed=typed.strip())
    return int(value)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")
