"""Everything that imports fairseq. Importing this package registers the plugin."""

import argparse

import torch

# fairseq pickles a model's settings as a Namespace, which torch's safe loader otherwise refuses.
torch.serialization.add_safe_globals([argparse.Namespace])

from fairseq_amr.plugin import compat, fused_adam, optim  # noqa: E402, F401
from fairseq_amr.plugin.seq2seq import architectures  # noqa: E402, F401
from fairseq_amr.plugin.seq2seq.bert import transformer  # noqa: E402, F401
from fairseq_amr.plugin.seq2seq.mtl import task as mtl  # noqa: E402, F401
from fairseq_amr.plugin.seq2seq.pretraining import task as pretraining  # noqa: E402, F401
from fairseq_amr.plugin.ucca import criterion, model, task  # noqa: E402, F401
