"""Parsers as the labellers of silver data."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from fairseq_amr.amr.penman_io import format_graph
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.corpora.ucca.constituents import constituent_of
from fairseq_amr.labelling.labeller import Labeller
from fairseq_amr.runtime.amr_parser import AmrParser
from fairseq_amr.text import trees
from fairseq_amr.text.words import spaced
from fairseq_amr.ucca.parses import unparsed

if TYPE_CHECKING:
    from fairseq_amr.runtime.ucca_model import UccaModel

TreeParser = Callable[[list[list[str]]], Iterable[trees.Constituent | None]]


def graph_labeller(identity: str, parser: AmrParser) -> Labeller:
    def label(texts: list[str]) -> Iterator[str | None]:
        for graph, _ in parser.parse(Sentence(text, repr(text[:40])) for text in texts):
            yield None if graph.metadata.get("status") == "failed" else format_graph(graph)

    return Labeller(identity, ".amr", label)


def tree_labeller(identity: str, parser: TreeParser) -> Labeller:
    def label(texts: list[str]) -> Iterator[str | None]:
        for tree in parser([spaced(text).split() for text in texts]):
            yield f"{trees.linearize(tree)}\n" if tree and trees.depth(tree) <= trees.MAX_DEPTH else None

    return Labeller(identity, ".trees", label)


def span_parser(model: "UccaModel", language: str) -> TreeParser:
    def parser(sentences: list[list[str]]) -> Iterator[trees.Constituent | None]:
        graphs = (unparsed(words, "", "the input") for words in sentences)
        return (None if graph.failed else constituent_of(graph) for graph in model.parse(graphs, language))

    return parser
