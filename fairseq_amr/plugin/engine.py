"""Running a model folder with fairseq."""

from collections.abc import Sequence
from pathlib import Path

import torch

from fairseq_amr.nn.device import best_device
from fairseq_amr.plugin.data.dictionary import dictionary_of
from fairseq_amr.plugin.decoding import Decoder
from fairseq_amr.plugin.models.network import build_network
from fairseq_amr.runtime.engine import Output
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.weights import read_weights


class FairseqEngine:
    def __init__(self, folder: Path, model: AmrModel, beam: int, cpu: bool) -> None:
        dictionary = dictionary_of(model.vocabulary)
        network = build_network(model.architecture, read_weights(folder), model.vocabulary, folder)
        network.to(best_device(cpu))
        task = model.graph_task
        self.beam = beam
        self.max_source_length: int = network.encoder.max_positions()
        self._decoder = Decoder(network, dictionary, task, model.vocabulary.tag_id(task.tag), beam)

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]:
        return self._decoder([torch.tensor(source) for source in sources])
