"""Sentences to AMR graphs, with whichever engine turns ids into ids."""

import logging
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import penman

from fairseq_amr.amr.alignment import aligned
from fairseq_amr.amr.copying import respelled
from fairseq_amr.amr.restore import described, failed, restore
from fairseq_amr.amr.wiki import wikified
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.runtime.engine import Engine, Output
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.text.words import spaced
from fairseq_amr.windows import windows

logger = logging.getLogger(__name__)


class Parsed(NamedTuple):
    graph: penman.Tree
    confidence: float


@dataclass(frozen=True)
class AmrParser:
    model: AmrModel
    engine: Engine
    copies: bool = True
    aligns: bool = False

    @property
    def settings(self) -> str:
        """Whatever changes the graphs, besides the sentences and the model."""
        return f"{type(self.engine).__name__} {self.engine.beam} {self.copies} {self.aligns}"

    def parse(self, sentences: Iterable[Sentence]) -> Iterator[Parsed]:
        """One graph for each sentence, in order. That of an empty or over-long one is marked as failed."""
        for window in windows(sentences):
            sources = [self._source(sentence) for sentence in window]
            outputs = iter(self.engine([source for source in sources if source]))
            for sentence, source in zip(window, sources, strict=True):
                graph, confidence = self._graph(next(outputs), sentence) if source else (failed(), 0.0)
                yield Parsed(described(graph, sentence.id, sentence.text), confidence)

    def _source(self, sentence: Sentence) -> list[int] | None:
        if not sentence.text.strip():
            return None
        source, limit = self.model.vocabulary.encode_source(sentence.text), self.engine.max_source_length
        if len(source) > limit:
            message = "%s: not parsed: it has %d subwords and the model takes %d; split it into sentences"
            logger.warning(message, sentence.where, len(source), limit)
            return None
        return source

    def _graph(self, output: Output, sentence: Sentence) -> Parsed:
        model, tokens = self.model, spaced(sentence.text).split()
        graph = restore(model.vocabulary.subwords.decode(output.ids), model.scheme)
        metadata = graph.metadata
        if metadata.get("status") == "failed":
            return Parsed(graph, 0.0)
        if self.copies:
            graph = respelled(graph, tokens, model.wiki)
        if model.scheme == "paper":
            graph = wikified(graph, model.wiki)
        if self.aligns:
            tokens = list(sentence.tokens) or tokens
            graph, metadata = aligned(graph, tokens), {"tok": " ".join(tokens)} | metadata
        return Parsed(penman.Tree(graph.node, metadata), math.exp(output.score))
