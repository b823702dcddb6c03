"""site.toml. docs/courses.md describes each key."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError

from site_builder.errors import CourseError, did_you_mean, quoted
from site_builder.typed_files import read_text, typed_files
from site_builder.typed_toml import read_toml

VERSION = 1

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Texts = Annotated[
    list[Text], BeforeValidator(lambda one: [one] if isinstance(one, str) else one), Field(max_length=200)
]


class Settings(BaseModel):
    """Each example is the fix that a message offers for a value of the wrong kind."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    version: int = Field(ge=1, examples=["1"])
    title: Text = Field(max_length=100, examples=['"My course"'])
    logo: Text | None = Field(None, examples=['"images/logo.png"'])
    accent: Text | None = Field(None, examples=['"#1a6b54"'])
    language: Text = Field(examples=['"es"'])
    stages: Texts = Field(examples=['["tokens", "attention"]'])
    lectures: Texts = Field(examples=['["short"]'])
    models: Texts = Field(min_length=1, examples=['["tiny", "readable"]'])
    examples: Texts = Field([], examples=['["the dog ran on the"]'])
    builtin_exercises: bool = Field(True, examples=["false"])


# What a teacher may well call a key.
OTHER_WORDS = {
    "name": "title",
    "color": "accent",
    "colour": "accent",
    "lang": "language",
    "locale": "language",
    "pages": "stages",
    "lessons": "stages",
    "sentences": "examples",
}


def find_settings(folder: Path) -> Path | None:
    return next(iter(typed_files(folder, ".toml", only="site").values()), None)


@dataclass(frozen=True)
class SettingsFile:
    path: Path

    def read(self, defaults: dict[str, Any]) -> Settings:
        given = read_toml(self.path)
        if isinstance(version := given.get("version"), int) and version > VERSION:
            raise self.mistake("version", version, "is newer than this tinylm can read.", "Upgrade tinylm.")
        try:
            return Settings.model_validate(defaults | given)
        except ValidationError as error:
            first = error.errors()[0]
            raise self._explained(str(first["loc"][0]), first["type"], first["input"]) from None

    def mistake(self, key: str, value: object, problem: str, fix: str = "") -> CourseError:
        line = self._line_of(key, str(value))
        return CourseError(self.path, f"{quoted(value)} {problem}", fix, line=line, key=key)

    def _explained(self, key: str, kind: str, value: object) -> CourseError:
        if kind == "extra_forbidden":
            fix = did_you_mean(OTHER_WORDS.get(key.lower(), key), Settings.model_fields)
            if isinstance(value, dict):
                fix = f"Remove the heading [{key}]: this file has none."
            return CourseError(self.path, f"{quoted(key)} is not a setting.", fix, line=self._line_of(key))
        problem = {"short": "is empty.", "long": "is too long."}.get(kind.rpartition("_")[2])
        example = (Settings.model_fields[key].examples or [])[0]
        return self.mistake(
            key, value, problem or "is the wrong kind of value.", f"Write, say, {key} = {example}"
        )

    def _line_of(self, key: str, value: str = "") -> int | None:
        """The key's line, or the value's in a list of several lines."""
        text = re.sub(r"(?m)^[ \t]*#.*", "", read_text(self.path))
        if not (setting := re.search(rf"(?m)^[ \t\[\"]*{re.escape(key)}\b", text)):
            return None
        item = (
            re.compile(rf"[\"'“‘]{re.escape(value)}[\"'”’]").search(text, setting.start()) if value else None
        )
        return text.count("\n", 0, (item or setting).end()) + 1
