"""One set of scoring options, applied to paired AMR graphs."""

import logging
from collections.abc import Callable, Sequence
from importlib.metadata import version

import penman
from tqdm import tqdm

from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.amr.wiki import have_links, without_links
from fairseq_amr.errors import InputError
from fairseq_amr.scoring import bootstrap
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.parallel import Workers
from fairseq_amr.scoring.rules import Rules
from fairseq_amr.scoring.smatch import amr_evaluation, metrics, official
from fairseq_amr.scoring.smatch.matching import Match, checked_triples
from fairseq_amr.scoring.smatch.triples import Triples, triples_of
from fairseq_amr.version import __version__

logger = logging.getLogger(__name__)


_MOST_PAIRS_NAMED = 10


class Scorer:
    """Scores systems against ``gold``. Links are left out if it has none, since none could be right."""

    def __init__(self, gold: Sequence[Entry], rules: Rules) -> None:
        self._gold, self._rules = gold, rules
        self._wiki = rules.wiki and have_links(entry.tree for entry in gold)
        self._workers = Workers()
        self._cut_short = 0

    @property
    def name(self) -> str:
        if self._rules.amr_evaluation:
            return "amr-evaluation"
        return f"smatch-{version('smatch')}" if self._rules.official else "exact"

    @property
    def signature(self) -> str:
        """The options behind a score, which comparable scores share. It is final after counting."""
        matcher = self.name + (f"|unproven:{self._cut_short}" if self._cut_short else "")
        wiki = "yes" if self._wiki else "no"
        return f"scorer:{matcher}|wiki:{wiki}|{bootstrap.SIGNATURE}|version:{__version__}"

    @property
    def is_exact(self) -> bool:
        return not (self._rules.official or self._rules.amr_evaluation)

    def check(self, predicted: Sequence[Entry]) -> None:
        """Refuse an oversized graph before any time is spent on the others, and warn of unscored links."""
        for pair in zip(self._gold, predicted, strict=True):
            sizes = [len(checked_triples(entry.tree, entry.where).concepts) for entry in pair]
            if not self.is_exact:
                larger = pair[sizes.index(max(sizes))]
                flag = "--official" if self._rules.official else "--amr-evaluation"
                official.check_sizes(sizes[0], sizes[1], flag, larger.where)
        if self._rules.wiki and not self._wiki and have_links(entry.tree for entry in predicted):
            logger.warning("the gold graphs have no :wiki, so the predicted links are left out")

    def as_scored(self, tree: penman.Tree) -> penman.Tree:
        """Return the graph, without its links unless they count."""
        return tree if self._wiki else without_links(tree)

    def count(self, metric: str, predicted: Sequence[Entry]) -> list[Counts]:
        """Return the counts of each sentence."""
        return [match.counts for match in self.matches(metric, predicted)]

    def matches(self, metric: str, predicted: Sequence[Entry]) -> list[Match]:
        """Return the match of each sentence. Only the exact scorer gives its ``partners``."""
        pairs = zip(self._gold, predicted, strict=True)
        if not self.is_exact:
            count = official.count if self._rules.official else amr_evaluation.count
            lines = (
                (count, metric, *map(self._line, pair), *(entry.where for entry in pair)) for pair in pairs
            )
            results = self._workers.map(_searched_match, lines)
        else:
            results = self._workers.map(
                metrics.count, ((metric, *map(self._triples, pair)) for pair in pairs)
            )
        matches = list(tqdm(results, desc=metric, total=len(predicted), delay=2, leave=False, disable=None))
        self._report_unproven(metric, matches, predicted)
        return matches

    def _triples(self, entry: Entry) -> Triples:
        return triples_of(self.as_scored(entry.tree))

    def _line(self, entry: Entry) -> str:
        return official.one_line(self.as_scored(entry.tree))

    def _report_unproven(self, metric: str, matches: Sequence[Match], predicted: Sequence[Entry]) -> None:
        unproven = [(entry, match) for entry, match in zip(predicted, matches, strict=True) if match.unproven]
        for entry, match in unproven[:_MOST_PAIRS_NAMED]:
            logger.warning("warning: %s: %s is a lower bound: %s", entry.where, metric, match.bounds)
        if len(unproven) > 1:
            message = "warning: %s is unproven for %d of %d graphs, and up to %d more triples may match"
            logger.warning(message, metric, len(unproven), len(matches), sum(m.unproven for m in matches))
        # The limits of unlabeled are on work, not time, so they are part of its definition.
        self._cut_short += len(unproven) if metric != "unlabeled" else 0


def _searched_match(
    count: Callable[[str, str, str], Counts],
    metric: str,
    gold: str,
    predicted: str,
    gold_at: str,
    predicted_at: str,
) -> Match:
    try:
        return Match(count(metric, gold, predicted))
    except InputError as error:
        raise InputError(f"{metric} against {gold_at}: {error}", predicted_at) from error
