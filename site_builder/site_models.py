"""The real models that a site offers, and the files that carry those packed into it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from site_builder.course.own_models import CourseModels
from site_builder.models import PackedModel
from site_builder.notices import Notice
from tinylm import catalogue
from tinylm.checkpoints import packed
from tinylm.checkpoints.reading import TOKENIZER
from tinylm.lab.models import HUB_OFFERS, Offer
from tinylm.rounding import MEASURED, Rounding

SCRIPT_OPENING, SCRIPT_END = '\ufeffdocument.currentScript.carried="', '"\n'
ESCAPE, FLIP = ord("~"), 0x4000


class SiteModels:
    """Those packed into the site, then the usual ones from the Hub."""

    def __init__(self, models: Iterable[PackedModel] = (), course: CourseModels | None = None) -> None:
        self.files: dict[str, bytes] = {}
        self.contents: dict[str, dict[str, bytes]] = {}  # for each model, what its scripts carry
        self.offers: list[Offer] = []
        self.notices: list[Notice] = []
        self._listed: dict[str, dict[str, list[dict[str, Any]]]] = {}
        for model in models:
            self._add(model)
        self.offers += [offer for offer in HUB_OFFERS if offer.name not in self._listed]
        # What a course leaves out of its menu is still there for a figure or a link that asks for it.
        self._small = list(dict.fromkeys([*(course.small if course else ()), *catalogue.MODELS]))
        by_name = {offer.name: offer for offer in self.offers}
        listed = [name for name in (course.real if course else by_name) if name in by_name]
        extra = [name for name in self._listed if name not in listed]
        self.in_menu = [by_name[name] for name in (*extra, *listed)]

    def _add(self, model: PackedModel) -> None:
        listed: dict[str, list[dict[str, Any]]] = {}
        for file, shards in model.shards().items():
            for url, data in shards.items():
                self.files[url] = as_script(data)
                self.contents.setdefault(model.name, {})[url] = data
                listed.setdefault(file, []).append(
                    {"url": url, "size": len(self.files[url]), "holds": len(data)}
                )
        sizes = {file: sum(shard["size"] for shard in shards) for file, shards in listed.items()}
        self._listed[model.name] = listed
        self.notices.append(model.notice)
        self.offers.append(
            Offer(model.name, model.title, sum(sizes.values()), sizes[TOKENIZER], model.parameters)
        )

    @property
    def rounding(self) -> Rounding:
        """The worst that was measured."""
        divergences, shares, shifts = zip(*MEASURED.values(), strict=True)
        return Rounding(max(divergences), min(shares), max(shifts))

    def manifest(self) -> dict[str, Any]:
        """For the shell."""
        return {
            "builtIn": self._small,
            "unlisted": [offer.name for offer in self.offers if offer not in self.in_menu],
            "offers": [offer._asdict() | {"files": self._listed.get(offer.name)} for offer in self.offers],
            "packing": packed.VERSION,
            "unrounded": packed.UNROUNDED_PARAMETERS,
        }


def as_script(data: bytes) -> bytes:
    """The bytes as a string in a UTF-16 script, which is 3% longer where base64 would be 33%.

    So one file serves both a page that may fetch it, and one on disk that may only run it.
    """
    units = np.frombuffer(data + bytes(len(data) % 2), "<u2")
    is_surrogate = units >> 11 == 0xD800 >> 11
    awkward = np.flatnonzero(is_surrogate | np.isin(units, [ESCAPE, *b'"\\\n\r']))
    flipped = units.copy()
    flipped[awkward] ^= FLIP
    string = np.insert(flipped, awkward, ESCAPE).tobytes()
    return SCRIPT_OPENING.encode("utf-16-le") + string + SCRIPT_END.encode("utf-16-le")
