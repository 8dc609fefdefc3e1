"""Count what a conversion between formats loses."""

from collections import Counter
from collections.abc import Iterable, Iterator

from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.graph_to_tree.conversion import OUT_OF_A_DISCONTINUOUS_UNIT, to_tree


class Losses:
    def __init__(self, format: str, lossless: bool = False) -> None:
        self._format, self._lossless = format, lossless
        self._left_out: Counter[str] = Counter()
        self._moves: Counter[int] = Counter()

    def counting(self, graphs: Iterable[Graph]) -> Iterator[Graph]:
        for graph in graphs:
            if self._format != "xml":
                self._left_out["tokens' features"] += sum("pos" in token.features for token in graph.tokens)
            if self._format != "mrp":
                self._left_out["sentences' own spacing"] += graph.text not in (None, " ".join(graph.words))
            if self._format == "tree":
                self._count_for_tree(graph)
            yield graph

    def report(self) -> Iterator[str]:
        if left_out := +self._left_out:
            yield "left out: " + ", ".join(f"{count:,} {name}" for name, count in left_out.items())
        if self._moves:
            moves = sorted(self._moves.items(), key=lambda move: move[0] or float("inf"))
            yield "moves that closed gaps: " + ", ".join(
                f"{move_name(kind)}: {count:,}" for kind, count in moves
            )

    def _count_for_tree(self, graph: Graph) -> None:
        to_tree(graph, self._moves, self._lossless)
        self._left_out["paragraph breaks"] += max(len({token.paragraph for token in graph.tokens}) - 1, 0)
        for unit in graph.units.values():
            self._left_out["remote edges"] += sum(edge.remote for edge in unit.edges)
            self._left_out["implicit units"] += unit.implicit
            self._left_out["linkage units"] += unit.is_linkage
            self._left_out["further categories"] += sum(len(e.categories) - 1 for e in unit.primary_edges)


def move_name(kind: int) -> str:
    return "discontinuous" if kind == OUT_OF_A_DISCONTINUOUS_UNIT else f"ancestor {kind}"
