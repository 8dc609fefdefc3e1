"""Read the sentences of a UMR file. Each has its words, a graph in PENMAN, alignments and document links."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from penman.types import Node

from fairseq_amr.amr.isi_notation import tokens_in, unaligned, with_mark
from fairseq_amr.errors import InputError

logger = logging.getLogger(__name__)

# In release 1.0, the words follow on this line.
SENTENCE_START = re.compile(r"\s*#\s*::\s+(snt[0-9]+)\b(.*)")

_HEADING = re.compile(r"\s*#\s*(sentence|alignment|document)(?:s|[ -]level \w+)?[\s:]*$", re.IGNORECASE)
_WORDS = re.compile(r"\s*Words(?:\s*:|\s)(.*)")
# The Czech graphs have concepts such as #Colon, which PENMAN would read as comments.
_HASH_CONCEPT = re.compile(r"(\(\s*\w+\s*/\s*)(#\w+)")
_RANGE = re.compile(r"(?<![0-9-])([0-9]{1,9})-([0-9]{1,9})")


@dataclass
class UmrSentence:
    """``graph`` has the ``(where, text)`` lines of the graph, and ``alignment`` each variable's ranges."""

    id: str
    where: str
    words: list[str]
    graph: list[tuple[str, str]] = field(default_factory=list)
    alignment: dict[str, str] = field(default_factory=dict)

    @property
    def metadata(self) -> dict[str, str]:
        return {"id": self.id} | dict.fromkeys(("snt", "tok") if self.words else (), " ".join(self.words))

    def marked(self, node: Node) -> Node:
        """Return the node with ISI's marks. UMR counts words from 1, and writes 0-0 for none."""
        variable, ((_, concept), *branches) = node
        ranges = ((int(first), int(last)) for first, last in _RANGE.findall(self.alignment.get(variable, "")))
        tokens = tokens_in(range(len(self.words))[first - 1 : last] for first, last in ranges if first)
        below = [(role, self.marked(to) if isinstance(to, tuple) else to) for role, to in branches]
        return variable, [("/", with_mark(unaligned(concept), tokens)), *below]


def umr_sentences(lines: Iterable[tuple[str, str]]) -> Iterator[UmrSentence]:
    """Yield each sentence. Joined files repeat their numbers, so the second's snt1 becomes doc2.snt1."""
    document, numbers = 1, set[str]()
    for sentence in _sentences(lines):
        if sentence.id in numbers:
            document, numbers = document + 1, set()
        numbers.add(sentence.id)
        yield replace(sentence, id=f"doc{document}.{sentence.id}") if document > 1 else sentence


def _sentences(lines: Iterable[tuple[str, str]]) -> Iterator[UmrSentence]:
    sentence, section, has_links = None, "", False
    for where, line in lines:
        if start := SENTENCE_START.match(line):
            if sentence:
                yield sentence
            sentence, section = UmrSentence(start[1], where, start[2].split()), ""
        elif not sentence:
            continue
        elif heading := _HEADING.match(line):
            if heading[1].lower() == "sentence" and section:
                raise InputError("this graph has no `# :: sntN` line of its own", where)
            section = heading[1].lower()
        elif section == "sentence":
            sentence.graph.append((where, _HASH_CONCEPT.sub(r'\1"\2"', line)))
        elif section == "alignment":
            variable, _, ranges = line.partition(":")
            sentence.alignment[variable.strip()] = ranges
        elif not section and (words := _WORDS.match(line)):
            sentence.words = words[1].split()
        elif section == "document" and not has_links and line.lstrip().startswith(":"):
            has_links = True
            logger.info("%s: only the sentence graphs of UMR are read, not the document level", where)
    if sentence:
        yield sentence
