"""The English that `readable` should write, as a regular expression that knows nothing of the model."""

import re

ANIMAL = "(cat|dog|bird|duck|frog)"
COUNTABLE = "(mat|bed|box|tree|rock|pond|river)"
WHERE = f"( (on|in|by) (the grass|(the|a) {COUNTABLE}))"
SINGULAR = f"(the|a) {ANIMAL}{WHERE}* (sat|ran|is|sleeps|plays|swims)"
PLURAL = f"the {ANIMAL}s{WHERE}* (sat|ran|are|sleep|play|swim)"
SENTENCE = re.compile(rf"({SINGULAR}|{PLURAL}){WHERE}+\.")


def is_grammatical(sentence):
    return SENTENCE.fullmatch(sentence) is not None


def sentences(text):
    """The finished sentences of a text."""
    return [sentence.strip() + "." for sentence in text.split(".")[:-1]]
