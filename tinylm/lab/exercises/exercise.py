"""An exercise as its author wrote it: plain lines, with no numbers drawn yet."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

KINDS = ("guess", "number", "edit", "code", "written")
LEVELS = ("easy", "medium", "hard")
UNGRADED = (
    "title",
    "level",
    "page",
    "question",
    "hint",
    "explain",
    "figure",
    "show",
    "hide",
    "reveal",
    "mistake",
)
DRAWING = ("numbers", "wholes", "shares")  # what a formula may ask of the dice
_DRAWS = re.compile(rf"\b({'|'.join(DRAWING)}) *\(")
DEFINITION = re.compile(r"^def +(\w+) *\(([^)]*)\)", re.MULTILINE)


class Line(NamedTuple):
    """One "key: text" of the source, with the "say:" and "right:" that follow it."""

    key: str
    text: str
    number: int
    say: str = ""
    right: str = ""


class Unknown(LookupError):
    """A name is not among those that there are."""

    def __init__(self, name: str, known: Sequence[str]) -> None:
        super().__init__(name)
        self.name, self.known = name, list(known)


class Fault(Exception):
    """A line of an exercise cannot be used. The builder tells its author; a student should never meet one."""

    def __init__(self, line: Line, problem: str, fix: str, unknown: Unknown | None = None) -> None:
        super().__init__(problem, fix)
        self.line, self.problem, self.fix, self.unknown = line, problem, fix, unknown


@dataclass(frozen=True)
class Exercise:
    id: str
    file: str
    number: int  # of the line that begins it
    page: str
    lines: tuple[Line, ...]

    def all(self, key: str) -> list[Line]:
        return [line for line in self.lines if line.key == key]

    def one(self, key: str, default: str = "") -> Line:
        return next(iter(self.all(key)), Line(key, default, self.number))

    @property
    def title(self) -> str:
        return self.one("title").text

    @property
    def kind(self) -> str:
        return self.one("kind").text

    @property
    def level(self) -> str:
        return self.one("level", "easy").text

    @property
    def points(self) -> int:
        return int(self.one("points", "1").text)

    @property
    def is_drawn(self) -> bool:
        """Whether the seed plays any part."""
        return any(line.key == "pick" or _DRAWS.search(line.text) for line in self.lines)

    @property
    def varies(self) -> bool:
        """Whether an answer that is right for one student may be wrong for another."""
        return self.kind != "code" and self.is_drawn

    @property
    def function(self) -> str:
        """The name of the function that a student must write."""
        return DEFINITION.findall(self.one("start").text)[-1][0]

    @property
    def parameters(self) -> list[str]:
        listed = DEFINITION.findall(self.one("start").text)[-1][1]
        return re.findall(r"(?:^|,)\s*(\w+)", listed)

    @property
    def stamp(self) -> str:
        """Changes with anything that could change a mark, and not with the wording."""
        ungraded = UNGRADED if self.kind == "code" else (*UNGRADED, "solution")
        graded = [(line.key, line.text, line.right) for line in self.lines if line.key not in ungraded]
        return sha256(json.dumps([self.id, graded]).encode()).hexdigest()[:8]
