"""A UCCA model folder, and parsing with it. docs/formats.md describes the folder."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.errors import InputError
from fairseq_amr.forks import PerProcess
from fairseq_amr.nn.device import best_device
from fairseq_amr.runtime.model_folder import MODEL_FORMAT, loader, shared_model
from fairseq_amr.runtime.weights import Precision, check_shapes, read_weights, write_weights
from fairseq_amr.text.hub import check_weights
from fairseq_amr.text.vectors import Vectors
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.model.architecture import Architecture
from fairseq_amr.ucca.model.decoding import decode
from fairseq_amr.ucca.model.embedder import Subwords
from fairseq_amr.ucca.model.inputs import MAX_TOKENS, Inputs
from fairseq_amr.ucca.model.network import UccaNetwork
from fairseq_amr.ucca.parses import failed
from fairseq_amr.ucca.vocabulary import UccaVocabulary
from fairseq_amr.windows import windows

logger = logging.getLogger(__name__)

_TOKENS_PER_BATCH = 2000


class UccaModel:
    def __init__(self, inputs: Inputs, weights: Mapping[str, Any], where: object) -> None:
        self.inputs = inputs
        self.network = UccaNetwork(inputs).eval()
        check_shapes(weights, self.network, where)
        self.network.load_state_dict({name: torch.as_tensor(w) for name, w in weights.items()})
        self._on_gpu: PerProcess[tuple[Inputs, UccaNetwork]] | None = None

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "UccaModel":
        folder, language = shared_model(folder)
        with MODEL_FORMAT.reading(folder) as manifest:
            try:
                architecture = Architecture.of(manifest["architecture"])
            except InputError as error:
                raise InputError(f"is damaged: {error}", folder / MODEL_FORMAT.file_name) from error
            checksums = dict(manifest.get("vector_checksums", {}))
            bert_digest = str(manifest.get("bert_digest", ""))
        check_weights(architecture.bert, bert_digest, folder)
        vocabulary = UccaVocabulary.load(folder)
        if language:
            vocabulary.languages = [language]

        def vectors() -> dict[str, Vectors]:
            numbered = enumerate(vocabulary.languages)
            return {name: Vectors.load(folder / f"vectors-{n}", checksums.get(name)) for n, name in numbered}

        model = cls(Inputs(architecture, vocabulary, vectors, device), read_weights(folder), folder)
        model.network.to(device)
        # A forked process can share a network on the CPU, but not one on a GPU.
        if device.type != "cpu":
            reload = loader(folder, lambda folder: cls.load(folder, best_device(cpu=False))._parts())
            model._on_gpu = PerProcess(model._parts(), reload)
        return model

    def _parts(self) -> tuple[Inputs, UccaNetwork]:
        return self._on_gpu.get() if self._on_gpu else (self.inputs, self.network)

    def save(self, folder: Path, precision: Precision) -> None:
        with MODEL_FORMAT.writing(folder) as (draft, manifest):
            manifest.update(type="ucca", architecture=asdict(self.inputs.architecture))
            if self.inputs.bert_digest:
                manifest["bert_digest"] = self.inputs.bert_digest
            languages = self.inputs.vocabulary.languages if self.inputs.vectors else []
            manifest["vector_checksums"] = {name: self.inputs.vectors[name].checksum for name in languages}
            self.inputs.vocabulary.save(draft)
            for number, language in enumerate(languages):
                self.inputs.vectors[language].save(draft / f"vectors-{number}")
            for part in self.network.embedder.parts.values():
                if isinstance(part, Subwords):
                    part.fold()
            write_weights(self.network.state_dict(), draft, precision)

    def parse(self, sentences: Iterable[Graph], language: str) -> Iterator[Graph]:
        """Yield a graph for each sentence, in order. An empty or over-long one is marked as failed."""
        for window in windows(sentences):
            waiting = [number for number, sentence in enumerate(window) if self._takes(sentence, language)]
            waiting.sort(key=lambda number: -len(window[number].tokens))
            graphs: dict[int, Graph] = {}
            inputs, network = self._parts()
            while waiting:
                size = _TOKENS_PER_BATCH // (len(window[waiting[0]].tokens) + 1) or 1
                numbers, waiting = waiting[:size], waiting[size:]
                chosen = [window[number] for number in numbers]
                batch = inputs(chosen, [language] * len(chosen))
                parses = decode(network, inputs.vocabulary, batch, chosen)
                for number, parse in zip(numbers, parses, strict=True):
                    graphs[number] = parse.graph
            yield from (graphs.get(number) or failed(sentence) for number, sentence in enumerate(window))

    def _takes(self, sentence: Graph, language: str) -> bool:
        if len(sentence.tokens) > MAX_TOKENS:
            message = "%s: not parsed: it has %d tokens and the model takes %d; split it into sentences"
            logger.warning(message, sentence.where, len(sentence.tokens), MAX_TOKENS)
            return False
        self.inputs.check(sentence, language)
        return bool(sentence.tokens)
