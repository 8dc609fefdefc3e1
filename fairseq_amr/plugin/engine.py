"""Running a model folder with fairseq."""

from collections.abc import Sequence
from pathlib import Path

import torch

from fairseq_amr.nn.device import best_device
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.plugin.data.dictionary import dictionary_of
from fairseq_amr.plugin.decoding import Decoder
from fairseq_amr.plugin.models.network import build_network
from fairseq_amr.runtime.constraints import GraphConstraints
from fairseq_amr.runtime.engine import Output
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.weights import read_weights
from fairseq_amr.text.tasks import Task


class FairseqEngine:
    def __init__(self, folder: Path, model: AmrModel, task: Task, decoding: Decoding) -> None:
        dictionary = dictionary_of(model.vocabulary)
        network = build_network(model.architecture, read_weights(folder), model.vocabulary, folder)
        network.to(best_device(decoding.cpu))
        self.beam = decoding.beam
        self.max_source_length: int = network.encoder.max_positions()
        tag_id = model.vocabulary.tag_id(task.tag)
        constraints = (
            GraphConstraints(model.vocabulary.subwords, model.scheme) if decoding.well_formed else None
        )
        self._decoder = Decoder(
            network, dictionary, task, tag_id, self.beam, decoding.candidates, constraints
        )

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]:
        return self._decoder([torch.tensor(source) for source in sources])

    def within(self, source: list[int], limit: int) -> Output:
        return self._decoder.within(torch.tensor(source), limit)
