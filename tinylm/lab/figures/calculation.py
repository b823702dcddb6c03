"""One token's whole calculation in one head."""

from typing import Any

from tinylm.lab.scene import BLOCK, Scene
from tinylm.sampling import ranked

MOST_KEYS = 10


def data(scene: Scene) -> dict[str, Any]:
    seen = scene[BLOCK + "attention.weights"][scene.head, scene.position, : scene.position + 1]
    keys = sorted(ranked(seen)[:MOST_KEYS].tolist())
    return {"keys": keys, "others": len(seen) - len(keys), "others_weight": max(0, 1 - seen[keys].sum())}
