"""Every head's score as a previous-token, duplicate-token and induction head."""

from collections.abc import Iterator
from typing import Any

from tinylm import analysis
from tinylm.analysis.errors import AnalysisError
from tinylm.lab.digits import percent
from tinylm.lab.figures.investigate.parts import head_table, part_map, parts_of, ranking
from tinylm.lab.figures.investigate.studies import per_scene, remembered, study_on
from tinylm.lab.scene import Scene
from tinylm.lab.tensors import Table, tables
from tinylm.translation import gettext, translatable

KINDS = (translatable("previous token"), translatable("duplicate token"), translatable("induction"))
LISTED = 5
CLEAR = 0.4  # the least score that earns a head the name
SEQUENCES = 1000


def seed_of(scene: Scene) -> int:
    return scene.choice("sequence", SEQUENCES)


def sequence(scene: Scene) -> list[int]:
    """Empty for a model that has no room to repeat one."""
    try:
        key = "sequence", scene.key, seed_of(scene)
        return remembered(key, lambda: analysis.repeated_tokens(scene.model, seed=seed_of(scene)))
    except AnalysisError:
        return []


@per_scene
def repetition(scene: Scene) -> analysis.Study:
    return study_on(scene, sequence(scene))


def scores_of(scene: Scene) -> analysis.HeadScores:
    return remembered(("heads", scene.key, seed_of(scene)), lambda: analysis.find_heads(repetition(scene)))


def data(scene: Scene) -> dict[str, Any]:
    if not (ids := sequence(scene)):
        return {"kinds": None}
    parts, number = parts_of(scene), scene.experiment.choices.get("part")
    chosen, is_deep = next((part for part in parts if part.number == number), None), scene.layers > 1
    kinds = [
        {
            "title": gettext(title),
            "map": part_map(scene, gettext(title), scores, percent, chosen, scale=1) if is_deep else None,
            "picked": chosen,
            "listed": ranking(scene, scores, LISTED),
        }
        for title, scores in zip(KINDS, scores_of(scene), strict=True)
    ]
    return {
        "kinds": kinds,
        "tokens": [scene.vocabulary[id] for id in ids[1:4]],
        "is_unclear": all(scores.max() < CLEAR for scores in scores_of(scene)),
        "length": len(ids) // 2,
        "next_seed": (seed_of(scene) + 1) % SEQUENCES,
    }


@tables("head_finder")
def head_finder_tables(scene: Scene) -> Iterator[Table]:
    if sequence(scene):
        yield head_table(scene, dict(zip(map(gettext, KINDS), scores_of(scene), strict=True)))
