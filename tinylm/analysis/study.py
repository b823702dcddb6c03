"""One forward pass, kept in a form that the tools can ask about and carry on from."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tinylm import arguments
from tinylm.addresses import Address
from tinylm.analysis.errors import AnalysisError
from tinylm.arrays import Array, Hook, Trace, Weights, unchanged
from tinylm.cache import KEYS_AND_VALUES
from tinylm.interventions import intervening, means
from tinylm.model import Model

SHORT = 64  # for a text of up to this many tokens, the attention weights are kept too


class Contrast(NamedTuple):
    """The question: why `token`, and not `rival`, after this position?"""

    token: int
    rival: int
    position: int = -1


class Study:
    """A model reading a text, with the parts in `off` at zero and those in `averaged` at their means.

    It keeps the stream between the blocks, the keys and the values, and works out other results when asked.

    The tools save time by running several variants as a batch, and a few positions at a time. That is exact
    for every model that tinylm loads. Pass `shortcuts=False` for code of your own that may look ahead, or
    cannot take a batch.
    """

    ignores_missing_parts = False  # a link may name a part that the model or the text lacks

    def __init__(
        self,
        model: Model,
        ids: Sequence[int],
        off: Collection[Address] = (),
        averaged: Collection[Address] = (),
        shortcuts: bool = True,
    ) -> None:
        if not isinstance(model, Model):
            raise arguments.wrong("needs_model", "model", model)
        self.model = model
        self.ids: list[int] = model.readable(model.tokenizer.checked_all(ids)).tolist()
        self.off, self.averaged = arguments.addresses("off", off), arguments.addresses("averaged", averaged)
        self.shortcuts = shortcuts
        self.layers, self.heads = model.architecture.layers, model.architecture.heads
        self.has_mlp = "blocks.0.mlp.output" in model.weights
        self.has_final_norm = "final_norm.scale" in model.weights
        self.directions: dict[Contrast, tuple[Array, Array]] = {}  # those that attribution has found
        self._rows: dict[int, Trace] = {}

    @cached_property
    def means(self) -> Weights:
        return means(self.model)

    def hook(self, start: int = 0) -> Hook:
        """The interventions, for a pass over the positions from `start` on."""
        return intervening(self.off, self.averaged, self.means if self.averaged else None, start)

    def __getitem__(self, name: str) -> Array:
        """A weight, or any result of a block."""
        if name in self.model.weights:
            return self.model.weights[name]
        return self._kept[name] if name in self._kept else self._results(range(len(self.ids)), name)[name]

    def row(self, name: str, position: int) -> Array:
        """Any result from before the logits, at one position: that axis is dropped."""
        if name in self._kept:
            return self._kept[name][..., position, :]
        if position not in self._rows:
            self._rows[position] = self._results(range(position, position + 1))
        return self._rows[position][name][..., 0, :]

    def has(self, name: str, position: int) -> bool:
        """Whether this model's pass makes such a result."""
        try:
            self.row(name, position)
        except KeyError:
            return False
        return True

    def position(self, index: int) -> int:
        return arguments.index("position", index, len(self.ids))

    def is_replaced(self, name: str, position: int) -> Array:
        """For each number of `row(name, position)`, whether an intervention put it there."""
        ones = np.ones(self.row(name, position).shape)[..., None, :]
        return intervening([*self.off, *self.averaged], start=position)(name, ones)[..., 0, :] == 0

    def with_cache(self, hook: Hook, earlier: Trace, start: int) -> Hook:
        """Follow `hook` by putting earlier keys and values before the new ones, which `earlier` then holds.

        They are this pass's up to `start`, unless `earlier` has some already.
        """

        def joined(name: str, value: Array) -> Array:
            value = hook(name, value)
            if name.endswith(KEYS_AND_VALUES):
                if start:
                    before = earlier[name] if name in earlier else self[name][..., :start, :]
                    before = np.broadcast_to(before, (*value.shape[:-2], *before.shape[-2:]))
                    value = np.concatenate([before, value], axis=-2)
                earlier[name] = value
            return value

        return joined

    def leads(self, x: Array, contrast: Contrast, hook: Hook = unchanged) -> Array:
        """The token's logit minus the rival's, for each final vector. No other token is scored."""
        pair = [self.model.tokenizer.checked(id) for id in contrast[:2]]
        table = self.model.architecture.output_table
        weights = {name: self[name] for name in self.model.weights if name.startswith("final_norm.")}
        logits = replace(self.model, weights={**weights, table: self[table][pair]}).unembed(x, hook)
        return logits[..., 0] - logits[..., 1]

    @cached_property
    def _kept(self) -> Trace:
        kept: Trace = {}
        streams = {stream_name(layer) for layer in range(self.layers + 1)}
        endings = KEYS_AND_VALUES + ((".attention.weights",) if len(self.ids) <= SHORT else ())
        change, missing = self.hook(), [*self.off, *self.averaged]

        def keep(name: str, value: Array) -> Array:
            missing[:] = [part for part in missing if part.name != name or not part.is_within(value)]
            value = change(name, value)
            if name in streams or name.endswith(endings):
                kept[name] = value
            return value

        self.model.residual(np.array(self.ids), np.arange(len(self.ids)), keep)
        if missing and not self.ignores_missing_parts:
            raise AnalysisError("nothing_there", address=missing[0])
        return kept

    def _results(self, rows: range, only: str = "") -> Trace:
        """Make every result again at these positions, or only one."""
        start, stop = (rows.start, rows.stop) if self.shortcuts else (0, len(self.ids))
        found: Trace = {}
        change = self.hook(start)

        def keep(name: str, value: Array) -> Array:
            value = change(name, value)
            if only in ("", name):
                found[name] = value[..., rows.start - start : rows.stop - start, :].copy()
            return value

        hook, positions = self.with_cache(keep, {}, start), np.arange(start, stop)
        self.model.embed(np.array(self.ids[start:stop]), positions, hook)
        for layer in range(self.layers):
            if not only or only.startswith(f"blocks.{layer}."):
                self.model.block(layer, self[stream_name(layer)][start:stop], positions, hook)
        return found


def stream_name(layers: int) -> str:
    """The name of the residual stream after this many layers."""
    return f"blocks.{layers - 1}.output" if layers else "input"


def lead(study: Study, contrast: Contrast) -> float:
    """How far the token's logit is ahead of the rival's."""
    final = study.row(stream_name(study.layers), study.position(contrast.position))
    return float(study.leads(final[None], contrast)[0])
