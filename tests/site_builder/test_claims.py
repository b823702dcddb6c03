"""What the lessons say about the models is true. Each "Try it" button is read from the lesson as drawn."""

import math
from dataclasses import replace

import numpy as np
import pytest

from site_builder.templates import PAGES
from tests.tinylm.handset.grammar import is_grammatical, sentences
from tests.tinylm.lab.drawn import act, figure, having, lesson, of_class, tree, words
from tests.tinylm.lab.stage_checks import cosines_with_cat
from tinylm import load
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures import flat_map, merges, similarity, temperatures
from tinylm.lab.figures.writer import loop_length
from tinylm.lab.link import read_link
from tinylm.lab.scene import Scene

both_models = pytest.mark.parametrize("model", ["tiny", "readable"])

ATTENTION, MLP = "blocks.0.attention.", "blocks.0.mlp."
ANIMALS = {"cat", "dog", "bird", "duck", "frog"}
PLACES = {"mat", "bed", "box", "grass", "tree", "rock", "pond", "river"}
SINGULAR, PLURAL = {"is", "sleeps", "plays", "swims"}, {"are", "sleep", "play", "swim"}


def buttons(model, name):
    boxes = of_class(tree(lesson(Experiment(model), name)), "try")
    return [(words(each), each.get("data-value")) for box in boxes for each in having(box, "data-action")]


def tried(model, name, label, start=None):
    """The state after pressing a button."""
    return act(start or Experiment(model), "try-out", value=dict(buttons(model, name))[label])


def unedited(experiment):
    return replace(experiment, edits={})


def likeliest(experiment, position=None):
    scene = Scene(experiment)
    return scene.vocabulary[scene.likeliest(1, position)[0]].lstrip("▁")


def chance_of_a_verb(experiment):
    scene, verbs = Scene(experiment), SINGULAR | PLURAL | {"sat", "ran"}
    return sum(scene["probabilities"][-1, scene.vocabulary.index("▁" + verb)] for verb in verbs)


def looks_at(experiment, head=0):
    scene = Scene(experiment)
    return scene.tokens[scene[ATTENTION + "weights"][head, -1].argmax()].lstrip("▁")


def only_edit(experiment):
    ((cell, value),) = experiment.own_edits.items()
    return cell.name, cell.at, value


def dimension(model, name):
    return load(model).labels.dimensions.index(name)


def write(experiment, steps):
    for _ in range(steps):
        experiment = act(experiment, "write")
    return experiment


@both_models
def test_every_button_leaves_the_model_something_to_read(model):
    fragments = [fragment for name in PAGES for _, fragment in buttons(model, name)]
    assert len(fragments) > 15
    assert all(Scene(read_link(fragment, Experiment(model))).ids for fragment in fragments)


@both_models
def test_index_compares_the_real_sizes(model):
    base = load(model)
    rows = tree(lesson(Experiment(model), "index")).findall(".//tbody/tr")[-4:]
    count = sum(weight.size for weight in base.weights.values())
    sizes = [8, 4, 1, count] if model == "tiny" else [60, 29, 1, count]
    assert [words(row[1]) for row in rows] == [f"{size:,}" for size in sizes]


@pytest.mark.parametrize("model", ["tiny", "readable", "trained"])
def test_index_offers_texts_that_the_model_reads_whole(model):
    for label in [label for label, link in buttons(model, "index") if link.startswith("text=")]:
        assert load(model).tokenizer.decode(Scene(tried(model, "index", label)).ids) == label


def test_tokens_tiny_carries_on_as_if_the_unknown_word_were_not_there():
    scene = Scene(tried("tiny", "tokens", "the giraffe sat on the"))
    assert [piece.text for piece in scene.pieces if piece.id is None] == ["giraffe"]
    assert scene.ids == Scene(Experiment(text="the sat on the")).ids


def test_tokens_readable_spells_words_out_and_skips_other_characters():
    assert Scene(Experiment("readable", "cats")).tokens == ["▁cat", "s"]
    spelled = Scene(tried("readable", "tokens", "the giraffe sleeps")).tokens
    assert len(spelled) > 3
    assert "".join(spelled) == "▁the▁giraffe▁sleeps"
    pieces = Scene(tried("readable", "tokens", "the cats sat on 2 mats!")).pieces
    assert [piece.text for piece in pieces if piece.id is None] == ["2", "!"]


