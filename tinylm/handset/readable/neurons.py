"""The MLP. Each neuron reaches about 1 when all its facts hold, and stays at 0 when one is missing."""

from dataclasses import dataclass

import numpy as np

from tinylm.arrays import Array
from tinylm.handset.features import Features, matrix
from tinylm.handset.readable import dimensions as d
from tinylm.labels import Neuron
from tinylm.translation import translatable


@dataclass(frozen=True)
class NeuronPlan:
    name: str
    job: str
    reads: Features
    threshold: float
    concludes: str  # the dimension that it adds to

    @property
    def label(self) -> Neuron:
        return Neuron(self.name, self.job)


NEURONS = (
    NeuronPlan(
        translatable("location"),
        translatable("An article after a preposition, so expect a location."),
        reads={d.ARTICLE: 1, d.AFTER_PREPOSITION: 1},
        threshold=1,
        concludes=d.PLACE_NEXT,
    ),
    NeuronPlan(
        translatable("one animal"),
        translatable("An animal with no verb before it, so expect a singular verb."),
        reads={d.ANIMAL: 2, d.HAS_VERB: -2},
        threshold=1,
        concludes=d.IS_NEXT,
    ),
    NeuronPlan(
        translatable("new subject"),
        translatable("A spelled-out word with no verb before it, so expect a singular verb."),
        reads={d.LETTER: 2, d.PLURAL: -1, d.HAS_VERB: -2},
        threshold=2,
        concludes=d.IS_NEXT,
    ),
    NeuronPlan(
        translatable("several"),
        translatable("The ending “s” with no verb before it, so expect a plural verb."),
        reads={d.ENDING: 2, d.HAS_VERB: -2},
        threshold=1,
        concludes=d.ARE_NEXT,
    ),
    NeuronPlan(
        translatable("one waits"),
        translatable(
            "A place, while a singular subject still waits for its verb, so expect a singular verb."
        ),
        reads={d.PLACE: 2, d.MANY: -1, d.HAS_VERB: -2},
        threshold=2,
        concludes=d.IS_NEXT,
    ),
    NeuronPlan(
        translatable("many wait"),
        translatable("A place, while a plural subject still waits for its verb, so expect a plural verb."),
        reads={d.PLACE: 2, d.MANY: 1, d.HAS_VERB: -2},
        threshold=2,
        concludes=d.ARE_NEXT,
    ),
    NeuronPlan(
        translatable("complete"),
        translatable("A noun after the verb, so expect a full stop."),
        reads={d.PLACE: 1, d.ANIMAL: 1, d.ENDING: 1, d.HAS_VERB: 1},
        threshold=1,
        concludes=d.STOP_NEXT,
    ),
    NeuronPlan(
        translatable("new place"),
        translatable("A spelled-out word after the verb, so expect a full stop."),
        reads={d.LETTER: 2, d.PLURAL: -1, d.HAS_VERB: 1},
        threshold=3,
        concludes=d.STOP_NEXT,
    ),
)


def mlp_weights() -> dict[str, Array]:
    names = [neuron.name for neuron in NEURONS]
    reads = {neuron.name: neuron.reads for neuron in NEURONS}
    writes = {neuron.name: {neuron.concludes: 1} for neuron in NEURONS}
    return {
        "blocks.0.mlp.input": matrix(names, d.DIMENSIONS, reads).T.copy(),
        "blocks.0.mlp.threshold": np.array([neuron.threshold for neuron in NEURONS], dtype=float),
        "blocks.0.mlp.output": matrix(names, d.DIMENSIONS, writes),
    }
