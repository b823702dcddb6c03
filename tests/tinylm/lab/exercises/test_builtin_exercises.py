"""Every exercise that ships is solved, and a likely mistake is refused, for several students."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from site_builder.exercise_trials import try_exercises
from site_builder.exercises import builtin_exercises, words_of
from site_builder.templates import site_environment
from tests.tinylm.lab.drawn import tree
from tinylm.lab.exercises import functions
from tinylm.lab.exercises.cards import Card
from tinylm.lab.exercises.checking import check, solution
from tinylm.lab.exercises.exercise import KINDS, LEVELS
from tinylm.lab.exercises.functions import cases
from tinylm.lab.exercises.hand_in import read_hand_in
from tinylm.lab.exercises.posing import pose, spelled
from tinylm.lab.exercises.running import run
from tinylm.lab.exercises.seeds import seed_of
from tinylm.lab.experiment import Experiment

EXERCISES = {exercise.id: exercise for exercise in builtin_exercises()}
SEEDS = [seed_of(student) for student in ("", "ada", "s1234567", "李明", *map(str, range(8)))]
STAGES = "index tokens embeddings positions attention mlp prediction generation training limits why"

# What a student might try, and some words of what they are then told.
WRONG_EDITS = {
    "sit-outdoors": ("embedding:3,3=-4", "Go the other way"),
    "look-at-animal": ("blocks.0.attention.query:0,0=5", "works backwards"),
    "mend-neuron": ("blocks.0.mlp.threshold:0=0.7", "both facts"),
    "say-dog": ("embedding:2,1=2", "lowers the logit"),
    "be-the-optimiser": ("embedding:7,2=4", "the other pays"),
    "cut-one-wire": ("blocks.0.mlp.output:3,27=0", "serves the short text"),
}
# The body of a function that is written another way than the solution; and a wrong one, with its feedback.
CODE = {
    "count-pairs": (
        "return list(zip(ids, ids[1:])).count((first, second))",
        "return ((ids == first) & (np.roll(ids, -1) == second)).sum()",
        "does not wrap round",
    ),
    "look-up": ("return [table[id] for id in ids]", "return table[:, ids]", "You took columns"),
    "write-waves": (
        "return np.sin(np.outer(positions, speeds))",
        "return np.sin(positions * speeds)",
        "must meet",
    ),
    "write-attention": (
        "e = np.tril(np.exp(queries @ keys.T / np.sqrt(keys.shape[1]))); return (e.T / e.sum(1)).T @ values",
        "e = np.exp(queries @ keys.T / np.sqrt(keys.shape[1])); return e / e.sum(1)[:, None] @ values",
        "can see the future",
    ),
    "write-mlp": (
        "return (x @ w_in - thresholds).clip(0) @ w_out",
        "return (x @ w_in - thresholds) @ w_out",
        "ReLU is missing",
    ),
    "write-softmax": (
        "return np.exp(logits - np.logaddexp.reduce(logits))",
        "return np.exp(logits) / np.exp(logits).sum()",
        "overflows",
    ),
    "write-top-k": (
        "probabilities[np.argsort(-probabilities)[k:]] = 0; return probabilities / probabilities.sum()",
        "probabilities[np.argsort(-probabilities)[k:]] = 0; return probabilities",
        "do not sum to 1",
    ),
    "write-loss": (
        "return sum(-np.log(row[id]) for row, id in zip(probabilities, targets)) / len(targets)",
        "return sum(-np.log(row[id]) for row, id in zip(probabilities, targets))",
        "That is the sum",
    ),
}


def of_kind(*kinds):
    listed = [exercise for exercise in EXERCISES.values() if exercise.kind in kinds]
    return pytest.mark.parametrize("exercise", listed, ids=lambda exercise: exercise.id)


def check_code(exercise, seed, body):
    source = exercise.one("start").text.replace("...", body)
    return check(exercise, seed, source, run(source, exercise.function, cases(exercise, seed))["outputs"])


@pytest.fixture(scope="module")
def environment():
    return site_environment()


def test_there_are_enough_of_every_kind_and_level_over_all_stages():
    assert len(EXERCISES) >= 30
    assert {each.level for each in EXERCISES.values()} == set(LEVELS)
    for key, names, least in (("kind", KINDS, 4), ("page", STAGES.split(), 2)):
        counts = Counter(getattr(each, key) for each in EXERCISES.values())
        assert set(counts) == set(names)
        assert min(counts.values()) >= least


def test_they_pass_the_trial_that_a_teachers_own_must():
    try_exercises(list(EXERCISES.values()))


def test_a_hand_in_that_was_right_in_the_first_release_is_still_right():
    solved = read_hand_in((Path(__file__).parent / "version_1/solved.txt").read_bytes())
    for id, answer in solved.answers.items():
        exercise, seed = EXERCISES[id], answer.seed(solved.student)
        is_code = exercise.kind == "code"
        outputs = run(answer.text, exercise.function, cases(exercise, seed))["outputs"] if is_code else None
        assert check(exercise, seed, answer.text, outputs).status in ("right", "written"), id
    assert len(solved.answers) == 45


def test_some_made_up_addresses_are_less_sure_as_never_told_says():
    posed = pose(EXERCISES["never-told"], 0)
    line, names = posed.exercise.one("require"), posed.exercise.one("pick").text.split("= ")[1].split(", ")
    texts = [f"where does {name} live ?" for name in names]
    assert min(posed.value(line, f"probability(prediction({text!r}), {text!r})") for text in texts) < 0.8


@of_kind("guess")
def test_one_choice_is_right_and_each_other_is_answered(exercise):
    for seed in SEEDS:
        verdicts = [check(exercise, seed, str(i)) for i in range(len(exercise.all("choice")))]
        assert [verdict.points for verdict in verdicts if verdict.status == "right"] == [exercise.points]
        assert all(verdict.remark for verdict in verdicts if verdict.status != "right")


@of_kind("number")
def test_a_number_is_solved_and_each_known_slip_gets_its_own_words(exercise):
    answered = set()
    for seed in SEEDS:
        posed = pose(exercise, seed)
        assert check(exercise, seed, solution(exercise, seed)).status == "right"
        slips = [posed.value(line, answer=0.5) for line in exercise.all("mistake")]
        verdicts = [check(exercise, seed, "0.5" if slip is True else f"{slip:.4f}") for slip in slips]
        assert "wrong" in [verdict.status for verdict in verdicts]
        answered |= {verdict.remark for verdict in verdicts}
    assert answered >= set(exercise.all("mistake"))
    assert len({solution(exercise, seed) for seed in SEEDS}) > 1


@of_kind("edit")
def test_an_edit_is_solved_and_a_likely_one_is_answered(exercise):
    edits, words = WRONG_EDITS[exercise.id]
    for seed in SEEDS:
        assert check(exercise, seed, solution(exercise, seed)).points == exercise.points
        wrong = check(exercise, seed, edits)
        assert (wrong.status, wrong.points) == ("wrong", 0)
        assert words in wrong.remark.say


@of_kind("code")
def test_a_function_passes_however_it_is_written_but_not_with_a_slip_or_a_copied_result(exercise):
    other_way, slip, words = CODE[exercise.id]
    for seed in SEEDS[:5]:
        assert check_code(exercise, seed, other_way).status == "right"
        assert words in check_code(exercise, seed, slip).remark.say
        posed = pose(exercise, seed)
        shown = np.asarray(next(functions.expected(posed, functions.cases_of(posed)))).tolist()
        assert check_code(exercise, seed, f"return {shown}").error.code.startswith("unseen")
        assert check_code(exercise, seed, "...").error.code == "nothing_returned"


@of_kind("written")
def test_a_written_answer_is_left_to_the_teacher_who_has_a_key(exercise):
    assert solution(exercise, 0)
    assert (check(exercise, 0, "Because.").status, check(exercise, 0, "Because.").points) == ("written", 0)


@of_kind("guess", "number")
def test_nothing_in_an_open_exercise_gives_it_away(environment, exercise):
    words = words_of([exercise])
    for seed in SEEDS[:4]:
        posed = pose(exercise, seed)
        card = Card(posed, words)
        html = card.drawn(environment, "card", hints=9, outcome=None, has_id=True)
        assert not re.search('data-(cell|weight|action)|class="[^"]*right|exercise-(explained|bars)', html)
        assert not card.has_text or posed.scene.experiment != Experiment()  # which the lesson draws
        if exercise.kind == "number":
            answer = posed.number(exercise.one("answer"))
            if not spelled(answer).lstrip("−")[2:]:  # a small whole number may well be among the givens
                continue
            cells = ["".join(cell.itertext()) for cell in tree(html).iter("td")]
            assert spelled(answer) not in cells


def test_the_numbers_agree_with_a_calculation_by_hand():
    posed = pose(EXERCISES["one-score"], seed_of("ada"))
    strength, word = posed.picks["strength"], posed.scene.tokens[posed.picks["key"]]
    query = [-2 * strength, 2 * strength - 1, 1.5 * strength + 1 - 7.5]  # of "the": (-strength, -1, -3, -1.2)
    by_hand = (4 * query[0] if word in ("cat", "dog") else 5 * query[1]) / 2
    assert float(solution(EXERCISES["one-score"], seed_of("ada"))) == by_hand


@of_kind("edit")
def test_the_wildest_weights_can_still_be_drawn(environment, exercise):
    posed, words = pose(exercise, 0), words_of([exercise])
    cells = [cell for part in posed.tables(exercise.one("edit")) for cell in part.addresses()]
    for answer in (f"{cells[-1]}=10000", f"{cells[-1]}=-10000", ";".join(f"{cell}=0" for cell in cells)):
        card = Card(posed, words, answer, check(exercise, 0, answer))
        html = card.drawn(environment, "card", hints=0, outcome=None, has_id=True)
        assert html.count("data-field") == len(cells)
        assert not re.search(r"\bnan\b", html)


def test_no_known_slip_with_the_mask_comes_within_the_tolerance():
    exercise = EXERCISES["masked-softmax"]
    for seed in range(60):
        slips = [pose(exercise, seed).value(line) for line in exercise.all("mistake")]
        assert {check(exercise, seed, f"{slip:.2f}").status for slip in slips} == {"wrong"}
