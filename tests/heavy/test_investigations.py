"""The two guided investigations of GPT-2, through the page's own buttons, and the tools beside PyTorch."""

import re
from contextlib import contextmanager

import numpy as np
import pytest
import torch

import tinylm
from tests.heavy.test_transformers import PYTHIA, reference
from tests.tinylm.lab.drawn import lesson, tree, words
from tests.tinylm.lab.investigate.reader import Reader
from tests.tinylm.lab.test_figures import assert_sound
from tinylm import analysis, fast, interventions
from tinylm.analysis import Contrast, Study, finished
from tinylm.lab import models
from tinylm.lab.figures.investigate.cases import DRINK, GPT2

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # torch's own


@pytest.fixture(scope="module", params=["float32", "packed"])
def gpt2(request):
    model = tinylm.load(GPT2)
    models.add(fast.packed(model) if request.param == "packed" else model)
    yield
    models.release_models("")


def numbers(text):
    found = re.findall(r"−?\d+(?:\.\d+)?", text.replace("GPT-2", ""))
    return [float(each.replace("−", "-")) for each in found]


def test_gpt2_copies_with_five_induction_heads(gpt2):
    case, reader = "induction_heads", Reader()
    reader.press(case, "Download GPT-2")
    assert "expects ▁doctor" in reader.step(case) and "gets <1% on average" in reader.step(case)
    sure, *_, copied = numbers(reader.step(case))
    assert sure > 60 and copied > 60

    reader.press(case, "Next")
    assert set(re.findall(r"head (\d+\.\d+)", reader.step(case))) == {"5.5", "6.9", "5.1", "7.10", "7.2"}

    reader.press(case, "Next")
    count, before, after, short = numbers(reader.step(case))
    assert (count, before) == (len(reader.experiment.averaged), copied) and after <= 2 and short < sure / 2

    reader.press(case, "Next")
    assert len(reader.experiment.off) == 5 and 10 < numbers(reader.step(case))[0] < copied / 2
    assert_sound(lesson(reader.experiment, "why"))


def test_gpt2_gives_the_drink_to_mary(gpt2):
    case, reader = "mary_and_john", Reader()
    reader.press(case, "Download GPT-2")
    assert "▁Mary leads ▁John by 3.36" in reader.step(case) and "<|endoftext|>" in reader.step(case)
    assert reader.scene.vocabulary[reader.scene.likeliest(1)[0]] == "▁Mary"
    by_stage = reader.scene["lead_by_stage"]
    assert by_stage[:8].max() < 1 and by_stage[10] > by_stage[11] > by_stage[12]
    bare = Reader(f"model={GPT2}&text={reader.experiment.text[13:]}&field=token:▁Mary&field=rival:▁John")
    assert abs(bare.scene.value("lead", ()) - 3.36) > 0.1

    reader.press(case, "Next")
    assert numbers(reader.step(case)) == pytest.approx([9.9, 2.13, 9.6, 2.1, 10.7, -2.25], abs=0.02)
    shares = reader.table("attribution")
    assert np.mean([abs(row[0]) < 0.1 for name, row in shares.items() if name.startswith("head")]) > 0.75
    assert "Wang" in reader.reads(case) and "2211.00593" in reader.reads(case)

    reader.press(case, "Next")
    assert "Inside head 9.9, one token does the work: ▁Mary" in reader.step(case)

    reader.press(case, "Next")
    assert reader.experiment.off == {interventions.head(9, 9), interventions.head(9, 6)}
    before, after, *_ = numbers(reader.step(case))
    backups = re.findall(r"head 1[01]\.\d+", reader.step(case))
    assert after > before == 3.36 and len(backups) == 2
    assert all(reader.table("attribution")[name][0] > shares[name][0] + 1 for name in backups)

    reader.press(case, "Next")
    reader.press(case, "Run all")
    reader.wait()
    leads = reader.table(case)
    name, last = 10, 14
    assert all(
        leads[f"after layer {layer}"][name] < -1.5 < 3 < leads[f"after layer {layer}"][last]
        for layer in range(7)
    )
    assert leads["after layer 8"][last] < -1.5 < 3 < leads["after layer 8"][name]


@pytest.mark.parametrize("name", [GPT2, SMOL, PYTHIA])
def test_the_difference_between_two_capitals_goes_from_the_country_to_the_last_token(name):
    models.add(tinylm.load(name))
    reader = Reader(f"model={name}")
    buttons = tree(lesson(reader.experiment, "why")).iter("button")
    reader.do("try-out", "", next(b for b in buttons if words(b) == "France and Italy").get("data-value"))
    assert "lead of ▁Paris over ▁Rome" in reader.reads("contrast")
    reader.do("start-sweep", "patching")
    reader.wait()
    own = reader.scene.value("lead", ())
    _, first, *_, last = reader.table("patching").values()
    models.release_models("")
    assert [[lead < own - 0.1 for lead in row] for row in (first, last)] == [
        [False, False, False, True, False],
        [False, False, False, False, True],
    ]


