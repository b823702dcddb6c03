"""Everything that a reader has done, as plain values. It holds no arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tinylm.addresses import Address
from tinylm.sampling import Sampler


class Question(NamedTuple):
    """ "Why?" asked of one number, and then of an operand of each answer in turn."""

    address: Address
    operands: tuple[int, ...] = ()


@dataclass(frozen=True)
class Experiment:
    model: str = "tiny"
    text: str = "the cat sat on the"
    written: tuple[int, ...] = ()  # the model's own tokens, kept as ids: their text might split differently
    edits: Mapping[str, Mapping[Address, float]] = field(default_factory=dict)  # for each model
    needs: Mapping[str, str] = field(default_factory=dict)  # for a model, the hash of weights yet to come
    off: frozenset[Address] = frozenset()  # results, or slices of them, that are replaced by zeros
    averaged: frozenset[Address] = frozenset()  # the same, replaced by their mean
    code: Mapping[str, str] = field(default_factory=dict)  # the reader's source, by function
    sampler: Sampler = field(default_factory=Sampler)
    greedy: bool = True  # whether writing takes the likeliest token or asks the sampler
    token: int | None = None  # the selected position; None follows the last
    choices: Mapping[str, int] = field(default_factory=dict)  # what figures show: which head, which rows
    fields: Mapping[str, str] = field(default_factory=dict)  # what the reader typed into figures
    question: Question | None = None
    places: Mapping[str, str] = field(default_factory=dict)  # a link for each figure with a state of its own

    @property
    def own_edits(self) -> Mapping[Address, float]:
        """The edits to the current model."""
        return self.edits.get(self.model, {})

    @property
    def is_altered(self) -> bool:
        """Whether there is anything to reset."""
        return bool(self.own_edits or self.off or self.averaged or self.code or self.sampler != Sampler())

    @property
    def work(self) -> tuple[object, ...]:
        """The part that undo looks after: all but where the reader is looking."""
        alterations = self.edits, self.off, self.averaged, self.code
        return self.model, self.text, self.written, *alterations, self.sampler, self.greedy, self.places