@both_models
def test_tokens_a_repeated_word_earns_a_token_in_few_merges(model):
    assert "▁zog" in merges.merged_pieces(Scene(tried(model, "tokens", "Repeat “zog”")))[:5]


@both_models
def test_tokens_merging_skips_nothing(model):
    split = merges.data(Scene(read_link(f"model={model}&text=the+giraffe+2!&show=merges:9")))["words"]
    assert "".join(piece for word in split for piece, _ in word).replace("▁", "") == "thegiraffe2!"


@pytest.mark.parametrize(
    ("model", "label", "token", "column", "after"),
    [
        ("tiny", "Send “sat” outdoors", "sat", "outdoors", "grass"),
        ("readable", "Make a water cat", "▁cat", "water", "rock"),
    ],
)
def test_embeddings_one_edit_swings_the_prediction(model, label, token, column, after):
    edited = tried(model, "embeddings", label)
    row = load(model).tokenizer.vocabulary.index(token)
    assert only_edit(edited) == ("embedding", (row, dimension(model, column)), 2)
    assert (likeliest(unedited(edited)), likeliest(edited)) == ("mat", after)


@both_models
def test_embeddings_the_dog_leaves_the_animals_and_crosses_the_map(model):
    edited = tried(model, "embeddings", "Make “dog” a place")
    before, after = Scene(unedited(edited)), Scene(edited)
    names = [token.lstrip("▁") for token in after.vocabulary]
    dog = similarity.data(after)["word"]
    assert names[dog] == "dog"
    assert names[similarity.data(before)["neighbours"][0]] in ANIMALS
    assert names[similarity.data(after)["neighbours"][0]] in PLACES | {"on"}
    assert math.dist(*(flat_map.places(each, range(len(names)))[dog] for each in (before, after))) > 50


def test_embeddings_in_trained_cat_is_far_more_like_dog_than_like_a_typical_word():
    assert cosines_with_cat("trained") == pytest.approx((0.3, 0), abs=0.05)


@pytest.mark.parametrize("model", ["tiny", "readable", "trained"])
def test_embeddings_the_map_labels_every_spot_and_only_equal_rows_share_one(model):
    scene = Scene(Experiment(model))
    for spot in similarity.data(scene)["spots"]:
        assert spot.offset, spot.label
        assert len(np.unique(scene["embedding"][spot.ids], axis=0)) == 1, spot.label


def test_embeddings_the_rows_of_cat_and_the_read_as_described():
    the, (animal, action, place, outdoors) = load("tiny").weights["embedding"][:2]
    assert animal > 1 and action == place == 0 and outdoors < 0
    assert (the < 0).all()


def test_embeddings_readable_fills_its_first_columns_and_leaves_the_rest_empty():
    used = load("readable").weights["embedding"].any(axis=0).tolist()
    assert used == [True] * 13 + [False] * 16


@both_models
def test_embeddings_what_works_for_cat_works_for_dog(model):
    for text in ("the {}", "the {} sat", "the {} sat on", "the {} ran on the"):
        cat, dog = (Scene(Experiment(model, text.format(animal))) for animal in ("cat", "dog"))
        assert dog.likeliest(1)[0] in cat.likeliest(8)
        assert np.corrcoef(cat["logits"][-1], dog["logits"][-1])[0, 1] > 0.9


@both_models
def test_positions_waves_stay_within_one_and_tell_every_position_apart(model):
    waves = Scene(Experiment(model, "the " * 100))["positions"]
    assert np.abs(waves).max() <= 1
    assert len(np.unique(waves.round(2), axis=0)) == load(model).context


@both_models
def test_positions_waves_come_in_pairs_of_sine_and_cosine(model):
    waves = Scene(Experiment(model, "the " * 12))["positions"]
    pairs = waves[:, waves.any(axis=0)].reshape(12, 2, 2)
    np.testing.assert_allclose((pairs**2).sum(axis=-1), 1)


def test_positions_have_four_dimensions_to_themselves_in_readable_only():
    for model, shared in ("readable", 0), ("tiny", 4):
        scene = Scene(Experiment(model))
        used = scene["positions"].any(axis=0)
        assert (used.sum(), (used & scene["embedding"].any(axis=0)).sum()) == (4, shared)


