"""Decode with fairseq's beam search, starting from a task's tag."""

from collections.abc import Sequence
from pathlib import Path

import torch
from fairseq.data import Dictionary, data_utils
from fairseq.models import FairseqModel
from fairseq.sequence_generator import SequenceGenerator

from fairseq_amr.forks import PerProcess
from fairseq_amr.nn.device import best_device
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.plugin.seq2seq.dictionary import dictionary_of
from fairseq_amr.plugin.seq2seq.network import build_network
from fairseq_amr.plugin.seq2seq.search import constrain
from fairseq_amr.runtime.constraints import GraphConstraints
from fairseq_amr.runtime.engine import Output, decode_by_length
from fairseq_amr.runtime.model_folder import AmrModel, loader
from fairseq_amr.runtime.weights import read_weights
from fairseq_amr.text.subwords import PAD
from fairseq_amr.text.vocabulary import Task


class Decoder:
    def __init__(
        self,
        model: FairseqModel,
        dictionary: Dictionary,
        task: Task,
        tag_id: int,
        beam: int,
        candidates: int = 1,
        constraints: GraphConstraints | None = None,
        min_length: int = 1,
    ) -> None:
        self._model = model
        self.device: torch.device = next(model.parameters()).device
        self.max_source_length: int = model.encoder.max_positions()
        self._tag_id = tag_id
        self._beam = beam
        self._length_ratio = task.length_ratio
        self._generator = SequenceGenerator([model], dictionary, beam_size=beam, min_len=min_length)
        self._candidates = candidates
        if constraints:
            constrain(self._generator, constraints)

    def __call__(self, sources: Sequence[torch.Tensor]) -> list[Output]:
        return decode_by_length(sources, self._beam, self._length_ratio, self._decode)

    def within(self, source: torch.Tensor, limit: int) -> Output:
        """Decode one output of at most ``limit`` ids, besides the end of the sentence."""
        return decode_by_length(
            [source],
            self._beam,
            self._length_ratio,
            lambda batch, usual: self._decode(batch, min(usual, limit)),
        )[0]

    def _decode(self, sources: list[torch.Tensor], limit: int) -> list[Output]:
        self._generator.max_len_b = limit
        tokens = data_utils.collate_tokens(sources, PAD).to(self.device)
        sample = {"net_input": {"src_tokens": tokens, "src_lengths": tokens.ne(PAD).sum(dim=1)}}
        hypotheses = self._generator.generate([self._model], sample, bos_token=self._tag_id)
        ranked = (
            [Output(one["tokens"].tolist(), float(one["score"])) for one in own[: self._candidates]]
            for own in hypotheses
        )
        limit = min(limit, self._generator.max_len - 1)
        return [
            best._replace(runners_up=tuple(others), cut_off=len(best.ids) > limit) for best, *others in ranked
        ]


class FairseqEngine:
    def __init__(self, folder: Path, model: AmrModel, task: Task, decoding: Decoding) -> None:
        load = loader(folder, lambda folder: _decoder(folder, model, task, decoding))
        decoder = load()
        self.beam = decoding.beam
        self.max_source_length = decoder.max_source_length
        # A forked process can share a network on the CPU, but not one on a GPU.
        self._decoder = PerProcess(decoder, (lambda: decoder) if decoder.device.type == "cpu" else load)

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]:
        return self._decoder.get()([torch.tensor(source) for source in sources])

    def within(self, source: list[int], limit: int) -> Output:
        return self._decoder.get().within(torch.tensor(source), limit)


def _decoder(folder: Path, model: AmrModel, task: Task, decoding: Decoding) -> Decoder:
    network = build_network(model.architecture, read_weights(folder), model.vocabulary, folder)
    network.to(best_device(decoding.cpu))
    dictionary, tag_id = dictionary_of(model.vocabulary), model.vocabulary.tag_id(task.tag)
    constraints = GraphConstraints(model.vocabulary.subwords, model.scheme) if decoding.well_formed else None
    shortest = model.vocabulary.min_output_length
    return Decoder(
        network, dictionary, task, tag_id, decoding.beam, decoding.candidates, constraints, shortest
    )
