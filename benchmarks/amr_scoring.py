"""Smatch against the smatch and smatchpp packages, on one core, from two files to pooled counts.

The Bio pairs are gold graphs against copies with a quarter of their labels changed.
"""

import argparse
import random
import tempfile
from pathlib import Path

import penman
from measuring import Work, measure, report, use_one_core
from penman.types import Node

from fairseq_amr.corpora.sources import open_source

_BIO_PAIRS = 200
_CHANGED_SHARE = 0.25


def ours(gold: Path, predicted: Path) -> Work:

    from fairseq_amr.scoring.counts import Counts
    from fairseq_amr.scoring.rules import Rules
    from fairseq_amr.scoring.smatch.pairing import read_paired
    from fairseq_amr.scoring.smatch.scorer import Scorer

    def work() -> float:
        references, parses = read_paired(gold, predicted)
        scorer = Scorer(references, Rules())
        scorer.check(parses)
        return sum(scorer.count("smatch", parses), Counts()).f1

    return work


def smatch_package(gold: Path, predicted: Path) -> Work:
    import smatch

    def work() -> float:
        with predicted.open() as first, gold.open() as second:
            return next(smatch.score_amr_pairs(first, second))[2]

    return work


def smatchpp_package(gold: Path, predicted: Path, solver: str) -> Work:
    from smatchpp import Smatchpp, data_helpers, solvers
    from smatchpp.formalism.generic.tools import GenericStandardizer

    scorer = Smatchpp(alignmentsolver=solvers.get_solver(solver), graph_standardizer=GenericStandardizer())
    scorer.process_pair("(a / and)", "(o / or)")  # Its solver loads on first use.

    def work() -> float:
        files = (data_helpers.read_graphstrings_from_file(str(path)) for path in (predicted, gold))
        return scorer.score_corpus(*files)[0]["main"]["F1"]["result"] / 100

    return work


def write_bio_pairs(gold: Path, predicted: Path) -> None:
    trees = [example.target for example in open_source("bio") if example.split == "dev"][:_BIO_PAIRS]
    branches = [branch for tree in trees for _, own in tree.nodes() for branch in own]
    concepts = [target for role, target in branches if role == "/"]
    roles = [role for role, _ in branches if role != "/"]
    rng = random.Random(0)

    def maybe_one_of(labels: list[str], own: str) -> str:
        return rng.choice(labels) if rng.random() < _CHANGED_SHARE else own

    def changed(node: Node) -> Node:
        variable, ((_, concept), *edges) = node
        edges = [
            (maybe_one_of(roles, role), changed(to) if isinstance(to, tuple) else to) for role, to in edges
        ]
        return variable, [("/", maybe_one_of(concepts, concept)), *edges]

    gold.write_text("".join(f"{penman.format(tree.node)}\n\n" for tree in trees))
    predicted.write_text("".join(f"{penman.format(changed(tree.node))}\n\n" for tree in trees))


def compare(title: str, *files: Path) -> None:
    baselines = {
        "smatch": measure(smatch_package, *files, processor=True),
        "smatchpp, integer program": measure(smatchpp_package, *files, "ilp", processor=True),
        "smatchpp, hill-climbing": measure(smatchpp_package, *files, "hillclimber", processor=True),
    }
    report(title, measure(ours, *files, processor=True), baselines, lambda f1: f"F1 {100 * f1:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("predicted", type=Path)
    args = parser.parse_args()
    use_one_core()
    compare(f"{args.predicted.name} against {args.gold.name}", args.gold, args.predicted)
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "gold.amr"), Path(folder, "changed.amr")
        write_bio_pairs(*files)
        compare(f"{_BIO_PAIRS} Bio graphs", *files)


if __name__ == "__main__":
    main()
