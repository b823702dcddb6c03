"""Try a course's exercises before its students do. See docs/exercises.md."""

from collections.abc import Sequence
from functools import lru_cache

from site_builder.exercise_files import worded
from site_builder.exercises import words_of
from tinylm.lab.exercises import checking, functions
from tinylm.lab.exercises.cards import Card
from tinylm.lab.exercises.exercise import Exercise, Fault
from tinylm.lab.exercises.posing import Posed, blaming, pose
from tinylm.lab.exercises.running import run
from tinylm.lab.supplies import Wanted

TRIED_SEEDS = 8
TOO_LARGE = "This model is too large to give every student the same numbers.", "Use one of the course’s own."


def try_exercises(exercises: Sequence[Exercise]) -> None:
    """Draw and solve each one for several students, so that its author meets a fault before they do."""
    for exercise in exercises:
        _try(exercise)


@lru_cache(maxsize=1024)
def _try(exercise: Exercise) -> None:
    words = words_of([exercise])
    for seed in range(TRIED_SEEDS if exercise.is_drawn else 1):
        posed = None
        try:
            posed = pose(exercise, seed)
            if posed.scene.is_large:
                raise Wanted("model", "")
            _solve(posed)
            Card(posed, words).try_every_line()
        except Wanted:
            raise worded(Fault(exercise.one("model"), *TOO_LARGE), exercise.file) from None
        except Fault as fault:
            picks = ", ".join(f"{name} = {value}" for name, value in posed.picks.items()) if posed else ""
            raise worded(fault, exercise.file, f"(With {picks}.)" if seed and picks else "") from None


def _solve(posed: Posed) -> None:
    exercise = posed.exercise
    line = exercise.one("solution" if exercise.kind in ("edit", "code") else "answer")
    for offered in exercise.all("edit"):
        if any(part.name not in posed.scene.model.weights for part in posed.tables(offered)):
            raise Fault(offered, "Only a weight can be edited.", "Put a result under “show:”.")
    answer, outputs = checking.solution_of(posed), None
    if exercise.kind == "code":
        cases = functions.cases_of(posed)
        list(functions.expected(posed, cases))
        outputs = run(answer, exercise.function, [case.arguments for case in cases])["outputs"]
    if exercise.kind == "edit" and all(posed.holds(goal) for goal in exercise.all("goal")):
        raise Fault(exercise.one("goal"), "Every goal holds before any edit.", "Ask for something else.")
    verdict = checking.verdict_on(posed, answer, outputs)
    if verdict.status != "right" and exercise.kind != "written":
        with blaming(line):
            edited = posed.edited(posed.assigned(line)) if exercise.kind == "edit" else posed
        unmet = [goal for goal in exercise.all("goal") if not edited.holds(goal)]
        reason = (
            f"the goal on line {unmet[0].number} is not met."
            if unmet
            else verdict.error or "nothing changes."
        )
        raise Fault(line, f"This would be marked wrong: {reason}", "Mend the one or the other.")
