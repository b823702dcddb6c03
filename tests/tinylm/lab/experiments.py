"""Random Experiments, of the kind that a reader can reach."""

import random
from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st

from tests.tinylm.lab.drawn import act
from tinylm import Address, load
from tinylm.catalogue import MODELS
from tinylm.lab.experiment import Experiment

SEEDED = settings(derandomize=True, database=None, deadline=None)
CHOICES = ("head", "word", "other", "swap", "zeros", "matrix", "merges", "at.candidate", "at.neuron")


def random_experiment(seed: int, model: str) -> Experiment:
    """One with at least one token, and some of everything else."""
    chance, base = random.Random(seed), load(model)
    size = len(base.tokenizer.vocabulary)
    ids = chance.choices(range(size), k=chance.choice([1, 3, 5, 9, base.context + 2]))
    experiment = Experiment(model, "the " + base.tokenizer.decode(ids))
    for _ in range(chance.randrange(3)):
        experiment = act(experiment, "add-next", value=str(chance.randrange(size)))
    for name, weight in base.weights.items():
        for _ in range(chance.randrange(4)):
            cell = Address(name, tuple(map(chance.randrange, weight.shape)))
            experiment = act(experiment, "set-weight", str(cell), f"{chance.uniform(-3, 3):.2f}")
    heads = [f"blocks.0.attention.mixed:{head}" for head in range(base.architecture.heads)]
    for part in ["positions", *heads, *(["blocks.0.mlp.update"] if base.labels.neurons else [])]:
        if chance.random() < 0.25:
            experiment = act(experiment, "switch", part)
    for setting, values in ("temperature", "0 0.3 1 4"), ("top_k", "1 3 99"), ("top_p", "0 0.7 1"):
        experiment = act(experiment, "set-sampling", setting, chance.choice(values.split()))
    if chance.random() < 0.7:
        experiment = act(experiment, "select", value=str(chance.randrange(len(ids) + 2)))
    for name in chance.sample(CHOICES, 6):
        experiment = act(experiment, "choose", name, str(chance.randrange(chance.choice([3, 9]))))
    return replace(experiment, greedy=chance.random() < 0.5)


experiments = st.builds(random_experiment, st.integers(0, 10**6), st.sampled_from(list(MODELS)))
