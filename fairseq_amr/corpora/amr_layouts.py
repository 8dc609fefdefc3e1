"""Hooks for the catalogue's AMR corpora whose files mix usable graphs with others. All are training data."""

import csv
import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_amr.amr.wiki import without_links
from fairseq_amr.corpora import amr_pins
from fairseq_amr.corpora.example import Example
from fairseq_amr.corpora.graph_filter import Record, filtered

_DUMMY = "dummy entries"
_DUMMY_SENTENCES = ("Empty line", "#1 String", "#2 String", "sentence_1", "sentence_2", "none")

_QUOTED = "quotations from LDC corpora"
# These read as lines of the Wall Street Journal and Xinhua, although their ids do not say so.
_UNMARKED_QUOTATIONS = ("isi_0002.39", "isi_0002.105", "guidelines.218")

# The extractor of the dictionary and the guidelines noted its corrections after a semicolon.
_CORRECTION_NOTE = re.compile(r"\s;.*")
_BARE_TIME = re.compile(r"(?<=:time )[0-9]+:[0-9]+")
_DOUBTFUL_READING = re.compile(r"\((?:colloquially.*|\?+)\)$")

# A spaced hyphen before one of these words was a dash, unless it is inside a chain like "state-of-the-art".
_AFTER_DASH = (
    "a|all|an|and|are|as|at|because|but|by|even|for|from|has|have|i|if|in|including|is|it|its|let|like|no|not|of|"
    "or|our|should|so|such|that|the|their|there|they|this|to|we|what|when|where|which|while|who|will|with"
)
_DETOKENISING = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (rf"\w+(?: - \w+)+ - (?!(?:{_AFTER_DASH})\b)\w+", lambda chain: chain[0].replace(" - ", "-")),
        (rf"(?<=\w) - (?!(?:{_AFTER_DASH})\b)(?=\w)", "-"),
        (r" (?=(?:n't|'(?:s|m|d|re|ve|ll))\b)", ""),
        (r'" ([^"”]*?)(?: ?(["”])|$)', r'"\1\2'),
        (r"(^|(?<=[^s] ))' (.*?) '(?= |$)", r"'\2'"),
        (r" (?=[.,:;?!%)\]”']+[\"']?(?: |$))", ""),
        (r"(?<=[(\[€]) ", ""),
    )
)


def bamboo_para(folder: Path) -> Iterator[Example]:
    records = (record for pin in amr_pins.BAMBOO_PARA for record in _parser_output(folder / pin.name))
    return filtered("bamboo-para", records)


def ukp_arguments(folder: Path) -> Iterator[Example]:
    records = (record for name in ("amr.src", "amr.tgt") for record in _parser_output(folder / name))
    return filtered("ukp-arguments", records)


def soteu(folder: Path) -> Iterator[Example]:
    with (folder / "soteu_speeches_sentences_amr.csv").open(encoding="utf-8", newline="") as file:
        records = [
            Record(f"soteu.{row['sentence_id']}", _detokenised(tokens), _graph(row["amr_string"]))
            for row in csv.DictReader(file)
            for tokens in _values("tok", row["amr_string"])
        ]
    return filtered("soteu", records)


def checklist(folder: Path) -> Iterator[Example]:
    cases = json.loads((folder / "content_test_cases.json").read_text(encoding="utf-8"))
    records = []
    for case, (_, _, graphs, *_) in cases.items():
        for side, block in enumerate(map("".join, graphs), 1):
            (sentence,) = _values("snt", block)
            uncorrected = None if "::humancorrect=True" in block else "graphs that nobody corrected"
            records.append(Record(f"{case}.{side}", sentence, _graph(block), uncorrected))
    return filtered("checklist", records)


def amr_dictionary(folder: Path) -> Iterator[Example]:
    """Read the dictionary and the guidelines. Several sentences above one graph each give an example."""
    records = []
    for block in _blocks(folder / "amr-dict-examples.txt"):
        (entry_id,), (sentence,) = _values("id", block), _values("snt", block)
        is_quoted = not entry_id.startswith("isi_") or entry_id in _UNMARKED_QUOTATIONS
        records.append(Record(entry_id, sentence, _graph(block), _QUOTED if is_quoted else None))
    for block in _blocks(folder / "amr-guidelines-1_2_5.txt"):
        entry_id = f"guidelines.{_values('id', block)[0]}"
        quoted = _QUOTED if entry_id in _UNMARKED_QUOTATIONS else None
        for number, sentence in enumerate(_values("snt", block), 1):
            doubtful = "readings marked as doubtful" if _DOUBTFUL_READING.search(sentence) else None
            records.append(Record(f"{entry_id}.{number}", sentence, _graph(block), quoted or doubtful))
    # The links fit the examples alone: "Neil" is not Neil Bush in other text.
    examples = filtered("amr-dictionary", map(_as_penman, records))
    return (replace(example, target=without_links(example.target)) for example in examples)


def tempqa(folder: Path) -> Iterator[Example]:
    questions = json.loads((folder / "dev.json").read_text(encoding="utf-8"))
    return filtered("tempqa", (Record(f"tempqa.{row['ID']}", row["TEXT"], row["AMR"]) for row in questions))


def _parser_output(path: Path) -> Iterator[Record]:
    """Yield the records in a parser's output, marking those of table headers and empty cells."""
    for number, block in enumerate(_blocks(path)):
        (sentence,) = _values("snt", block)
        dummy = _DUMMY if sentence in _DUMMY_SENTENCES else None
        record_id = f"{path.name.removesuffix('.amr')}.{number}"
        yield Record(record_id, html.unescape(sentence), _graph(block), dummy)


def _blocks(path: Path) -> list[str]:
    blocks = re.split(r"\n\s*\n", path.read_text(encoding="utf-8"))
    return [block for block in blocks if _graph(block).strip()]


def _values(field: str, block: str) -> list[str]:
    return [value.strip() for value in re.findall(rf"^# ::{field} (.*)", block, re.MULTILINE)]


def _graph(block: str) -> str:
    return re.sub(r"^#.*\n?", "", block, flags=re.MULTILINE)


def _as_penman(record: Record) -> Record:
    return replace(record, graph=_BARE_TIME.sub(r'"\g<0>"', _CORRECTION_NOTE.sub("", record.graph)))


def _detokenised(tokens: str) -> str:
    """Undo the tokeniser of IBM's parser, which also splits words at their hyphens."""
    for pattern, replacement in _DETOKENISING:
        tokens = pattern.sub(replacement, tokens)
    return tokens
