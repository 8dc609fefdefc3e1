"""Tokens' POS, dependency and entity features, from CoNLL-U or from Stanza."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.text.stanza_pipeline import StanzaPipeline

Features = dict[str, str]

# The shared task's XML gives a token's place in an entity as spaCy numbers it.
_IOB = {"B": "3", "S": "3", "U": "3", "I": "1", "E": "1", "L": "1"}
_OUTSIDE = "2"
_COLUMNS = 10
_NUMBER = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.+)", re.IGNORECASE)
_ENTITY = re.compile(r"(?:^|\|)(?:ner|ne)=([^|]*)", re.IGNORECASE)


@dataclass
class TaggedSentence:
    where: str
    id: str | None = None
    words: list[str] = field(default_factory=list)
    features: list[Features] = field(default_factory=list)


def read_conllu(path: str | Path) -> Iterator[TaggedSentence]:
    """Read CoNLL-U. A multiword token such as "zum" stays whole, with its first word's features."""
    for is_blank, lines in itertools.groupby(read_lines(path), lambda line: not line[1].strip()):
        if not is_blank and (sentence := _sentence(list(lines))).words:
            yield sentence


class StanzaTagger:
    def __init__(self, language: str) -> None:
        self._pipeline = StanzaPipeline(language, "pos,lemma,depparse,ner")

    def __call__(self, sentences: Sequence[list[str]]) -> list[list[Features]]:
        return [
            [_features(token.words[0].upos, token.words[0].deprel, token.ner) for token in sentence.tokens]
            for sentence in self._pipeline(sentences)
        ]


def _sentence(lines: list[tuple[str, str]]) -> TaggedSentence:
    sentence, expected, covered = TaggedSentence(lines[0][0]), 1, 0
    for where, line in lines:
        if line.lstrip().startswith("#"):
            if match := _SENTENCE_ID.fullmatch(line.strip()):
                sentence.id = match[1]
            continue
        columns = [column.strip() for column in line.strip().split("\t")]
        if len(columns) != _COLUMNS or not columns[1] or not (number := _NUMBER.fullmatch(columns[0])):
            raise InputError("a CoNLL-U line has a number, a word and 8 more columns, between tabs", where)
        if number[2] == ".":
            continue
        if int(number[1]) != expected:
            raise InputError(f"expected word {expected}; is a line missing, or a blank one?", where)
        if expected > covered:
            sentence.words.append(columns[1])
            covered = int(number[3] or expected)
        if not number[2]:
            expected += 1
            if len(sentence.features) < len(sentence.words):
                entity = _ENTITY.search(columns[9])
                sentence.features.append(_features(columns[3], columns[7], entity[1] if entity else None))
    if covered >= expected:
        raise InputError(f"the sentence ends before word {covered}", lines[-1][0])
    return sentence


def _features(pos: str, dependency: str, entity: str | None) -> Features:
    if pos == "_":
        return {}
    place, _, kind = (entity or "").upper().partition("-")
    iob = _IOB.get(place, _OUTSIDE)
    return {"pos": pos.upper(), "dep": dependency.lower(), "ent_type": kind, "ent_iob": iob}
