"""Running a model folder with fairseq."""

from collections.abc import Sequence
from pathlib import Path

import torch

from fairseq_amr.forks import PerProcess
from fairseq_amr.nn.device import best_device
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.plugin.seq2seq.decoding import Decoder
from fairseq_amr.plugin.seq2seq.dictionary import dictionary_of
from fairseq_amr.plugin.seq2seq.network import build_network
from fairseq_amr.runtime.constraints import GraphConstraints
from fairseq_amr.runtime.engine import Output
from fairseq_amr.runtime.model_folder import AmrModel, loader
from fairseq_amr.runtime.weights import read_weights
from fairseq_amr.text.tasks import Task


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
    return Decoder(network, dictionary, task, tag_id, decoding.beam, decoding.candidates, constraints)
