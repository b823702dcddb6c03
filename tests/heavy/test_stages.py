"""What the stage pages say of GPT-2 and SmolLM2."""

import numpy as np
import pytest
from transformers import AutoTokenizer

import tinylm
from tests.tinylm.lab.drawn import act, figure, of_class, words
from tests.tinylm.lab.stage_checks import (
    MARKUP,
    RARE,
    STAGES,
    RealModelChecks,
    assert_true_and_small,
    bring,
    cosines_with_cat,
    finish_jobs,
    pressed,
)
from tinylm import chat
from tinylm.lab import jobs, models, supplies
from tinylm.lab.experiment import Experiment
from tinylm.lab.figures.real import gating, position_table
from tinylm.lab.figures.real.examples import GPT2, SMOLLM2
from tinylm.lab.scene import Scene

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # torch's own


class LargeModelChecks(RealModelChecks):
    @pytest.fixture
    def model(self):
        yield bring(self.name)
        models.release_models("")

    def test_pages_stay_small_at_a_full_context(self, model):
        for name in STAGES:
            assert_true_and_small(Experiment(model, " ".join(f"the {n}" for n in range(520))), name)

    def test_its_sizes_are_as_stated(self, model):
        own = models.load(model)
        layer = {name: weight.size for name, weight in own.weights.items() if name.startswith("blocks.0.")}
        in_mlp = sum(size for name, size in layer.items() if ".mlp." in name) / sum(layer.values())
        assert (own.context, in_mlp) == (self.context, pytest.approx(self.mlp_share, abs=0.01))


class TestGpt2(LargeModelChecks):
    name, context, mlp_share = GPT2, 1024, 2 / 3

    def test_it_has_learned_positions_and_gelu(self, model):
        scene = Scene(Experiment(model))
        assert scene["position_embedding"].shape == (1024, 768)
        assert words(of_class(figure(Experiment(model), "activations"), "own")[0]).startswith("GELU")

    def test_its_liveliest_columns_are_smooth_waves(self, model):
        own = models.load(model)
        for column in np.asarray(own.weights["position_embedding"])[1:, position_table.liveliest(own)].T:
            assert np.corrcoef(column[1:], column[:-1])[0, 1] > 0.99
            assert 2 <= np.count_nonzero(np.diff(column[::16] > column.mean())) <= 12

    def test_cat_is_far_more_like_dog_than_like_a_typical_token(self, model):
        assert cosines_with_cat(model) == pytest.approx((0.55, 0.2), abs=0.025)

    @pytest.mark.parametrize("text", ["the cat sat on the", "One, two, three, four,", RARE, MARKUP])
    def test_one_head_looks_just_behind_and_one_rests_on_the_first_token(self, model, text):
        def pattern(label):
            scene = Scene(act(pressed(model, "attention", label), "type-text", value=text))
            return np.asarray(scene[scene.attention + "weights"][scene.head])

        assert np.diagonal(pattern("Head 4.11"), -1).min() > 0.5
        assert pattern("Head 7.2")[1:, 0].mean() > 0.5


def said(experiment, message):
    experiment = act(act(experiment, "fill", "message", message), "say")
    finish_jobs()
    assert supplies.take_outbox()["next"][-1]["do"] == "keep-reply"
    return act(experiment, "keep-reply")


class TestSmolLM2(LargeModelChecks):
    name, context, mlp_share = SMOLLM2, 8192, 3 / 4

    def test_the_chat_is_the_sequence_of_its_own_template_and_each_turn_ends(self, model):
        reference, experiment, messages = AutoTokenizer.from_pretrained(model), Experiment(model), []
        for message, expected in ("What is the capital of France?", "Paris"), ("And of Italy? 🇮🇹", "Rome"):
            experiment = said(experiment, message)
            messages.append({"role": "user", "content": message})
            theirs = reference.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
            scene = Scene(experiment)
            assert scene.ids == [*theirs, *experiment.written]
            assert experiment.written[-1] == reference.eos_token_id
            messages.append({"role": "assistant", "content": reference.decode(experiment.written[:-1])})
            assert expected in messages[-1]["content"]
            drawn = figure(experiment, "chat")
            assert [words(each) for each in of_class(of_class(drawn, "sequence")[0], "token")] == scene.tokens
            assert words(of_class(drawn, "answered")[-1]).endswith(messages[-1]["content"])
        with pytest.raises(tinylm.InputError, match="finished"):
            act(experiment, "write")

    def test_stop_keeps_the_reply_so_far_and_a_changed_text_drops_it(self, model):
        for is_changed in (False, True):
            asked = act(Experiment(model), "say")
            jobs.find("reply").step()
            kept = act(act(asked, "type-text", value="a") if is_changed else asked, "keep-reply")
            assert len(kept.written) == (not is_changed)
            assert not jobs.any_running()
        assert chat.turns_of(asked.text)[0] == chat.OPENING

    def test_every_neuron_has_a_gate_and_a_shut_one_keeps_it_silent(self, model):
        scene = Scene(Experiment(model))
        rows = [[scene.value(*cell) for cell in row] for row in gating.data(scene)["rows"].values()]
        assert [total * gate for total, gate, _ in rows] == pytest.approx([row[2] for row in rows], rel=1e-5)
        assert abs(rows[-1][2]) < abs(rows[-1][0]) / 10

    def test_a_dropped_byte_is_shown_as_skipped(self, model):
        strip = figure(Experiment(model, "a \x04 b"), "token_strip")
        assert [words(each) for each in strip.iter("s")] == ["⟨U+0004⟩"]
        assert "skipped" in words(strip)
