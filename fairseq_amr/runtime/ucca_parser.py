"""Parse sentences into UCCA graphs with a loaded model."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_amr.corpora.languages import language_code
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.corpora.ucca.constituents import constituent_of
from fairseq_amr.corpora.ucca.features import FeatureSource
from fairseq_amr.corpora.ucca.sentences import read_unparsed, tokenized
from fairseq_amr.errors import InputError
from fairseq_amr.files import expanded, sha256
from fairseq_amr.labelling.labeller import Labeller, tree_labeller
from fairseq_amr.nn.device import best_device
from fairseq_amr.parsing_options import ParserOptions
from fairseq_amr.runtime.language_check import ucca_language_check
from fairseq_amr.runtime.parser import Result
from fairseq_amr.runtime.ucca_model import UccaModel
from fairseq_amr.text.tokens import token_spans
from fairseq_amr.text.trees import Constituent
from fairseq_amr.ucca.formats import storage
from fairseq_amr.ucca.formats.mrp_writer import format_mrp
from fairseq_amr.ucca.formats.xml_writer import NOT_IN_XML
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.parses import failed, unparsed
from fairseq_amr.ucca.vocabulary import language_named
from fairseq_amr.windows import windows

logger = logging.getLogger(__name__)


class UccaParser:
    """The ``GraphParser`` for UCCA. Its inputs are graphs that have only tokens."""

    def __init__(self, folder: Path, options: ParserOptions, spell: Callable[[str], str] = str) -> None:
        self.model = UccaModel.load(folder, best_device(options.cpu))
        if options.int8_products:
            self.model.inputs.use_int8_products()
        self._vocabulary = self.model.inputs.vocabulary
        self.language = language_named(options.language or "", self._vocabulary.languages)
        self._language_check = ucca_language_check(self._vocabulary, self.language, spell)
        self._options = options
        self._with_features = FeatureSource(options.features, self.language) if options.features else iter

    @property
    def settings(self) -> object:
        features = expanded(self._options.features or "")
        rounding = ["int8"] * self._options.int8_products
        return self.language, sha256(features) if features.is_file() else self._options.features, *rounding

    def read(self, path: str, input_format: str | None) -> Iterator[Graph]:
        return read_unparsed(path, input_format, self.language, self._vocabulary.words)

    def inputs(self, sentences: Iterable[Sentence]) -> Iterator[Graph]:
        return tokenized(sentences, self.language, self._vocabulary.words)

    def parse(self, inputs: Iterable[Graph]) -> Iterator[Graph]:
        inputs, again = itertools.tee(inputs)
        graphs = self.model.parse(self._with_features(self._checked(inputs)), self.language)
        # mtool pairs graphs by their language as well as their id.
        return (replace(graph, language=given.language) for graph, given in zip(graphs, again, strict=True))

    def write(self, graphs: Iterable[Graph], path: str | Path | None) -> None:
        format = storage.output_format(None if path is None else str(path))
        graphs = map(_fit_for_xml, graphs) if format == "xml" else graphs
        storage.write_graphs(graphs, format, path, self._vocabulary.is_lossless)

    def part_suffix(self, output: str) -> str:
        if (format := storage.output_format(output)) == "xml":
            raise InputError("--shard writes one file; end its name in .mrp or .trees", output)
        return ".mrp" if format == "mrp" else ".trees"

    def results(self, inputs: Iterable[Graph]) -> Iterator[Result]:
        for graph in self.parse(inputs):
            spans = tuple(token.span for token in graph.tokens if token.span)
            yield Result(
                format_mrp(graph).rstrip(), spans, graph.confidence, graph.failed, language=self.language
            )

    def labeller(self, model_digest: str) -> Labeller:
        """Return a labeller that writes the model's parses as constituency trees."""

        def trees(sentences: list[list[str]]) -> Iterator[Constituent | None]:
            inputs = self._checked(unparsed(words, "", "the input") for words in sentences)
            graphs = self.model.parse(inputs, self.language)
            return (None if graph.failed else constituent_of(graph) for graph in graphs)

        def tokenize(text: str) -> str:
            return " ".join(text[start:end] for start, end in token_spans(text, code, ()))

        # English trees are pre-training data, so they keep the tokens that an AMR model reads.
        if (code := language_code(self.language)) in ("de", "fr"):
            return tree_labeller(f"{model_digest} {self.language} {code} tokens", trees, tokenize)
        return tree_labeller(f"{model_digest} {self.language}", trees)

    def _checked(self, inputs: Iterable[Graph]) -> Iterator[Graph]:
        for window in windows(inputs):
            self._language_check.look_at([graph.text or " ".join(graph.words) for graph in window])
            yield from window


def _fit_for_xml(graph: Graph) -> Graph:
    if not (character := NOT_IN_XML.search("".join(graph.words))):
        return graph
    message = "%s: marked as failed: XML cannot hold U+%04X, so U+FFFD stands for it; MRP can hold it"
    logger.warning(message, graph.where, ord(character[0]))
    tokens = [replace(token, text=NOT_IN_XML.sub("\ufffd", token.text)) for token in graph.tokens]
    return failed(replace(graph, tokens=tokens))
