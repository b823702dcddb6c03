"""Real models in the browser, beside onnxruntime-web and wllama: `python -m benchmarks.real_models`.

Needs the `heavy` extra. docs/benchmarks.md says what is timed.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Browser

from benchmarks.real.bare import LENGTHS, ONNX, WLLAMA, Bench, Call, write_bench
from benchmarks.real.on_page import Reader
from benchmarks.real.peer_files import GPT2, peer_files
from benchmarks.real.samples import KINDS
from site_builder.build import build_site
from site_builder.folders import write_folder
from site_builder.models import PackedModel, pack_models
from site_builder.site_models import SiteModels
from tests.browser.chromium import chromium
from tests.browser.host import hosting
from tests.engines.conftest import firefox
from tinylm.tokenizers import Tokenizer

MODELS = [GPT2, "HuggingFaceTB/SmolLM2-135M-Instruct", "EleutherAI/pythia-14m"]
STAGE = "attention"
PARTS = ["bare", "page", "firefox"]


def row(label: str, figure: str, remark: str = "") -> None:
    print(f"  {label:<48}{figure:>12}   {remark}".rstrip(), flush=True)


def timed_row(label: str, times: dict[str, float]) -> None:
    ours = times["tinylm"]
    peers = [f"{name} {ms:,.1f} ms: {ms / ours:.2f} times" for name, ms in times.items() if name != "tinylm"]
    row(label, f"{ours:,.1f} ms", "; ".join(peers))


def bare_rows(bench: Bench, peers: list[str]) -> None:
    for length in LENGTHS:
        timed_row(f"pass with every pattern kept, {length} tokens", bench.passes(length, peers))
    times = bench.steps(peers)
    timed_row(f"one more token ({1000 / times['tinylm']:.0f} a second)", times)


def rounding_rows(bench: Bench) -> None:
    for kind in KINDS:
        divergence, same, _ = bench.ours("rounding", kind)
        row(f"mean KL from float32, {kind}", f"{divergence:.5f}", f"same top token {same:.1%}")


def page_rows(reader: Reader, bench: Bench, peers: list[str]) -> None:
    for length in LENGTHS:
        times = bench.passes(length, peers, partial(reader.new_text, length))
        timed_row(f"new text to prediction, {length} tokens", times)
        if length == 64:
            row("heap at 64 tokens, loading included", f"{reader.heap() / 1e6:.0f} MB")
    row(f"a key at the end of {LENGTHS[-1]} tokens", f"{reader.key_at_end():,.1f} ms")


@contextmanager
def chromium_tab(browser: Browser, url: str) -> Iterator[Call]:
    with closing(browser.new_page()) as page:
        page.goto(url)
        yield lambda *call: page.evaluate("given => call(...given)", list(call))


def in_chromium(
    url: str, models: list[PackedModel], tokenizers: dict[str, Tokenizer], parts: list[str], rounds: int
) -> None:
    with chromium() as browser, chromium_tab(browser, f"{url}bench/index.html") as call:
        bench = Bench(call, rounds)
        for model in models:
            peers = bench.start_peers([ONNX, WLLAMA] if model.name == GPT2 else [])
            print(f"{model.name}, Chromium {browser.version}, {bench.load(model, tokenizers[model.name])}")
            (offer, *_), theirs = SiteModels([model]).offers, peer_files()["gpt2.onnx"].stat().st_size
            row("download", f"{offer.size / 1e6:.1f} MB", f"{ONNX} {theirs / 1e6:.0f} MB" if peers else "")
            if "bare" in parts:
                bare_rows(bench, peers)
                rounding_rows(bench)
            if "page" in parts:
                with closing(browser.new_page(viewport={"width": 1280, "height": 800})) as page:
                    page_rows(
                        Reader(page, f"{url}{STAGE}.html", model.name, bench.tokenizer, rounds), bench, peers
                    )


def in_firefox(url: str, model: PackedModel, tokenizer: Tokenizer, rounds: int) -> None:
    with firefox() as driver:
        driver.set_script_timeout(120)
        driver.get(f"{url}bench/index.html")
        bench = Bench(lambda *call: driver.execute_script("return call(...arguments)", *call), rounds)
        peers = bench.start_peers([ONNX] if model.name == GPT2 else [])
        print(
            f"{model.name}, Firefox {driver.capabilities['browserVersion']}, {bench.load(model, tokenizer)}"
        )
        bare_rows(bench, peers)


@click.command()
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True)
@click.option("--model", "names", multiple=True, default=MODELS, show_default=True)
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS, show_default=True)
def main(rounds: int, names: list[str], parts: list[str]) -> None:
    models = pack_models(names)
    with TemporaryDirectory() as scratch, hosting(Path(scratch)) as host:
        if "page" in parts:
            write_folder(host.folder, build_site(packed=models))
        tokenizers = write_bench(host.folder / "bench", models)
        print(f"One thread each. Medians of {rounds} rounds, taken in turns.")
        if "bare" in parts or "page" in parts:
            in_chromium(host.url, models, tokenizers, parts, rounds)
        if "firefox" in parts:
            in_firefox(host.url, models[0], tokenizers[models[0].name], rounds)


if __name__ == "__main__":
    main()
