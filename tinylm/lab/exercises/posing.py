"""An exercise for one student: its numbers drawn, its own state of the model, and its formulas worked out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any

import numpy as np

from tinylm.addresses import Address
from tinylm.errors import InputError
from tinylm.lab.changes import with_edits, with_model, with_setting
from tinylm.lab.digits import trimmed
from tinylm.lab.exercises.confining import BUILTINS, confined
from tinylm.lab.exercises.exercise import DRAWING, Exercise, Fault, Line, Unknown
from tinylm.lab.exercises.formulas import MATHS, TENSORS, about_model, head_called, parts_called
from tinylm.lab.exercises.seeds import Dice
from tinylm.lab.exercises.tables import Cell, Table, bare
from tinylm.lab.experiment import Experiment
from tinylm.lab.link import read_link
from tinylm.lab.scene import NothingToShow, Scene

MOST_DRAWS = 200
MOST_VALUES = 100_000  # that a pick chooses among
GAP = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_NUMBER = r"-?\d{1,15}(?:\.\d+)?"
_RANGE = re.compile(f"({_NUMBER}) +to +({_NUMBER})(?: +by +({_NUMBER}))?")
_EQUALS = re.compile(r"(?<![=<>!])=(?!=)")


def pose(exercise: Exercise, seed: int) -> "Posed":
    """Numbers are drawn again until every "require" holds."""
    for draw in range(MOST_DRAWS):
        posed = Posed(exercise, (seed, exercise.id, draw))
        unmet = next((line for line in exercise.all("require") if not posed.holds(line)), None)
        if not unmet:
            return posed
    assert unmet
    raise Fault(
        unmet, f"This held in none of {MOST_DRAWS} draws.", "Ask for less, or pick from other values."
    )


class Posed:
    def __init__(
        self, exercise: Exercise, key: tuple[object, ...], edits: Mapping[Address, float] = {}
    ) -> None:
        self.exercise, self.key, self.edits = exercise, key, edits
        self._scene: Scene | None = None
        self._lets = {sides(line)[0]: line for line in exercise.all("let")}
        self.picks: dict[str, Any] = {}
        for line in exercise.all("pick"):
            self.picks |= _picked(line, Dice(*key, sides(line)[0]))
        self._about_model = about_model(lambda: self.scene)
        self._known = MATHS | self.picks

    def edited(self, edits: Mapping[Address, float]) -> "Posed":
        """The same, with a student's edits on top."""
        return Posed(self.exercise, self.key, edits)

    @property
    def scene(self) -> Scene:
        """The pinned state. Each line that sets it up sees what the earlier ones did."""
        if self._scene is None:
            self._scene = Scene(Experiment())
            for key in ("link", "model", "text", "layer", "head", "temperature", "off", "set"):
                for line in self.exercise.all(key):
                    with blaming(line):
                        self._scene = Scene(self._set_up(self._scene, line))
            if self.edits:
                state = self._scene.experiment
                self._scene = Scene(with_edits(state, self.edits, state.model))
        return self._scene

    def _set_up(self, scene: Scene, line: Line) -> Experiment:
        state = scene.experiment
        if line.key == "set":
            return with_edits(state, self.assigned(line), state.model)
        text = self.filled(line)
        match line.key:
            case "link":
                return replace(read_link(text), code={}, fields={}, question=None)
            case "model":
                return with_model(state, text)
            case "text":
                for piece in scene.model.tokenizer.split(text):
                    if piece.id is None and piece.text.strip():
                        problem = f"The model {state.model} does not know “{piece.text}”."
                        raise Fault(line, problem, "", Unknown(piece.text, list(map(bare, scene.vocabulary))))
                return replace(state, text=text, written=())
            case "temperature":
                return with_setting(state, line.key, text)
            case "off":
                return replace(state, off=state.off | parts_called(scene, text))
        chosen = head_called(scene, text) if line.key == "head" else range(scene.layers)[int(text)]
        return replace(state, choices={**state.choices, line.key: chosen})

    @cached_property
    def names(self) -> list[str]:
        return [*self._known, *self._lets, *self._about_model, *TENSORS, *DRAWING, "text"]

    def look_up(self, name: str) -> Any:
        if name in self._known:
            return self._known[name]
        if name in self._lets:
            line = self._lets[name]
            self._known[name] = self.value(line, sides(line)[1], Dice(*self.key, name))
            return self._known[name]
        if name in self._about_model:
            return self._about_model[name]
        if name in TENSORS:
            try:
                return self._about_model["tensor"](name)
            except KeyError:
                raise ValueError(f"the model {self.scene.model.name} has no {name}") from None
        if name == "text":
            return self.scene.text
        raise KeyError(name)

    def value(self, line: Line, formula: str | None = None, dice: Dice | None = None, /, **more: Any) -> Any:
        """Work out the line, or one formula in it."""
        formula = line.text if formula is None else formula
        dice = dice or Dice(*self.key, formula)
        names = _Names(self, {name: getattr(dice, name) for name in DRAWING} | more)
        with blaming(line, [*self.names, *more]), np.errstate(all="ignore"):
            return eval(_compiled(formula), names)

    def holds(self, line: Line, formula: str | None = None, /, **more: Any) -> bool:
        value = self.value(line, formula, **more)
        if not isinstance(value, bool | np.bool_):
            raise Fault(line, "This must be true or false.", "Write a comparison, such as a > 2, or yes.")
        return bool(value)

    def number(self, line: Line, /, **more: Any) -> float:
        value = self.value(line, **more)
        with blaming(line):
            is_number = not isinstance(value, str | bool) and np.ndim(value) == 0 and np.isfinite(value)
        if not is_number:
            raise Fault(line, f"This must give one number, but gives {value!r:.60}.", "Change the formula.")
        return value if isinstance(value, Cell) else float(value)

    def tables(self, line: Line, formula: str | None = None) -> list[Table]:
        """The parts of the model that a line names, with commas between them."""
        value = self.value(line, formula)
        parts = [each.table if isinstance(each, Cell) else each for each in listed(value)]
        if not all(isinstance(part, Table) and part.name for part in parts):
            raise Fault(line, "This names no part of the model.", 'Write something like embedding["dog"].')
        return parts

    def assigned(self, line: Line) -> dict[Address, float]:
        """What "weights = formula" asks for, on each line of the text."""
        edits: dict[Address, float] = {}
        for text in filter(str.strip, line.text.splitlines()):
            target, formula = sides(line._replace(text=text))
            for part in self.tables(line, target):
                with blaming(line):
                    values = np.broadcast_to(np.asarray(self.value(line, formula), float), part.shape)
                edits |= dict(zip(part.addresses(), values.round(10).ravel().tolist(), strict=True))
        return edits

    def filled(self, line: Line) -> str:
        """A line as plain text, with each {{ formula }} worked out."""
        return GAP.sub(lambda gap: spelled(self.value(line, gap[1])).replace("−", "-"), line.text)


