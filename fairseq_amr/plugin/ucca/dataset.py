"""UCCA sentences for fairseq's commands, and the cache of their BERT features."""

import hashlib
import itertools
import json
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from fairseq.data import Dictionary, FairseqDataset, data_utils
from filelock import FileLock

from fairseq_amr.files import staged
from fairseq_amr.nn.bert import Bert
from fairseq_amr.plugin.task import Sample
from fairseq_amr.ucca.formats.brackets import escaped, unescaped
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.model.inputs import Inputs
from fairseq_amr.ucca.model.targets import Target, collate


class OpenDictionary(Dictionary):
    """A dictionary that adds unknown symbols, because fairseq's commands pass text around as ids."""

    def ids(self, symbols: Iterable[str]) -> torch.Tensor:
        # A word such as </s> would be taken for one of fairseq's own symbols.
        safe = (symbol.replace("<", "\\u003C") if symbol[0] == "<" else symbol for symbol in symbols)
        return torch.tensor([*map(self.add_symbol, safe), self.eos()])

    def source(self, words: Iterable[str]) -> torch.Tensor:
        return self.ids(map(escaped, words))

    def words(self, source: torch.Tensor) -> list[str]:
        return [unescaped(self[id]) for id in source.tolist() if id >= self.nspecial]


class UccaDataset(FairseqDataset):
    def __init__(self, graphs: Sequence[Graph], languages: Sequence[str], shuffle: bool = False) -> None:
        self.graphs, self.languages, self.shuffle = graphs, languages, shuffle
        self.lengths = np.array([len(graph.tokens) + 1 for graph in graphs])

    def __len__(self) -> int:
        return len(self.graphs)

    def __getitem__(self, index: int) -> int:
        return int(index)

    def collater(self, rows: list[int]) -> Sample:
        if not rows:
            return {}
        return {
            "id": torch.tensor(rows),
            "nsentences": len(rows),
            "ntokens": sum(len(self.graphs[row].tokens) for row in rows),
            "graphs": [self.graphs[row] for row in rows],
            "languages": [self.languages[row] for row in rows],
        }


class SourceDataset(UccaDataset):
    """Sentences to parse."""

    def __init__(self, graphs: Sequence[Graph], language: str, dictionary: OpenDictionary) -> None:
        super().__init__(graphs, [language] * len(graphs))
        self._sources = [dictionary.source(graph.words) for graph in graphs]
        self._pad = dictionary.pad()

    def collater(self, rows: list[int]) -> Sample:
        if sample := super().collater(rows):
            tokens = data_utils.collate_tokens([self._sources[row] for row in rows], self._pad)
            sample["net_input"] = {"src_tokens": tokens, "src_lengths": torch.tensor(self.lengths[rows])}
            sample["target"] = None
        return sample


class GoldDataset(UccaDataset):
    """Graphs to train or validate on."""

    def __init__(
        self, graphs: Sequence[Graph], languages: Sequence[str], shuffle: bool, inputs: Inputs, cache: Path
    ) -> None:
        super().__init__(graphs, languages, shuffle)
        self._inputs = inputs
        self._targets = [Target.of(graph, inputs.vocabulary) for graph in graphs]
        self._bert = BertCache(inputs.bert, list(map(inputs.words, graphs)), cache) if inputs.bert else None

    def collater(self, rows: list[int]) -> Sample:
        if sample := super().collater(rows):
            bert = [self._bert[row] for row in rows] if self._bert else None
            sample["inputs"] = self._inputs(sample["graphs"], sample["languages"], bert)
            sample["targets"] = collate(
                [self._targets[row] for row in rows], sample["inputs"]["words"].size(1)
            )
        return sample


logger = logging.getLogger(__name__)

_SENTENCES_PER_REPORT = 500


class BertCache:
    def __init__(self, bert: Bert, sentences: Sequence[list[str]], folder: Path) -> None:
        self._starts = [0, *itertools.accumulate(map(bert.row_count, sentences))]
        key = hashlib.sha256(json.dumps([bert.identity, bert.width, sentences]).encode()).hexdigest()
        path = folder / f"{key[:16]}.npy"
        folder.mkdir(parents=True, exist_ok=True)
        # Of several workers, one computes and the others wait for it.
        with FileLock(f"{path}.lock"):
            if not path.exists():
                self._compute(bert, sentences, path)
        self._words = np.load(path, mmap_mode="r")

    def __getitem__(self, number: int) -> torch.Tensor:
        return torch.tensor(self._words[self._starts[number] : self._starts[number + 1]])

    def _compute(self, bert: Bert, sentences: Sequence[list[str]], path: Path) -> None:
        with staged(path) as draft:
            words = np.lib.format.open_memmap(
                draft, "w+", np.float16, (self._starts[-1], bert.layers, bert.width)
            )
            for start in range(0, len(sentences), _SENTENCES_PER_REPORT):
                logger.info("computing BERT's features: %d of %d sentences", start, len(sentences))
                features = torch.cat(bert(sentences[start : start + _SENTENCES_PER_REPORT]))
                words[self._starts[start] : self._starts[start] + len(features)] = features.numpy()
            words.flush()
