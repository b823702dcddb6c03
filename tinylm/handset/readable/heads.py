"""The three heads. A score is query times key, halved because each head has 4 slots."""

from tinylm.handset.features import Features
from tinylm.handset.heads import HeadPlan
from tinylm.handset.readable import dimensions as d
from tinylm.translation import translatable

NEAR_1, NEAR_2 = translatable("near 1"), translatable("near 2")
BEAT_1, BEAT_2 = translatable("beat 1"), translatable("beat 2")
SUBJECT = translatable("subject")
VERB_OR_STOP = translatable("verb or stop")
HAS_TOPIC = translatable("has topic")
SPARE = translatable("spare")


def asks_near(strength: float) -> dict[str, Features]:
    """With `offers_near`, cos q sin k − sin q cos k = sin(k − q): a score that falls with distance."""
    return {NEAR_1: {d.SLOW_COSINE: strength}, NEAR_2: {d.SLOW_SINE: -strength}}


def offers_near(strength: float) -> dict[str, Features]:
    return {NEAR_1: {d.SLOW_SINE: strength}, NEAR_2: {d.SLOW_COSINE: strength}}


def copies(*names: str) -> dict[str, Features]:
    """Value slots that hand over these dimensions as they are, and a spare slot."""
    return {**{name: {name: 1} for name in names}, SPARE: {}}


PREVIOUS = HeadPlan(
    name=translatable("previous"),
    job=translatable("Looks at the piece just before this one."),
    # The query is the fast wave one step back. That matches 1, 5, 9... steps back, and the nearest wins.
    asks={BEAT_1: {d.FAST_COSINE: -4}, BEAT_2: {d.FAST_SINE: 4}, **asks_near(8)},
    offers={BEAT_1: {d.FAST_SINE: 4}, BEAT_2: {d.FAST_COSINE: 4}, **offers_near(8)},
    hands_over=copies(d.PREPOSITION, d.PLURAL, d.ON_TOP),
    writes={
        d.PREPOSITION: {d.AFTER_PREPOSITION: 1},
        d.PLURAL: {d.AFTER_PLURAL: 1},
        d.ON_TOP: {d.AFTER_ON: 1},
    },
)

SUBJECT_HEAD = HeadPlan(
    name=SUBJECT,
    job=translatable("Looks back for the subject, unless a verb or a full stop has come since."),
    asks={
        # A piece of the subject knows its own number. If it asked, it would find itself and miss a verb.
        SUBJECT: dict.fromkeys((d.ARTICLE, d.VERB, d.PREPOSITION, d.PLACE), 10),
        VERB_OR_STOP: {name: 10 for name in d.CLASSES if name != d.VERB},
        **asks_near(10),
    },
    offers={
        SUBJECT: {d.ANIMAL: 10, d.ENDING: 10},  # the nearer wins, so in "cats" it is the "s"
        VERB_OR_STOP: {d.VERB: 10, d.STOP: 10},
        **offers_near(10),
    },
    hands_over=copies(d.PLURAL, d.VERB, d.STOP),
    # A full stop is found when the subject is a word that the model lacks, which then counts as singular.
    writes={d.PLURAL: {d.MANY: 1}, d.VERB: {d.HAS_VERB: 1}, d.STOP: {d.MANY: -1}},
)

TOPIC = HeadPlan(
    name=translatable("topic"),
    job=translatable("Gathers the topic from recent words that have one, above all from animals."),
    asks={HAS_TOPIC: dict.fromkeys(d.CLASSES, 4), d.ANIMAL: dict.fromkeys(d.CLASSES, 1), **asks_near(4)},
    offers={HAS_TOPIC: dict.fromkeys(d.TOPICS, 5), d.ANIMAL: {d.ANIMAL: 1}, **offers_near(4)},
    hands_over=copies(*d.TOPICS),
    writes={topic: {about: 1} for topic, about in d.ABOUT.items()},
)

HEADS = (PREVIOUS, SUBJECT_HEAD, TOPIC)
