"""What the model does with the reader's code, beside what it did before."""

from dataclasses import replace
from typing import NamedTuple

from tinylm import rewriting
from tinylm.lab.figures.real.writing import writing
from tinylm.lab.scene import Scene
from tinylm.sampling import Sampler

TOKENS_SHOWN = 3
TOKENS_WRITTEN = 6
UNNOTICED = 0.005  # a change of chance that rounds to nothing


class Comparison(NamedTuple):
    before: list[tuple[str, float | None]]  # tokens, with their chances if they are rivals
    after: list[tuple[str, float | None]]
    verdict: int  # which of a suggestion's guesses came true


def of_the_prediction(scene: Scene) -> Comparison:
    after = _likeliest(scene)
    with rewriting.suspended():
        before = _likeliest(Scene(scene.experiment))
    (old, old_chance), (new, new_chance) = before[0], after[0]
    gain = new_chance - old_chance
    verdict = 0 if old != new else 3 if abs(gain) < UNNOTICED else 1 if gain > 0 else 2
    return Comparison([*before], [*after], verdict)


def of_the_writing(scene: Scene) -> Comparison:
    """Drawing at random with the reader's code, beside taking the likeliest with the original."""
    drawn = _written(scene, replace(scene.experiment.sampler, temperature=1))
    with rewriting.suspended():
        greedy = _written(Scene(scene.experiment), Sampler(temperature=0))
    return Comparison(greedy, drawn, int(greedy != drawn))


def _likeliest(scene: Scene) -> list[tuple[str, float]]:
    best = scene.likeliest(TOKENS_SHOWN)
    return [(scene.vocabulary[id], scene.value("probabilities", (scene.last, id))) for id in best]


def _written(scene: Scene, sampler: Sampler) -> list[tuple[str, float | None]]:
    *_, written = writing(scene, scene.all_ids, sampler, TOKENS_WRITTEN)
    return [(scene.vocabulary[id], None) for id in written]
