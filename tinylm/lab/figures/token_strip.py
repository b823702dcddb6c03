"""The text cut into pieces, with each one's id and fate."""

from typing import Any, NamedTuple

from tinylm.lab.scene import NothingToShow, Scene

OUTSIDE_SHOWN = 12  # of the pieces that came before the model's context
MOST_SHOWN = 120
LONGEST_LABEL = 24


class Shown(NamedTuple):
    text: str
    id: int | None
    position: int | None  # below 0 if it has fallen out of the context


def data(scene: Scene) -> dict[str, Any]:
    if not scene.pieces:
        raise NothingToShow
    shown, position = [], -scene.cut
    for text, id in scene.pieces:
        if position >= -OUTSIDE_SHOWN:
            label = text if len(text) <= LONGEST_LABEL else text[:LONGEST_LABEL] + "…"
            shown.append(Shown(label, id, None if id is None else position))
        position += id is not None
    surplus = [i for i, piece in enumerate(shown) if piece.id is None][: -MOST_SHOWN or None]
    shown = [piece for i, piece in enumerate(shown) if piece.id is not None or not surplus or i > surplus[-1]]
    return {
        "pieces": shown,
        "hidden": len(scene.pieces) - len(shown),
        "skipped": len(scene.pieces) - len(scene.all_ids),
    }
