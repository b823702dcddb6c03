"""Every parser that we wrote, with a sound input to damage. What it accepts is then put to use."""

import json
import random
import tempfile
import traceback
import warnings
from collections import Counter
from functools import cache
from io import BytesIO
from pathlib import Path
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from site_builder.course import read_course
from site_builder.course.trial import try_writing
from site_builder.errors import BuildError
from site_builder.exercise_files import parsed
from site_builder.exercise_trials import try_exercises
from site_builder.exercises import builtin_exercises
from site_builder.folders import read_folder
from site_builder.sources import web_folder
from site_builder.templates import Writing, loader_of
from site_builder.typed_files import read_text
from tests.abuse.caps import TooSlow, capped
from tests.abuse.damage import damaged
from tests.tinylm.checkpoints.samples import CONFIGS, GPT2, TOKENIZER, files_for
from tests.tinylm.checkpoints.test_packed import packed_files
from tests.tinylm.lab.drawn import environment
from tests.tinylm.lab.experiments import random_experiment
from tests.tinylm.training.examples import trainer
from tinylm.checkpoints import packed
from tinylm.checkpoints.streams import pulled
from tinylm.errors import InputError
from tinylm.lab import link, saved, supplies
from tinylm.lab.exercises import checking, hand_in
from tinylm.lab.rendering import make_environment
from tinylm.lab.session import Session
from tinylm.lab.training import own
from tinylm.learned import from_files, to_files
from tinylm.training import Trainer

LONGEST_MESSAGE = 1500  # so that none quotes a whole damaged file
MORE_LINK = (
    "&mean=blocks.0.attention.mixed:0&field=second:the%20dog&code=forward.relu:pass&why=logits:0,1/0/1"
    "&needs=trained:0123456789abcdef&seed=4&pick=random"
)
ADDED = [{"content": "<|end|>", "normalized": False, "special": True}]
LESSON = b"""---
title: Mine
---
# A [query]{.query} of {{ model.width }}, and $x^2$

{{ bar }}

It is {{ number("logits", 0, 1) }}, or {{ share("probabilities", 0, 2) }}: {{ favourite() }}.

{% if model.name == "tiny" %}
{{ figure("chances") }}
{% else %}
::: try Go on
[this](#text=the+cat&temperature=2), `code`, **bold** and <b>a tag</b>
:::
{% endif %}

| a | b |
| --- | --- |
| 1 | {{ scene.ids|length }} |

{{ code("forward.attend", shows="blocks.0.attention.weights") }}
"""
PARSERS = {}

_exercises = cache(builtin_exercises)


def parser(function):
    """`function(chance)` gives some sound files by name, and a function that reads them."""
    PARSERS[function.__name__] = function
    return function


def outcomes(name, seeds):
    """How many damaged inputs were "accepted" or "refused", and how many met each fault."""
    found = Counter()
    for seed in seeds:
        chance = random.Random(f"{name} {seed}")
        files, read = PARSERS[name](chance)
        if seed == seeds[0]:
            read(files)  # or else every refusal would prove nothing
        file = chance.choice(sorted(files))
        found[outcome(read, files | {file: damaged(chance, file, files[file])}, f"seed {seed}, {file}")] += 1
    return found


def assert_withstands(name, seeds):
    found = outcomes(name, seeds)
    assert found.pop("refused", 0), "no damage was noticed"
    assert not found.keys() - {"accepted"}, found


def outcome(read, files, case):
    try:
        with capped(), warnings.catch_warnings(action="error"):
            read(files)
    except supplies.Wanted:
        return "accepted"
    except (InputError, BuildError) as error:
        words = str(error)
        if len(words) > LONGEST_MESSAGE or getattr(error, "code", "") == "out_of_memory":
            return f"{case}: {words[:150]!r}, {len(words)} long"
        if words.encode(errors="replace").decode() != words:
            return f"{case}: {words[:150]!r} cannot be printed"
        return "refused"
    except (Exception, TooSlow) as error:
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "tests" not in frame.filename]
        ours = [frame for frame in ours if "tinylm" in frame.filename or "site_builder" in frame.filename]
        return f"{case}: {error!r:.150} at {[f'{Path(f.filename).name}:{f.lineno}' for f in ours[-2:]]}"
    finally:
        supplies.take_outbox()
    return "accepted"


def _experiment(chance):
    return random_experiment(chance.randrange(1000), chance.choice(["tiny", "readable"]))


def _show(experiment):
    request = {"link": link.write_link(experiment), "page": "index", "regions": ["next", "flags", "why"]}
    assert link.read_link(request["link"]) == experiment
    Session(environment()).answer(request)


@parser
def links(chance):
    whole = link.write_link(_experiment(chance)) + MORE_LINK
    return {"link": whole.encode()}, lambda files: _show(
        link.read_link(files["link"].decode(errors="replace"))
    )


@parser
def saved_experiments(chance):
    files = {"saved.json": saved.write_file(_experiment(chance)).encode()}
    return files, lambda files: _show(saved.read_file(files["saved.json"]))


def _use(model):
    text = "The cat sat, 鬱<|end|>"
    ids = model.tokenizer.encode(text)[: model.context] or [0]
    "".join([model.tokenizer.decode(ids), *model.tokenizer.vocabulary, model.labels.prompt]).encode()
    with np.errstate(all="ignore"):  # a damaged weight is still a number, however large
        model.run(ids, keep=["logits"])


