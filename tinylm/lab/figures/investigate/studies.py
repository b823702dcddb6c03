"""A scene as the tools of `tinylm.analysis` take it, and ways of not doing their work twice."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from tinylm.analysis import Study
from tinylm.arrays import Array, Hook
from tinylm.lab.scene import NothingToShow, Scene

Result = TypeVar("Result")

RECENT = 48
_recent: dict[Hashable, Any] = {}


def per_scene(function: Callable[[Scene], Result]) -> Callable[[Scene], Result]:
    """Like `cached_property`: the result is kept on the scene, and goes with it."""

    @wraps(function)
    def cached(scene: Scene) -> Result:
        name = f"{function.__module__}.{function.__name__}"
        if name not in vars(scene):
            vars(scene)[name] = function(scene)
        return vars(scene)[name]

    return cached


def is_remembered(key: Hashable) -> bool:
    return key in _recent


def remembered(key: Hashable, make: Callable[[], Result]) -> Result:
    """Keep a small result from one scene to the next. The key must hold `scene.key`."""
    result = _recent.pop(key) if key in _recent else make()
    _recent[key] = result
    if len(_recent) > RECENT:
        del _recent[next(iter(_recent))]
    return result


def answered(scene: Scene, question: Hashable, make: Callable[[], Result]) -> Result:
    """`remembered` for this model and text, except while "why?" records the work."""
    return remembered((scene.key, tuple(scene.ids), question), make) if type(scene) is Scene else make()


class SceneStudy(Study):
    """It reads the pass that the scene has made already. So "why?" can follow what is worked out from it."""

    ignores_missing_parts = True

    def __init__(self, scene: Scene) -> None:
        if not scene.ids:
            raise NothingToShow
        now = scene.experiment
        super().__init__(scene.model, scene.ids, now.off, now.averaged, scene.variant.is_causal)
        self.scene = scene

    def hook(self, start: int = 0) -> Hook:
        return self.scene.variant.hook(start)

    def __getitem__(self, name: str) -> Array:
        return self.scene[name]

    def row(self, name: str, position: int) -> Array:
        return self.scene.row(name, position)


@per_scene
def study_of(scene: Scene) -> Study:
    return SceneStudy(scene)


def study_on(scene: Scene, ids: Sequence[int]) -> Study:
    """The scene's model, as the reader has altered it, on other tokens."""
    now = scene.experiment
    study = Study(scene.model, ids, now.off, now.averaged, scene.variant.is_causal)
    study.ignores_missing_parts = True
    if now.averaged:
        study.means = scene.variant.usual
    return study


@per_scene
def untouched(scene: Scene) -> Scene:
    """The scene with every part switched on. The reader's weights and code stay."""
    now = scene.experiment
    return Scene(replace(now, off=frozenset(), averaged=frozenset())) if now.off or now.averaged else scene