@both_models
def test_positions_make_twins_differ(model):
    scene = Scene(Experiment(model))
    assert scene.twins == (0, 4)
    assert (scene["embeddings"][0] == scene["embeddings"][4]).all()
    assert np.abs(scene["input"][0] - scene["input"][4]).max() > 0.1


@both_models
def test_positions_off_makes_the_swap_invisible_and_on_makes_it_show(model):
    off = tried(model, "positions", "Positions off")
    for experiment, are_same in (off, True), (act(off, "switch", "positions"), False):
        own, swapped = of_class(figure(experiment, "order"), "bars")
        assert (words(own) == words(swapped)) is are_same
        assert ("identical" in words(figure(experiment, "order"))) is are_same


def test_positions_the_swapped_text_shows_its_own_favourite():
    scene = Scene(Experiment("readable"))
    favourite = scene["swapped.probabilities"][-1].argmax()
    assert favourite not in scene.likeliest(4)
    for bars in of_class(figure(scene.experiment, "order"), "bars"):
        assert scene.vocabulary[favourite] in map(words, of_class(bars, "token"))


@both_models
def test_attention_the_predicts_an_animal_at_the_start_and_mat_after_sat_on(model):
    assert (likeliest(Experiment(model, "the")), likeliest(Experiment(model))) == ("cat", "mat")


def test_attention_in_tiny_the_looks_back_at_the_action():
    for action, place in ("ran", "grass"), ("sat", "mat"):
        experiment = tried("tiny", "attention", f"the cat {action} on the")
        assert Scene(experiment).tokens[-3] == action
        assert (looks_at(experiment), likeliest(experiment)) == (action, place)


def test_attention_in_tiny_other_words_look_at_themselves_or_at_similar_words():
    kinds = [{"cat", "dog"}, {"sat", "ran"}, {"on", "mat", "grass"}]
    for example in load("tiny").labels.examples:
        text = example.split()
        for end in (2, 3, 4, 6):
            looked_at = looks_at(Experiment(text=" ".join(text[:end])))
            assert any({text[end - 1], looked_at} <= kind for kind in kinds), (text[:end], looked_at)


def with_and_without_head(name):
    experiment = tried("readable", "attention", f"Needs “{name}”", read_link("model=readable&off=positions"))
    scene = Scene(experiment)
    assert scene.labels.heads[scene.head].name == name
    return experiment, act(experiment, "switch", f"{ATTENTION}mixed:{scene.head}")


@pytest.mark.parametrize(
    ("label", "best", "others"), [("previous", "mat", ANIMALS), ("topic", "rock", PLACES)]
)
def test_attention_without_its_head_a_text_goes_on_differently(label, best, others):
    with_it, without_it = with_and_without_head(label)
    assert likeliest(with_it) == best
    assert likeliest(without_it) in others - {best}


def test_attention_without_the_subject_head_no_verb_is_expected():
    with_it, without_it = with_and_without_head("subject")
    assert likeliest(with_it) in PLURAL
    assert chance_of_a_verb(with_it) > 0.7
    assert chance_of_a_verb(without_it) < 0.35


def test_attention_in_tiny_keys_and_values_copy_the_input_and_two_negatives_ask_for_the_action():
    scene, animal, action = Scene(Experiment()), dimension("tiny", "animal"), dimension("tiny", "action")
    assert (scene[ATTENTION + "keys"][0] == scene["input"]).all()
    assert (scene[ATTENTION + "values"][0] == scene["input"]).all()
    assert max(scene["input"][-1, animal], scene[ATTENTION + "query"][animal, action]) < 0
    assert scene[ATTENTION + "queries"][0, -1, action] > 0


def test_attention_beat_and_near_keys_are_made_from_the_waves():
    model = load("readable")
    slots = [slot for head in model.labels.heads for slot in head.match_slots]
    timed = model.weights[ATTENTION + "key"][:, [slot.startswith(("beat", "near")) for slot in slots]]
    used = {model.labels.dimensions[row] for row in np.flatnonzero(timed.any(axis=1))}
    assert used == set(model.labels.groups["position"])


def test_attention_no_head_sees_what_another_finds():
    whole, without = (Scene(read_link(f"model=readable&off={off}")) for off in ("", ATTENTION + "mixed:0"))
    assert (whole[ATTENTION + "mixed"][1:] == without[ATTENTION + "mixed"][1:]).all()


