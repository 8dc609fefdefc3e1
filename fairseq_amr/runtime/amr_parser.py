"""Parse sentences into AMR graphs, with one model or an ensemble, on any engine."""

import logging
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee
from pathlib import Path
from typing import NamedTuple

import penman

from fairseq_amr.amr.alignment.marks import aligned
from fairseq_amr.amr.checks import failed_checks
from fairseq_amr.amr.copying import copy_from_sentence
from fairseq_amr.amr.multi_sentence import join_sentences
from fairseq_amr.amr.penman_io import format_graph, write_graphs
from fairseq_amr.amr.restore import failed, restore, with_metadata
from fairseq_amr.amr.wiki import wikify
from fairseq_amr.corpora.running_text import split_sentences
from fairseq_amr.corpora.sentences import Sentence, read_sentences
from fairseq_amr.errors import InputError
from fairseq_amr.labelling.labeller import Labeller
from fairseq_amr.runtime.engine import Engine, Output
from fairseq_amr.runtime.language_check import LanguageCheck
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.parser import Result
from fairseq_amr.text.tokens import spans_of
from fairseq_amr.text.words import normalized, pretokenize
from fairseq_amr.ucca.formats.storage import format_named
from fairseq_amr.windows import windows

logger = logging.getLogger(__name__)

MAX_SENTENCES = 100

_WORD = re.compile(r"[^\W\d_]{2}")
# The splitter ends a sentence at these, though the text more often goes on.
_DOUBTFUL_END = re.compile(
    r"(?:(?<![^\W_])(?:[A-Z]|St|Mon|Tues?|Wed|Thu|Thurs|Fri|Sat|Sun|Tab|Ch|max"
    r"|(?i:figs?|eqs?|refs|approx|est|incl|para|resp|suppl|tel|vol))|\.|\. )\.$"
)


class Parsed(NamedTuple):
    graph: penman.Tree
    confidence: float

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self.graph.metadata.get("warnings", "").split())


@dataclass(frozen=True)
class EnsembleMember:
    """One model of an ensemble, or the only one. It offers up to ``offers`` graphs for a sentence."""

    model: AmrModel
    engine: Engine
    copies: bool = True
    checks: bool = True
    offers: int = 1

    def candidates(self, sentences: Sequence[Sentence]) -> Iterator[list[Parsed]]:
        """Yield each sentence's graphs, best first. An empty or over-long sentence has none."""
        sources = [self._source(sentence) for sentence in sentences]
        outputs = iter(self.engine([source for source in sources if source]))
        for sentence, source in zip(sentences, sources, strict=True):
            ranked = [best := next(outputs), *best.runners_up] if source else []
            yield self._best(parsed for output in ranked if (parsed := self._graph(output, sentence)))

    def _best(self, ranked: Iterable[Parsed]) -> list[Parsed]:
        """Pick the graphs with the fewest faults, ties by likelihood. Stop once enough have none."""
        seen: list[Parsed] = []
        faults = _penalty if self.checks else lambda _: 0
        for parsed in ranked:
            seen.append(parsed)
            if sum(not faults(one) for one in seen) == self.offers:
                break
        return sorted(seen, key=faults)[: self.offers]

    def _source(self, sentence: Sentence) -> list[int] | None:
        if not normalized(sentence.text).strip():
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
            graph = copy_from_sentence(graph, sentence.text)
        if self.checks and (
            failures := failed_checks(graph, sentence.text, model.frames, model.skipped_checks)
        ):
            metadata["warnings"] = " ".join(failures)
        return Parsed(penman.Tree(wikify(graph, model.wiki).node, metadata), math.exp(output.score))


def _penalty(parsed: Parsed) -> int:
    """Score a graph's faults. A failed check costs more than a repair, which is often one bracket."""
    return 2 * ("status" in parsed.graph.metadata) + 3 * len(parsed.warnings)


