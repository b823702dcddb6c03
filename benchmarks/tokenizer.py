"""Time GPT-2's tokenizer beside the library: python -m benchmarks.tokenizer"""

import json
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from tests.tinylm.bytelevel import samples
from tests.tinylm.fast.in_pyodide import run_in_pyodide
from tinylm.bytelevel import ByteLevelTokenizer

TIMING = """
import time

def milliseconds(load, file, prose):
    rounds = []
    for _ in range(5):
        times = [time.process_time()]
        tokenizer = load(file)
        times.append(time.process_time())
        for text in [prose, prose, prose * 20, "a" * 100_000]:
            tokenizer.encode(text)
            times.append(time.process_time())
        rounds.append([round((end - start) * 1000) for start, end in zip(times, times[1:])])
        del tokenizer
    return [min(column) for column in zip(*rounds)]
"""
IN_PYODIDE = """
from tinylm.bytelevel import ByteLevelTokenizer
result = milliseconds(ByteLevelTokenizer.from_json, *json.load(open("/job/input.json")))
"""

if __name__ == "__main__":
    pages = sorted([*Path("web/lessons").glob("*.md"), *Path("docs").glob("*.md")])
    inputs = samples.hub_file(samples.GPT2), "".join(page.read_text("utf-8") for page in pages)[:50_000]
    here: dict[str, Any] = {}
    exec(TIMING, here)
    print("ms to load, then to encode 50 kB of prose, the same again, 20 copies of it, and one long word")
    print("library", here["milliseconds"](Tokenizer.from_str, *inputs))
    print("CPython", here["milliseconds"](ByteLevelTokenizer.from_json, *inputs))
    print("Pyodide", run_in_pyodide(TIMING + IN_PYODIDE, {"input.json": json.dumps(inputs).encode()}))
