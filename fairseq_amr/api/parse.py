"""What the parser gives for one sentence."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import penman
from penman.models import amr

from fairseq_amr.amr.penman_io import metadata_of
from fairseq_amr.ucca.formats.mrp_reader import parse_mrp
from fairseq_amr.ucca.graph import Graph as UccaGraph


@dataclass(frozen=True, kw_only=True)
class Parse:
    """One parsed sentence. ``str()`` gives its graph as PENMAN or MRP, and a notebook shows its picture.

    Attributes:
        graph: A ``penman.Graph`` or a ``UccaGraph``.
        sentence: The text, with line ends as spaces.
        start, end: The offsets of the sentence in the text given to ``parse_text``. Otherwise ``start`` is 0.
        token_spans: The start and end of each token in ``sentence``.
        confidence: The geometric mean probability of the output's subwords or labels, for ranking parses.
        repaired: Whether the model's output needed repair to become a graph.
        failed: Whether the graph is a placeholder for a sentence that was not parsed.
        warnings: The checks that an AMR graph fails: ``negation``, ``number``, ``name`` or ``concept``.

    >>> parse = Parser().parse("The boy sleeps.")
    >>> [instance.target for instance in parse.graph.instances()]
    ['sleep-01', 'boy']
    """

    sentence: str
    start: int
    token_spans: tuple[tuple[int, int], ...] = field(repr=False)
    confidence: float
    repaired: bool
    failed: bool
    warnings: tuple[str, ...] = ()
    _written: str = field(repr=False)

    def __str__(self) -> str:
        return self._written

    @property
    def end(self) -> int:
        return self.start + len(self.sentence)

    @cached_property
    def graph(self) -> penman.Graph | UccaGraph:
        if self._written.startswith("{"):
            return replace(next(parse_mrp([("the parse", self._written)])), confidence=self.confidence)
        # penman itself would take `::word` in the sentence for a field.
        tree = penman.parse(self._written)
        return penman.interpret(penman.Tree(tree.node, metadata_of(self._written)), amr.model)

    def _repr_svg_(self) -> str:
        from fairseq_amr.drawing import graph_svg

        return graph_svg(self.graph)
