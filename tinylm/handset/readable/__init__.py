"""`readable`: one whole transformer layer in which every dimension, head and neuron has a name."""

from functools import partial

import numpy as np

from tinylm import forward
from tinylm.handset.features import matrix
from tinylm.handset.heads import attention_weights
from tinylm.handset.readable.dimensions import DIMENSIONS, GROUPS, PHASES, SPEEDS
from tinylm.handset.readable.heads import HEADS
from tinylm.handset.readable.neurons import NEURONS, mlp_weights
from tinylm.handset.readable.pieces import MEANINGS, cues
from tinylm.labels import Labels
from tinylm.model import Architecture, Model, read_only
from tinylm.tokenizers import SubwordTokenizer


def build() -> Model:
    pieces = list(MEANINGS)
    place = partial(
        forward.waves,
        speeds=np.array([SPEEDS.get(name, 0.0) for name in DIMENSIONS]),
        phases=np.array([PHASES.get(name, 0.0) for name in DIMENSIONS]),
    )
    weights = {
        "embedding": matrix(pieces, DIMENSIONS, MEANINGS),
        **attention_weights(HEADS, DIMENSIONS),
        **mlp_weights(),
        "unembedding": matrix(pieces, DIMENSIONS, {piece: cues(piece) for piece in pieces}),
    }
    return Model(
        name="readable",
        context=32,
        tokenizer=SubwordTokenizer(pieces),
        architecture=Architecture(
            partial(forward.embed, place=place),
            forward.transformer_block,
            layers=1,
            heads=len(HEADS),
            output_table="unembedding",
        ),
        weights=read_only(weights),
        labels=Labels(
            groups=GROUPS,
            heads=tuple(head.label for head in HEADS),
            neurons=tuple(neuron.label for neuron in NEURONS),
            examples=(
                "the cat sat on the mat.",
                "the dog ran on the grass.",
                "the ducks swim in the pond.",
                "a bird plays in the tree.",
                "the cats on the bed sleep in a box.",
                "the frog by the river is on a rock.",
            ),
            prompt="the cat sat on the",
        ),
    )
