"""Everything that imports fairseq. Importing this package registers the plugin."""

import fairseq_amr.plugin.compat
import fairseq_amr.plugin.optim
import fairseq_amr.plugin.seq2seq.architectures
import fairseq_amr.plugin.seq2seq.bert.transformer
import fairseq_amr.plugin.seq2seq.mtl.task
import fairseq_amr.plugin.seq2seq.pretraining.task
import fairseq_amr.plugin.ucca.criterion
import fairseq_amr.plugin.ucca.model
import fairseq_amr.plugin.ucca.task  # noqa: F401
