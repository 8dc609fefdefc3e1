"""Sentences to AMR graphs, with whichever engines turn ids into ids."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import penman

from fairseq_amr.amr.alignment import aligned
from fairseq_amr.amr.checks import failed_checks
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
class Member:
    """One model of an ensemble, or the only one. It offers up to ``offers`` graphs for a sentence."""

    model: AmrModel
    engine: Engine
    copies: bool = True
    checks: bool = True
    offers: int = 1

    def candidates(self, sentences: Sequence[Sentence]) -> Iterator[list[Parsed]]:
        """Each sentence's graphs, best first. An empty or over-long sentence has none."""
        sources = [self._source(sentence) for sentence in sentences]
        outputs = iter(self.engine([source for source in sources if source]))
        for sentence, source in zip(sentences, sources, strict=True):
            ranked = [best := next(outputs), *best.runners_up] if source else []
            yield self._best(parsed for output in ranked if (parsed := self._graph(output, sentence)))

    def _best(self, ranked: Iterable[Parsed]) -> list[Parsed]:
        """Those with the fewest faults, and of equals the likeliest. It reads no more than it needs."""
        seen: list[Parsed] = []
        faults = _faults if self.checks else lambda _: 0
        for parsed in ranked:
            seen.append(parsed)
            if sum(not faults(one) for one in seen) == self.offers:
                break
        return sorted(seen, key=faults)[: self.offers]

    def _source(self, sentence: Sentence) -> list[int] | None:
        if not sentence.text.strip():
            return None
        source = self.model.vocabulary.encode_source(sentence.text)
        return source if len(source) <= self.engine.max_source_length else None

    def warn_if_too_long(self, sentence: Sentence) -> None:
        length, limit = len(self.model.vocabulary.encode_source(sentence.text)), self.engine.max_source_length
        if length > limit and sentence.text.strip():
            message = "%s: not parsed: it has %d subwords and the model takes %d; split it into sentences"
            logger.warning(message, sentence.where, length, limit)

    def _graph(self, output: Output, sentence: Sentence) -> Parsed | None:
        model = self.model
        graph = restore(model.vocabulary.subwords.decode(output.ids), model.scheme)
        metadata = graph.metadata
        if metadata.get("status") == "failed":
            return None
        if self.copies:
            graph = respelled(graph, spaced(sentence.text).split(), model.wiki)
        if self.checks and (failures := failed_checks(graph, sentence.text, model.frames)):
            metadata["warnings"] = " ".join(failures)
        return Parsed(penman.Tree(wikified(graph, model.wiki).node, metadata), math.exp(output.score))


def _faults(parsed: Parsed) -> int:
    metadata = parsed.graph.metadata
    return ("status" in metadata) + len(metadata.get("warnings", "").split())


@dataclass(frozen=True)
class AmrParser:
    """``settings`` stands for whatever changes the graphs, besides the sentences and the first model."""

    members: Sequence[Member]
    settings: str
    aligns: bool = False

    def parse(self, sentences: Iterable[Sentence]) -> Iterator[Parsed]:
        """One graph for each sentence, in order. One without a candidate is marked as failed."""
        for window in windows(sentences):
            offers = zip(*(member.candidates(window) for member in self.members), strict=True)
            for sentence, offered in zip(window, offers, strict=True):
                graph, confidence = _chosen(offered) if any(offered) else (failed(), 0.0)
                if not any(offered):
                    self.members[0].warn_if_too_long(sentence)
                elif self.aligns:
                    tokens = list(sentence.tokens) or spaced(sentence.text).split()
                    metadata = {"tok": " ".join(tokens)} | graph.metadata
                    graph = penman.Tree(aligned(graph, tokens).node, metadata)
                yield Parsed(described(graph, sentence.id, sentence.text), confidence)


def _chosen(offered: Sequence[list[Parsed]]) -> Parsed:
    candidates = [parsed for own in offered for parsed in own]
    if len(candidates) == 1:
        return candidates[0]
    from fairseq_amr.scoring.consensus import most_agreed  # scipy is slow to import.

    # Models have equal votes, as their confidences are on scales of their own.
    weights = [parsed.confidence / (sum(p.confidence for p in own) or 1) for own in offered for parsed in own]
    return candidates[most_agreed([parsed.graph for parsed in candidates], weights)]
