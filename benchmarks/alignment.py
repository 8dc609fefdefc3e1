"""Precision, recall and F1 of alignments on graphs with ISI's marks, beside a string-match baseline.

An item is a pair of one place in a graph and one token. "nodes" counts concepts and constants; "all" adds
roles and re-entrancies. Items are pooled over the file.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import penman
from penman.types import Node

from fairseq_amr.amr.alignment.marks import aligned
from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.files import read_lines
from fairseq_amr.scoring.counts import Counts, overlap

MARK = re.compile(r"~e\.([0-9,]+)$")


def string_match(tree: penman.Tree, tokens: Sequence[str], letters: int | None = None) -> penman.Tree:
    """Ignoring case and senses, the n-th use of a word takes its n-th token, or else its last."""
    variables = {variable for variable, _ in tree.nodes()}
    uses: Counter[str] = Counter()

    def marked(role: str, label: str) -> str:
        word = re.sub(r"-[0-9]+$", "", label).lower() if role == "/" else label.strip('"').lower()
        word = word[:letters]
        places = [index for index, token in enumerate(tokens) if token.lower()[:letters] == word]
        if not places or role == ":wiki" or (role != "/" and label in variables):
            return label
        uses[word] += 1
        return f"{label}~e.{places[min(uses[word], len(places)) - 1]}"

    def built(node: Node) -> Node:
        return node[0], [
            (role, built(to) if isinstance(to, tuple) else marked(role, to)) for role, to in node[1]
        ]

    return penman.Tree(built(tree.node))


def prefix_match(tree: penman.Tree, tokens: Sequence[str]) -> penman.Tree:
    return string_match(tree, tokens, letters=4)


def items(tree: penman.Tree, scope: str) -> Iterator[tuple[tuple[int, ...], int, str]]:
    variables = {variable for variable, _ in tree.nodes()}
    for path, (role, target) in tree.walk():
        for side, label in enumerate((role, target)):
            if isinstance(label, str) and (mark := MARK.search(label)):
                is_node = side == 1 and (role == "/" or label[: mark.start()] not in variables)
                if is_node or scope == "all":
                    yield from ((path, side, token) for token in mark[1].split(","))


def measure(path: Path) -> dict[tuple[str, str], Counts]:
    totals: dict[tuple[str, str], Counts] = {}
    references = penman.iterparse([line for _, line in read_lines(path)])
    for entry, reference in zip(read_graphs(path), references, strict=True):
        tokens = entry.tree.metadata["tok"].split()
        for method in (string_match, prefix_match, aligned):
            tree = method(entry.tree, tokens)
            for scope in ("nodes", "all"):
                counts = overlap(list(items(reference, scope)), list(items(tree, scope)))
                totals[scope, method.__name__] = totals.get((scope, method.__name__), Counts()) + counts
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="graphs with ~e.N marks under ::tok lines")
    for path in parser.parse_args().files:
        print(f"{path.name}\n{'counted':8}{'method':14}{'items':>7}{'P':>7}{'R':>7}{'F1':>7}")
        for (scope, method), counts in measure(path).items():
            scores = "".join(f"{100 * ratio:7.1f}" for ratio in (counts.precision, counts.recall, counts.f1))
            print(f"{scope:8}{method:14}{counts.gold:7}{scores}")


if __name__ == "__main__":
    main()
