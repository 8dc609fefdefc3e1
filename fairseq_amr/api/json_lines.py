"""Write parses as JSON Lines, with their nodes and events: ``parse -o FILE.jsonl``."""

import itertools
import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from fairseq_amr.api.parse import parse_of
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.errors import InputError
from fairseq_amr.files import open_output
from fairseq_amr.mrp import line_of
from fairseq_amr.runtime.parser import GraphParser
from fairseq_amr.suffixes import Format
from fairseq_amr.ucca.graph import Graph

logger = logging.getLogger(__name__)

SUFFIX = ".jsonl"
JSON_LINES = Format("JSON Lines", (SUFFIX,))


class JsonLinesParser:
    """A ``FileParser`` that gives one object for each input of ``parser``.

    In ``running_text``, an input's id is its offsets, START-END.
    """

    def __init__(self, parser: GraphParser, running_text: bool) -> None:
        self._parser, self._running_text = parser, running_text
        self.language, self.settings = parser.language, parser.settings

    def read(self, path: str, input_format: str | None) -> Iterator[Any]:
        return self._parser.read(path, input_format)

    def inputs(self, sentences: Iterable[Sentence]) -> Iterator[Any]:
        return self._parser.inputs(sentences)

    def parse(self, inputs: Iterable[Sentence | Graph]) -> Iterator[dict[str, Any]]:
        inputs, again = itertools.tee(inputs)
        for result, given in zip(self._parser.results(inputs), again, strict=True):
            start = int(str(given.id).partition("-")[0]) if self._running_text else 0
            yield {"id": given.id} | parse_of(result, _text(given), start).to_dict()

    def write(self, graphs: Iterable[dict[str, Any]], path: str | Path | None) -> None:
        counts: Counter[str] = Counter()
        with open_output(path) as output:
            for record in graphs:
                counts.update(["all", *(key for key in ("repaired", "failed", "warnings") if record[key])])
                output.write(line_of(record))
        if len(counts) > 1:
            message = "of %d graphs, %d were repaired, %d failed and %d have warnings; see those keys"
            logger.warning(message, *(counts[key] for key in ("all", "repaired", "failed", "warnings")))

    def part_suffix(self, output: str) -> str:
        return SUFFIX


def written_sentences(path: Path) -> list[str]:
    try:
        return [str(json.loads(line)["sentence"]) for line in path.read_bytes().splitlines()]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError("is damaged", path) from error


def _text(given: Sentence | Graph) -> str:
    return " ".join(given.words) if isinstance(given, Graph) and given.text is None else given.text or ""
