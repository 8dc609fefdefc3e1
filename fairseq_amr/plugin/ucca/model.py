"""The UCCA network as a fairseq model."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

import torch
from fairseq.models import BaseFairseqModel, register_model, register_model_architecture

from fairseq_amr.errors import InputError
from fairseq_amr.plugin.optim import mark_embeddings
from fairseq_amr.ucca.model.architecture import Architecture
from fairseq_amr.ucca.model.inputs import Batch, Inputs
from fairseq_amr.ucca.model.network import UccaNetwork

ARCH = "ucca_span"


@register_model(ARCH)
class UccaSpanModel(BaseFairseqModel):
    def __init__(self, inputs: Inputs) -> None:
        super().__init__()
        self.network = UccaNetwork(inputs)
        mark_embeddings(self)

    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        for setting in fields(Architecture):
            kind = type(setting.default)
            options: dict[str, Any] = {"action": "store_true"} if kind is bool else {"type": kind}
            flag = f"--{setting.name.replace('_', '-')}"
            parser.add_argument(flag, default=setting.default, help=setting.metadata["help"], **options)

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> "UccaSpanModel":
        if not hasattr(task, "inputs"):
            raise InputError(f"a {ARCH} model needs --task ucca")
        return cls(task.inputs)

    def forward(self, batch: Batch, targets: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        return self.network(batch, targets)


@register_model_architecture(ARCH, ARCH)
def _paper_architecture(args: Namespace) -> None:
    """Set nothing, because the flags' defaults are already the paper's."""
