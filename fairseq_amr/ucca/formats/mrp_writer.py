"""Writing MRP.

MRP has no place for linkage units, paragraphs or tokens that differ from the anchors. Where a graph has any,
they go in the keys ``linkages`` and ``tokens``, which other readers pass over.
"""

from fairseq_amr.mrp import TIME, Record, line_of
from fairseq_amr.ucca.formats.mrp_reader import Span, graph_of
from fairseq_amr.ucca.graph import Graph, Unit


def format_mrp(graph: Graph) -> str:
    text, spans = _text_and_spans(graph)
    units = {id: unit for id, unit in graph.units.items() if graph.is_tokenized and not unit.is_linkage}
    record: Record = {"id": graph.id, "flavor": 1, "framework": "ucca", "version": 1.1, "time": TIME}
    if graph.language:
        record["language"] = graph.language
    record["input"] = text
    record["tops"] = [graph.root - 1] if units else []
    record["nodes"] = [_node_record(id, unit, spans) for id, unit in units.items()]
    record["edges"] = _edge_records(units)
    if graph.failed:
        record["status"] = "failed"
    if linkages := {id: unit for id, unit in graph.units.items() if unit.is_linkage}:
        record["linkages"] = _edge_records(linkages)
    if graph_of(record, graph.where).tokens != graph.tokens:
        record["tokens"] = [
            {"from": start, "to": end, "punctuation": token.is_punctuation, "paragraph": token.paragraph}
            for token, (start, end) in zip(graph.tokens, spans, strict=True)
        ]
    return line_of(record)


def _text_and_spans(graph: Graph) -> tuple[str, list[Span]]:
    if graph.text is not None:
        return graph.text, [token.span for token in graph.tokens if token.span]
    spans, start = [], 0
    for word in graph.words:
        spans.append((start, start + len(word)))
        start += len(word) + 1
    return " ".join(graph.words), spans


def _node_record(id: int, unit: Unit, spans: list[Span]) -> Record:
    node: Record = {"id": id - 1}
    if unit.tokens:
        node["anchors"] = [{"from": spans[position][0], "to": spans[position][1]} for position in unit.tokens]
    if unit.implicit or not (unit.tokens or unit.edges):
        node |= {"properties": ["implicit"], "values": [unit.implicit]}
    return node


def _edge_records(units: dict[int, Unit]) -> list[Record]:
    return [
        {"source": id - 1, "target": edge.child - 1, "label": category}
        | ({"attributes": ["remote"], "values": [True]} if edge.remote else {})
        for id, unit in units.items()
        for edge in unit.edges
        for category in edge.categories
    ]
