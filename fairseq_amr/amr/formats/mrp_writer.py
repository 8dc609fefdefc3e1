"""Write AMR as MRP. Constants become properties, and ISI's marks become anchors in the sentence."""

import logging

import penman
from penman.models.amr import model as amr_model

from fairseq_amr.amr.formats.mrp_reader import FIELD_OF_KEY, token_spans
from fairseq_amr.amr.isi_notation import ALIGNMENT_FIELDS, marked_tokens, unaligned
from fairseq_amr.amr.notation import unquoted
from fairseq_amr.errors import InputError
from fairseq_amr.files import MAX_LINE_CHARACTERS
from fairseq_amr.mrp import TIME, Record, line_of

logger = logging.getLogger(__name__)


class MrpWriter:
    """Formats the graphs of one file. MRP needs ids, so a graph without one gets its number."""

    def __init__(self) -> None:
        self._count = 0
        self._spans: list[tuple[int, int]] = []
        self._left_out = 0

    def format(self, tree: penman.Tree) -> str:
        self._count += 1
        fields = {key: value for key, value in tree.metadata.items() if key not in ALIGNMENT_FIELDS}
        self._left_out += len(tree.metadata.get("alignments", "").split())
        if "tok" in fields:
            fields.setdefault("snt", fields["tok"])
        self._spans = token_spans(fields)
        id = fields.pop("id", None) or str(self._count)
        record: Record = {"id": id, "flavor": 2, "framework": "amr", "version": 1.1, "time": TIME}
        record |= {key: fields.pop(name) for key, name in FIELD_OF_KEY.items() if name in fields}
        line = line_of(record | self._graph(tree) | ({"metadata": fields} if fields else {}))
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"graph {id} takes more than {MAX_LINE_CHARACTERS:,} characters as MRP")
        return line

    def report(self) -> None:
        if self._left_out:
            message = "alignments left out of MRP: %d (of re-entrancies, in ::alignments, or not in ::snt)"
            logger.info(message, self._left_out)

    def _graph(self, tree: penman.Tree) -> Record:
        ids = {variable: id for id, (variable, _) in enumerate(tree.nodes())}
        nodes, edges = [], []
        for variable, ((_, concept), *branches) in tree.nodes():
            node = {"id": ids[variable], "label": unquoted(unaligned(concept))} | self._anchored(concept)
            constants = []
            for role, target in branches:
                if (name := target[0] if isinstance(target, tuple) else unaligned(target)) in ids:
                    ends = {"source": ids[variable], "target": ids[name]}
                    edges.append(ends | _labels(unaligned(role)) | self._anchored(role))
                    self._left_out += isinstance(target, str) and target != name
                else:
                    constants.append((role, target))
                    self._left_out += marked_tokens(role) not in ([], marked_tokens(target))
            if constants:
                node["properties"] = [unaligned(role)[1:] for role, _ in constants]
                node["values"] = [unquoted(unaligned(value)) for _, value in constants]
            if any(anchorings := [self._anchors(value) for _, value in constants]):
                node["anchorings"] = anchorings
            nodes.append(node)
        return {"tops": [0], "nodes": nodes, "edges": edges}

    def _anchored(self, label: str) -> Record:
        return {"anchors": anchors} if (anchors := self._anchors(label)) else {}

    def _anchors(self, label: str) -> list[Record]:
        tokens = marked_tokens(label)
        spans = [self._spans[token] for token in tokens if token < len(self._spans)]
        self._left_out += len(spans) < len(tokens)
        return [{"from": start, "to": end} for start, end in spans]


def _labels(role: str) -> Record:
    """An edge runs as it is written. If that is inverted, ``normal`` labels the other direction."""
    if role == ":mod":
        return {"label": "mod", "normal": "domain"}
    return {"label": role[1:]} | ({"normal": role[1:-3]} if amr_model.is_role_inverted(role) else {})
