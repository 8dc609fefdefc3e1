"""Keep one well-formed AMR 3.0 graph for each sentence of a published corpus, and count the rest."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import penman
from penman.models import amr
from penman.transform import canonicalize_roles
from penman.types import Node

from fairseq_amr.amr.penman_io import parse_graphs
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError

logger = logging.getLogger(__name__)

ILL_FORMED = "ill-formed graphs"
NOT_AMR_3 = "graphs with a role or construction that AMR 3.0 lacks"
REPEATED = "graphs of repeated sentences"

_CONSTANT = re.compile(r'".*"|[-+]|[-+]?[0-9.]+|imperative|expressive|interrogative')
_QUOTED_NUMBER = re.compile(r'"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"')
_NUMBER_ROLE = re.compile(r":(?:quant|ARG[0-9])")
# penman knows these, but AMR 3.0 dropped the first, and the others are the AMR editor's shortcuts.
_UNRELEASED_ROLE = re.compile(r":(?:compared-to|cause|cost|employed-by|meaning|role|subset|superset)(?:-of)?")
# AMR 3.0 writes these degrees with have-degree-91.
_COMPARING_DEGREES = ("more", "most", "less", "least", "equal", "enough", "too")


@dataclass(frozen=True)
class Record:
    """A sentence and the PENMAN text of its graph. An unwanted record is counted under ``left_out_as``."""

    id: str
    sentence: str
    graph: str
    left_out_as: str | None = None


def filtered(corpus: str, records: Iterable[Record]) -> Iterator[Example]:
    """Yield the first usable graph of each sentence, and then log how many records were left out, and why."""
    seen: set[str] = set()
    left_out: Counter[str] = Counter()
    for record in records:
        sentence = " ".join(record.sentence.split())
        if record.left_out_as or sentence in seen:
            left_out[record.left_out_as or REPEATED] += 1
        elif (tree := well_formed(record.graph)) is None:
            left_out[ILL_FORMED] += 1
        elif not _is_amr_3(tree):
            left_out[NOT_AMR_3] += 1
        else:
            seen.add(sentence)
            tree = penman.Tree(_with_bare_numbers(tree.node), {"id": record.id, "snt": sentence})
            yield Example(sentence, tree, record.id)
    log_left_out(corpus, left_out)


def log_left_out(corpus: str, left_out: Counter[str]) -> None:
    if left_out:
        counts = "; ".join(f"{kind}: {count:,}" for kind, count in left_out.most_common())
        logger.info("%s: left out %s", corpus, counts)


def well_formed(text: str) -> penman.Tree | None:
    """Return the graph, unless the text is not PENMAN, uses an undefined variable or repeats a triple."""
    try:
        entries = list(parse_graphs(("graph", line) for line in text.split("\n")))
    except InputError:
        return None
    if len(entries) != 1:
        return None
    # Graphs that a program laid out have :mod-of for :domain, and the reverse.
    tree = canonicalize_roles(entries[0].tree, amr.model)
    graph = penman.interpret(tree, amr.model)
    is_defined = all(_CONSTANT.fullmatch(str(value)) for _, _, value in graph.attributes())
    return tree if is_defined and len(set(graph.triples)) == len(graph.triples) else None


def _is_amr_3(tree: penman.Tree) -> bool:
    for _, branches in tree.nodes():
        for role, target in branches[1:]:
            label = target[1][0][1] if isinstance(target, tuple) else target
            is_known = role.startswith(":prep-") or amr.model.has_role(role)
            if not is_known or _UNRELEASED_ROLE.fullmatch(role):
                return False
            if (role, label) == (":mode", "interrogative") or (
                role == ":degree" and label in _COMPARING_DEGREES
            ):
                return False
    return True


def _with_bare_numbers(node: Node) -> Node:
    """Turn ``:ARG2 "12"`` into ``:ARG2 12``. Names and list marks keep their quotes."""
    variable, branches = node
    bare = []
    for role, target in branches:
        if isinstance(target, tuple):
            target = _with_bare_numbers(target)
        elif _NUMBER_ROLE.fullmatch(role) and _QUOTED_NUMBER.fullmatch(str(target)):
            target = str(target).strip('"')
        bare.append((role, target))
    return variable, bare
