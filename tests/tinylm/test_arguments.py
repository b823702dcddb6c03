"""The slips of a student in a notebook. Each is refused with its cause, and none gives a wrong answer."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import tinylm
from tests.tinylm.bytelevel.samples import small_file
from tinylm import InputError
from tinylm.analysis import Contrast, Study, lead
from tinylm.bytelevel import ByteLevelTokenizer
from tinylm.interventions import head, intervening, neuron
from tinylm.learned.tokenizers import CharacterTokenizer
from tinylm.training import Corpus, Settings

TINY, IDS, ASKED = tinylm.load("tiny"), [0, 1, 3, 5, 0], Contrast(6, 7)
TOKENIZERS = [
    TINY.tokenizer,
    tinylm.load("readable").tokenizer,
    CharacterTokenizer("abc"),
    ByteLevelTokenizer.from_json(small_file()),
]
SLIPS = {
    "name must be a string, not None": lambda: tinylm.load(None),
    "max_parameters must be a finite number, not '9'": lambda: tinylm.load("x", max_parameters="9"),
    "hook must be a function": lambda: TINY.run(IDS, ["logits"]),
    "keep must be a list, not True": lambda: TINY.run(IDS, keep=True),
    "shape (2, 4) for “embeddings”, whose shape is (5, 4)": lambda: TINY.run(IDS, lambda name, x: x[:2]),
    "returned 'embeddings' for": lambda: TINY.run(IDS, lambda name, x: name),
    "steps must be a whole number, not 2.5": lambda: TINY.generate(IDS, 2.5),
    "temperature must be a finite number, not '1'": lambda: TINY.generate(IDS, temperature="1"),
    "top_k must be a whole number, not 0.9": lambda: TINY.generate(IDS, top_k=0.9),
    "top_p must be a finite number, not None": lambda: TINY.generate(IDS, top_p=None),
    "seed must be a whole number, not 0.5": lambda: TINY.generate(IDS, seed=0.5),
    "stop must be a list, not 6": lambda: TINY.generate(IDS, stop=6),
    "id must be a whole number, not 'mat'": lambda: TINY.generate(IDS, stop=["mat"]),
    "logits are NaN": lambda: TINY.generate(IDS, hook=lambda name, x: x * np.nan),
    "not {('embedding', 7, 2): 1}": lambda: TINY.edited({("embedding", 7, 2): 1}),
    "not {('embedding', ('cat', 2)): 1}": lambda: TINY.edited({("embedding", ("cat", 2)): 1}),
    "edits must look like": lambda: TINY.edited([("embedding", (7, 2), 1)]),
    "no weight at embedding:-1,2": lambda: TINY.edited({("embedding", (-1, 2)): 1}),
    "embedding:7,2 must be a finite number, not None": lambda: TINY.edited({("embedding", (7, 2)): None}),
    "embedding:7,2 must be a finite number, not nan": lambda: TINY.edited({("embedding", (7, 2)): np.nan}),
    "model must be a model": lambda: tinylm.show(TINY.run(IDS), "the cat"),
    "text must be a string, not [0, 1": lambda: tinylm.show(TINY, IDS),
    "token must be a whole number, not 'cat'": lambda: tinylm.show(TINY, "the cat", token="cat"),
    "from 0 to 100": lambda: tinylm.show(TINY, "the cat", temperature=1000),
    "returns, not 'tiny'": lambda: Study("tiny", IDS),
    "id must be a whole number, not [0, 1": lambda: Study(TINY, [IDS, IDS]),
    "off must be a list": lambda: Study(TINY, IDS, off=head(0, 0)),
    "off must hold parts": lambda: intervening([(0, 0)]),
    "head must be 0 or more, not -1": lambda: head(0, -1),
    "nothing at blocks.0.attention.mixed:1": lambda: lead(Study(TINY, IDS, [head(0, 1)]), ASKED),
    "nothing at blocks.0.mlp.neurons": lambda: lead(Study(TINY, IDS, averaged=[neuron(0, 0)]), ASKED),
    "position must be a whole number": lambda: lead(Study(TINY, IDS), Contrast(6, 7, 1.5)),
    "text must be a string, not": lambda: Corpus.of(Path("book.txt"), Settings()),
    "rate must be a finite number, not '1'": lambda: Settings(rate="1"),
}


@pytest.mark.parametrize("cause", SLIPS)
def test_a_slip_is_refused_with_its_cause(cause):
    with pytest.raises(InputError) as refusal:
        SLIPS[cause]()
    assert cause in str(refusal.value)


@pytest.mark.parametrize("tokenizer", TOKENIZERS, ids=lambda each: type(each).__name__)
@pytest.mark.parametrize(
    ("method", "given", "code"),
    [
        ("encode", ["the", "cat"], "needs_string"),
        ("decode", 2, "needs_list"),
        ("decode", "the", "needs_list"),
        ("decode", [1.0], "needs_whole"),
        ("decode", np.array([[1, 2]]), "needs_whole"),
        ("spell", -1, "unknown_id"),
    ],
)
def test_every_tokenizer_refuses_the_same_slips(tokenizer, method, given, code):
    with pytest.raises(InputError) as refusal:
        getattr(tokenizer, method)(given)
    assert refusal.value.code == code


def test_numpys_numbers_serve_as_pythons_do():
    plain = TINY.generate(IDS, 9, 2.0, 5, 0.75, 3, stop=[7])
    whole, real = np.int32, np.float32
    assert plain == TINY.generate(
        np.array(IDS), whole(9), real(2), whole(5), real(0.75), whole(3), None, np.array([7])
    )
    assert TINY.tokenizer.decode(np.array(IDS)) == "the cat sat on the"
    assert repr(asdict(Settings(layers=whole(2), rate=real(0.5)))) == repr(
        asdict(Settings(layers=2, rate=0.5))
    )


def test_a_hook_may_return_a_number_for_the_whole_result():
    trace = TINY.run(IDS, lambda name, value: 0 if name == "blocks.0.attention.mixed" else value)
    assert trace["blocks.0.attention.mixed"].tolist() == np.zeros((1, 5, 4)).tolist()
    assert (trace["blocks.0.output"] == trace["input"]).all()


def test_keep_may_be_a_generator():
    assert list(TINY.run(IDS, keep=(name for name in ["input", "logits"]))) == ["input", "logits"]
