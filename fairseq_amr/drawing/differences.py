"""The parts of a gold and a predicted graph that the scorer leaves unmatched."""

from functools import cache

import penman

from fairseq_amr.drawing.ucca import Arc
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch.differences import differences
from fairseq_amr.scoring.smatch.matching import EXACT, match
from fairseq_amr.scoring.smatch.triples import Branch, triples_of
from fairseq_amr.scoring.ucca.edges import Items, ScoredEdges, scored_edges
from fairseq_amr.ucca.graph import PUNCTUATION, Graph


def amr_differences(gold: penman.Tree, predicted: penman.Tree) -> tuple[set[Branch], set[Branch], Counts]:
    """Return the unmatched branches of the gold and predicted graphs, and the counts of triples."""
    found = differences(gold, predicted, match(triples_of(gold), triples_of(predicted), EXACT).partners)
    return set(found.missed), set(found.extra), found.counts


def ucca_differences(gold: Graph, predicted: Graph) -> tuple[set[Arc], set[Arc]]:
    """Return each graph's unmatched edges, traced by their yields because the scorer rewrites graphs."""
    ours, theirs, lifted = scored_edges(gold, predicted)
    return _unmatched(gold, ours, theirs, lifted), _unmatched(predicted, theirs, ours, lifted)


def _unmatched(graph: Graph, ours: ScoredEdges, theirs: ScoredEdges, lifted: int) -> set[Arc]:
    def core(words: int) -> int:
        """Drop the function words that were moved to the root, unless no other word is left."""
        return words & ~lifted or words

    def wrong(items: Items, others: Items) -> set[int]:
        unmatched = (words for words, names in items.items() if not names & others.get(words, set()))
        return {core(words) for words in unmatched if isinstance(words, int)}

    @cache
    def words_below(id: int) -> int:
        unit = graph.units[id]
        own = sum(ours.token_bits[position] for position in unit.tokens)
        return own + sum(words_below(edge.child) for edge in unit.primary_edges)

    primary, remote = wrong(ours.primary, theirs.primary), wrong(ours.remote, theirs.remote)
    return {
        (parent, edge)
        for parent, edge in graph.edges()
        if not (graph.units[parent].is_linkage or graph.units[edge.child].implicit)
        and edge.category != PUNCTUATION
        and core(words_below(edge.child)) in (remote if edge.remote else primary)
    }
