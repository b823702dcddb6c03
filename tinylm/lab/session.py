"""The page's other half: it takes the shell's requests and answers with HTML.

The shell keeps the state, as a link, and sends it with every request. So any worker can answer any request.
"""

import json
import math
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from jinja2 import Environment, ModuleLoader

from tinylm.errors import InputError
from tinylm.lab import course, jobs, limits, supplies
from tinylm.lab.actions import ACTIONS
from tinylm.lab.code import actions as code_actions  # noqa: F401 (registers them)
from tinylm.lab.code.workshop import workshop
from tinylm.lab.experiment import Experiment
from tinylm.lab.link import has_too_much_text, read_link, write_link
from tinylm.lab.page import Page
from tinylm.lab.places import READER, Places, in_place
from tinylm.lab.practice import offer_exercises
from tinylm.lab.rendering import Renderer, make_environment
from tinylm.lab.saved import needed_file, ways_to_share
from tinylm.lab.scene import Scene
from tinylm.rewriting import running


class Session:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        offer_exercises(environment)
        self._link = ""
        self._code = running()  # that the scene was worked out with
        self._experiment = Experiment()
        self._unanswered: dict[str, Experiment] = {}

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self._experiment)

    def answer(self, request: dict[str, Any], data: bytes = b"") -> dict[str, Any]:
        """Reply to a request, or say what the shell must supply before it asks again."""
        try:
            reply = self._serve(request, data) if "service" in request else in_place(request, self._apply)
        except supplies.Wanted as wanted:
            reply = {"wants": {"kind": wanted.kind, "name": wanted.name}}
        return reply | supplies.take_outbox() | {"working": jobs.any_running()}

    def _serve(self, request: dict[str, Any], data: bytes) -> dict[str, Any]:
        if request["service"] == "release-models" and request["value"] != self._experiment.model:
            vars(self).pop("_scene", None)  # it would keep its model in memory
            jobs.drop_those_of_scenes()
        try:
            return {"answer": supplies.SERVICES[request["service"]](request["value"], data)}
        except InputError as error:
            return {"refusal": error.translated()}

    def _apply(self, request: dict[str, Any]) -> dict[str, Any]:
        """Apply the request's `action`, if any, to its `link`, and draw its `regions` of its `page`.

        A `query` asks for something about the resulting state, and gets an `answer`.
        `work` gives the jobs a turn. The link is the state of its `place`, and `reader` is the reader's own.
        """
        reply: dict[str, Any] = {}
        try:
            before = self._opened(request["link"])
        except InputError as error:
            before, reply["notice"] = course.setup.start, error.translated()
        after = before
        if action := request.get("action"):
            after = workshop.attempt(before, partial(_acted, before, action, reply))
        if self._cuts_text(request) and not reply:
            reply["notice"] = InputError("text_too_long", limit=f"{limits.TEXT_CHARACTERS:,}").translated()
        if needed := needed_file(after):
            reply["needs"] = needed
            reply.setdefault("notice", InputError("file_needed", name=needed).translated())
        reply |= workshop.attempt(after, partial(self._draw, after, request))
        self._unanswered = {}
        return reply | {"changed": after.work != before.work, "code": workshop.report(after)}

    def _opened(self, link: str) -> Experiment:
        """A request that is sent again needs no second reading, for which its model may have been freed."""
        if link not in self._unanswered:
            is_drawn = link and link == self._link
            self._unanswered = {link: self._experiment if is_drawn else read_link(link, course.setup.start)}
        return self._unanswered[link]

    def _draw(self, experiment: Experiment, request: dict[str, Any]) -> dict[str, Any]:
        if experiment.model != self._experiment.model and self._link:
            jobs.drop_those_of_scenes()
        if experiment is not self._experiment or running() != self._code or not self._link:
            self._scene, self._link, self._code = Scene(experiment), write_link(experiment), running()
            self._experiment = experiment
        reply: dict[str, Any] = {"link": self._link, "text": self._scene.text, "large": self._scene.is_large}
        if query := request.get("query"):
            try:
                reply["answer"] = self._look_up(query["for"], query["value"])
            except InputError as error:
                reply["refusal"] = error.translated()
        if request.get("work"):
            jobs.take_turn()
        places = Places(self._scene, request.get("place", READER), request.get("reader"))
        page = Page(self.environment, self._scene, request["page"], places)
        if request.get("whole"):
            reply |= {"whole": page.whole(request.get("figures", math.inf)), "undrawn": page.undrawn}
        return reply | {"regions": {name: page.region(name) for name in request.get("regions", ())}}

    def _cuts_text(self, request: dict[str, Any]) -> bool:
        match request.get("action"):
            case {"do": "type-text", "value": text}:
                return len(text) > limits.TEXT_CHARACTERS
            case {"do": "open-link", "value": link}:
                return has_too_much_text(link)
        return request["link"] != self._link and has_too_much_text(request["link"])

    def _look_up(self, wanted: str, value: str) -> object:
        """Something to take away: a figure's "csv", a "notebook", or what to "share" from an address."""
        if wanted == "notebook":
            from tinylm.lab.code.late.notebooks import notebook

            return notebook(self._scene, dict(running()), value)
        if wanted == "share":
            return ways_to_share(self._scene.experiment, value)._asdict()
        from tinylm.lab.spreadsheets import figure_csv  # not needed to start

        return figure_csv(Renderer(self.environment, self._scene), value)


def _acted(before: Experiment, action: dict[str, str], reply: dict[str, Any]) -> Experiment:
    try:
        return ACTIONS[action["do"]](before, action["name"], action["value"])
    except InputError as error:
        reply["refusal"] = error.translated()
        return before


def start(compiled_templates: str) -> Callable[..., Any]:
    """What the worker calls once. It then passes each request, as JSON, to the function returned."""
    course.install_sent()
    session = Session(make_environment(ModuleLoader([course.FOLDER, compiled_templates])))
    supplies.has_shell = sys.platform == "emscripten"

    def answer(request: str, bytes_in_javascript: Any = None) -> str | bytes:
        data = bytes_in_javascript.to_bytes() if bytes_in_javascript else b""
        reply = session.answer(json.loads(request), data)
        if isinstance(reply.get("answer"), bytes):  # a service's, which are too many for JSON
            return reply["answer"]
        return json.dumps(reply, ensure_ascii=False)

    return answer
