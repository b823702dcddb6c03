"""A run in the browser's storage. Each tab saves its own, so that none writes over another's."""

from functools import cache, lru_cache

from tinylm.lab import supplies
from tinylm.lab.training.run import Run
from tinylm.lab.training.shelf import SavedRun, Shelf, lasts

UNLISTED = "training-run"  # the one run of a shelf that lists none, as earlier versions wrote it

_opened = lru_cache(maxsize=1)(Run.from_bytes)


def _names() -> list[str]:
    """This tab's, and then that of the tab that it is a copy of."""
    return [f"{UNLISTED}-{id}" for id in supplies.tab_ids()]


@cache
def _latest() -> str:
    """Asked once, so that a run begun in another tab does not turn up in this one."""
    runs = Shelf.read().runs
    return runs[0].name if runs else UNLISTED


def left_behind() -> Run | None:
    """This tab's run, or until it has one, the latest from before."""
    listed = [run.name for run in Shelf.read().runs]
    own = next((name for name in _names() if name in listed), None)
    return _opened(supplies.kept(own or _latest()) or b"")


def entry(run: Run) -> SavedRun:
    return SavedRun(_names()[0], run.recipe.text.source)


def save(run: Run) -> None:
    shelf, saved = Shelf.read(), entry(run)
    supplies.keep(saved.name, run.to_bytes())
    if not shelf.runs:
        supplies.keep(UNLISTED, None)
    if saved not in shelf.runs or run.step in (0, run.until):  # not each time: other tabs redraw for it
        shelf.with_run(saved).write()


def is_stored() -> bool:
    return lasts(_names()[0])
