import pytest
import torch

from fairseq_amr.nn.dropout import Dropout


@pytest.mark.parametrize("rate", [0.2, 0.5, 0.9])
def test_every_column_is_dropped_at_the_rate_and_keeps_its_mean(rate):
    torch.manual_seed(0)
    dropout, ones = Dropout(rate), torch.ones(50_001, 4)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert dropped.max().item() == pytest.approx(1 / (1 - rate), rel=1e-3)
    assert dropout.eval()(ones).equal(ones)
