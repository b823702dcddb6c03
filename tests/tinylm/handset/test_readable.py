"""What the pages say about `readable`."""

from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest

import tinylm
from tests.tinylm.handset.grammar import is_grammatical, sentences
from tests.tinylm.handset.probe import chances, likeliest, without

MODEL = tinylm.load("readable")
encode, decode = MODEL.tokenizer.encode, MODEL.tokenizer.decode
PROMPT = "the cat sat on the"

PREVIOUS, SUBJECT, TOPIC = range(3)
SINGULAR = ("▁is", "▁sleeps", "▁plays", "▁swims")
PLURAL = ("▁are", "▁sleep", "▁play", "▁swim")
ANIMALS = ("▁cat", "▁dog", "▁bird", "▁duck", "▁frog")
PLACES = ("▁mat", "▁bed", "▁box", "▁grass", "▁tree", "▁rock", "▁pond", "▁river")

PROMPTS = [
    "the",
    "a",
    "the cat",
    "the cats",
    "a dog",
    "the dogs",
    "a bird",
    "the birds",
    "the duck",
    "the frogs",
    "the cat is",
    "the ducks are",
    "the dog ran",
    "the birds play in",
    "a frog swims by a",
    "the cat sat on the",
    "the cats on",
    "the cats on the mat",
    "the dog by the tree",
    "a duck in the",
    "the frogs on a rock in the river",
    "the bird in the tree by the pond",
    "the cats sleep on the bed. the dog",
    "the dog is in the box. the ducks by the pond",
]


def share(text, pieces, hook=None):
    predicted = chances(MODEL, text, hook)
    return sum(predicted[piece] for piece in pieces)


def without_head(head):
    return without("blocks.0.attention.mixed", head)


def at_every_position(text):
    """The text after more and more of some earlier sentences, until the context is full."""
    earlier = encode("the cats sleep on the bed. a dog in the box sat on the mat. " * 3)
    for length in range(MODEL.context - len(encode(text)) + 1):
        # A window that starts at the ending "s" has no text of its own: a typed "s" is a word.
        yield f"{decode(earlier[len(earlier) - length :])} {text}".removeprefix("s ")


def written(prompt, steps, **settings):
    return sentences(decode(encode(prompt) + MODEL.generate(encode(prompt), steps, **settings)))


def grammatical_share(temperature, steps, hook=None):
    found = [
        sentence
        for seed, prompt in enumerate(PROMPTS)
        for sentence in written(prompt, steps, temperature=temperature, seed=seed, hook=hook)
    ]
    return np.mean([is_grammatical(sentence) for sentence in found])


def test_its_size():
    assert (MODEL.width, MODEL.architecture.heads, len(set(MODEL.tokenizer.vocabulary))) == (29, 3, 60)
    assert {*ascii_lowercase, "▁", "."} < set(MODEL.tokenizer.vocabulary)
    assert MODEL.context >= 32


def test_no_two_words_share_an_embedding():
    rows = [
        tuple(MODEL.weights["embedding"][id]) for piece, id in MODEL.tokenizer.ids.items() if "▁" in piece
    ]
    assert len(set(rows)) == len(rows)


def test_each_writer_keeps_to_its_own_dimensions():
    def written_by(rows):
        return tuple(np.array(MODEL.labels.dimensions)[abs(rows).max(axis=0) > 0])

    groups = MODEL.labels.groups
    assert (
        written_by(MODEL.weights["embedding"]) == groups["word class"] + groups["grammar"] + groups["topic"]
    )
    assert written_by(MODEL.run([0] * 4)["positions"]) == groups["position"]
    for head, rows in zip(
        MODEL.labels.heads, np.split(MODEL.weights["blocks.0.attention.output"], 3), strict=True
    ):
        assert written_by(rows) == groups[f"{head.name} head"]
    assert written_by(MODEL.weights["blocks.0.mlp.output"]) == groups["conclusions"]


