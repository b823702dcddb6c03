"""The reader's prompt continued at a low temperature and at a high one."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from tinylm.lab import jobs
from tinylm.lab.actions import action, reseed
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures.real.writing import writing
from tinylm.lab.figures.writer import loop_length
from tinylm.lab.scene import NothingToShow, Scene
from tinylm.sampling import Sampler

JOB = "temperatures"
COLD, HOT = 0.1, 10.0
HOT_IF_TRAINED = 2.0  # a longer vocabulary needs less heat to fall apart
STEPS = 24
PROMPT_SHOWN = 120  # characters

_latest: dict[Hashable, list["Continuation"]] = {}


class Continuation(NamedTuple):
    temperature: float
    prompt: str
    text: str = ""
    repeating: int = 0


def _prompt_only(scene: Scene) -> Scene:
    prompt = Scene(replace(scene.experiment, written=())) if scene.experiment.written else scene
    if not prompt.ids:
        raise NothingToShow
    return prompt


def _key(scene: Scene) -> Hashable:
    return scene.key, scene.experiment.text, scene.experiment.sampler.seed


def _unwritten(scene: Scene) -> list[Continuation]:
    prompt = scene.model.tokenizer.decode(scene.ids)
    shown = prompt if len(prompt) <= PROMPT_SHOWN else "…" + prompt[-PROMPT_SHOWN:]
    return [Continuation(heat, shown) for heat in (COLD, HOT if scene.is_hand_set else HOT_IF_TRAINED)]


def _write_both(scene: Scene) -> Iterator[list[Continuation]]:
    both, decode = _unwritten(scene), scene.model.tokenizer.decode
    for i, each in enumerate(both):
        sampler = Sampler(each.temperature, seed=scene.experiment.sampler.seed)
        for ids in writing(scene, scene.all_ids, sampler, STEPS):
            text = decode([*scene.ids[-1:], *ids]).removeprefix(decode(scene.ids[-1:]))
            both[i] = each._replace(text=text, repeating=loop_length(ids) if len(ids) == STEPS else 0)
            yield both


@action
def write_both(experiment: Experiment, name: str, value: str) -> Experiment:
    """A trained model takes too long to do this at every keystroke, so it does it as a job."""
    scene = Scene(experiment)
    if scene.is_hand_set or jobs.find(JOB, _key(scene)):
        experiment = reseed(experiment, "", "")
    if not scene.is_hand_set and (prompt := Scene(replace(experiment, written=()))).ids:
        jobs.start(JOB, _key(prompt), _write_both, prompt)
    return experiment


def data(scene: Scene) -> dict[str, Any]:
    prompt, key = _prompt_only(scene), _key(scene)
    if not scene.is_hand_set:
        job = jobs.find(JOB, key)
        return {"continuations": (job and job.latest) or _unwritten(prompt), "steps": STEPS, "job": job}
    if key not in _latest:
        _latest.clear()
        *_, _latest[key] = _write_both(prompt)
    return {"continuations": _latest[key], "steps": STEPS}
