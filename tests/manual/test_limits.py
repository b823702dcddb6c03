"""docs/limits.md states the limits that the code holds."""

import re
from pkgutil import resolve_name

from tests.manual.reading import ROOT
from tinylm.lab import limits

TEXT = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
ROWS = [line.strip("| `").split(" | ") for line in TEXT.splitlines() if re.match(r"\| \d", line)]
UNITS = {"": 1, "MB": 10**6, "MiB": 2**20}


def stated(cell):
    number, _, unit = cell.partition(" ")
    return int(number.replace(",", "")) * UNITS[unit]


def held(place):
    file, _, name = place.partition(": ")
    if not name:
        return resolve_name(place)
    return int(re.search(rf"const {name} = ([\d_]+);", (ROOT / file).read_text(encoding="utf-8"))[1])


def test_each_stated_limit_is_the_constant_that_it_names():
    said = {place.strip("`"): stated(limit) for limit, _, place in ROWS}
    assert said == {place: held(place) for place in said}


def test_every_limit_of_the_lab_is_stated():
    assert [name for name in vars(limits) if name.isupper() and f"limits.{name}`" not in TEXT] == []
