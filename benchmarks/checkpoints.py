"""Time loading, running and generating beside `transformers`, on one thread. Needs the `heavy` extra.

`python -m benchmarks.checkpoints [HUB_ID]...`
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForCausalLM, AutoTokenizer

import tinylm

MODELS = ["EleutherAI/pythia-14m", "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
ROUNDS, STEPS = 3, 32
IDS = list(range(1000, 1300))


def compare(job: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    """The best of a few rounds each, taken in turns, in processor time so that other programs count less."""
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        for side, work in enumerate((ours, theirs)):
            start = time.process_time()
            work()
            best[side] = min(best[side], time.process_time() - start)
    print(f"  {job:<28}{best[0] * 1000:>8.0f}{best[1] * 1000:>14.0f}{best[0] / best[1]:>7.2f}", flush=True)


def measure(name: str) -> None:
    ours = tinylm.load(name)
    folder = Path(hf_hub_download(name, "config.json")).parent
    theirs = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    short, long = torch.tensor([IDS[:16]]), torch.tensor([IDS])
    print(f"{name}\n  {'ms':<28}{'tinylm':>8}{'transformers':>14}{'ratio':>7}")
    compare(
        "load, and run 1 token",  # transformers maps the file, and reads it only when it runs
        lambda: tinylm.load(folder).run(IDS[:1]),
        lambda: (
            AutoTokenizer.from_pretrained(folder),
            AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)(short[:, :1]),
        ),
    )
    compare("run 16 tokens", lambda: ours.run(IDS[:16], keep=["logits"]), lambda: theirs(short))
    compare("run 300 tokens", lambda: ours.run(IDS, keep=["logits"]), lambda: theirs(long))
    compare("the same, with a full trace", lambda: ours.run(IDS), lambda: theirs(long))
    length = {"min_new_tokens": STEPS, "max_new_tokens": STEPS, "pad_token_id": 0}
    compare(
        f"generate {STEPS}, greedy",
        lambda: ours.generate(IDS[:16], STEPS),
        lambda: theirs.generate(short, do_sample=False, **length),
    )
    compare(
        f"generate {STEPS}, temperature 1",
        lambda: ours.generate(IDS[:16], STEPS, temperature=1),
        lambda: theirs.generate(short, do_sample=True, top_k=0, **length),
    )


if __name__ == "__main__":
    with torch.inference_mode():
        for name in sys.argv[1:] or MODELS:
            measure(name)