def test_attention_one_query_weight_does_most_to_send_the_to_sat():
    edited = tried("tiny", "attention", "Zero that weight")
    name, at, value = only_edit(edited)
    assert (name, value) == (ATTENTION + "query", 0)
    assert at == (dimension("tiny", "animal"), load("tiny").labels.heads[0].match_slots.index("action"))
    assert looks_at(unedited(edited)) == "sat" != looks_at(edited)

    def share_for_sat(cell):
        zeroed = act(unedited(edited), "set-weight", f"{name}:{cell[0]},{cell[1]}", "0")
        return Scene(zeroed)[ATTENTION + "weights"][0, -1, 2]

    assert min(np.ndindex(4, 4), key=share_for_sat) == at


def test_attention_one_key_weight_lets_the_plural_ending_be_found():
    edited = tried("readable", "attention", "Zero that weight")
    subject_slot = 4 + load("readable").labels.heads[1].match_slots.index("subject")
    assert only_edit(edited) == (ATTENTION + "key", (dimension("readable", "ending “s”"), subject_slot), 0)
    assert looks_at(unedited(edited), 1) == "s" != looks_at(edited, 1)
    assert likeliest(unedited(edited)) in PLURAL
    assert likeliest(edited) in SINGULAR


@both_models
def test_attention_rows_sum_to_one_and_later_tokens_get_exactly_nothing(model):
    weights = Scene(Experiment(model))[ATTENTION + "weights"]
    np.testing.assert_allclose(weights.sum(axis=-1), 1)
    assert not np.triu(weights, 1).any()


@both_models
def test_attention_is_the_only_step_at_which_tokens_exchange_information(model):
    links = (f"model={model}&text={text}+the&off={ATTENTION}mixed" for text in ("cat+sat", "mat+on"))
    one, other = (Scene(read_link(link))["logits"][-1] for link in links)
    np.testing.assert_allclose(one, other)


def test_mlp_each_head_writes_into_dimensions_kept_free_for_it():
    weights = load("readable").weights
    writes = weights[ATTENTION + "output"].reshape(3, 4, -1).any(axis=1)
    others = weights["embedding"].any(axis=0) | weights[MLP + "output"].any(axis=0)
    others |= Scene(Experiment("readable"))["positions"].any(axis=0)
    assert writes.any(axis=1).all()
    assert (writes.sum(axis=0) + others).max() == 1


def test_mlp_with_tiny_borrows_a_model_whose_location_neuron_fires():
    (firing,) = of_class(tree(lesson(Experiment(), "mlp")), "fires")
    assert words(firing[0]) == "location"


def test_mlp_the_location_neuron_needs_both_facts():
    scene = Scene(Experiment("readable", "the cat sat on mat on the"))
    assert scene.labels.neurons[0].name == "location"
    article, after_preposition, both = scene[MLP + "sums"][[0, 4, 6], 0] - scene[MLP + "threshold"][0]
    assert (article, after_preposition) == pytest.approx((0, 0), abs=0.02)
    assert max(article, after_preposition) < 1e-9
    assert both > 0.5
    assert np.flatnonzero(scene[MLP + "output"][0]).tolist() == [dimension("readable", "place next")]


def test_mlp_a_raised_threshold_brings_an_animal_instead_of_a_place():
    edited = tried("readable", "mlp", "Raise the threshold")
    assert only_edit(edited) == (MLP + "threshold", (0,), 2)
    assert Scene(edited)[MLP + "neurons"][-1, 0] == 0
    assert likeliest(unedited(edited)) in PLACES
    assert likeliest(edited) in ANIMALS


def test_mlp_without_attention_the_twins_differ_by_their_positions_alone():
    scene = Scene(tried("tiny", "mlp", "Attention off"))
    final, waves = scene["blocks.0.output"], scene["positions"]
    np.testing.assert_allclose(final[4] - final[0], waves[4] - waves[0])


@both_models
def test_prediction_a_zero_output_matrix_lets_nothing_through(model):
    edited = tried(model, "prediction", "Zero the output matrix")
    assert not Scene(edited)[ATTENTION + "output"].any()
    assert looks_at(edited) == looks_at(unedited(edited))
    assert likeliest(edited) in ({"the"} if model == "tiny" else ANIMALS)


