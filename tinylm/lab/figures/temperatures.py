"""The reader's prompt continued at a low temperature and at a high one."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from tinylm.lab.experiment import Experiment
from tinylm.lab.figures.writer import loop_length
from tinylm.lab.link import read_link, write_link
from tinylm.lab.scene import NothingToShow, Scene
from tinylm.sampling import Sampler

COLD, HOT = 0.1, 10.0
STEPS = 24


class Continuation(NamedTuple):
    temperature: float
    prompt: str
    text: str
    repeating: int


@lru_cache(maxsize=2)
def continuations(link: str) -> list[Continuation]:
    """Keyed on a link that holds only what the writing depends on, as it takes many forward passes."""
    scene = Scene(read_link(link))
    if not scene.ids:
        raise NothingToShow
    tokenizer, seed = scene.model.tokenizer, scene.experiment.sampler.seed
    found = []
    for temperature in (COLD, HOT):
        ids = scene.model.generate(scene.all_ids, STEPS, temperature, seed=seed, hook=scene.switch_off)
        text = "".join(map(tokenizer.spell, ids))
        found.append(Continuation(temperature, tokenizer.decode(scene.ids), text, loop_length(ids)))
    return found


def data(scene: Scene) -> dict[str, Any]:
    now = scene.experiment
    start = replace(
        Experiment(now.model, now.text), edits=now.edits, off=now.off, sampler=Sampler(seed=now.sampler.seed)
    )
    return {"continuations": continuations(write_link(start)), "steps": STEPS}