@dataclass(frozen=True)
class AmrParser:
    """The ``GraphParser`` for AMR.

    With ``splits``, each sentence of a line is parsed alone, since a model tends to run them together.
    """

    members: Sequence[EnsembleMember]
    settings: str
    language_check: LanguageCheck
    aligns: bool = False
    splits: bool = False
    language: str = "en"

    def read(self, path: str, input_format: str | None) -> Iterator[Sentence]:
        if input_format in ("conllu", "xml", "tree"):
            raise InputError("this is an AMR model; that --input-format is for UCCA")
        if (input_format := input_format or format_named(path)) in ("xml", "tree"):
            fault = "an AMR model reads text, PENMAN, MRP or UMR; if this is one, add --input-format"
            raise InputError(fault, path)
        return read_sentences(path, input_format)

    def inputs(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        return iter(sentences)

    def parse(self, inputs: Iterable[Sentence]) -> Iterator[penman.Tree]:
        return (parsed.graph for parsed in self._parse_lines(inputs))

    def write(self, graphs: Iterable[penman.Tree], path: str | Path | None) -> None:
        write_graphs(graphs, path)

    def part_suffix(self, output: str) -> str:
        return ".amr"

    def results(self, sentences: Iterable[Sentence]) -> Iterator[Result]:
        sentences, again = tee(sentences)
        for parsed, sentence in zip(self._parse_lines(sentences), again, strict=True):
            graph, confidence = parsed
            yield Result(
                written=format_graph(graph).rstrip(),
                token_spans=tuple(spans_of(pretokenize(sentence.text).split(), sentence.text)),
                confidence=confidence,
                failed=graph.metadata.get("status") == "failed",
                repaired=graph.metadata.get("status") == "repaired",
                warnings=parsed.warnings,
            )

    def labeller(self, model_digest: str) -> Labeller:
        def label(texts: list[str]) -> Iterator[str | None]:
            for graph in self.parse(Sentence(text, repr(text[:40])) for text in texts):
                yield None if graph.metadata.get("status") == "failed" else format_graph(graph)

        return Labeller(f"{model_digest} {self.settings}", ".amr", label)

    def _parse_lines(self, sentences: Iterable[Sentence]) -> Iterator[Parsed]:
        """Yield one graph for each line, in order. A line without a candidate is marked as failed."""
        for window in windows(sentences):
            self.language_check.look_at([line.text for line in window])
            parts = [_parts(line) if self.splits else [line] for line in window]
            parses = self._parse_parts([part for own in parts for part in own])
            for line, own in zip(window, parts, strict=True):
                graph, confidence = _whole(list(islice(parses, len(own))))
                if self.aligns and graph.metadata.get("status") != "failed":
                    tokens = list(line.tokens) or pretokenize(line.text).split()
                    metadata = {"tok": " ".join(tokens)} | graph.metadata
                    graph = penman.Tree(aligned(graph, tokens).node, metadata)
                yield Parsed(with_metadata(graph, line.id, line.text), confidence)

    def _parse_parts(self, sentences: Sequence[Sentence]) -> Iterator[Parsed | None]:
        offers = zip(*(member.candidates(sentences) for member in self.members), strict=True)
        for sentence, offered in zip(sentences, offers, strict=True):
            if not any(offered):
                self.members[0].warn_if_too_long(sentence)
            yield _mbr_choice(offered) if any(offered) else None


def _parts(line: Sentence) -> list[Sentence]:
    """Split a line into sentences, unless a split is doubtful or leaves a part without a word."""
    parts = list(split_sentences([(line.where, line.text)], "en"))
    if not 1 < len(parts) <= MAX_SENTENCES or any(_DOUBTFUL_END.search(part.text) for part in parts[:-1]):
        return [line]
    return parts if all(_WORD.search(part.text) for part in parts) else [line]


def _whole(parts: Sequence[Parsed | None]) -> Parsed:
    parses = [parsed for parsed in parts if parsed]
    if len(parses) < len(parts):
        return Parsed(failed(), 0.0)
    if len(parses) == 1:
        return parses[0]
    confidence = math.prod(parsed.confidence ** (1 / len(parses)) for parsed in parses)
    return Parsed(join_sentences([parsed.graph for parsed in parses]), confidence)


def _mbr_choice(offered: Sequence[list[Parsed]]) -> Parsed:
    candidates = [parsed for own in offered for parsed in own]
    if len(candidates) == 1:
        return candidates[0]
    from fairseq_amr.scoring.smatch.mbr import mbr_select  # scipy is slow to import.

    # Models have equal votes, as their confidences are on scales of their own.
    weights = [parsed.confidence / (sum(p.confidence for p in own) or 1) for own in offered for parsed in own]
    # A graph that fails more checks than another gets no vote, and cannot win.
    counts = [len(parsed.warnings) for parsed in candidates]
    soundest = [index for index, count in enumerate(counts) if count == min(counts)]
    graphs = [candidates[index].graph for index in soundest]
    return candidates[soundest[mbr_select(graphs, [weights[index] for index in soundest])]]
