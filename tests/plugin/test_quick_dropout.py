import torch
from fairseq.modules import FairseqDropout

from fairseq_amr.plugin.compat import use_quick_dropout
from tests.plugin.commands import train


def test_training_uses_it(data, tmp_path):
    log = train(data, "tagged_seq2seq", tmp_path, "--max-update", 1, "--no-save", "--disable-validation")
    printed_model = log.stdout + log.stderr
    assert "_QuickDropout" in printed_model
    assert "FairseqDropout" not in printed_model


def test_the_rate_is_kept_and_retain_dropout_still_works():
    torch.manual_seed(0)
    model, ones = torch.nn.Sequential(FairseqDropout(0.25, "layer")), torch.ones(100_000)
    use_quick_dropout(model)
    assert type(model[0]) is not FairseqDropout
    assert 0.24 < model(ones).eq(0).float().mean() < 0.26
    assert model.eval()(ones).equal(ones)
    model[0].make_generation_fast_("layer", retain_dropout=True)
    assert 0.24 < model(ones).eq(0).float().mean() < 0.26
