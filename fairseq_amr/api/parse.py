"""What the parser gives for one sentence."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import penman
from penman.models import amr

from fairseq_amr.amr.penman_io import metadata_of
from fairseq_amr.api.networks import network_of
from fairseq_amr.extraction.records import Event, Extraction, Node
from fairseq_amr.ucca.formats.mrp_reader import parse_mrp
from fairseq_amr.ucca.graph import Graph as UccaGraph

if TYPE_CHECKING:
    import networkx

    from fairseq_amr.runtime.parser import Result


@dataclass(frozen=True, kw_only=True)
class Parse:
    """One parsed sentence. ``str()`` gives its graph as PENMAN or MRP, and a notebook shows its picture.

    Attributes:
        graph: A ``penman.Graph`` or a ``UccaGraph``.
        nodes, events: Each ``Node``, and each ``Event`` in the sentence's order. A failed parse has none.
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
    _language: str = field(default="en", repr=False)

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

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self._extraction.nodes

    @property
    def events(self) -> tuple[Event, ...]:
        return self._extraction.events

    def to_dict(self) -> dict[str, Any]:
        """Return the parse as plain data, as ``parse -o FILE.jsonl`` writes it. ``graph`` is its ``str()``.

        >>> Parser().parse("The boy sleeps.").to_dict()["events"][0]["arguments"][0]["text"]
        'The boy'
        """
        keys = "sentence", "start", "end", "confidence", "repaired", "failed"
        return {key: getattr(self, key) for key in keys} | {
            "warnings": list(self.warnings),
            "graph": str(self),
            "nodes": [_plain(asdict(node)) for node in self.nodes],
            "events": [_plain(asdict(event)) for event in self.events],
        }

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Return the graph as a ``networkx.MultiDiGraph`` over the ids of ``nodes``.

        A node has ``concept``, its constants by role and, if it has words, ``text``, ``start`` and ``end``.
        An edge has ``role`` and ``remote``, as in ``Argument``. Inverse roles are turned round.

        Raises:
            ImportError: networkx is not installed.

        >>> list(Parser().parse("The boy sleeps.").to_networkx().edges(data="role"))
        [('s', 'b', 'ARG0')]
        """
        return network_of(self._extraction, self.sentence, self.start)

    @cached_property
    def _extraction(self) -> Extraction:
        # The aligner's tables take a moment to build.
        from fairseq_amr.extraction.amr_events import extract_amr
        from fairseq_amr.extraction.ucca_events import extract_ucca

        if self.failed:
            return Extraction()
        if isinstance(self.graph, UccaGraph):
            return extract_ucca(self.graph, self.start, self._language)
        return extract_amr(penman.parse(self._written), self.sentence, self.start, self.token_spans)

    def _repr_svg_(self) -> str:
        from fairseq_amr.drawing import graph_svg

        return graph_svg(self.graph)


def parse_of(result: "Result", sentence: str, start: int) -> Parse:
    fields = result._asdict()
    written, language = fields.pop("written"), fields.pop("language")
    return Parse(sentence=sentence, start=start, _written=written, _language=language, **fields)


def _plain(value: Any) -> Any:
    """Turn tuples into lists, which pandas needs in order to unnest them."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    return [_plain(inner) for inner in value] if isinstance(value, tuple) else value
