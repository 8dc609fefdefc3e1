"""How ``parse`` reads, parses and writes, for each kind of model."""

import argparse
import itertools
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import penman

from fairseq_amr.amr import penman_io
from fairseq_amr.cli.loading import load_amr, load_ucca
from fairseq_amr.corpora.sentences import Sentence, format_and_lines, read_sentences
from fairseq_amr.corpora.ucca.features import FeatureSource
from fairseq_amr.corpora.ucca.sentences import read_unparsed, tokenized
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, sha256
from fairseq_amr.ucca import FORMATS
from fairseq_amr.ucca.formats import storage
from fairseq_amr.ucca.formats.xml_writer import NOT_IN_XML
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.parses import failed

logger = logging.getLogger(__name__)


class Pipeline(Protocol):
    def part_suffix(self) -> str: ...

    def settings(self) -> object:
        """Whatever changes the graphs, besides the sentences and the model."""

    def read(self) -> Iterator[Any]: ...

    def parse(self, sentences: Iterable[Any]) -> Iterator[Any]: ...

    def write(self, graphs: Iterable[Any], path: str | Path | None) -> None: ...


class AmrPipeline:
    def __init__(self, folder: Path, args: argparse.Namespace) -> None:
        if args.features or args.language or args.input_format in ("conllu", *FORMATS):
            raise InputError(
                "this is an AMR model; --features, --language and that --input-format are for UCCA"
            )
        if not args.input_format and storage.format_of(args.file):
            fault = "an AMR model reads text or PENMAN; if this is either, add --input-format"
            raise InputError(fault, args.file)
        self._args = args
        self._parser = load_amr(folder, args, args.align)

    def part_suffix(self) -> str:
        return ".amr"

    def settings(self) -> object:
        return self._parser.settings

    def read(self) -> Iterator[Sentence]:
        args = self._args
        return _split(args, "en") if args.split_sentences else read_sentences(args.file, args.input_format)

    def parse(self, sentences: Iterable[Sentence]) -> Iterator[penman.Tree]:
        return (parsed.graph for parsed in self._parser.parse(sentences))

    def write(self, graphs: Iterable[penman.Tree], path: str | Path | None) -> None:
        penman_io.write_graphs(graphs, path)


class UccaPipeline:
    def __init__(self, folder: Path, args: argparse.Namespace) -> None:
        self._args = args
        self._model, self._language = load_ucca(folder, args)
        self._with_features = FeatureSource(args.features, self._language) if args.features else iter

    def part_suffix(self) -> str:
        if (format := storage.output_format(self._args.output)) == "xml":
            raise InputError("--shard writes one file; end its name in .mrp or .trees", self._args.output)
        return ".mrp" if format == "mrp" else ".trees"

    def settings(self) -> object:
        features = Path(self._args.features or "").expanduser()
        return self._language, sha256(features) if features.is_file() else self._args.features

    def read(self) -> Iterator[Graph]:
        args, known = self._args, self._model.inputs.vocabulary.words
        if args.split_sentences:
            return tokenized(_split(args, self._language), self._language, known)
        return read_unparsed(args.file, args.input_format, self._language, known)

    def parse(self, sentences: Iterable[Graph]) -> Iterator[Graph]:
        sentences, again = itertools.tee(sentences)
        graphs = self._model.parse(self._with_features(sentences), self._language)
        # mtool pairs graphs by their language as well as their id.
        return (replace(graph, language=given.language) for graph, given in zip(graphs, again, strict=True))

    def write(self, graphs: Iterable[Graph], path: str | Path | None) -> None:
        format = storage.output_format(None if path is None else str(path))
        graphs = map(_fit_for_xml, graphs) if format == "xml" else graphs
        storage.write_graphs(graphs, format, path, self._model.inputs.vocabulary.is_lossless)


def _fit_for_xml(graph: Graph) -> Graph:
    if not (character := NOT_IN_XML.search("".join(graph.words))):
        return graph
    message = "%s: marked as failed: XML cannot hold U+%04X, so U+FFFD stands for it; MRP can hold it"
    logger.warning(message, graph.where, ord(character[0]))
    tokens = [replace(token, text=NOT_IN_XML.sub("\ufffd", token.text)) for token in graph.tokens]
    return failed(replace(graph, tokens=tokens))


def _split(args: argparse.Namespace, language: str) -> Iterator[Sentence]:
    from fairseq_amr.corpora.running_text import split_sentences

    input_format, lines = format_and_lines(args.file, args.input_format)
    if input_format != "text":
        fault = "--split-sentences reads plain text only, and this is PENMAN"
        raise InputError(fault, display_name(args.file))
    return split_sentences(((where, f"{line}\n") for where, line in lines), language)
