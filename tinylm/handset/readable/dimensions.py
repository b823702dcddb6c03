"""The 29 dimensions of the residual stream. Each group has one writer, so nothing is ever overwritten."""

import numpy as np

from tinylm.translation import translatable

# Written by the embedding. Every piece has a 1 in exactly one class.
ARTICLE = translatable("article")
ANIMAL = translatable("animal")
VERB = translatable("verb")
PREPOSITION = translatable("preposition")
PLACE = translatable("place")
STOP = translatable("full stop")
LETTER = translatable("letter")
ENDING = translatable("ending “s”")
CLASSES = (ARTICLE, ANIMAL, VERB, PREPOSITION, PLACE, STOP, LETTER, ENDING)

PLURAL = translatable("plural")  # -1 is singular
ON_TOP = translatable("on top")  # -1 is inside

HOME = translatable("home")
PARK = translatable("park")
WATER = translatable("water")
TOPICS = (HOME, PARK, WATER)

# Written by the waves.
FAST_SINE = translatable("fast sine")
FAST_COSINE = translatable("fast cosine")
SLOW_SINE = translatable("slow sine")
SLOW_COSINE = translatable("slow cosine")
FAST = np.pi / 2  # a quarter turn for each position, so that one step back swaps sine and cosine
SLOW = 0.05  # under a quarter turn in the whole context, so that further back always scores lower
SPEEDS = {FAST_SINE: FAST, FAST_COSINE: FAST, SLOW_SINE: SLOW, SLOW_COSINE: SLOW}
PHASES = {FAST_COSINE: np.pi / 2, SLOW_COSINE: np.pi / 2}

# Written by the heads.
AFTER_PREPOSITION = translatable("after prep.")
AFTER_PLURAL = translatable("after plural")
AFTER_ON = translatable("after “on”")

MANY = translatable("many")  # the subject is plural; -1 is singular
HAS_VERB = translatable("has verb")

ABOUT_HOME = translatable("about home")
ABOUT_PARK = translatable("about park")
ABOUT_WATER = translatable("about water")
ABOUT = {HOME: ABOUT_HOME, PARK: ABOUT_PARK, WATER: ABOUT_WATER}

# Written by the MLP.
PLACE_NEXT = translatable("place next")
IS_NEXT = translatable("“is” next")  # or any other singular verb
ARE_NEXT = translatable("“are” next")  # or any other plural verb
STOP_NEXT = translatable("stop next")

GROUPS: dict[str, tuple[str, ...]] = {
    translatable("word class"): CLASSES,
    translatable("grammar"): (PLURAL, ON_TOP),
    translatable("topic"): TOPICS,
    translatable("position"): tuple(SPEEDS),
    translatable("previous head"): (AFTER_PREPOSITION, AFTER_PLURAL, AFTER_ON),
    translatable("subject head"): (MANY, HAS_VERB),
    translatable("topic head"): tuple(ABOUT.values()),
    translatable("conclusions"): (PLACE_NEXT, IS_NEXT, ARE_NEXT, STOP_NEXT),
}
DIMENSIONS = tuple(name for group in GROUPS.values() for name in group)
