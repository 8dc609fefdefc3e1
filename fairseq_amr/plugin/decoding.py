"""Beam search that starts from a task's tag."""

from collections.abc import Sequence

import torch
from fairseq.data import Dictionary, data_utils
from fairseq.models import FairseqModel
from fairseq.sequence_generator import SequenceGenerator

from fairseq_amr.text.subwords import PAD
from fairseq_amr.text.tasks import LENGTH_MARGIN, Task

_BATCH_TOKENS = 8000


class Decoder:
    def __init__(
        self, model: FairseqModel, dictionary: Dictionary, task: Task, tag_id: int, beam: int
    ) -> None:
        self._model = model
        self._tag_id = tag_id
        self._beam = beam
        self._generator = SequenceGenerator(
            [model], dictionary, beam_size=beam, max_len_a=task.length_ratio, max_len_b=LENGTH_MARGIN
        )

    def __call__(self, sources: Sequence[torch.Tensor]) -> list[list[int]]:
        """The best output for each source, in their order. Both end with the end-of-sentence id."""
        outputs: list[list[int]] = [[] for _ in sources]
        pending = sorted(range(len(sources)), key=lambda index: len(sources[index]))
        while pending:
            longest = len(sources[pending[-1]])
            batch = [pending.pop()]
            room = _BATCH_TOKENS // (longest * self._beam)
            # A short sentence that repeats itself would run on to the limit of the batch's longest.
            while pending and len(batch) < room and 2 * len(sources[pending[-1]]) >= longest:
                batch.append(pending.pop())
            for index, output in zip(batch, self._decode([sources[i] for i in batch]), strict=True):
                outputs[index] = output
        return outputs

    def _decode(self, sources: list[torch.Tensor]) -> list[list[int]]:
        tokens = data_utils.collate_tokens(sources, PAD).to(next(self._model.parameters()).device)
        sample = {"net_input": {"src_tokens": tokens, "src_lengths": tokens.ne(PAD).sum(dim=1)}}
        hypotheses = self._generator.generate([self._model], sample, bos_token=self._tag_id)
        return [ranked[0]["tokens"].tolist() for ranked in hypotheses]