class Hooked:
    """The same checkpoint in `transformers`, with PyTorch's own hooks on its modules."""

    def __init__(self, name):
        self.model = reference(name)
        paths = {
            GPT2: ("transformer.h", "attn.c_proj", "mlp.c_proj"),
            PYTHIA: ("gpt_neox.layers", "attention.dense", "mlp.dense_4h_to_h"),
            SMOL: ("model.layers", "self_attn.o_proj", "mlp.down_proj"),
        }[name]
        self.blocks = self.model.get_submodule(paths[0])
        self.paths = {"stream": "", "heads": paths[1], "neurons": paths[2]}
        self.head_size = self.model.config.hidden_size // self.model.config.num_attention_heads

    @contextmanager
    def changing(self, layer, kind, change):
        """`change` is given a module's input, as (position, column), and alters it in place."""

        def hook(module, arguments):
            x = arguments[0].clone()
            change(x[0])
            return x, *arguments[1:]

        with self.blocks[layer].get_submodule(self.paths[kind]).register_forward_pre_hook(hook):
            yield

    def input_of(self, layer, kind, ids):
        seen = []
        with self.changing(layer, kind, seen.append):
            self.model(torch.tensor([ids]))
        return seen[0]

    def lead(self, ids, asked, layer, kind, where, new):
        with self.changing(layer, kind, lambda x: x.__setitem__(where, new)):
            return self.plain_lead(ids, asked)

    def plain_lead(self, ids, asked):
        logits = self.model(torch.tensor([ids])).logits[0, -1]
        return float(logits[asked.token] - logits[asked.rival])


@pytest.mark.parametrize("name", [GPT2, PYTHIA, SMOL])
def test_switching_off_and_patching_agree_with_pytorch_hooks(name, monkeypatch):
    model, theirs = tinylm.load(name), Hooked(name)
    ids, other_ids = (model.tokenizer.encode(DRINK % who) for who in ("John", "Mary"))
    asked = Contrast(*model.tokenizer.encode(" Mary John"))
    study, other = Study(model, ids), Study(model, other_ids)
    (sample,) = interventions.sample(model)
    zero, mean, heads, stream = (
        finished(sweep).leads
        for sweep in (
            analysis.switch_off_heads(study, asked),
            analysis.switch_off_heads(study, asked, mean=True),
            analysis.patch_heads(study, other, asked),
            analysis.patch_stream(study, other, asked),
        )
    )
    ours, expected = [], []

    def check(found, *change):
        ours.append(found)
        expected.append(theirs.lead(ids, asked, *change))

    random = np.random.default_rng(0)
    for layer in np.linspace(0, study.layers - 1, 5).astype(int).tolist():
        head = int(np.abs(zero[layer] - analysis.lead(study, asked)).argmax())
        columns = np.s_[:, head * theirs.head_size : (head + 1) * theirs.head_size]
        check(zero[layer, head], layer, "heads", columns, 0)
        usual = theirs.input_of(layer, "heads", sample)[1:][columns].mean(0)
        check(mean[layer, head], layer, "heads", columns, usual)
        check(
            heads[layer, head], layer, "heads", columns, theirs.input_of(layer, "heads", other_ids)[columns]
        )
        source = theirs.input_of(layer, "stream", other_ids)
        for position in (-5, -1, int(random.integers(len(ids)))):
            check(stream[layer, position], layer, "stream", position, source[position])
        neuron = int(np.abs(analysis.by_neuron(study, asked, layer).parts).argmax())
        part = [interventions.neuron(layer, neuron)]
        check(analysis.lead(Study(model, ids, part), asked), layer, "neurons", np.s_[:, neuron], 0)
        usual = theirs.input_of(layer, "neurons", sample)[1:, neuron].mean()
        check(analysis.lead(Study(model, ids, (), part), asked), layer, "neurons", np.s_[:, neuron], usual)

    # A link: its weight, just after the softmax. Then a whole layer: the next one reads this one's input.
    softmax, calls = torch.nn.functional.softmax, iter(range(study.layers))

    def without_link(*arguments, **options):
        weights = softmax(*arguments, **options)
        if next(calls) == 2:
            weights[0, 1, -1, 0] = 0
        return weights

    ours.append(analysis.lead(Study(model, ids, [interventions.link(2, 1, len(ids) - 1, 0)]), asked))
    with monkeypatch.context() as patch:
        patch.setattr(torch.nn.functional, "softmax", without_link)
        expected.append(theirs.plain_lead(ids, asked))
    skipped = analysis.lead(Study(model, ids, interventions.layer(3)), asked)
    check(skipped, 4, "stream", np.s_[:], theirs.input_of(3, "stream", ids))

    print(f"{name}: {len(ours)} changes, largest gap {np.abs(np.subtract(ours, expected)).max():.1e} logits")
    assert ours == pytest.approx(expected, abs=5e-3)
    assert np.ptp(expected) > 0.5
