"""The span parser's hinge loss plus the remote classifier's cross-entropy, for each sentence."""

from dataclasses import dataclass
from typing import Any

import torch
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics

from fairseq_amr.plugin.task import Log, Sample, total


@dataclass
class UccaBiaffineConfig(FairseqDataclass):
    pass


@register_criterion("ucca_biaffine", dataclass=UccaBiaffineConfig)
class UccaBiaffineCriterion(FairseqCriterion):
    def forward(self, model: Any, sample: Sample, reduce: bool = True) -> tuple[torch.Tensor, int, Log]:
        span_loss, remote_loss = model(sample["inputs"], sample["targets"])
        loss, size = span_loss + remote_loss, sample["nsentences"]
        log = {"loss": loss.data, "loss_span": span_loss.data, "loss_remote": remote_loss.data}
        return loss, size, log | {"ntokens": sample["ntokens"], "nsentences": size, "sample_size": size}

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[Log]) -> None:
        size = total(logging_outputs, "sample_size")
        for name in "loss", "loss_span", "loss_remote":
            metrics.log_scalar(name, total(logging_outputs, name) / size, size, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
