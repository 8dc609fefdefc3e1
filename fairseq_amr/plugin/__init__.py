"""Everything that imports fairseq. Importing this package registers the plugin."""

import argparse

import torch

# fairseq pickles a model's settings as a Namespace, which torch's safe loader otherwise refuses.
torch.serialization.add_safe_globals([argparse.Namespace])

from fairseq_amr.plugin import fused_adam, muon, whole_copies  # noqa: E402, F401
from fairseq_amr.plugin.criterions import ucca_biaffine  # noqa: E402, F401
from fairseq_amr.plugin.models import bert_transformer, transformer, ucca_span  # noqa: E402, F401
from fairseq_amr.plugin.tasks import amr_mtl, tagged_seq2seq, ucca  # noqa: E402, F401
