"""Bits of HTML that a page repeats by the hundred. They are cached, which a macro cannot be."""

from functools import lru_cache

from markupsafe import Markup

from tinylm.lab.axes import Heading
from tinylm.lab.cells import token


@lru_cache(maxsize=2048, typed=True)
def does(action: str, name: object = "", value: object = "") -> Markup:
    """The attributes by which a control names an action of actions.py, and what to pass to it."""
    given = {"action": action, "name": str(name), "value": str(value)}
    return Markup(" ").join(Markup('data-{}="{}"').format(key, text) for key, text in given.items() if text)


@lru_cache(maxsize=2048)
def token_button(text: str, position: int, is_selected: bool, classes: str = "") -> Markup:
    button = Markup('<button type="button" class="token {}" {} aria-pressed="{}">{}</button>')
    return button.format(classes, does("select", "", position), str(is_selected).lower(), text)


@lru_cache(maxsize=2048)
def heading(item: Heading, selectable: bool = False) -> Markup:
    note = Markup("<small>{}</small>").format(item.note) if item.note else Markup()
    if selectable and item.position is not None:
        button = Markup('<button type="button" class="token" tabindex="-1" {}>{}</button>')
        return note + button.format(does("select", "", item.position), item.text)
    if item.is_token:
        return note + token(item.text)
    return note + Markup('<span class="{}">{}</span>').format(item.concept, item.text)
