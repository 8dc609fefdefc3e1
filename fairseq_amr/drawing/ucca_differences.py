"""The edges of two UCCA graphs that the SemEval-2019 scorer leaves unmatched."""

from functools import cache

from fairseq_amr.drawing.ucca import Arc
from fairseq_amr.scoring.ucca.edges import Items, ScoredEdges, scored_edges
from fairseq_amr.ucca.graph import PUNCTUATION, Graph


def ucca_differences(gold: Graph, predicted: Graph) -> tuple[set[Arc], set[Arc]]:
    """The scorer rewrites both graphs, so its items are traced back to the edges by the words below them."""
    ours, theirs, lifted = scored_edges(gold, predicted)
    return _unmatched(gold, ours, theirs, lifted), _unmatched(predicted, theirs, ours, lifted)


def _unmatched(graph: Graph, ours: ScoredEdges, theirs: ScoredEdges, lifted: int) -> set[Arc]:
    def core(words: int) -> int:
        """Function words that were moved to the root count only in units that hold nothing else."""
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
