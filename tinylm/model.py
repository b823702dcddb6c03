"""A model: weights, a tokenizer, and the small functions that its forward pass is put together from."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType

import numpy as np

from tinylm import arguments, forward
from tinylm.addresses import Address
from tinylm.arrays import Array, Hook, Trace, Weights, hook_under, unchanged, weights_under
from tinylm.cache import KeyValueCache
from tinylm.errors import InputError
from tinylm.labels import Labels
from tinylm.sampling import Sampler
from tinylm.tokenizers import Tokenizer


@dataclass(frozen=True)
class Architecture:
    embed: Callable[[Array, Array, Weights, Hook], Array]
    block: Callable[[Array, Array, Weights, Hook, int], Array]
    layers: int
    heads: int
    output_table: str  # the weight that scores the next token: "embedding" when the two are tied
    final_norm: Callable[[Array, Weights, Hook], Array] = lambda x, w, hook: x


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    context: int  # the most tokens that it reads at once
    tokenizer: Tokenizer = field(repr=False)
    architecture: Architecture = field(repr=False)
    weights: Weights = field(repr=False)
    labels: Labels = field(repr=False, default_factory=Labels)  # a checkpoint has none

    @property
    def width(self) -> int:
        return self.weights["embedding"].shape[-1]

    @property
    def parameters(self) -> int:
        return sum(weight.size for weight in self.weights.values())

    def embed(self, ids: Array, positions: Array, hook: Hook = unchanged) -> Array:
        return self.architecture.embed(ids, positions, self.weights, hook)

    def block(self, layer: int, x: Array, positions: Array, hook: Hook = unchanged) -> Array:
        part = f"blocks.{layer}"
        weights = weights_under(self.weights, part)
        return self.architecture.block(x, positions, weights, hook_under(hook, part), self.architecture.heads)

    def unembed(self, x: Array, hook: Hook = unchanged) -> Array:
        part = "final_norm"
        x = self.architecture.final_norm(x, weights_under(self.weights, part), hook_under(hook, part))
        return forward.unembed(x, self.weights[self.architecture.output_table], hook)

    def residual(self, ids: Array, positions: Array, hook: Hook = unchanged) -> Array:
        """The residual stream after the last block."""
        x = self.embed(ids, positions, hook)
        for layer in range(self.architecture.layers):
            x = self.block(layer, x, positions, hook)
        return x

    def logits(self, ids: Array, positions: Array, hook: Hook = unchanged) -> Array:
        """The three steps in a row, with no checks and no trace."""
        return self.unembed(self.residual(ids, positions, hook), hook)

    def run(
        self, ids: Sequence[int] | Array, hook: Hook | None = None, keep: Collection[str] | None = None
    ) -> Trace:
        """Run the forward pass, and return its named results: all of them, or those in `keep`.

        `hook(name, value)` sees each result and returns the value to carry on with, which the trace holds.
        """
        checked = self.readable(ids)
        if hook is not None and not callable(hook):
            raise arguments.wrong("needs_hook", "hook", hook)
        wanted = keep if keep is None else arguments.listed("keep", [keep] if isinstance(keep, str) else keep)
        trace: Trace = {}

        def watch(name: str, value: Array) -> Array:
            if hook is not None:
                value = arguments.hook_result(name, value, hook(name, value))
            if wanted is None or name in wanted:
                trace[name] = value
            return value

        self.logits(checked, np.arange(checked.shape[-1]), watch)
        for name in wanted or ():
            if name not in trace:
                raise InputError("unknown_result", name=name)
        return trace

    def generate(
        self,
        ids: Sequence[int],
        steps: int = 10,
        temperature: float = 0,
        top_k: int | None = None,
        top_p: float = 1.0,
        seed: int = 0,
        hook: Hook | None = None,
        stop: Collection[int] = (),
    ) -> list[int]:
        """Continue the text, and return the new ids. Each step reads the last `context` tokens.

        It ends early only after writing one of the ids in `stop`, such as an end-of-text token.
        A hook may treat each position in its own way, so it is shown them all at every step, with no cache.
        """
        steps, stop = arguments.count("steps", steps), self.tokenizer.checked_all(stop, "stop")
        text: list[int] = self._checked(ids, most_axes=1).tolist()
        sampler = Sampler(temperature, top_k, top_p, seed)
        cache = KeyValueCache(min(len(text) + steps, self.context))
        for _ in range(steps):
            if hook is None:
                logits = self.next_logits(text, cache)
            else:
                logits = self.run(text[-self.context :], hook, keep=("logits",))["logits"][-1]
            if np.isnan(logits).any():  # a hook or an edit can bring this about
                raise InputError("bad_logits")
            text.append(sampler.choose(logits.astype(float), len(text)))
            if text[-1] in stop:
                break
        return text[len(ids) :]

    def next_logits(self, text: list[int], cache: KeyValueCache) -> Array:
        """Score what follows the text. The cache holds its beginning, and at least one token is new."""
        if len(text) > self.context:  # the window has slid, which changes every key and value
            cache.length = 0
        unread = np.array(text[-self.context :][cache.length :])
        return self.unembed(self.residual(unread, cache.advance(len(unread)), cache)[-1])

    def edited(self, edits: Mapping[Address, float]) -> Model:
        """A copy with some weights changed. It shares every array that no edit touches."""
        cells = arguments.cells_by_weight(edits, self.weights)
        changed = {name: _with_cells(self.weights[name], values) for name, values in cells.items()}
        return replace(self, weights=read_only({**self.weights, **changed}))

    def readable(self, ids: Sequence[int] | Array) -> Array:
        """The ids as an array, or an error that says why the model cannot read them."""
        checked = self._checked(ids)
        if checked.shape[-1] > self.context:
            raise InputError("over_context", count=checked.shape[-1], context=self.context)
        return checked

    def _checked(self, ids: Sequence[int] | Array, most_axes: float = np.inf) -> Array:
        try:
            array = np.asarray(ids)
        except ValueError:  # a batch of texts that differ in length
            raise InputError("ids_not_whole") from None
        if array.size == 0:
            raise InputError("no_tokens")
        if not 0 < array.ndim <= most_axes or array.dtype.kind not in "iu":
            raise InputError("ids_not_whole")
        self.tokenizer.checked(array.min())
        self.tokenizer.checked(array.max())
        return array


def _with_cells(weight: Array, cells: Mapping[tuple[int, ...], float]) -> Array:
    if hasattr(weight, "with_cells"):  # packed weights lay edits over their 8 bits
        return weight.with_cells(cells)
    copy = weight.copy()
    for at, value in cells.items():
        copy[at] = value
    return copy


def read_only(weights: Weights) -> Weights:
    """Lock the weights, since every user of a loaded model shares them."""
    for array in weights.values():
        if isinstance(array, np.ndarray):
            array.flags.writeable = False
    return MappingProxyType(dict(weights))
