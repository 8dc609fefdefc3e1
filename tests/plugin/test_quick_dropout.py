import torch
from fairseq.modules import FairseqDropout

from fairseq_amr.plugin.models.quick_dropout import use_quick_dropout


def test_the_rate_is_kept_and_retain_dropout_still_works():
    torch.manual_seed(0)
    model, ones = torch.nn.Sequential(FairseqDropout(0.25, "layer")), torch.ones(100_000)
    use_quick_dropout(model)
    assert type(model[0]) is not FairseqDropout
    assert 0.24 < model(ones).eq(0).float().mean() < 0.26
    assert model.eval()(ones).equal(ones)
    model[0].make_generation_fast_("layer", retain_dropout=True)
    assert 0.24 < model(ones).eq(0).float().mean() < 0.26
