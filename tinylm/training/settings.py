"""What can be chosen about a training run."""

from dataclasses import dataclass

from tinylm.arguments import number, whole
from tinylm.learned import Layout
from tinylm.training.errors import TrainingError

CHOICES = {"tokenizer": ("char", "word", "bpe"), "optimiser": ("adamw", "muon")}
WHOLE_RANGES = {
    "merges": (0, 50_000),
    "words": (2, 50_000),
    "layers": (1, 48),
    "heads": (1, 64),
    "width": (1, 2048),
    "context": (1, 4096),
    "batch": (1, 4096),
    "steps": (1, 10_000_000),
    "seed": (0, 2**63 - 1),
}
RANGES = {"rate": (1e-9, 1e6), "warm_up": (0, 1), "cool_down": (0, 1), "decay": (0, 10), "clip": (0, 1e6)}


@dataclass(frozen=True)
class Settings:
    tokenizer: str = "char"
    merges: int = 500  # for "bpe"
    words: int = 2000  # for "word": the most tokens in the vocabulary
    layers: int = 4
    heads: int = 4
    width: int = 128
    context: int = 64
    tied: bool = False
    batch: int = 12
    steps: int = 2000
    seed: int = 0
    optimiser: str = "adamw"
    rate: float = 0.003  # the learning rate at its highest
    warm_up: float = 0.05  # the share of the steps over which the rate rises
    cool_down: float = 0.6  # the share over which it falls again
    decay: float = 0.1  # how strongly matrices are pulled towards 0
    clip: float = 1.0  # the longest that the gradient may be; 0 for no limit

    def __post_init__(self) -> None:
        for setting, known in CHOICES.items():
            if (value := getattr(self, setting)) not in known:
                raise TrainingError("setting_unknown", setting=setting, known=", ".join(known), value=value)
        for setting, (low, high) in (WHOLE_RANGES | RANGES).items():
            value = (whole if setting in WHOLE_RANGES else number)(setting, getattr(self, setting))
            object.__setattr__(self, setting, value)  # NumPy's numbers cannot be saved as JSON
            if not low <= value <= high:
                raise TrainingError("setting_out_of_range", setting=setting, low=low, high=high, value=value)
        if self.width % self.heads:
            raise TrainingError("heads_do_not_divide", width=self.width, heads=self.heads)

    def layout(self, vocabulary: int) -> Layout:
        return Layout(vocabulary, self.layers, self.heads, self.width, self.context, self.tied)

    def rate_at(self, step: int) -> float:
        """The learning rate, from step 0: it climbs, holds, and comes down in a straight line."""
        rising = (step + 1) / max(self.warm_up * self.steps, 1)
        falling = max(self.steps - step, 1) / max(self.cool_down * self.steps, 1)
        return self.rate * min(rising, 1, falling)

    def memory(self, vocabulary: int) -> int:
        """About how many bytes a step needs at its peak. The record holds every result of the pass."""
        block = 30 * self.width + 7 * self.heads * self.context
        each_token = (self.layers + 1) * block + 7 * vocabulary
        return 4 * (self.batch * self.context * each_token + 8 * self.layout(vocabulary).parameters)

    def check_memory(self, vocabulary: int, limit: int) -> None:
        if (needed := self.memory(vocabulary)) > limit:
            raise TrainingError(
                "training_too_large", needed=f"{needed // 10**6:,}", limit=f"{limit // 10**6:,}"
            )
