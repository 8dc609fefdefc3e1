import pytest
import torch
from fairseq.optim.adam import Adam

from fairseq_amr.plugin.optim import FusedAdam, FusedAdamConfig
from tests.plugin.commands import logged, train


def test_it_takes_the_steps_of_fairseqs_adam():
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.ones(5, 7)) for _ in range(2))
    optimizers = (
        FusedAdam(FusedAdamConfig(lr=[0.01], weight_decay=0.1), [ours]),
        Adam([theirs], lr=0.01, weight_decay=0.1),
    )
    for gradient in torch.randn(10, 5, 7):
        ours.grad, theirs.grad = gradient.clone(), gradient.clone()
        for optimizer in optimizers:
            optimizer.step()
    assert (ours != 1).all()
    torch.testing.assert_close(ours, theirs)


def test_half_precision_weights_keep_moments_that_half_precision_would_lose():
    weight = torch.nn.Parameter(torch.ones(3, dtype=torch.half))
    optimizer = FusedAdam(FusedAdamConfig(lr=[0.125]), [weight])
    assert optimizer.supports_memory_efficient_fp16
    weight.grad = torch.full_like(weight, 1e-3)
    optimizer.step()
    assert weight.tolist() == pytest.approx([0.875] * 3, abs=1e-3)


@pytest.mark.slow
def test_fairseq_trains_with_memory_efficient_fp16(data, tmp_path):
    flags = "--optimizer", "amr_fused_adam", "--memory-efficient-fp16", "--fp16-init-scale", 1
    result = train(data, "tagged_seq2seq", tmp_path, *flags, "--max-update", 2, "--log-interval", 1)
    assert logged(result, "train_inner")[-1]["num_updates"] == 2
