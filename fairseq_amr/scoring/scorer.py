"""One set of scoring options, applied to paired AMR graphs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import penman
from penman.types import Node
from tqdm import tqdm

from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.errors import InputError
from fairseq_amr.scoring import bootstrap, metrics, official
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch import Match, checked_triples
from fairseq_amr.scoring.triples import triples_of
from fairseq_amr.version import __version__

logger = logging.getLogger(__name__)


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

    def check_sizes(self, gold: Sequence[Entry], predicted: Sequence[Entry]) -> None:
        """Refuse an oversized graph before any time is spent on the others."""
        for pair in zip(gold, predicted, strict=True):
            sizes = [len(checked_triples(entry.tree, entry.where).concepts) for entry in pair]
            if self.official:
                larger = pair[sizes.index(max(sizes))]
                official.check_sizes(sizes[0], sizes[1], larger.where)

    def count(self, metric: str, gold: Sequence[Entry], predicted: Sequence[Entry]) -> list[Counts]:
        """The counts of each sentence."""
        pairs = zip(gold, predicted, strict=True)
        with tqdm(pairs, desc=metric, total=len(gold), delay=2, leave=False, disable=None) as progress:
            matches = [self._match(metric, *pair) for pair in progress]
        _warn_if_unproven(metric, matches, predicted)
        return [match.counts for match in matches]

    def _match(self, metric: str, gold: Entry, predicted: Entry) -> Match:
        trees = [
            entry.tree if self.wiki else penman.Tree(_without_wiki(entry.tree.node))
            for entry in (gold, predicted)
        ]
        try:
            if self.official:
                return Match(official.count(metric, *trees))
            return metrics.count(metric, *map(triples_of, trees))
        except InputError as error:
            raise InputError(f"{metric} against {gold.where}: {error}", predicted.where) from error


def _warn_if_unproven(metric: str, matches: Sequence[Match], predicted: Sequence[Entry]) -> None:
    places = [entry.where for entry, match in zip(predicted, matches, strict=True) if match.unproven]
    if places:
        logger.warning(
            "warning: %s: %s is a lower bound: the best match is unproven for %d of %d graphs, "
            "and up to %d more triples may match",
            places[0],
            metric,
            len(places),
            len(matches),
            sum(match.unproven for match in matches),
        )


def _without_wiki(node: Node) -> Node:
    """A node under :wiki is a parser's mistake, not a link, and stays."""
    variable, branches = node
    return variable, [
        (role, _without_wiki(target) if isinstance(target, tuple) else target)
        for role, target in branches
        if isinstance(target, tuple) or role.lower() != ":wiki"
    ]
