"""Read a TOML file that a teacher typed, and say how to mend a line that cannot be read."""

import re
import tomllib
from pathlib import Path
from typing import Any

from site_builder.errors import CourseError, quoted
from site_builder.typed_files import read_text, straightened

_OPENING_QUOTE = re.compile(r"((?:^|[=\[{]|[\"'“”‘’]\s*,)\s*)([“”„«‘’‚])")
_CLOSING_QUOTE = re.compile(r"[“”»‘’](?=\s*(?:,?\s*(?:$|#)|,?\s*[\]}]|,\s*[\"'“”„«‘’]|=))")


def read_toml(path: Path) -> dict[str, Any]:
    """Curly quotes and no-break spaces are mended, but only on a line that cannot be read as it is."""
    lines = read_text(path).split("\n")
    while True:
        try:
            return tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            place = re.search(r" \(at (?:line (\d+).*|end of document)\)", str(error))
            assert place
            number = int(place[1] or max(i for i, line in enumerate(lines, 1) if line.strip()))
            line = lines[number - 1]
            lines[number - 1] = _mended(line)
            if lines[number - 1] == line:
                reason = str(error)[: place.start()]
                problem = f"{quoted(line)} cannot be read."
                raise CourseError(path, problem, _fix(line, reason), line=number) from None
        except (RecursionError, ValueError):  # tomllib gives no line for these
            problem = "It holds a number of thousands of digits, or hundreds of lists within each other."
            raise CourseError(path, problem, "Look for a key that was held down.") from None


def _mended(line: str) -> str:
    line = _OPENING_QUOTE.sub(lambda found: found[1] + straightened(found[2]), line)
    line = _CLOSING_QUOTE.sub(lambda found: straightened(found[0]), line)
    return re.sub(r"[^\S\t]", " ", line)


def _fix(line: str, reason: str) -> str:
    if reason.startswith(("Cannot overwrite", "Cannot declare")):
        return "This is set further up as well: keep one of the two."
    if "\\" in line:
        return "Write a path with / in place of \\."
    if line.count('"') % 2:
        return 'Close the text with a second ".'
    if "array" in reason:
        return "Put a comma between the items of a list, and close it with ]."
    setting = re.match(r"\s*([\w-]+)\s*([=:])\s*(.*?)\s*$", line)
    if setting and setting[3].lower() in ("true", "false", "yes", "no"):
        return f"Write {setting[1]} = {str(setting[3].lower() in ('true', 'yes')).lower()}"
    if setting and re.fullmatch(r"[^\"'\[]+", setting[3]):
        return f'Write {setting[1]} = "{setting[3]}"'
    return 'A setting is written name = "text", and a list name = ["one", "two"].'
