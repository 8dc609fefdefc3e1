"""The input of a UCCA parser: lines of text or of tokens, CoNLL-U, or the tokens of graphs."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_amr.corpora.sentences import Sentence, read_sentences
from fairseq_amr.corpora.ucca.features import with_features
from fairseq_amr.text.tagging import read_conllu
from fairseq_amr.text.tokens import token_spans
from fairseq_amr.ucca import FORMATS
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.parses import unparsed
from fairseq_amr.ucca.storage import format_of, read_graphs


def read_unparsed(
    path: str, input_format: str | None, language: str, known: Container[str]
) -> Iterator[Graph]:
    """A sentence without an id is named by its number."""
    is_conllu = not {".conllu", ".conll"}.isdisjoint(Path(path.lower()).suffixes)
    input_format = input_format or format_of(path) or ("conllu" if is_conllu else None)
    if input_format in FORMATS:
        yield from read_graphs(path, input_format)
    elif input_format == "conllu":
        for number, tagged in enumerate(read_conllu(path), 1):
            yield with_features(
                unparsed(tagged.words, tagged.id or str(number), tagged.where), tagged.features
            )
    elif input_format == "tokens":
        for number, sentence in enumerate(read_sentences(path, input_format), 1):
            yield unparsed(sentence.tokens, str(number), sentence.where)
    else:
        yield from tokenized(read_sentences(path, input_format), language, known)


def tokenized(sentences: Iterable[Sentence], language: str, known: Container[str]) -> Iterator[Graph]:
    """Each graph keeps its sentence as typed, and each token its place there."""
    for number, sentence in enumerate(sentences, 1):
        spans = list(token_spans(sentence.text, language, known))
        graph = unparsed([sentence.text[a:b] for a, b in spans], sentence.id or str(number), sentence.where)
        tokens = [replace(token, span=span) for token, span in zip(graph.tokens, spans, strict=True)]
        yield replace(graph, tokens=tokens, text=sentence.text)
