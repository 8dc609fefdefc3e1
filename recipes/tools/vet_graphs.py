"""Keep the graphs that pass the checks against their sentences, once for each sentence.

It writes two files to a folder: tidy.amr has the longer sentences that are written as in print, and
other.amr has the rest. Wiki links are dropped, because those of a parser are guesses.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

import penman

from fairseq_amr.amr.alignment.mentions import SENSE
from fairseq_amr.amr.checks import failed_checks
from fairseq_amr.amr.penman_io import format_graph
from fairseq_amr.amr.wiki import without_links
from fairseq_amr.corpora.example import Example
from fairseq_amr.corpora.sources import open_sentences, open_source
from fairseq_amr.errors import InputError
from fairseq_amr.files import open_output
from fairseq_amr.text.words import sentence_key

PRINTED = re.compile(r"""["“]?[A-Z0-9].*\w[.?!]["”]?""")
INFORMAL = re.compile(r"[.?!,]{2}|[a-z][.,?!][A-Za-z]|\b(?:i|u|ur|lol)\b|[A-Z]{2,} [A-Z]{2,}|[.?!] [a-z]| :")
TIDY_WORDS = 12


def is_tidy(sentence: str) -> bool:
    is_long = len(sentence.split()) >= TIDY_WORDS
    return is_long and bool(PRINTED.fullmatch(sentence)) and not INFORMAL.search(sentence)


def is_garbled(graph: penman.Tree) -> bool:
    """Detect faults of published parsers: stray spaces in names, repeated roles and misplaced operands."""
    for _, ((_, concept), *branches) in graph.nodes():
        roles = [role for role, _ in branches if re.fullmatch(r":(?:ARG|op|snt)[0-9]+", role)]
        leaves = [(role, target) for role, target in branches if isinstance(target, str)]
        if len(set(roles)) < len(roles) or len(set(leaves)) < len(leaves):
            return True
        if any(re.search(r'^" | "$|^""$', target) for _, target in leaves):
            return True
        if ":name" in dict(leaves) or (SENSE.search(concept) and ":op1" in roles):
            return True
    return False


def annotators_order(role: str) -> int:
    """Some corpora are sorted by role. A model learns faster if all its graphs are laid out alike."""
    if role in (":li", ":polarity", ":mode", ":quant", ":name"):
        return 0
    return 1 if re.fullmatch(r":(?:ARG|op|snt)[0-9]+|:unit", role) else 2


def reordered(graph: penman.Tree) -> bool:
    """Sort the branches in place, and say whether each variable is still defined before it is used."""
    for _, branches in graph.nodes():
        branches[1:] = sorted(branches[1:], key=lambda branch: annotators_order(branch[0]))
    later = {variable for variable, _ in graph.nodes()[1:]}
    for _, (role, target) in graph.walk():
        if isinstance(target, tuple):
            later.remove(target[0])
        elif role != "/" and target in later:
            return False
    return True


def vetted(
    examples: Iterable[Example], held_out: Container[str], reorder: bool, counts: Counter[str]
) -> Iterator[penman.Tree]:
    """Yield the graphs that pass. Add to ``counts`` how many did, and how many each reason left out."""
    seen = set()
    for example in examples:
        key, graph = sentence_key(example.sentence), example.target
        if example.split != "train" or key in held_out:
            reason = "held out"
        elif key in seen:
            reason = "repeated"
        elif "status" in graph.metadata or is_garbled(graph):
            reason = "ill formed"
        elif reorder and not reordered(graph):
            reason = "tangled"
        else:
            reason, *_ = *failed_checks(graph, example.sentence), "kept"
        counts[reason] += 1
        if reason == "kept":
            seen.add(key)
            yield penman.Tree(without_links(graph).node, {"snt": example.sentence})


def held_out_keys(corpora: Iterable[str], texts: Iterable[str]) -> set[str]:
    examples = [example for source in corpora for example in open_source(source) if example.split != "train"]
    examples += (example for source in texts for example in open_sentences(source))
    return {sentence_key(example.sentence) for example in examples}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="of two graphs, the earlier is kept")
    parser.add_argument("--gold", action="append", default=[], help="leave out its dev and test sentences")
    parser.add_argument("--held-out", action="append", default=[], help="leave out all its sentences")
    parser.add_argument("--reorder", action="store_true", help="put names first, then arguments")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    args = parser.parse_args()
    examples = (example for source in args.sources for example in open_source(source))
    counts: Counter[str] = Counter()
    with open_output(args.output / "tidy.amr") as tidy, open_output(args.output / "other.amr") as other:
        for graph in vetted(examples, held_out_keys(args.gold, args.held_out), args.reorder, counts):
            (tidy if is_tidy(graph.metadata["snt"]) else other).write(format_graph(graph))
    kept = counts.pop("kept", 0)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
    print(f"kept {kept:,} graphs; left out: {reasons or 'nothing'}", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
