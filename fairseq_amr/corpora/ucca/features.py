"""Add POS, dependency and entity features to a graph's tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fairseq_amr.errors import InputError
from fairseq_amr.files import expanded
from fairseq_amr.text.stanza_pipeline import STANZA
from fairseq_amr.text.tagging import Features, StanzaTagger, read_conllu
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.windows import windows


class FeatureSource:
    """Tag graphs with Stanza, or from a CoNLL-U file that has the same sentences in any order."""

    def __init__(self, source: str, language: str) -> None:
        self._source = source
        self._stanza = StanzaTagger(language) if source.lower() == STANZA else None
        sentences = [] if self._stanza else read_conllu(expanded(source))
        self._known = {tuple(sentence.words): sentence.features for sentence in sentences}

    def __call__(self, graphs: Iterable[Graph]) -> Iterator[Graph]:
        for window in windows(graphs):
            tagged = iter(self._tag([graph for graph in window if graph.tokens]))
            yield from (with_features(graph, next(tagged)) if graph.tokens else graph for graph in window)

    def _tag(self, graphs: list[Graph]) -> list[list[Features]]:
        if self._stanza and graphs:
            return self._stanza([graph.words for graph in graphs])
        for graph in graphs:
            if tuple(graph.words) not in self._known:
                raise InputError(f"{self._source} has no sentence with the same tokens as this", graph.where)
        return [self._known[tuple(graph.words)] for graph in graphs]


def with_features(graph: Graph, features: Sequence[Features]) -> Graph:
    tokens = [replace(token, features=own) for token, own in zip(graph.tokens, features, strict=True)]
    return replace(graph, tokens=tokens)
