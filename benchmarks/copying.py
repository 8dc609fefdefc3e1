"""The share of a parser's names and numbers that occur in the sentence or in the gold graph.

A name is the words of one name node, and must occur whole, in the same case, and not inside a longer word;
spaces and markup are ignored. A number is any other numeric constant, and must occur as a whole number;
thousands separators are ignored. Nothing here is shared with the code that copies them.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator

import penman

from fairseq_amr.scoring.smatch.pairing import read_paired

NUMBER = re.compile(r"-?[0-9]+(?:[.:][0-9]+)*")


def values(tree: penman.Tree) -> Iterator[tuple[str, str]]:
    variables = {variable for variable, _ in tree.nodes()}
    for _, ((_, concept), *edges) in tree.nodes():
        constants = [
            (role, re.sub(r'^"|"$|\\(.)', r"\1", target))
            for role, target in edges
            if isinstance(target, str) and target not in variables and role != ":wiki"
        ]
        if concept != "name":
            yield from (("numbers", text) for _, text in constants if NUMBER.fullmatch(text))
        elif name := " ".join(text for role, text in constants if role.startswith(":op")):
            yield "names", name


def occurs(kind: str, text: str, sentence: str) -> bool:
    sentence = re.sub(r"</?[a-z][^<>]*>", " ", sentence)
    if kind == "numbers":
        numbers = NUMBER.findall(f"{sentence} {re.sub(r'(?<=[0-9]),(?=[0-9]{3})', '', sentence)}")
        return text in numbers or f"-{text}" in numbers
    letters = r"\s*".join(map(re.escape, text.replace(" ", "")))
    return re.search(rf"(?<![^\W_]){letters}(?![^\W_])", sentence) is not None


def tally(gold: penman.Tree, predicted: penman.Tree, sentence: str) -> Counter[tuple[str, bool]]:
    expected = set(values(gold))
    return Counter(
        (kind, (kind, text) in expected or occurs(kind, text, sentence)) for kind, text in values(predicted)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", help="graphs with their sentences")
    parser.add_argument("predicted")
    args = parser.parse_args()
    counts: Counter[tuple[str, bool]] = Counter()
    in_gold: Counter[str] = Counter()
    for gold, predicted in zip(*read_paired(args.gold, args.predicted), strict=True):
        if gold.sentence is None:
            parser.error(f"{gold.where}: this graph has no sentence")
        counts += tally(gold.tree, predicted.tree, gold.sentence)
        in_gold.update(kind for kind, _ in values(gold.tree))
    print(f"{'':8}{'in gold':>8}{'output':>8}{'found':>8}{'share':>8}")
    for row, kinds in {"names": ["names"], "numbers": ["numbers"], "both": ["names", "numbers"]}.items():
        found, missing = (sum(counts[kind, verdict] for kind in kinds) for verdict in (True, False))
        share = f"{found / (found + missing):.1%}" if found + missing else "-"
        print(f"{row:8}{sum(in_gold[kind] for kind in kinds):8}{found + missing:8}{found:8}{share:>8}")


if __name__ == "__main__":
    main()
