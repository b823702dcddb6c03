"""What the lab asks of the shell around it, since the worker has neither network nor storage."""

from binascii import b2a_base64
from collections.abc import Callable
from typing import Any

from tinylm.lab.registry import Registry

Service = Callable[[str, bytes], object]
SERVICES = Registry[Service]()

_outbox: dict[str, Any] = {}  # goes with the next reply
_kept: dict[str, bytes | None] = {}
_unstored: set[str] = set()
has_shell = False  # without one, as in a build, nothing was kept before


class Wanted(BaseException):
    """The request cannot go on until the shell has supplied something. The shell then sends it again.

    It is no `Exception`, so that it passes through code that catches those.
    """

    def __init__(self, kind: str, name: str) -> None:
        super().__init__(kind, name)
        self.kind, self.name = kind, name


def service(function: Service) -> Service:
    """Let the shell call this with a string and some bytes, apart from any Experiment. It returns JSON."""
    SERVICES.add(function.__name__.replace("_", "-"), function, function.__module__)
    return function


def then(do: str, name: str = "", value: str = "") -> None:
    """Have the shell carry out an action after this request."""
    _outbox.setdefault("next", []).append({"do": do, "name": name, "value": value})


def kept(name: str) -> bytes | None:
    """What was last kept under this name, by this worker or an earlier one."""
    if has_shell and name not in _kept:
        raise Wanted("kept", name)
    return _kept.get(name)


def keep(name: str, data: bytes | None) -> None:
    """Keep bytes in the browser's storage. None removes them."""
    _kept[name] = data or None
    _outbox.setdefault("keep", {})[name] = b2a_base64(data or b"", newline=False).decode()


def tab_ids() -> list[str]:
    """This tab's id, which outlasts a reload, and then that of a tab that it was copied from."""
    return (kept("tab") or b"only").decode().split()


def ask_again(name: str) -> None:
    """Have the next `kept` look in the storage, where another tab may have written."""
    _kept.pop(name, None)


def is_stored(*names: str) -> bool:
    """False once the browser has refused to store one of these. It then lasts only as long as the tab."""
    return _unstored.isdisjoint(names)


def take_outbox() -> dict[str, Any]:
    taken = dict(_outbox)
    _outbox.clear()
    return taken


@service
def was_kept(name: str, data: bytes) -> None:
    _kept.setdefault(name, data or None)


@service
def not_stored(name: str, data: bytes) -> None:
    _unstored.add(name)
