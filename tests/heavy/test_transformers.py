"""Checkpoints beside `transformers`. Run as a module, this prints the everyday tests' expected.json."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

import tinylm
from tests.tinylm.checkpoints.samples import CONFIGS, FAMILIES, PROMPT, files_for, fingerprint, write

ROOT = Path(__file__).parents[2]
PYTHIA = "EleutherAI/pythia-14m"
REAL = [PYTHIA, "distilbert/distilgpt2", "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # torch's own


def reference(name):
    model, report = AutoModelForCausalLM.from_pretrained(
        name, dtype=torch.float32, attn_implementation="eager", output_loading_info=True
    )
    assert not report["missing_keys"]
    return model.requires_grad_(False)


def logits(model, ids):
    return model(torch.tensor([ids])).logits[0].numpy()


def worst_kl(theirs, ours):
    p, q = (torch.tensor(x).double().log_softmax(-1) for x in (theirs, ours))
    return float((p.exp() * (p - q)).sum(-1).max())


@pytest.mark.parametrize("name", REAL)
def test_real_checkpoints(name):
    ours, theirs = tinylm.load(name), reference(name)
    ids = ours.tokenizer.encode((ROOT / "tinylm" / "parts.py").read_text(encoding="utf-8"))[:300]
    assert len(ids) == 300
    trace, expected = (
        ours.run(ids),
        theirs(torch.tensor([ids]), output_attentions=True, output_hidden_states=True),
    )
    kl = worst_kl(expected.logits[0].numpy(), trace["logits"])
    print(f"{name}: worst KL {kl:.1e}")
    assert kl < 1e-3
    assert ours.parameters == theirs.num_parameters()
    np.testing.assert_allclose(trace["blocks.0.output"], expected.hidden_states[1][0], atol=2e-3, rtol=1e-3)
    np.testing.assert_allclose(trace["blocks.1.attention.weights"], expected.attentions[1][0], atol=2e-3)
    text = ids[:20] + ours.generate(ids[:20], steps=12)
    assert logits(theirs, text[:-1])[19:].argmax(-1).tolist() == text[20:]


@pytest.mark.parametrize("name", CONFIGS)
def test_every_setting(name, tmp_path):
    folder = write(tmp_path, files_for(CONFIGS[name]))
    expected = logits(reference(folder), PROMPT)
    np.testing.assert_allclose(tinylm.load(folder).run(PROMPT)["logits"], expected, atol=5e-4)
    kept = json.loads((ROOT / "tests/tinylm/checkpoints/expected.json").read_text())
    assert fingerprint(expected) == pytest.approx(kept[name], abs=2e-4)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("family", FAMILIES)
def test_shards_that_transformers_saved(family, dtype, tmp_path):
    files = files_for(FAMILIES[family])
    theirs = reference(write(tmp_path / "first", files))
    expected = logits(theirs, PROMPT)
    saved = write(tmp_path / "saved", {"tokenizer.json": files["tokenizer.json"]})
    theirs.to(dtype).save_pretrained(saved, max_shard_size="20KB")
    assert len(list(saved.glob("*.safetensors"))) > 1
    np.testing.assert_allclose(tinylm.load(saved).run(PROMPT)["logits"], expected, atol=5e-4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sources = {name: write(Path(scratch, name), files_for(config)) for name, config in CONFIGS.items()}
        lines = [
            f'  "{name}": {[round(x, 5) for x in fingerprint(logits(reference(source), PROMPT))]}'
            for name, source in (sources | {PYTHIA: PYTHIA}).items()
        ]
    print("{\n" + ",\n".join(lines) + "\n}")
