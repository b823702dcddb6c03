"""Pyodide's Python knows a newer Unicode than the host's may. The ids must not depend on that."""

import json

from site_builder.deno_runner import deno_script, run_deno
from site_builder.downloads import npm_file
from site_builder.folders import read_folder
from site_builder.runtime.archives import zipped
from site_builder.runtime.jobs import PYODIDE_FILES
from site_builder.sources import package_folder
from tests.tinylm.bytelevel import samples

JOB = b"""
import json, sys
sys.path.insert(0, "/job/package.zip")
from tinylm.bytelevel import ByteLevelTokenizer

files, texts = json.load(open("/job/input.json"))
tokenizers = map(ByteLevelTokenizer.from_json, files)
results = [[tokenizer.vocabulary, list(map(tokenizer.encode, texts))] for tokenizer in tokenizers]
with open("/out/results", "w") as out:
    out.write(json.dumps([sys.platform, results]))
"""


def run_in_pyodide(job, data):
    sources = read_folder(package_folder("tinylm"), "*.py") | {"__init__.py": b""}  # so no NumPy is needed
    files = {name: npm_file("pyodide", name) for name in [*PYODIDE_FILES, "python_stdlib.zip"]} | {
        "environment.json": b"{}",
        "root/job/main.py": job,
        "root/job/package.zip": zipped({f"tinylm/{name}": source for name, source in sources.items()}),
        "root/job/input.json": json.dumps(data).encode(),
    }
    return json.loads(run_deno(deno_script("python.js"), files, "Pyodide failed")["results"])


def test_ids_and_labels_are_the_same_in_pyodide():
    texts = [*samples.AWKWARD, *samples.random_texts(0, 200), "a".join(samples.borderline())]
    platform, results = run_in_pyodide(JOB, [list(map(samples.hub_file, samples.MODELS)), texts])
    assert platform == "emscripten"
    for model, (vocabulary, encoded) in zip(samples.MODELS, results, strict=True):
        assert tuple(vocabulary) == samples.ours(model).vocabulary
        for text, ids in zip(texts, encoded, strict=True):
            assert ids == samples.library_ids(samples.library(model), text), ascii(text)
