"""The quicker dropout of ``fairseq_amr.nn``, inside fairseq's own models."""

from fairseq.modules import FairseqDropout
from torch import Tensor, nn

from fairseq_amr.nn.dropout import dropout


class _QuickDropout(FairseqDropout):
    def forward(self, x: Tensor, inplace: bool = False) -> Tensor:
        return dropout(x, self.p) if self.training else super().forward(x, inplace)


def use_quick_dropout(model: nn.Module) -> None:
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is FairseqDropout:
                setattr(parent, name, _QuickDropout(child.p, child.module_name))
