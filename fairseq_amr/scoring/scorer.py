"""One set of scoring options, applied to paired AMR graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import penman
from penman.types import Node
from tqdm import tqdm

from fairseq_amr import __version__
from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.errors import InputError
from fairseq_amr.scoring import bootstrap, metrics, official
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.triples import triples_of


@dataclass(frozen=True)
class Scorer:
    official: bool = False
    wiki: bool = True

    @property
    def signature(self) -> str:
        """Scores are comparable when their signatures agree."""
        matcher = f"smatch-{version('smatch')}" if self.official else "exact"
        wiki = "yes" if self.wiki else "no"
        return f"scorer:{matcher}|wiki:{wiki}|{bootstrap.SIGNATURE}|version:{__version__}"

    def count(self, metric: str, gold: Sequence[Entry], predicted: Sequence[Entry]) -> list[Counts]:
        """The counts of each sentence."""
        pairs = zip(gold, predicted, strict=True)
        with tqdm(pairs, desc=metric, total=len(gold), delay=2, leave=False, disable=None) as progress:
            return [self._count_pair(metric, *pair) for pair in progress]

    def _count_pair(self, metric: str, gold: Entry, predicted: Entry) -> Counts:
        trees = [
            entry.tree if self.wiki else penman.Tree(_without_wiki(entry.tree.node))
            for entry in (gold, predicted)
        ]
        try:
            if self.official:
                return official.count(metric, *trees)
            return metrics.count(metric, *map(triples_of, trees))
        except InputError as error:
            raise InputError(f"{metric} against {gold.where}: {error}", predicted.where) from error


def _without_wiki(node: Node) -> Node:
    """A node under :wiki is a parser's mistake, not a link, and stays."""
    variable, branches = node
    return variable, [
        (role, _without_wiki(target) if isinstance(target, tuple) else target)
        for role, target in branches
        if isinstance(target, tuple) or role.lower() != ":wiki"
    ]
