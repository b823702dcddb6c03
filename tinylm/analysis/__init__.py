"""Find which part of a model made a prediction. Each tool takes a `Study`. See docs/python.md."""

from tinylm.analysis.attribution import Attribution, Split, attribute, by_neuron, by_source
from tinylm.analysis.head_finder import HeadScores, copying, find_heads, repeated_tokens
from tinylm.analysis.logit_lens import lens, stages
from tinylm.analysis.study import Contrast, Study, lead
from tinylm.analysis.sweeps import Sweep, finished, patch_heads, patch_stream, switch_off_heads

__all__ = [
    "Attribution",
    "Contrast",
    "HeadScores",
    "Split",
    "Study",
    "Sweep",
    "attribute",
    "by_neuron",
    "by_source",
    "copying",
    "find_heads",
    "finished",
    "lead",
    "lens",
    "patch_heads",
    "patch_stream",
    "repeated_tokens",
    "stages",
    "switch_off_heads",
]
