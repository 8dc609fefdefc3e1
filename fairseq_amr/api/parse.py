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
    """``str()`` gives the graph as PENMAN, or as a line of MRP. A notebook shows its picture.

    ``start`` is where the sentence stands in the text of ``parse_text``, and 0 otherwise.
    ``token_spans`` count from the start of the sentence.
    ``warnings`` names the checks that found an AMR graph to differ from its sentence:
    any of ``negation``, ``number``, ``name`` and ``concept``.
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
