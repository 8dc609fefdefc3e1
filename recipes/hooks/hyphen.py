"""Derive the vetted social set from the replies to news that Hyphen's authors parsed with amrlib.

    git clone https://github.com/LCS2-IIITD/Hyphen
    git -C Hyphen checkout 38f6a310363187d5c5951fb3324b80660fbf903d

Later commits lack the data. Give ``recipes/hooks/hyphen.py:Hyphen`` as a SOURCE, or write the graphs
to a file, less the dev and test sentences of each further SOURCE:

    python recipes/hooks/hyphen.py Hyphen social.amr little-prince qald9 bio

The repository is under the MIT licence and states no terms for the text, which can be offensive.
Credit: Grover et al. 2022, arXiv 2209.13017.
"""

import argparse
import csv
import logging
import re
import sys
from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path

import penman

from fairseq_amr import Example
from fairseq_amr.amr.penman_io import write_graphs
from fairseq_amr.corpora.graph_filter import ILL_FORMED, REPEATED, log_left_out, well_formed
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.errors import InputError
from fairseq_amr.files import read_lines
from fairseq_amr.text.words import sentence_key

COMMIT = "38f6a310363187d5c5951fb3324b80660fbf903d"
# The repository's sets of hate speech are not among these.
SETS = (
    "antivax",
    "fake-emo",
    "figlang_reddit",
    "figlang_twitter",
    "gossipcop",
    "pheme",
    "politifact",
    "rumoureval",
    "twitter15",
    "twitter16",
)
MIN_WORDS, MAX_WORDS = 4, 60

MARKUP = re.compile(r"[@#]|http|www\.|&\w+;", re.IGNORECASE)
NEGATION = re.compile(r"\b(?:not(?! only| just)|never|cannot)\b|n't\b", re.IGNORECASE)
NUMERAL = re.compile(r"\b[0-9]+(?:[.,][0-9]+)*\b")


def read(path: Path, held_out: Container[str] = ()) -> Iterator[Example]:
    """Yield the first graph that passes for each sentence whose key is not in ``held_out``."""
    seen: set[str] = set()
    left_out: Counter[str] = Counter()
    for reply_id, comment, text in replies(path):
        sentence = " ".join(comment.split())
        key = sentence_key(sentence)
        if fault := sentence_fault(sentence):
            left_out[fault] += 1
        elif key in seen or key in held_out:
            left_out[REPEATED if key in seen else "dev and test sentences"] += 1
        elif (tree := well_formed(text)) is None:
            left_out[ILL_FORMED] += 1
        elif fault := graph_fault(tree, sentence):
            left_out[fault] += 1
        else:
            seen.add(key)
            yield Example(sentence, penman.Tree(tree.node, {"id": reply_id, "snt": sentence}), reply_id)
    log_left_out("hyphen", left_out)


def replies(checkout: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the id, the text and the graph of each reply."""
    files = {
        name: sorted(
            file for kind in ("csv", "raw") for file in checkout.glob(f"amr_data/*/{name}_amr_{kind}/*.csv")
        )
        for name in SETS
    }
    if missing := [name for name in SETS if not files[name]]:
        fault = (
            f"there are no CSV files of {', '.join(missing)}; name a checkout of Hyphen at commit {COMMIT}"
        )
        raise InputError(fault, checkout)
    for name in SETS:
        for file in files[name]:
            for number, (comment, graph) in enumerate(rows(file), 1):
                yield f"{name}.{file.stem}.{number}", comment, graph


def rows(file: Path) -> Iterator[tuple[str, str]]:
    table = csv.reader(f"{line}\n" for _, line in read_lines(file))
    if next(table, None) != ["comment", "amr"]:
        raise InputError("the columns must be comment and amr", f"{file}:1")
    for row in filter(None, table):
        if len(row) != 2:
            raise InputError(f"the row has {len(row)} columns, not 2", f"{file}:{table.line_num}")
        comment, parse = row
        # A comment may span lines and may hold brackets, so only its own text says where the graph starts.
        yield comment, parse.removeprefix(f"# ::snt {comment}\n")


def sentence_fault(sentence: str) -> str | None:
    if not MIN_WORDS <= len(sentence.split()) <= MAX_WORDS:
        return f"sentences of under {MIN_WORDS} or over {MAX_WORDS} words"
    if not (sentence.isascii() and sentence.isprintable()):
        return "sentences that are not ASCII"
    if MARKUP.search(sentence):
        return "sentences with @, #, a web address or an HTML entity"
    return None


def graph_fault(tree: penman.Tree, sentence: str) -> str | None:
    name_words, constants, has_polarity = [], [], False
    for _, ((_, concept), *edges) in tree.nodes():
        for role, target in edges:
            # A negative question has only :polarity amr-unknown.
            has_polarity |= role == ":polarity"
            if isinstance(target, str):
                constants.append(target.strip('"'))
                if concept == "name" and role.startswith(":op"):
                    name_words.append(constants[-1])
    if not all(word.lower() in sentence.lower() for word in name_words):
        return "graphs that misspell a name"
    if not numbers(sentence) <= numbers(" ".join(constants)):
        return "graphs that lack a numeral"
    if NEGATION.search(sentence) and not has_polarity:
        return "graphs that lack a negation"
    return None


def numbers(text: str) -> set[str]:
    """Return the significant digits of each numeral, so that "1.5 million" agrees with 1500000."""
    return {re.sub("[.,]", "", numeral).strip("0") for numeral in NUMERAL.findall(text)} - {""}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("sources", nargs="*", metavar="SOURCE")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        examples = (example for source in options.sources for example in open_source(source))
        held_out = {sentence_key(example.sentence) for example in examples if example.split != "train"}
        write_graphs((example.target for example in read(options.checkout, held_out)), options.output)
    except InputError as error:
        sys.exit(f"hyphen.py: {error}")


if __name__ == "__main__":
    main()
