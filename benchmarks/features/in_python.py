"""The Python interface, in this process."""

from collections.abc import Callable, Iterator
from itertools import count
from statistics import median
from time import perf_counter

import tinylm
from benchmarks.features import CASES, TEXT, duration, print_table
from tinylm import analysis
from tinylm.addresses import Address

ROUNDS, ENOUGH_MS = 5, 3000
LONG = 100  # tokens, on which a sweep of GPT-2's heads takes minutes


def timed(work: Callable[[], object]) -> str:
    times: list[float] = []
    while len(times) < ROUNDS and sum(times) < ENOUGH_MS:
        began = perf_counter()
        work()
        times.append((perf_counter() - began) * 1000)
    return duration(median(times))


def features(name: str, text: str) -> Iterator[tuple[str, Callable[[], object]]]:
    model = tinylm.load(name)
    ids = model.tokenizer.encode(text)
    asked = analysis.Contrast(0, 1)
    texts = (model.tokenizer.decode(ids[turn:] + ids[:turn]) for turn in count())  # `show` remembers a pass
    if "/" in name:  # a built-in model is made only once
        yield "`load` from the disk", lambda: tinylm.load(name)
    yield "`encode` half a megabyte", lambda: model.tokenizer.encode(TEXT)
    yield "`run`, with the whole trace", lambda: model.run(ids)
    yield "`generate` 20 tokens", lambda: model.generate(ids, 20, temperature=1)
    yield "`edited`", lambda: model.edited({Address("embedding", (0, 0)): 1.0})
    yield "`show` attention", lambda: tinylm.show(model, next(texts), "attention").html
    yield "`attribute`", lambda: analysis.attribute(analysis.Study(model, ids), asked)
    yield "`lens`", lambda: analysis.lens(analysis.Study(model, ids))
    if len(ids) < LONG:
        yield "`switch_off_heads`", lambda: list(analysis.switch_off_heads(analysis.Study(model, ids), asked))


def main() -> None:
    columns = {label: {what: timed(work) for what, work in features(*case)} for label, case in CASES.items()}
    print_table("In Python", columns)
