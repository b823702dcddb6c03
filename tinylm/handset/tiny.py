"""`tiny`: 8 words, 4 dimensions and one head, so that every number fits on the screen."""

from functools import partial

import numpy as np

from tinylm import forward
from tinylm.handset.features import Features, matrix
from tinylm.handset.heads import HeadPlan, attention_weights
from tinylm.labels import Labels
from tinylm.model import Architecture, Model, read_only
from tinylm.tokenizers import WordTokenizer
from tinylm.translation import translatable

ANIMAL = translatable("animal")
ACTION = translatable("action")
PLACE = translatable("place")
OUTDOORS = translatable("outdoors")  # below 0 is indoors
DIMENSIONS = (ANIMAL, ACTION, PLACE, OUTDOORS)

WORDS: dict[str, Features] = {
    "the": {ANIMAL: -4, ACTION: -2, PLACE: -4, OUTDOORS: -1.2},  # none of these things
    "cat": {ANIMAL: 3, OUTDOORS: -1},
    "dog": {ANIMAL: 3, OUTDOORS: -0.5},
    "sat": {ACTION: 4, OUTDOORS: -1.5},
    "ran": {ACTION: 4, OUTDOORS: 1},
    "on": {ACTION: 2, PLACE: 4},  # it joins an action to a place
    "mat": {PLACE: 2, OUTDOORS: -1},
    "grass": {PLACE: 2, OUTDOORS: 1},
}

HEAD = HeadPlan(
    name=translatable("what comes next"),
    job=translatable("“The” looks back for the action, and other words look mostly at themselves."),
    # A word asks for its own kind. "the" is below 0 everywhere, so the minus signs make it ask for an action.
    asks={
        ANIMAL: {ANIMAL: 0.5, ACTION: -1.5, PLACE: 1},
        ACTION: {ANIMAL: -1.5, ACTION: 2, PLACE: -1.5},
        PLACE: {PLACE: 1.5},
        OUTDOORS: {},
    },
    offers={name: {name: 1} for name in DIMENSIONS},
    hands_over={name: {name: 1} for name in DIMENSIONS},
    # Each kind calls for the kind that follows, loudly enough to stop the tied output repeating the word.
    writes={
        ANIMAL: {ANIMAL: 1, ACTION: 4},
        ACTION: {ACTION: -3.5, PLACE: 3.5},
        PLACE: {ANIMAL: -5.5, ACTION: -3},  # towards "the"; from "the", which is below 0, towards an animal
        OUTDOORS: {OUTDOORS: 0.9},  # an outdoor action calls for an outdoor place
    },
)

FAST, SLOW = 1.0, 0.2  # radians for each position
SINE, COSINE = 0.0, np.pi / 2


def build() -> Model:
    place = partial(
        forward.waves,
        speeds=np.array([FAST, FAST, SLOW, SLOW]),
        phases=np.array([SINE, COSINE, SINE, COSINE]),
    )
    weights = {"embedding": matrix(list(WORDS), DIMENSIONS, WORDS), **attention_weights([HEAD], DIMENSIONS)}
    return Model(
        name="tiny",
        context=12,
        tokenizer=WordTokenizer(list(WORDS)),
        architecture=Architecture(
            place, forward.attention_block, layers=1, heads=1, output_table="embedding"
        ),
        weights=read_only(weights),
        labels=Labels(
            groups={translatable("meaning"): DIMENSIONS},
            heads=(HEAD.label,),
            neurons=(),
            examples=(
                "the cat sat on the mat",
                "the dog sat on the mat",
                "the cat ran on the grass",
                "the dog ran on the grass",
            ),
            prompt="the cat sat on the",
        ),
    )
