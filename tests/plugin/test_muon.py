import pytest
import torch

from fairseq_amr.plugin.optim import FairseqMuon, MuonConfig, mark_embeddings
from tests.plugin.commands import logged, train


def test_matrices_take_orthogonal_steps_and_embeddings_take_adams():
    torch.manual_seed(0)
    model = torch.nn.ModuleDict({"embed_tokens": torch.nn.Embedding(40, 16), "fc": torch.nn.Linear(16, 64)})
    mark_embeddings(model)
    before = {name: weight.detach().clone() for name, weight in model.named_parameters()}
    gradients = {name: torch.randn_like(weight) for name, weight in before.items()}
    gradients["fc.weight"] *= torch.logspace(0, 1.5, 16)
    for name, weight in model.named_parameters():
        weight.grad = gradients[name].clone()

    FairseqMuon(MuonConfig(lr=[0.1]), model.parameters()).step()

    steps = {name: (before[name] - weight.detach()) / 0.1 for name, weight in model.named_parameters()}
    singular_values = torch.linalg.svdvals(steps["fc.weight"]) / (0.2 * 64**0.5)
    assert 0.6 < singular_values.min() <= singular_values.max() < 1.3
    assert (steps["fc.weight"] * gradients["fc.weight"]).sum() > 0
    for name in "embed_tokens.weight", "fc.bias":
        torch.testing.assert_close(steps[name], gradients[name].sign(), atol=1e-3, rtol=0)


def test_half_precision_weights_get_a_message():
    with pytest.raises(SystemExit, match="use --fp16, not --memory-efficient-fp16"):
        FairseqMuon(MuonConfig(lr=[0.1]), torch.nn.Linear(2, 2).half().parameters())


@pytest.mark.slow
def test_fp16_needs_no_other_flag(data, tmp_path):
    flags = "--optimizer", "amr_muon", "--fp16", "--fp16-init-scale", 1
    result = train(data, "tagged_seq2seq", tmp_path, *flags, "--max-update", 2, "--log-interval", 1)
    assert logged(result, "train_inner")[-1]["num_updates"] == 2