def _open(files):
    _use(from_files("damaged", files))


def _open_packed(files):
    _use(pulled(packed.read_packed("damaged"), lambda file: BytesIO(files[file]) if file in files else None))


def _only(files, names, read):
    return {name: files[name] for name in files if name.startswith(names)}, lambda some: read(files | some)


@parser
def configs(chance):
    files = files_for(CONFIGS[chance.choice(sorted(CONFIGS))])
    return _only(files, "config", chance.choice([_open, lambda files: _open_packed(packed_files(files))]))


@parser
def safetensors(chance):
    files = files_for(GPT2, dtype=chance.choice(["F32", "F16", "BF16"]), shards=chance.choice([1, 2]))
    return _only(files, "model", _open)


@parser
def tokenizers(chance):
    digits = {"type": "Sequence", "pretokenizers": [{"type": "Digits"}, TOKENIZER["pre_tokenizer"]]}
    rules = TOKENIZER | {"added_tokens": ADDED, "normalizer": {"type": "NFC"}, "pre_tokenizer": digits}
    return _only(files_for(GPT2) | {"tokenizer.json": json.dumps(rules).encode()}, "tokenizer", _open)


@parser
def packed_weights(chance):
    with patch.object(packed, "UNROUNDED_PARAMETERS", chance.choice([0, 10**7])):
        files = packed_files(files_for(GPT2 | {"n_layer": 1}))
    return _only(files, ("weights", "config"), _open_packed)


def _trainer(chance):
    return trainer(
        tokenizer=chance.choice(["char", "word", "bpe"]), optimiser=chance.choice(["adamw", "muon"])
    )


@parser
def trained_models(chance):
    return to_files(_trainer(chance).model), _open


@parser
def zips(chance):
    archive = BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as writer:
        for name, data in to_files(_trainer(chance).model).items():
            writer.writestr(name, data)
    return {"model.zip": archive.getvalue()}, lambda files: _open(own._unzipped(files["model.zip"]))


@parser
def snapshots(chance):
    first = _trainer(chance)
    first.step()

    def resume(files):
        second = Trainer.resume(files["run.safetensors"], first.corpus)
        second.step()
        second.snapshot()

    return {"run.safetensors": first.snapshot()}, resume


@parser
def hand_ins(chance):
    sound = hand_in.HandIn(
        "Zoë 17", 5, "abc", {"one": hand_in.Answer("0.5", 2, 1), "two": hand_in.Answer("")}
    )
    name, write = chance.choice([("hand-in.json", hand_in.as_file), ("code", hand_in.as_code)])
    return {name: write(sound).encode()}, lambda files: hand_in.as_code(hand_in.read_hand_in(files[name]))


@parser
def answers(chance):
    exercise = chance.choice([each for each in _exercises() if each.kind in ("guess", "number", "edit")])

    def mark(files):
        if error := checking.check(exercise, 1, files["answer"].decode(errors="replace")).error:
            raise error

    return {"answer": checking.solution_of(checking.pose(exercise, 1)).encode()}, mark


def _in_a_folder(read):
    def written(files):
        with tempfile.TemporaryDirectory() as folder:
            for name, data in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
            read(Path(folder))

    return written


@parser
def exercise_files(chance):
    texts = [path.read_text() for path in sorted(web_folder().glob("**/exercises/*.txt"))]
    section = "[" + chance.choice(chance.choice(texts).split("\n[")[1:])

    @_in_a_folder
    def read(folder):
        try_exercises(list(parsed(read_text(folder / "index.txt"), Path("index.txt"), "index")))

    return {"index.txt": section.encode()}, read


@_in_a_folder
def _build(folder):
    course = read_course(folder)
    with course.in_use():
        writing = Writing(course)
        templates, following = _following_environment()
        templates.update(writing.templates())
        try_writing(writing, following, None)


@cache
def _following_environment():
    """It compiles a template again only when that has changed."""
    templates = {}
    following = make_environment(loader_of(templates))
    following.auto_reload = True
    return templates, following


def _course():
    settings = b'title = "Mine"\nstages = ["mine"]\nlectures = []\nbuiltin_exercises = false\n'
    plain = b"---\ntitle: Mine\n---\n\nWords.\n"
    own = {"site.toml": settings, "lessons/index.md": plain, "lessons/mine.md": plain}
    return read_folder(web_folder() / "starter") | own


@parser
def settings(chance):
    more = (
        b'version = 1\naccent = "#1a6b54"\nlanguage = "en"\nmodels = ["tiny"]\nexamples = [\n"the cat",\n]\n'
    )
    files = _course()
    return _only(files | {"site.toml": files["site.toml"] + more}, "site", _build)


@parser
def lessons(chance):
    text = chance.choice(
        [LESSON, _course()["lessons/first-lesson.md"].replace(b"tokens.html", b"index.html")]
    )
    return _only(_course() | {"lessons/mine.md": text}, "lessons/mine", _build)


@parser
def lectures(chance):
    files = _course()
    files["site.toml"] = (
        files["site.toml"].replace(b"[]", b'["first-lecture"]').replace(b'"mine"', b'"teach"')
    )
    files["lectures/first-lecture.md"] = files["lectures/first-lecture.md"].replace(
        b"tokens.html", b"index.html"
    )
    return _only(files, "lectures", _build)
