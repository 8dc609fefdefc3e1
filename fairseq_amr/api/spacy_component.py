"""The spaCy component ``fairseq_amr``. spaCy finds it through the package's entry point."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from fairseq_amr.api.parse import Parse
from fairseq_amr.api.parser import Parser
from fairseq_amr.parsing_options import DEFAULT_BEAM, DEFAULT_MODEL

_NAME = "fairseq_amr"
_DEFAULTS = {
    "model": DEFAULT_MODEL,
    "beam": DEFAULT_BEAM,
    "engine": None,
    "align": False,
    "copying": True,
    "language": None,
    "cpu": False,
    "well_formed": False,
    "ensemble": [],
    "candidates": 1,
}


@Language.factory(_NAME, default_config=_DEFAULTS, requires=["doc.sents"], assigns=["span._.parse"])
class Component:
    """Parses are kept in the Doc as plain data, so that it can still be saved or sent between processes."""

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
        candidates: int = 1,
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
        )

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            spans = [span for doc in batch for span in doc.sents]
            for span, parse in zip(spans, self._parser.parse_many(s.text for s in spans), strict=True):
                span.doc.user_data[_key(span)] = asdict(parse)
            yield from batch


def _key(span: Span) -> tuple[str, str, int, int]:
    """spaCy moves keys of this form with their spans, when it joins or slices documents."""
    return "._.", _NAME, span.start_char, span.end_char


def _parse_of(span: Span) -> Parse | None:
    stored = span.doc.user_data.get(_key(span))
    return Parse(**stored | {"start": span.start_char}) if stored else None


Span.set_extension("parse", getter=_parse_of, force=True)
