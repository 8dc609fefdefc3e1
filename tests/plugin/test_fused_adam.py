import torch
from fairseq.optim.adam import Adam

from fairseq_amr.plugin.fused_adam import FusedAdam, FusedAdamConfig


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
