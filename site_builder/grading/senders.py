"""Who sent a file, by the name that an LMS gave it in its bulk download. A student cannot choose that."""

import re
from typing import NamedTuple

# Ana Díaz_4711_assignsubmission_file/work.json, or with _ for the slash.
MOODLE = re.compile(r"(?P<name>[^_]+)_(?P<number>\d+)_assignsubmission_")
# díazana_LATE_4711_98765_work.json and díazana_4711_text.html. Anonymous grading leaves the name out.
CANVAS = re.compile(
    r"(?:(?P<name>[^\W_]+)_)??(?P<late>LATE_)?(?P<number>[1-9]\d*|anon_[A-Za-z0-9]+)"
    r"_(?:(?!20\d\d_)[1-9]\d\d+_.*\.\w|text\.html)"  # lab_2_2027_all.zip is the teacher's own
)


class Sender(NamedTuple):
    name: str
    number: str
    is_late: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.number})" if self.name else self.number


def sender_of(place: str) -> Sender | None:
    """The outermost such name counts: those within it are the student's own."""
    for part in place.split("/"):
        if named := MOODLE.match(part):
            return Sender(named["name"], named["number"])
        if (named := CANVAS.match(part)) and (named["name"] or named["number"].startswith("anon_")):
            return Sender(named["name"] or "", named["number"], bool(named["late"]))
    return None
