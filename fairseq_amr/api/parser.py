"""One call from text to a graph."""

import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fairseq_amr.api.parse import Parse, parse_of
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import DEFAULT_BEAM, DEFAULT_MODEL, ParserOptions

_LINE_ENDS = str.maketrans("\r\n", "  ")


class Parser:
    """Load a model that parses sentences into AMR or UCCA graphs. Unpickling it loads the model again.

    Args:
        model: ``amr-en``, ``ucca-en``, ``ucca-de``, ``ucca-fr``, a folder, or a Hugging Face ``OWNER/NAME``.
        beam: The beam size for AMR, from 1 to 100.
        engine: ``ctranslate2`` or ``fairseq`` (AMR only). The default is the first that can run the model.
        align: Mark the token that each node came from (AMR only).
        copying: Respell the names and numbers that an AMR model miscopied from the sentence.
        language: The language of the sentences, for a multilingual model (UCCA only).
        cpu: Use the CPU even if there is a GPU.
        well_formed: Constrain decoding so that no graph needs repair (AMR only).
        ensemble: Further models. The graph that agrees best with the other candidates wins (AMR only).
        candidates: How many graphs each model offers for that choice, at most ``beam`` (AMR only).
        checks: Parse each sentence of an input alone, and prefer AMR graphs that pass the meaning checks.

    Raises:
        InputError: The model is missing or damaged, or an option is out of range or does not suit it.
        TypeError: ``ensemble`` is one model instead of a list.

    >>> parser = Parser("amr-en", beam=1)
    >>> "sleep-01" in str(parser.parse("The boy sleeps."))
    True
    """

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
        from fairseq_amr.api.loading import load_parser
        from fairseq_amr.runtime.model_names import model_folder

        if isinstance(ensemble, str | Path):
            raise TypeError("ensemble takes a list of models")
        folder, *others = map(model_folder, [model, *ensemble])
        options: dict[str, Any] = {
            "beam": beam,
            "engine": engine,
            "align": align,
            "copying": copying,
            "language": language,
            "cpu": cpu,
            "well_formed": well_formed,
            "ensemble": [other.resolve() for other in others],
            "candidates": candidates,
            "checks": checks,
        }
        self._recreate = partial(Parser, folder.resolve(), **options)
        self._parser = load_parser(folder, ParserOptions(**options))

    def __reduce__(self) -> tuple[Callable[[], "Parser"], tuple[()]]:
        """The engines cannot be pickled, so another process loads the folder again."""
        return self._recreate, ()

    def parse(self, sentence: str) -> Parse:
        """Return the ``Parse`` of one sentence. An empty or over-long one is marked as ``failed``.

        Raises:
            InputError: ``sentence`` is not valid Unicode.
            TypeError: ``sentence`` is not a string.

        >>> Parser().parse("The boy sleeps.").failed
        False
        """
        return next(self.parse_many([sentence]))

    def parse_many(self, sentences: Iterable[str]) -> Iterator[Parse]:
        """Yield a ``Parse`` for each of ``sentences``, in order. They are read lazily, in batches.

        Raises:
            InputError: A sentence is not valid Unicode.
            TypeError: ``sentences`` is one string, or holds something other than strings.

        >>> [parse.failed for parse in Parser().parse_many(["The boy sleeps.", ""])]
        [False, True]
        """
        if isinstance(sentences, str):
            raise TypeError("parse_many takes several sentences; for one string, use parse or parse_text")
        numbered = ((text, f"sentence {number}") for number, text in enumerate(sentences, 1))
        return self._parse(
            Sentence(_checked(text, where).translate(_LINE_ENDS), where) for text, where in numbered
        )

    def parse_text(self, text: str) -> Iterator[Parse]:
        """Split running ``text`` into sentences, and yield a ``Parse`` for each. It raises as ``parse`` does.

        >>> [(parse.start, parse.end) for parse in Parser().parse_text("The boy sleeps. The girl reads.")]
        [(0, 15), (16, 31)]
        """
        from fairseq_amr.corpora.running_text import split_sentences

        lines = enumerate(io.StringIO(_checked(text, "the text"), newline=""), 1)
        return self._parse(split_sentences(((f"line {n}", line) for n, line in lines), self._parser.language))

    def _parse(self, sentences: Iterable[Sentence]) -> Iterator[Parse]:
        sentences, again = itertools.tee(sentences)
        results = self._parser.results(self._parser.inputs(sentences))
        for result, sentence in zip(results, again, strict=True):
            yield parse_of(result, sentence.text, sentence.start)


def _checked(text: str, where: str) -> str:
    """A byte-order mark becomes a space, so that offsets hold."""
    if not isinstance(text, str):
        raise TypeError(f"{where} is {type(text).__name__}, not str")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError("holds half of a surrogate pair, which is not text", where) from error
    return " " + text[1:] if text.startswith("\ufeff") else text
