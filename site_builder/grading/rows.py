"""Whose hand-ins are whose: one row for each student, and what their teacher should know about it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from site_builder.errors import quoted
from site_builder.grading.marking import Marks
from site_builder.grading.senders import Sender, sender_of
from tinylm.lab.exercises.seeds import plain_id

CELL_CHARACTERS = 16_000  # Excel holds 32,767, and counts an emoji as two
MOST_NAMED = 5  # files or ids, in a note


@dataclass
class Row:
    marks: Marks  # of the hand-in that counts
    sender: Sender | None
    written: dict[str, str]
    notes: list[str]

    @property
    def student(self) -> str:
        return self.marks.found.hand_in.student.strip()


def rows_of(marked: Iterable[Marks]) -> list[Row]:
    by_id: dict[str, list[Marks]] = defaultdict(list)
    for marks in marked:
        by_id[plain_id(marks.found.hand_in.student)].append(marks)
    rows = [row for id in sorted(by_id) for row in _rows_of_one_id(by_id[id])]
    by_sender: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.sender:
            by_sender[str(row.sender)].append(row)
    for name, sent in by_sender.items():
        for row in sent if sent[1:] else ():
            others = (quoted(other.student) for other in sent if other is not row)
            row.notes.append(f"{name} also handed in as {_listed(others)}.")
    return rows


def _rows_of_one_id(all_of_one: list[Marks]) -> list[Row]:
    """Two people whom the LMS tells apart are two students, whatever they typed."""
    by_sender: dict[str, list[Marks]] = defaultdict(list)
    for marks in all_of_one:
        sender = sender_of(marks.found.place)
        by_sender[sender.name or sender.number if sender else ""].append(marks)
    if len(by_sender.keys() - {""}) < 2:
        return [_row(all_of_one)]
    rows = list(map(_row, by_sender.values()))
    for row in rows:
        row.notes.append("Different people sent this id, and each has a row.")
    return rows


def _row(all_of_one: list[Marks]) -> Row:
    """The best counts, so a file sent under another's id cannot lower their marks."""
    best = max(reversed(all_of_one), key=lambda marks: (marks.total, marks.answered))
    others = [each for each in all_of_one if each is not best]
    sender = next(filter(None, (sender_of(each.found.place) for each in (best, *others))), None)
    notes = list(best.notes)
    if others:
        is_same = all(each.found.hand_in.answers == best.found.hand_in.answers for each in others)
        outcome = "with the same answers" if is_same else "which differ. The one with the most points counts"
        places = _listed(each.found.place for each in others)
        notes.append(f"Duplicate: {len(all_of_one)} hand-ins, {outcome}. Not used: {places}.")
    if sender and sender.is_late:
        notes.append("Late.")
    written = {id: _every_version(id, best, others) for id in best.written}
    notes += [f"The answer to {id} is cut short." for id, text in written.items() if text[CELL_CHARACTERS:]]
    return Row(best, sender, written, notes)


def _every_version(id: str, best: Marks, others: list[Marks]) -> str:
    """Nothing tells which written answer is the later or the better, so the teacher reads each."""
    own = best.written[id]
    places = {each.written[id]: each.found.place for each in others if each.written[id].strip() not in own}
    return "\n\n".join(filter(None, [own, *(f"In {place}: {text}" for text, place in places.items())]))


def _listed(names: Iterator[str]) -> str:
    return ", ".join(islice(names, MOST_NAMED)) + (", …" if next(names, None) else "")
