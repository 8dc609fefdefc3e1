"""One call from text to a graph."""

import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from fairseq_amr.amr.penman_io import format_graph
from fairseq_amr.api.parse import Parse
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import DEFAULT_BEAM, DEFAULT_MODEL, Decoding, candidates_for
from fairseq_amr.text.tokens import spans_of
from fairseq_amr.text.words import spaced
from fairseq_amr.ucca.formats.mrp_writer import format_mrp

_LINE_ENDS = str.maketrans("\r\n", "  ")


class Parser:
    """Loads a starter, a model folder or a Hugging Face repository. The options are those of ``parse``."""

    def __init__(
        self,
        model: str | Path = DEFAULT_MODEL,
        *,
        beam: int = DEFAULT_BEAM,
        engine: str | None = None,
        align: bool = False,
        copying: bool = True,
        language: str | None = None,
        cpu: bool = False,
        well_formed: bool = False,
        ensemble: Sequence[str | Path] = (),
        candidates: int | None = None,
        checks: bool = True,
    ) -> None:
        from fairseq_amr.api.loading import amr_parser, ucca_model
        from fairseq_amr.runtime.model_folder import is_ucca_model
        from fairseq_amr.runtime.model_names import model_folder

        if isinstance(ensemble, str | Path):
            raise TypeError("ensemble takes a list of models")
        names = [model, *ensemble]
        candidates = candidates_for(candidates, len(names), beam)
        decoding = Decoding(engine, beam, cpu, candidates, well_formed)
        folder, *others = map(model_folder, names)
        self._is_ucca, self._language = is_ucca_model(folder), "en"
        self._recreate = partial(
            Parser,
            folder.resolve(),
            beam=beam,
            engine=engine,
            align=align,
            copying=copying,
            language=language,
            cpu=cpu,
            well_formed=well_formed,
            ensemble=[other.resolve() for other in others],
            candidates=candidates,
            checks=checks,
        )
        if self._is_ucca:
            if engine or align or well_formed or others or candidates > 1:
                fault = "engine, align, well_formed, ensemble and candidates are for AMR"
                raise InputError(f"this is a UCCA model, and {fault}", model)
            self._ucca, self._language = ucca_model(folder, language or "", cpu)
        elif language:
            raise InputError("this is an AMR model, and language is for UCCA", model)
        else:
            self._amr = amr_parser([folder, *others], decoding, copying, align, checks)

    def __reduce__(self) -> tuple[Callable[[], "Parser"], tuple[()]]:
        """The engines cannot be pickled, so another process loads the folder again."""
        return self._recreate, ()

    def parse(self, sentence: str) -> Parse:
        return next(self.parse_many([sentence]))

    def parse_many(self, sentences: Iterable[str]) -> Iterator[Parse]:
        """One parse for each sentence, in order. They are read in batches, so the stream may be long."""
        if isinstance(sentences, str):
            raise TypeError("parse_many takes several sentences; for one string, use parse or parse_text")
        numbered = ((text, f"sentence {number}") for number, text in enumerate(sentences, 1))
        return self._parse(
            Sentence(_checked(text, where).translate(_LINE_ENDS), where) for text, where in numbered
        )

    def parse_text(self, text: str) -> Iterator[Parse]:
        """Splits running text into sentences, and parses each."""
        from fairseq_amr.corpora.running_text import split_sentences

        lines = enumerate(io.StringIO(_checked(text, "the text"), newline=""), 1)
        return self._parse(split_sentences(((f"line {n}", line) for n, line in lines), self._language))

    def _parse(self, sentences: Iterable[Sentence]) -> Iterator[Parse]:
        return (self._parse_ucca if self._is_ucca else self._parse_amr)(*itertools.tee(sentences))

    def _parse_amr(self, sentences: Iterable[Sentence], again: Iterable[Sentence]) -> Iterator[Parse]:
        for (tree, confidence), sentence in zip(self._amr.parse(sentences), again, strict=True):
            yield Parse(
                sentence=sentence.text,
                start=sentence.start,
                token_spans=tuple(spans_of(spaced(sentence.text).split(), sentence.text)),
                confidence=confidence,
                repaired=tree.metadata.get("status") == "repaired",
                failed=tree.metadata.get("status") == "failed",
                warnings=tuple(tree.metadata.get("warnings", "").split()),
                _written=format_graph(tree).rstrip(),
            )

    def _parse_ucca(self, sentences: Iterable[Sentence], again: Iterable[Sentence]) -> Iterator[Parse]:
        from fairseq_amr.corpora.ucca.sentences import tokenized

        graphs = tokenized(sentences, self._language, self._ucca.inputs.vocabulary.words)
        for graph, sentence in zip(self._ucca.parse(graphs, self._language), again, strict=True):
            yield Parse(
                sentence=sentence.text,
                start=sentence.start,
                token_spans=tuple(token.span for token in graph.tokens if token.span),
                confidence=graph.confidence,
                repaired=False,
                failed=graph.failed,
                _written=format_mrp(graph).rstrip(),
            )


def _checked(text: str, where: str) -> str:
    """A byte-order mark becomes a space, so that offsets hold."""
    if not isinstance(text, str):
        raise TypeError(f"{where} is {type(text).__name__}, not str")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError("holds half of a surrogate pair, which is not text", where) from error
    return " " + text[1:] if text.startswith("\ufeff") else text