@pytest.mark.parametrize(
    "sentence",
    [
        "the cats is on the mat.",
        "the cat on the mat sleep in the box.",
        "a cats sat on the mat.",
        "the cat sat on a grass.",
        "the cat on the mat.",
        "the cat sat on the mat is in the box.",
        "the cat sat on the matx.",
    ],
)
def test_the_grammar_checker_can_fail(sentence):
    assert not is_grammatical(sentence)


@pytest.mark.parametrize("example", MODEL.labels.examples)
def test_examples_are_grammatical_and_no_piece_of_one_is_a_surprise(example):
    assert is_grammatical(example)
    ids = encode(example)
    for length in range(1, len(ids)):
        assert chances(MODEL, decode(ids[:length]))[MODEL.tokenizer.vocabulary[ids[length]]] > 0.02


def test_the_prompt_gives_mat_among_other_places():
    assert MODEL.labels.prompt == PROMPT
    predicted = chances(MODEL, PROMPT)
    assert 0.5 < predicted["▁mat"] < 0.8
    assert sum(predicted[place] > 0.05 for place in PLACES) >= 3


@pytest.mark.parametrize("prompt", PROMPTS)
def test_greedy_decoding_is_grammatical_and_falls_into_a_loop(prompt):
    found = written(prompt, 70)
    assert len(found) >= 7
    assert all(map(is_grammatical, found)), found
    assert found[-1] == found[-2] == found[-3]


def test_sampling_gets_out_of_the_loop():
    loop = "the cat sat on the mat. " * 5
    assert set(written(loop, 30)) == {"the cat sat on the mat."}
    for seed in range(5):
        assert len(set(written(loop, 60, temperature=1, seed=seed))) >= 4


def test_sampling_at_temperature_one_is_nearly_always_grammatical():
    assert grammatical_share(temperature=1, steps=100) > 0.97


def test_at_temperature_three_it_falls_apart():
    assert grammatical_share(temperature=3, steps=60) < 0.2


@pytest.mark.parametrize(
    ("subject", "phrase"),
    list(product(["cat", "duck", "giraffe"], ["", "on the mat", "on a rock in the pond by the tree"])),
)
def test_verbs_agree_with_the_subject_at_every_position(subject, phrase):
    for ending, right, wrong in (("", SINGULAR, PLURAL), ("s", PLURAL, SINGULAR)):
        for text in at_every_position(f"the {subject}{ending} {phrase}"):
            assert share(text, right) > 0.25, text
            assert share(text, wrong) < 0.002, text


@pytest.mark.parametrize(
    ("ending", "expected", "least"),
    [
        ("the", ANIMALS, 0.99),
        ("the cat sat on the", PLACES, 0.99),
        ("the giraffe sat on a", PLACES, 0.99),
        ("the cats sleep", ["▁on", "▁in", "▁by"], 0.99),
        ("the cat sat on the mat", ["."], 0.8),
        ("the cat sat on the mats", ["."], 0.8),
        ("the cat sat on the red mat", ["."], 0.8),
        ("the cat sat on the sofa", ["."], 0.6),
        ("the cat sat on the dog", ["."], 0.5),
        ("the cat sat on the mat.", ["▁the", "▁a"], 0.99),
        ("the ducks swim in the", ["▁pond", "▁river"], 0.7),
        ("the bird plays in the", ["▁tree"], 0.35),
    ],
)
def test_what_follows_at_every_position(ending, expected, least):
    for text in at_every_position(ending):
        assert share(text, expected) > least, text


def test_a_rules_out_a_plural_and_grass():
    assert share("a cat", ["s"]) < 0.002 < 0.1 < share("the cat", ["s"])
    assert share("the dog ran on a", ["▁grass"]) < 0.02 < 0.3 < share("the dog ran on the", ["▁grass"])


