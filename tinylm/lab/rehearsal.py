"""Use every page and action once, so that the build sees which modules the browser will import."""

import json
from base64 import b64encode
from collections.abc import Callable

from jinja2 import ModuleLoader

from tinylm.catalogue import MODELS
from tinylm.lab.actions import ACTIONS
from tinylm.lab.figures import FIGURES
from tinylm.lab.page import page_titles
from tinylm.lab.rendering import make_environment
from tinylm.lab.session import start

# A name and a value for each action that needs them.
SAMPLES = {
    "type-text": ("", "The “cat” é sat on the"),
    "add-token": ("", "0"),
    "add-next": ("", "0"),
    "use-model": ("", "tiny"),
    "try-out": ("", "text=the+cat%C3%A9+sat+on+the"),
    "open-link": ("", "text=%FF"),
    "select": ("", "0"),
    "choose": ("merges", "3"),
    "set-weight": ("embedding:0,0", "−０,5"),
    "nudge-weight": ("embedding:0,0", "0.1"),
    "restore-weight": ("embedding:0,0", ""),
    "switch": ("positions", ""),
    "set-sampling": ("top_p", "0.5"),
    "write": ("fresh", ""),
    "branch": ("2", "1"),
    "ask": ("probabilities:0,0", "0/0/0"),
}


def rehearse(compiled_templates: str) -> None:
    answer = start(compiled_templates)
    _rehearse_sharing(answer)
    for model in MODELS:
        for page in page_titles(make_environment(ModuleLoader(compiled_templates))):
            for text in ("", "the cat sat on the " * 10):
                answer(json.dumps({"link": f"model={model}&text={text}", "page": page, "whole": True}))
        for do in ACTIONS:
            name, value = SAMPLES.get(do, ("", ""))
            action = {"do": do, "name": name, "value": value}
            answer(
                json.dumps({"link": f"model={model}", "page": "index", "action": action, "regions": ["why"]})
            )


def _rehearse_sharing(answer: Callable[[str], str]) -> None:
    def send(**request: object) -> str:
        return answer(json.dumps({"link": "edit=tiny:embedding:0,0,7", "page": "index", **request}))

    for figure in FIGURES:
        send(query={"for": "csv", "value": figure})
    file = json.loads(send(query={"for": "share", "value": ""}))["answer"]["file"]
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"):
        send(action={"do": "open-file", "name": "", "value": b64encode(file.encode(encoding)).decode()})