class _Names(dict[str, Any]):
    """Nothing is worked out before a formula asks for it."""

    def __init__(self, posed: Posed, own: dict[str, Any]) -> None:
        super().__init__(own, __builtins__=BUILTINS)
        self._posed = posed

    def __missing__(self, name: str) -> Any:
        return self._posed.look_up(name)


@lru_cache(maxsize=1024)
def _compiled(formula: str) -> CodeType:
    """Word processors curl quotes, and "^" is how most people write a power."""
    plain = formula.translate(str.maketrans("−–×", "--*")).replace("^", "**")
    try:
        return confined(f"({plain}\n)", "<formula>", "eval")
    except SyntaxError:
        straight = re.sub("[‘’“”]", '"', plain)
        return confined(f"({straight}\n)", "<formula>", "eval")


def listed(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def sides(line: Line) -> tuple[str, str]:
    if len(found := _EQUALS.split(line.text, 1)) < 2 or not all(map(str.strip, found)):
        example = 'embedding["dog", "animal"] = 2' if line.key in ("set", "solution") else "size = 2"
        raise Fault(
            line, "This needs an “=”, with something on each side.", f"Write something like {example}."
        )
    return found[0].strip(), found[1].strip()


def spelled(value: Any, decimals: int = 2) -> str:
    """A value as it stands in a sentence."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) or np.ndim(value):
        return ", ".join(spelled(each, decimals) for each in value)
    if value == round(value) or abs(value) >= 10**-decimals:
        return f"{value + 0:.{decimals}f}".rstrip("0").rstrip(".").replace("-", "−")
    return trimmed(value, decimals) if abs(value) > 1e-4 else "0"


def _picked(line: Line, dice: Dice) -> dict[str, Any]:
    """ "a, b = 1 to 5" gives two different numbers, and "animal = cat, dog" one word."""
    left, right = sides(line)
    names, right = [name.strip() for name in left.split(",")], right.replace("−", "-")
    values: Sequence[Any]
    if found := _RANGE.fullmatch(right):
        low, high, step = (_read(text or "1") for text in found.groups())
        if step <= 0 or not 0 <= (high - low) / step < MOST_VALUES:
            raise Fault(line, "This range is empty, or too long.", "Write it like 1 to 3 by 0.5.")
        values = [round(low + i * step, 10) for i in range(int((high - low) / step + 1e-9) + 1)]
    else:
        values = [_read(text.strip().strip('"“”')) for text in right.split(",") if text.strip()]
    if len(values) < len(names):
        raise Fault(
            line, "There are fewer values than names.", "Give more values: no two names get the same."
        )
    return dict(zip(names, dice.some(values, len(names)), strict=True))


def _read(text: str) -> Any:
    return (float if "." in text else int)(text) if re.fullmatch(_NUMBER, text) else text


@contextmanager
def blaming(line: Line, names: Sequence[str] = ()) -> Iterator[None]:
    """Word whatever goes wrong as a fault of this line."""
    try:
        yield
    except Fault:
        raise
    except Exception as error:
        raise Fault(line, *_diagnosis(error, names)) from error


def _diagnosis(error: Exception, names: Sequence[str]) -> tuple[str, str] | tuple[str, str, Unknown]:
    match error:
        case Unknown():
            return f"Nothing here is called “{error.name}”.", "", error
        case NameError(name=str(name)):
            problem = f'Nothing here is called “{name}”, and a word needs quotes, as in "{name}".'
            return problem, "Or define it with “pick” or “let”.", Unknown(name, names)
        case SyntaxError():
            return "This cannot be read as Python.", "Check its brackets and quotes. To compare, write ==."
        case IndexError():
            return "This asks for a place that does not exist.", "Count from 0. The last place is -1."
        case NothingToShow():
            return "The text has no token that the model knows.", "Change the “text” or the “model”."
        case RecursionError():
            return "This is defined in terms of itself.", "Give one of the two another name."
        case InputError():
            return str(error), ""
    return f"This cannot be worked out: {error}.", "Try it for each value that can be picked."
