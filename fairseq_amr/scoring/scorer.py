"""One set of scoring options, applied to paired AMR graphs."""

import logging
from collections.abc import Sequence
from importlib.metadata import version

import penman
from penman.types import Node
from tqdm import tqdm

from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.errors import InputError
from fairseq_amr.scoring import bootstrap, metrics, official
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.parallel import Workers
from fairseq_amr.scoring.smatch import Match, checked_triples
from fairseq_amr.scoring.triples import Triples, triples_of
from fairseq_amr.version import __version__

logger = logging.getLogger(__name__)


_MOST_PAIRS_NAMED = 10


class Scorer:
    def __init__(self, official: bool = False, wiki: bool = True) -> None:
        self._official, self._wiki = official, wiki
        self._workers = Workers()
        self._cut_short = 0

    @property
    def signature(self) -> str:
        """Scores are comparable when their signatures agree. It is final once everything is counted."""
        matcher = f"smatch-{version('smatch')}" if self._official else "exact"
        matcher += f"|unproven:{self._cut_short}" if self._cut_short else ""
        wiki = "yes" if self._wiki else "no"
        return f"scorer:{matcher}|wiki:{wiki}|{bootstrap.SIGNATURE}|version:{__version__}"

    def check_sizes(self, gold: Sequence[Entry], predicted: Sequence[Entry]) -> None:
        """Refuse an oversized graph before any time is spent on the others."""
        for pair in zip(gold, predicted, strict=True):
            sizes = [len(checked_triples(entry.tree, entry.where).concepts) for entry in pair]
            if self._official:
                larger = pair[sizes.index(max(sizes))]
                official.check_sizes(sizes[0], sizes[1], larger.where)

    def count(self, metric: str, gold: Sequence[Entry], predicted: Sequence[Entry]) -> list[Counts]:
        """The counts of each sentence."""
        pairs = zip(gold, predicted, strict=True)
        if self._official:
            lines = ((metric, *map(self._line, pair), *(entry.where for entry in pair)) for pair in pairs)
            results = self._workers.map(_official_match, lines)
        else:
            results = self._workers.map(
                metrics.count, ((metric, *map(self._triples, pair)) for pair in pairs)
            )
        matches = list(tqdm(results, desc=metric, total=len(gold), delay=2, leave=False, disable=None))
        self._report_unproven(metric, matches, predicted)
        return [match.counts for match in matches]

    def _triples(self, entry: Entry) -> Triples:
        return triples_of(self._tree(entry))

    def _line(self, entry: Entry) -> str:
        return official.one_line(self._tree(entry))

    def _tree(self, entry: Entry) -> penman.Tree:
        return entry.tree if self._wiki else penman.Tree(_without_wiki(entry.tree.node))

    def _report_unproven(self, metric: str, matches: Sequence[Match], predicted: Sequence[Entry]) -> None:
        unproven = [(entry, match) for entry, match in zip(predicted, matches, strict=True) if match.unproven]
        for entry, match in unproven[:_MOST_PAIRS_NAMED]:
            logger.warning("warning: %s: %s is a lower bound: %s", entry.where, metric, match.bounds)
        if len(unproven) > 1:
            message = "warning: %s is unproven for %d of %d graphs, and up to %d more triples may match"
            logger.warning(message, metric, len(unproven), len(matches), sum(m.unproven for m in matches))
        # The limits of unlabeled count work, not time, so they are part of its definition.
        self._cut_short += len(unproven) if metric != "unlabeled" else 0


def _official_match(metric: str, gold: str, predicted: str, gold_at: str, predicted_at: str) -> Match:
    try:
        return Match(official.count(metric, gold, predicted))
    except InputError as error:
        raise InputError(f"{metric} against {gold_at}: {error}", predicted_at) from error


def _without_wiki(node: Node) -> Node:
    """A node under :wiki is a parser's mistake, not a link, and stays."""
    variable, branches = node
    return variable, [
        (role, _without_wiki(target) if isinstance(target, tuple) else target)
        for role, target in branches
        if isinstance(target, tuple) or role.lower() != ":wiki"
    ]
