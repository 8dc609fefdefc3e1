"""The input of a UCCA parser: lines of text or of tokens, CoNLL-U, or the tokens of graphs."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_amr.corpora.languages import language_code
from fairseq_amr.corpora.sentences import Sentence, read_sentences
from fairseq_amr.corpora.ucca.features import with_features
from fairseq_amr.text.tagging import read_conllu
from fairseq_amr.text.tokens import token_spans
from fairseq_amr.ucca import FORMATS
from fairseq_amr.ucca.formats.bad_graphs import BadGraph, Entry, good_graphs
from fairseq_amr.ucca.formats.storage import format_of, read_entries
from fairseq_amr.ucca.graph import Graph, looks_like_punctuation
from fairseq_amr.ucca.parses import unparsed


def read_unparsed(
    path: str, input_format: str | None, language: str, known: Container[str]
) -> Iterator[Graph]:
    """Read sentences as graphs that have only tokens. One without an id gets its number."""
    is_conllu = not {".conllu", ".conll"}.isdisjoint(Path(path.lower()).suffixes)
    input_format = input_format or format_of(path) or ("conllu" if is_conllu else None)
    if input_format in FORMATS:
        for graph in good_graphs(map(_sentence_of, read_entries(path, input_format))):
            yield with_tokens(graph, language, known)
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
    """Tokenise the sentences into graphs that keep the original text and each token's offsets."""
    for number, sentence in enumerate(sentences, 1):
        yield _tokenized(sentence.text, sentence.id or str(number), sentence.where, language, known)


def with_tokens(graph: Graph, language: str = "", known: Container[str] = ()) -> Graph:
    """Tokenise an MRP graph that has text but no nodes, by default in its own language."""
    if graph.is_tokenized:
        return graph
    language = language or graph.language or "en"
    sentence = _tokenized(graph.text or "", graph.id, graph.where, language, known)
    return replace(graph, tokens=sentence.tokens, is_tokenized=True)


def _tokenized(text: str, id: str, where: str, language: str, known: Container[str]) -> Graph:
    spans = list(token_spans(text, language_code(language), known))
    graph = unparsed([text[a:b] for a, b in spans], id, where)
    tokens = [replace(token, span=span) for token, span in zip(graph.tokens, spans, strict=True)]
    return replace(graph, tokens=tokens, text=text)


def _sentence_of(entry: Entry) -> Entry:
    """Return the sentence of a bad graph, since a parser does not need its units."""
    if not isinstance(entry, BadGraph) or not entry.sentence:
        return entry
    tokens = [
        replace(token, is_punctuation=token.is_punctuation or looks_like_punctuation(token.text))
        for token in entry.sentence.tokens
    ]
    return replace(entry.sentence, tokens=tokens)
