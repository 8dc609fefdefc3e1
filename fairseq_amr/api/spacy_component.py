"""The spaCy component ``fairseq_amr``. spaCy finds it through the package's entry point."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from inspect import signature
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from fairseq_amr.api.parse import Parse
from fairseq_amr.api.parser import Parser
from fairseq_amr.extraction.records import Event, Node

_NAME = "fairseq_amr"
_DEFAULTS: dict[str, Any] = {name: p.default for name, p in signature(Parser).parameters.items()}
_DEFAULTS["ensemble"] = []  # spaCy's configuration has lists, not tuples.

# Each token of a sentence asks for the same parse, which should be aligned only once.
_cached_parse = lru_cache(maxsize=256)(Parse)
_ASSIGNS = ["span._.parse", "span._.events", "doc._.events", "token._.nodes"]


@Language.factory(_NAME, default_config=_DEFAULTS, requires=["doc.sents"], assigns=_ASSIGNS)
class Component:
    """Parse each sentence of a Doc. Parses are stored as plain data, so the Doc can be serialised."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str,
        beam: int,
        engine: str | None,
        align: bool,
        copying: bool,
        language: str | None,
        cpu: bool,
        well_formed: bool = False,
        ensemble: Sequence[str] = (),
        candidates: int | None = None,
        checks: bool = True,
    ) -> None:
        self._parser = Parser(
            model,
            beam=beam,
            engine=engine,
            align=align,
            copying=copying,
            language=language,
            cpu=cpu,
            well_formed=well_formed,
            ensemble=ensemble,
            candidates=candidates,
            checks=checks,
        )

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            spans = [span for doc in batch for span in doc.sents]
            # As in `Parser.parse_text`, no white space stands round a sentence.
            parses = self._parser.parse_many(span.text.strip() for span in spans)
            for span, parse in zip(spans, parses, strict=True):
                indent = len(span.text) - len(span.text.lstrip())
                span.doc.user_data[_key(span)] = asdict(parse) | {"start": indent}
            yield from batch


def _key(span: Span) -> tuple[str, str, int, int]:
    """Return the span's key in ``user_data``. spaCy updates such keys when it joins or slices Docs."""
    return "._.", _NAME, span.start_char, span.end_char


def _parse_of(span: Span) -> Parse | None:
    """Rebuild a span's parse. The stored ``start`` is relative to the span, which may have moved."""
    if not (stored := span.doc.user_data.get(_key(span))):
        return None
    fields = {name: _with_tuples(value) for name, value in stored.items()}
    return _cached_parse(**fields | {"start": span.start_char + stored["start"]})


def _events_of_span(span: Span) -> tuple[Event, ...] | None:
    return parse.events if (parse := _parse_of(span)) else None


def _events_of_doc(doc: Doc) -> tuple[Event, ...]:
    sentences = doc.sents if doc.has_annotation("SENT_START") else ()
    return tuple(event for sentence in sentences for event in _events_of_span(sentence) or ())


def _nodes_of_token(token: Token) -> tuple[Node, ...]:
    """Return the nodes whose words overlap the token, since spaCy's tokens need not be the parser's."""
    if not (token.doc.has_annotation("SENT_START") and (parse := _parse_of(token.sent))):
        return ()
    start = token.idx - parse.start
    end = start + len(token)
    return tuple(node for node in parse.nodes if any(a < end and start < b for a, b in node.spans))


def _with_tuples(value: Any) -> Any:
    """Restore the tuples that saving a Doc turned into lists."""
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


Span.set_extension("parse", getter=_parse_of, force=True)
Span.set_extension("events", getter=_events_of_span, force=True)
Doc.set_extension("events", getter=_events_of_doc, force=True)
Token.set_extension("nodes", getter=_nodes_of_token, force=True)
