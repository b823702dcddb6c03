"""Loading, running, hooks, generation and edits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tinylm
from tinylm import Address, InputError

IDS = [0, 1, 3, 5, 0]


@pytest.fixture(params=["tiny", "readable"])
def model(request):
    return tinylm.load(request.param)


def refusal(action, *args, **kwargs):
    """The code of the error that the action raises. It must be a ValueError, and able to word itself."""
    with pytest.raises(ValueError, match=r"\w") as caught:
        action(*args, **kwargs)
    assert isinstance(caught.value, InputError)
    return caught.value.code


def test_an_unknown_model_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"“huge”.*tiny, readable"):
        tinylm.load("huge")


def test_the_trace_has_the_promised_shapes(model):
    trace, heads = model.run(IDS), model.architecture.heads
    assert trace["logits"].shape == (5, len(model.tokenizer.vocabulary))
    assert trace["blocks.0.attention.weights"].shape == (heads, 5, 5)
    assert trace["blocks.0.attention.mixed"].shape == (heads, 5, 4)
    assert trace["blocks.0.output"].shape == (5, model.width)


def test_parameters_count_a_tied_table_once():
    assert tinylm.load("tiny").parameters == 8 * 4 + 4 * (4 * 4)


def test_the_three_steps_can_be_called_separately(model):
    ids, positions = np.array(IDS), np.arange(5)
    logits = model.unembed(model.block(0, model.embed(ids, positions), positions))
    assert_array_equal(logits, model.run(IDS)["logits"])


@pytest.mark.parametrize(
    ("ids", "code"),
    [
        ([], "no_tokens"),
        ([0, -1], "unknown_id"),
        ([0, 60], "unknown_id"),
        ([0.0, 1.0], "ids_not_whole"),
        ([True], "ids_not_whole"),
        ([[0, 1], [0]], "ids_not_whole"),
        ("the cat", "ids_not_whole"),
        (3, "ids_not_whole"),
    ],
)
def test_bad_ids_are_refused(model, ids, code):
    assert refusal(model.run, ids) == code
    assert refusal(model.generate, ids) == code


def test_the_context_can_be_filled_but_not_passed(model):
    assert len(model.run([0] * model.context)["logits"]) == model.context
    assert refusal(model.run, [0] * (model.context + 1)) == "over_context"


def test_keep_limits_the_trace(model):
    assert list(model.run(IDS, keep={"logits", "input"})) == ["input", "logits"]
    assert list(model.run(IDS, keep="logits")) == ["logits"]
    assert refusal(model.run, IDS, keep=["logit"]) == "unknown_result"


def test_a_hook_sees_every_result_once_whatever_is_kept(model):
    seen = []
    trace = model.run(IDS, lambda name, value: seen.append(name), keep=["logits"])
    plain = model.run(IDS)
    assert seen == list(plain)
    assert_array_equal(trace["logits"], plain["logits"])  # returning nothing changes nothing


def test_the_pass_carries_on_with_what_the_hook_returns(model):
    plain = model.run(IDS)
    for changed in plain:
        trace = model.run(IDS, lambda name, value, changed=changed: value * 2 if name == changed else value)
        assert_array_equal(trace[changed], plain[changed] * 2)
        assert not np.array_equal(trace["logits"], plain["logits"]), changed


def test_patching_in_another_input_gives_that_texts_logits(model):
    other = model.run([0, 2, 4, 5, 0])
    patched = model.run(IDS, lambda name, value: other[name] if name == "input" else value)
    assert_array_equal(patched["logits"], other["logits"])


def test_a_hook_that_writes_in_place_leaves_the_model_as_it_was(model):
    before = model.run(IDS)["logits"]
    model.run(IDS, lambda name, value: value.fill(0))
    assert_array_equal(model.run(IDS)["logits"], before)


def test_greedy_generation_reads_the_last_context_tokens(model):
    start = IDS * 8  # already over the context
    text = list(start)
    for _ in range(10):
        text.append(int(model.run(text[-model.context :])["logits"][-1].argmax()))
    new = model.generate(start)
    assert start + new == text
    assert all(type(id) is int for id in new)


def test_sampling_follows_the_seed_and_can_be_resumed(model):
    whole = model.generate(IDS, 20, temperature=2, seed=1)
    assert whole != model.generate(IDS, 20, temperature=2, seed=2)
    assert whole[8:] == model.generate(IDS + whole[:8], 12, temperature=2, seed=1)


@pytest.mark.parametrize("cut", [{"top_k": 1}, {"top_p": 0}])
def test_one_survivor_makes_sampling_greedy(model, cut):
    assert model.generate(IDS, temperature=50, **cut) == model.generate(IDS)


def test_generation_uses_the_hook(model):
    def favour_seven(name, value):
        return value + 1e6 * (np.arange(value.shape[-1]) == 7) if name == "logits" else value

    assert model.generate(IDS, 3, hook=favour_seven) == [7, 7, 7]


def test_generation_checks_its_settings(model):
    assert model.generate(IDS, steps=0) == []
    assert refusal(model.generate, IDS, steps=-1) == "negative"
    assert refusal(model.generate, IDS, temperature=-1) == "bad_temperature"
    assert refusal(model.generate, [IDS, IDS]) == "ids_not_whole"


def test_weights_are_read_only(model):
    for each in (model, model.edited({Address("embedding", (0, 0)): 1})):
        with pytest.raises(ValueError, match="read-only"):
            each.weights["embedding"][0, 0] = 9
        with pytest.raises(TypeError):
            each.weights["embedding"] = np.zeros(1)


def test_edits_change_a_copy_and_only_their_cells(model):
    edited = model.edited({Address("embedding", (1, 2)): 7.5, Address("embedding", (3, 0)): -9})
    assert np.argwhere(edited.weights["embedding"] != model.weights["embedding"]).tolist() == [[1, 2], [3, 0]]
    assert edited.run(IDS)["embeddings"][1, 2] == 7.5
    assert edited.weights["blocks.0.attention.key"] is model.weights["blocks.0.attention.key"]


def test_an_edit_to_a_tied_table_reaches_the_output():
    tiny = tinylm.load("tiny")
    absent = 7  # not in the text, so only its own logit can move
    plain, edited = tiny.run(IDS), tiny.edited({Address("embedding", (absent, 0)): 1}).run(IDS)
    assert_allclose((edited["logits"] - plain["logits"])[:, absent], plain["blocks.0.output"][:, 0])


@pytest.mark.parametrize(
    "address",
    [
        ("bias", (0, 0)),
        ("embedding", (0,)),
        ("embedding", (0, 0, 0)),
        ("embedding", (-1, 0)),
        ("embedding", (0, 99)),
    ],
)
def test_an_edit_must_name_a_cell(model, address):
    assert refusal(model.edited, {address: 1}) == "unknown_weight"


def test_an_address_is_written_with_its_index():
    assert str(Address("embedding", (1, 2))) == "embedding:1,2"


@pytest.mark.parametrize("size", [10_000, -10_000])
def test_the_largest_weights_leave_every_number_finite(model, size):
    cells = [Address(name, at) for name, array in model.weights.items() for at in np.ndindex(array.shape)]
    trace = model.edited(dict.fromkeys(cells, size)).run(IDS)
    assert all(np.isfinite(value).all() for value in trace.values())


def test_generating_ends_at_a_stop_token_only_if_asked():
    model = tinylm.load("tiny")
    ids = model.tokenizer.encode("the cat")
    written = model.generate(ids, 6)
    assert len(written) == 6
    assert model.generate(ids, 6, stop=[written[1]]) == written[:2]
