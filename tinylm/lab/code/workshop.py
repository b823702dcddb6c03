"""Which of an Experiment's code may run, and what to do when it fails.

An Experiment only holds source. It runs once the reader has agreed to it, in this worker or this tab.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from tinylm.lab import supplies
from tinylm.lab.experiment import Experiment

if TYPE_CHECKING:
    from tinylm.lab.code.late.failures import Failure
    from tinylm.lab.code.late.scratch import Outcome

Code = Mapping[str, str]
Result = TypeVar("Result")

SCRATCH = "scratch"  # the field that holds the scratch cell


def sources_in(experiment: Experiment) -> dict[str, str]:
    cell = experiment.fields.get(SCRATCH)
    return {**experiment.code, **({SCRATCH: cell} if cell else {})}


class Workshop:
    def __init__(self) -> None:
        self.agreed: set[tuple[str, str]] = set()
        self.has_heard_shell = False
        self.failure: Failure | None = None  # of the code that the reader wants to run
        self.printed = ""  # by that code, in one pass
        self.scratch: Outcome | None = None
        self._last_good: Code = {}
        self._tried_on: Experiment | None = None
        self._candidates: list[Code] = []  # those that have not failed on it, the wanted one first
        self._is_tested = False

    def awaiting(self, experiment: Experiment) -> dict[str, str]:
        """The code that the reader has not agreed to."""
        sources = sources_in(experiment)
        waiting = {name: source for name, source in sources.items() if (name, source) not in self.agreed}
        if waiting and supplies.has_shell and not self.has_heard_shell:
            raise supplies.Wanted("agreed", "")
        return waiting

    def agree(self, code: Code) -> None:
        self.agreed |= set(code.items())
        self._tried_on = None

    def report(self, experiment: Experiment) -> dict[str, object]:
        """For the shell, which remembers the reader's own code and is wary of anyone else's."""
        sources, waiting = sources_in(experiment), self.awaiting(experiment)
        agreed = [[name, source] for name, source in sources.items() if name not in waiting]
        return {"agreed": agreed, "isAwaiting": bool(waiting)}

    def attempt(self, experiment: Experiment, work: Callable[[], Result]) -> Result:
        """Do the work with the reader's code. If that fails, with the last that ran, or else with none."""
        if experiment != self._tried_on:
            waiting = self.awaiting(experiment)
            wanted = {name: source for name, source in experiment.code.items() if name not in waiting}
            self._last_good = {name: source for name, source in self._last_good.items() if name in wanted}
            self._candidates = [code for code in (wanted, self._last_good) if code]
            self._tried_on, self._is_tested, self.failure, self.printed = experiment, False, None, ""
        while self._candidates:
            from tinylm.lab.code.late import failures, trial

            code = self._candidates[0]
            try:
                if not self._is_tested:
                    printed = trial.test(experiment, code)
                    self.printed = self.printed if self.failure else printed
                    self._is_tested = True
                with trial.quietly_running(code):
                    result = work()
            except supplies.Wanted:
                raise
            except BaseException as error:  # the reader's code may raise anything, SystemExit included
                if self._is_tested:  # some figures may have been drawn with it
                    supplies.then("refresh")
                self.failure = self.failure or failures.explained(error, code)
                self._candidates, self._is_tested = self._candidates[1:], False
            else:
                self._last_good = code
                return result
        try:
            return work()
        except Exception:
            self._tried_on = None  # it fails without the reader's code too, so that gets another try
            raise


workshop = Workshop()


@supplies.service
def agreed_before(pairs: str, data: bytes) -> None:
    for name, source in json.loads(pairs):  # a function may have been agreed to in several versions
        workshop.agree({name: source})
    workshop.has_heard_shell = True


@supplies.service
def prepare_for_code(name: str, data: bytes) -> None:
    """A function can be run again, so it fetches the rest of the library only if it imports from that."""
    from tinylm.lab.code.late import failures, trial  # noqa: F401

    if name == SCRATCH:
        trial.prepare()
