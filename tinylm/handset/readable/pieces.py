"""The 60 pieces: what each one is (its embedding), and what calls for it (its unembedding)."""

from string import ascii_lowercase

from tinylm.handset.features import Features, total
from tinylm.handset.readable import dimensions as d

CHUNKS = ("er", "ed", "ing", "ra")

MEANINGS: dict[str, Features] = {
    "▁the": {d.ARTICLE: 1},
    "▁a": {d.ARTICLE: 1, d.PLURAL: -1},
    "▁cat": {d.ANIMAL: 1, d.PLURAL: -1, d.HOME: 1},
    "▁dog": {d.ANIMAL: 1, d.PLURAL: -1, d.HOME: 0.6, d.PARK: 0.4},
    "▁bird": {d.ANIMAL: 1, d.PLURAL: -1, d.PARK: 1},
    "▁duck": {d.ANIMAL: 1, d.PLURAL: -1, d.PARK: 0.2, d.WATER: 0.8},
    "▁frog": {d.ANIMAL: 1, d.PLURAL: -1, d.WATER: 1},
    "▁sat": {d.VERB: 1},
    "▁ran": {d.VERB: 1, d.PARK: 1},
    "▁is": {d.VERB: 1, d.PLURAL: -1},
    "▁are": {d.VERB: 1, d.PLURAL: 1},
    "▁sleeps": {d.VERB: 1, d.PLURAL: -1, d.HOME: 1},
    "▁sleep": {d.VERB: 1, d.PLURAL: 1, d.HOME: 1},
    "▁plays": {d.VERB: 1, d.PLURAL: -1, d.HOME: 0.2, d.PARK: 0.8},
    "▁play": {d.VERB: 1, d.PLURAL: 1, d.HOME: 0.2, d.PARK: 0.8},
    "▁swims": {d.VERB: 1, d.PLURAL: -1, d.WATER: 1},
    "▁swim": {d.VERB: 1, d.PLURAL: 1, d.WATER: 1},
    "▁on": {d.PREPOSITION: 1, d.ON_TOP: 1},
    "▁in": {d.PREPOSITION: 1, d.ON_TOP: -1},
    "▁by": {d.PREPOSITION: 1},
    "▁mat": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: 1, d.HOME: 1},
    "▁bed": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: 0.5, d.HOME: 1},
    "▁box": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: -0.5, d.HOME: 1},
    "▁grass": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: 1, d.PARK: 1},
    "▁tree": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: -0.5, d.PARK: 1},
    "▁rock": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: 1, d.PARK: 0.3, d.WATER: 0.7},
    "▁pond": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: -1, d.WATER: 1},
    "▁river": {d.PLACE: 1, d.PLURAL: -1, d.ON_TOP: -1, d.PARK: 0.2, d.WATER: 0.8},
    ".": {d.STOP: 1},
    "▁": {d.LETTER: 1},  # with no number it is never taken for the end of a word
    # A word that is spelled out counts as singular, unless it ends in "s".
    **{
        piece: {d.ENDING: 1, d.PLURAL: 1} if piece == "s" else {d.LETTER: 1, d.PLURAL: -1}
        for piece in (*CHUNKS, *ascii_lowercase)
    },
}

DUE = 12  # the logit of a piece whose turn it is: enough to outweigh all the others together
ON_TOPIC = 2
FITS_PREPOSITION = 2

CLASS_CUES: dict[str, Features] = {
    d.ARTICLE: {d.PREPOSITION: DUE, d.STOP: DUE},
    d.ANIMAL: {d.ARTICLE: DUE, d.PLACE_NEXT: -DUE},
    d.VERB: {},  # it depends on the verb's number
    d.PREPOSITION: {d.VERB: DUE, d.IS_NEXT: DUE - 0.5, d.ARE_NEXT: DUE - 0.5, d.STOP_NEXT: DUE - 5},
    d.PLACE: {d.PLACE_NEXT: DUE},
    d.STOP: {d.STOP_NEXT: DUE},
    d.LETTER: {d.LETTER: 7},  # the spelling may go on
    # "the cats", but not "a cats"; and a noun that ends the sentence is mostly left singular
    d.ENDING: {d.ANIMAL: DUE + 2, d.LETTER: 7, d.AFTER_PLURAL: 6, d.STOP_NEXT: -3},
}

# What a piece's class and meaning do not say: mostly, how common it is.
OWN_CUES: dict[str, Features] = {
    "▁the": {d.PREPOSITION: 1.5, d.STOP: 1.5},
    "▁cat": {d.ARTICLE: 0.5},
    "▁sat": {d.IS_NEXT: 1, d.ARE_NEXT: 1, d.ABOUT_HOME: 1.5},
    "▁is": {d.IS_NEXT: 1},
    "▁are": {d.ARE_NEXT: 1},
    "▁on": {d.VERB: 0.5, d.ABOUT_HOME: 1, d.ABOUT_PARK: 0.5},
    "▁in": {d.ABOUT_WATER: 2},
    "▁mat": {d.PLACE_NEXT: 0.2},
    "▁grass": {d.PLURAL: 5, d.VERB: -5, d.ENDING: -5},  # not "a grass"; the last two undo it for "are", "s"
    "▁": {d.LETTER: -7},
}


def cues(piece: str) -> Features:
    """The features of the residual stream that raise this piece's logit, or lower it."""
    meaning = MEANINGS[piece]
    word_class = next(name for name in d.CLASSES if name in meaning)
    topics = {about: ON_TOPIC * meaning.get(topic, 0) for topic, about in d.ABOUT.items()}
    fit: Features = {}
    if word_class == d.VERB:
        number = meaning.get(d.PLURAL, 0)  # 0 goes with either: "the cat sat", "the cats sat"
        fit = {d.IS_NEXT: DUE if number <= 0 else 0, d.ARE_NEXT: DUE if number >= 0 else 0}
    elif word_class == d.PLACE:
        fit = {d.AFTER_ON: FITS_PREPOSITION * meaning[d.ON_TOP]}
    return total(CLASS_CUES[word_class], topics, fit, OWN_CUES.get(piece, {}))
