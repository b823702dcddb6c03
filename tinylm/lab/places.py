"""A lesson may give a figure a state of its own. The figure and the words about it are then one place.

The reader acts in one place at a time. What they change there is held, as a link, in their own Experiment.
"""

from binascii import crc32
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tinylm.errors import InputError
from tinylm.lab import course
from tinylm.lab.changes import with_place
from tinylm.lab.experiment import Experiment
from tinylm.lab.link import read_link, write_link
from tinylm.lab.scene import Scene
from tinylm.lab.supplies import Wanted

READER = ""  # the place of everything that has no state of its own

Message = dict[str, Any]


class Places:
    def __init__(self, scene: Scene, current: str = READER, reader: Experiment | None = None) -> None:
        self.current = current
        self._reader = reader or scene.experiment
        self._scenes = {current: scene}

    def scene_of(self, place: str, original: str = "") -> Scene:
        if place not in self._scenes:
            state = self._reader if place == READER else _state_of(self._reader, place, original, {})
            self._scenes[place] = Scene(state)
        return self._scenes[place]

    def lacks(self, place: str, original: str) -> str | None:
        """The model that a place is waiting for. A lesson never starts a download: the reader does."""
        try:
            self.scene_of(place, original)
        except Wanted as wanted:
            if wanted.kind != "model":
                raise
            return wanted.name
        return None


def in_place(request: Message, apply: Callable[[Message], Message]) -> Message:
    """Apply a request to its `place`, whose state began as `original`.

    The `link` of request and reply is the reader's whole state. The reply's `shown` is that of the one place.
    """
    place, original = request.get("place", READER), request.get("original", "")
    if place == READER:
        reply = apply(request)
        fields = reply["link"].split("&")
        return reply | {"shown": "&".join(field for field in fields if not field.startswith("place="))}
    faults: Message = {}
    reader = _opened(request["link"], faults) or course.setup.start
    request = request | {"link": write_link(_state_of(reader, place, original, faults)), "reader": reader}
    reply = apply(request)
    is_original = reply["link"] == write_link(read_link(original, course.setup.start))
    try:
        reader = with_place(reader, _key(place, original), "" if is_original else reply["link"])
    except InputError as error:
        reply = apply(request | {"action": None}) | {"refusal": error.translated()}
    return faults | reply | {"link": write_link(reader), "shown": reply["link"]}


def _key(place: str, original: str) -> str:
    """A place is named by its line. If the teacher puts another state there, that starts afresh."""
    return f"{place}.{crc32(original.encode()):08x}"


def _state_of(reader: Experiment, place: str, original: str, faults: Message) -> Experiment:
    changed = reader.places.get(_key(place, original))
    state = (changed and _opened(changed, faults)) or read_link(original, course.setup.start)
    return replace(state, places={})


def _opened(link: str, faults: Message) -> Experiment | None:
    try:
        return read_link(link, course.setup.start)
    except InputError as error:
        faults["notice"] = error.translated()
        return None
