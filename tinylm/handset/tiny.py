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
    "the": {ANIMAL: -3, ACTION: -1, PLACE: -3, OUTDOORS: -1.2},  # none of these things
    "cat": {ANIMAL: 4, OUTDOORS: -1},
    "dog": {ANIMAL: 4, OUTDOORS: -0.5},
    "sat": {ACTION: 5, OUTDOORS: -1.5},
    "ran": {ACTION: 5, OUTDOORS: 2},
    "on": {PLACE: 3},
    "mat": {ACTION: -1, PLACE: 2, OUTDOORS: -1},
    "grass": {ACTION: -1, PLACE: 2, OUTDOORS: 1},
}

HEAD = HeadPlan(
    name=translatable("next word"),
    job=translatable("“The” looks back for the action, and other words at themselves or similar words."),
    # A word asks for its own kind. "the" is below 0 everywhere, so the minus signs turn its question round:
    # it asks for an action, and for no animal and no place.
    asks={
        ANIMAL: {ANIMAL: 2},
        ACTION: {ACTION: 1, ANIMAL: -2},
        PLACE: {PLACE: 2.5, ANIMAL: -1.5, ACTION: -1},
        OUTDOORS: {},
    },
    offers={name: {name: 1} for name in DIMENSIONS},
    hands_over={name: {name: 1} for name in DIMENSIONS},
    # What was found calls for the kind that follows it. An animal or an action also counts against itself,
    # or the tied output would only repeat it.
    writes={
        ANIMAL: {ACTION: 3, ANIMAL: -3.5, PLACE: 0.5},
        ACTION: {PLACE: 2, ACTION: -2, ANIMAL: 0.5},
        PLACE: {ANIMAL: -4},  # towards "the"; and from "the", whose place is below 0, towards an animal
        OUTDOORS: {OUTDOORS: 0.4},  # an outdoor action calls for an outdoor place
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
            partial(forward.embed, place=place),
            forward.attention_block,
            layers=1,
            heads=1,
            output_table="embedding",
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