def test_prediction_tiny_reuses_its_embedding_table_and_readable_has_another():
    for model, table in ("tiny", "embedding"), ("readable", "unembedding"):
        scene = Scene(Experiment(model))
        np.testing.assert_allclose(scene["logits"], scene["blocks.0.output"] @ scene[table].T)


@both_models
def test_prediction_cold_draws_nearly_always_agree_and_hot_ones_do_not(model):
    cold, hot = (tried(model, "prediction", label) for label in ("Cold: 0.2", "Hot: 4"))
    usual = tried(model, "prediction", "Back to 1", hot)
    assert [each.sampler.temperature for each in (cold, usual, hot)] == [0.2, 1, 4]
    cold, usual, hot = ((Scene(each)["probabilities"][-1] ** 2).sum() for each in (cold, usual, hot))
    assert cold > 0.9  # the chance that two draws agree
    assert cold > usual > hot
    assert hot < 0.5


@pytest.mark.parametrize(
    ("model", "label"), [("tiny", "Start afresh with readable"), ("readable", "Start afresh")]
)
def test_generation_greedy_loops_and_drawing_at_random_escapes(model, label):
    looping = tried(model, "generation", label)
    while not of_class(figure(looping, "writer"), "loop"):
        looping = write(looping, 1)
        assert len(looping.written) < 30
    starts = [read_link(f"pick=random&seed={seed}", looping) for seed in range(10)]
    stuck = write(looping, 20).written
    assert starts[0].sampler == looping.sampler
    assert write(starts[0], 20).written != stuck
    assert sum(write(start, 20).written != stuck for start in starts) >= 9


def test_generation_readable_writes_whole_sentences_and_tiny_has_no_full_stop():
    written = sentences(Scene(write(tried("tiny", "generation", "Start afresh with readable"), 25)).text)
    assert len(written) > 2
    assert all(map(is_grammatical, written))
    assert "." not in load("tiny").tokenizer.vocabulary


@both_models
def test_generation_heat_gives_more_tokens_a_chance_and_either_cut_takes_the_tail(model):
    hot = tried(model, "generation", "Temperature 5")
    usual = read_link("temperature=1", hot)
    assert (Scene(hot)["cut_chances"] > 0.02).sum() > (Scene(usual)["cut_chances"] > 0.02).sum()
    top_k = tried(model, "generation", "Top-k 2", hot)
    assert np.count_nonzero(Scene(top_k)["cut_chances"]) == 2
    scene = Scene(tried(model, "generation", "Top-p 0.9", top_k))
    kept = scene["probabilities"][-1][scene["cut_chances"] > 0]
    assert kept.sum() - kept.min() < 0.9 <= kept.sum() < 1
    assert scene["cut_chances"].sum() == pytest.approx(1)


@both_models
def test_generation_cold_repeats_itself_and_hot_falls_apart(model):
    cold, hot = temperatures.data(Scene(Experiment(model)))["continuations"]
    assert cold.repeating
    assert not hot.repeating
    assert not any(map(is_grammatical, sentences(hot.prompt + hot.text)))
    assert loop_length(load(model).generate(Scene(Experiment(model)).ids, temperatures.STEPS, 0))


@both_models
def test_prediction_zeroing_the_output_matrix_covers_the_readers_own_edits(model):
    row, column = np.argwhere(load(model).weights[ATTENTION + "output"] == 0)[0]
    start = act(Experiment(model), "set-weight", f"{ATTENTION}output:{row},{column}", "3")
    fragment = having(of_class(tree(lesson(start, "prediction")), "try")[0], "data-value")[0].get(
        "data-value"
    )
    assert not Scene(act(start, "try-out", value=fragment))[ATTENTION + "output"].any()


@both_models
def test_an_example_does_the_same_whatever_was_tried_before(model):
    experiment = Experiment(model)
    for name in PAGES:
        for _, fragment in buttons(model, name):
            experiment = act(experiment, "try-out", value=fragment)
            if "text=" in fragment:
                fresh = act(Experiment(experiment.model), "try-out", value=fragment)
                assert np.array_equal(Scene(experiment)["probabilities"], Scene(fresh)["probabilities"])
