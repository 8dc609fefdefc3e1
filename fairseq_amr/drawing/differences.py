"""The parts of a gold and a predicted graph that the scorer leaves unmatched."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cache

import penman

from fairseq_amr.drawing.amr import TOP, Branch
from fairseq_amr.drawing.ucca import Arc
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch.matching import EXACT, match
from fairseq_amr.scoring.smatch.triples import triples_of
from fairseq_amr.scoring.ucca.edges import Items, ScoredEdges, scored_edges
from fairseq_amr.ucca.graph import PUNCTUATION, Graph


def amr_differences(gold: penman.Tree, predicted: penman.Tree) -> tuple[set[Branch], set[Branch], Counts]:
    """Return the unmatched branches of the gold and predicted graphs, and the counts of triples."""
    ours, theirs = triples_of(gold), triples_of(predicted)
    partners = match(ours, theirs, EXACT).partners
    # A predicted node takes its gold partner's number, or one that no gold node has.
    renumbered = {node: partners.get(node, -1 - node) for node in theirs.concepts}
    sides = (
        dict(_triples(gold, {node: node for node in ours.concepts})),
        dict(_triples(predicted, renumbered)),
    )
    shared = set(sides[0].values()) & set(sides[1].values())
    missed, extra = ({branch for branch, triple in side.items() if triple not in shared} for side in sides)
    return missed, extra, Counts(len(shared), len(theirs), len(ours))


def _triples(tree: penman.Tree, renumbered: Mapping[int, int]) -> Iterator[tuple[Branch, Hashable]]:
    """Yield each branch with its triple, normalised by the scorer's own rules."""
    numbers = {variable: renumbered[node] for node, (variable, _) in enumerate(tree.nodes())}
    yield TOP, ("top", renumbered[0])
    for variable, branches in tree.nodes():
        for index, (role, target) in enumerate(branches):
            name = target[0] if isinstance(target, tuple) else target
            if role != "/" and name in numbers:
                ((source, role, end),) = triples_of(penman.Tree(("a", [(role, ("b", []))]))).edges
                ends = numbers[variable], numbers[name]
                yield (variable, index), ("edge", ends[source], role, ends[end])
            else:
                alone = triples_of(penman.Tree((variable, [(role, name)])))
                yield (variable, index), (numbers[variable], alone.concepts.get(0), alone.attributes)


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