def test_a_bare_word_start_is_followed_by_spelling():
    logits = MODEL.run([*encode(PROMPT), MODEL.tokenizer.ids["▁"]])["logits"][-1]
    spelling = [id for piece, id in MODEL.tokenizer.ids.items() if piece.isalpha()]
    assert np.exp(logits[spelling]).sum() / np.exp(logits).sum() > 0.95


def pattern(head, text):
    return MODEL.run(encode(text))["blocks.0.attention.weights"][head]


def test_the_previous_head_looks_one_back_at_every_position():
    weights = pattern(
        PREVIOUS, "the giraffes on the mat sleep in a box. the cats sat on the bed. a dog ran on the grass."
    )
    assert len(weights) == MODEL.context
    assert weights.diagonal(-1).min() > 0.99


def test_the_subject_head_finds_the_subject_then_the_verb_then_the_stop():
    text = "the cats on the mat sleep in a box. the dog by the tree"
    found = [MODEL.tokenizer.vocabulary[encode(text)[key]] for key in pattern(SUBJECT, text).argmax(axis=-1)]
    assert found[3:] == ["s"] * 4 + ["▁sleep"] * 3 + ["."] * 3 + ["▁dog"] * 3


def test_the_topic_head_shares_itself_among_words_with_a_topic():
    weights = pattern(TOPIC, "the duck swims in the")[-1]
    assert weights[1:3].sum() > 0.99
    assert weights[1:3].min() > 0.3


@pytest.mark.parametrize(
    ("text", "firing"),
    [
        ("the", []),
        ("the cat sat on", []),
        ("the cat sat on the", ["location"]),
        ("the cat", ["one animal"]),
        ("the giraffe", ["new subject"]),
        ("the cats", ["several"]),
        ("the cat on the mat", ["one waits"]),
        ("the cats on the mat", ["many wait"]),
        ("the cat sat on the mat", ["complete"]),
        ("the cat sat on the sofa", ["new place"]),
    ],
)
def test_each_neuron_fires_alone_on_its_own_case_at_every_position(text, firing):
    expected = [float(neuron.name in firing) for neuron in MODEL.labels.neurons]
    for placed in at_every_position(text):
        assert MODEL.run(encode(placed))["blocks.0.mlp.neurons"][-1] == pytest.approx(expected, abs=0.25), (
            placed
        )


@pytest.mark.parametrize(
    "off", [without_head(PREVIOUS), without("blocks.0.mlp.update")], ids=["previous", "mlp"]
)
def test_without_the_previous_head_or_the_mlp_no_location_is_expected(off):
    assert share(PROMPT, PLACES, off) < 0.01
    assert share(PROMPT, ANIMALS, off) > 0.99


def test_without_the_previous_head_a_takes_a_plural():
    assert share("a cat", ["s"], without_head(PREVIOUS)) > 0.1


def test_without_the_subject_head_agreement_across_a_phrase_and_the_full_stop_are_lost():
    off = without_head(SUBJECT)
    assert share("the cats on the mat", PLURAL, off) == pytest.approx(
        share("the cats on the mat", SINGULAR, off)
    )
    assert share("the cat sat on the mat", ["."], off) < 0.05
    assert likeliest(MODEL, PROMPT, off) == "▁mat"


def test_without_the_topic_head_every_animal_goes_to_the_same_place_but_grammar_holds():
    off = without_head(TOPIC)
    texts = [f"the {animal} sat on the" for animal in ("cat", "bird", "frog")]
    assert [likeliest(MODEL, text) for text in texts] == ["▁mat", "▁grass", "▁rock"]
    assert [likeliest(MODEL, text, off) for text in texts] == ["▁mat"] * 3
    assert grammatical_share(temperature=1, steps=30, hook=off) > 0.95


def test_without_the_mlp_no_verb_follows_the_subject():
    assert share("the cat", SINGULAR, without("blocks.0.mlp.update")) < 0.01
