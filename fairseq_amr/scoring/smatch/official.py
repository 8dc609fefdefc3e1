"""The metrics by the ``smatch`` package, with the quirks of Damonte's scripts in the finer ones."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import penman

from fairseq_amr.errors import InputError
from fairseq_amr.scoring.counts import Counts, overlap
from fairseq_amr.scoring.smatch import smatch_package
from fairseq_amr.scoring.smatch.smatch_package import GOLD_PREFIX, PREDICTED_PREFIX, Graph, Triple

# The package's search takes minutes and gigabytes beyond these.
MAX_NODES = 400
MAX_NODE_PAIRS = 20_000

# The scripts edit the text of a graph, strings included.
TEXT_REWRITES = {
    "unlabeled": (r":[A-Za-z0-9-]*", ":label"),
    "no_wsd": (r"(/ [A-Za-z0-9-]+)-[0-9]+", r"\1-01"),
}
# The scripts' older reader keeps :mod, and the package's inverts it unless it is in capitals.
_REWRITES = {**TEXT_REWRITES, "reentrancies": (r" :mod ", " :MOD ")}


def check_sizes(gold_nodes: int, predicted_nodes: int, flag: str, where: str) -> None:
    if max(gold_nodes, predicted_nodes) > MAX_NODES or gold_nodes * predicted_nodes > MAX_NODE_PAIRS:
        raise InputError(
            f"graphs of {gold_nodes} and {predicted_nodes} nodes are too large for {flag}, which takes "
            f"{MAX_NODES} nodes in each and {MAX_NODE_PAIRS:,} pairs of nodes; score without it",
            where,
        )


def one_line(tree: penman.Tree) -> str:
    return unicodedata.normalize("NFC", penman.format(penman.Tree(tree.node), indent=None))


def count(metric: str, gold: str, predicted: str) -> Counts:
    """Count a metric for two graphs, each formatted by ``one_line``."""
    graphs = _read(metric, gold, GOLD_PREFIX), _read(metric, predicted, PREDICTED_PREFIX)
    if metric in _LABELS:
        return overlap(*map(_LABELS[metric], graphs))
    if metric in _SELECTIONS:
        select = _SELECTIONS[metric]
        graphs = _subgraph(graphs[0], select, GOLD_PREFIX), _subgraph(graphs[1], select, PREDICTED_PREFIX)
    return smatch_package.match(*graphs)


def _read(metric: str, line: str, prefix: str) -> Graph:
    return smatch_package.read(re.sub(*_REWRITES[metric], line) if metric in _REWRITES else line, prefix)


def _concepts(graph: Graph) -> dict[str, str]:
    return {node: concept for _, node, concept in graph.instances}


def _owners(graph: Graph, role: str) -> list[str]:
    concepts = _concepts(graph)
    return [concepts[node] for label, node, _ in (*graph.attributes, *graph.relations) if label == role]


def _reentrancies(graph: Graph) -> list[Triple]:
    incoming = Counter(target for _, _, target in graph.relations)
    shared = [node for node in _concepts(graph) if incoming[node] > 1]
    return [triple for node in shared for triple in graph.relations if triple[2] == node]


def _core_roles(graph: Graph) -> list[Triple]:
    return [triple for triple in (*graph.attributes, *graph.relations) if triple[0].startswith("ARG")]


def _subgraph(graph: Graph, select: Callable[[Graph], Sequence[Triple]], prefix: str) -> Graph:
    """Build a subgraph as the scripts do: the first node is top, and the last parallel edge is kept."""
    triples, concepts = select(graph), _concepts(graph)
    nodes = dict.fromkeys(end for _, *ends in triples for end in ends if end in concepts)
    names = {node: f"{prefix}{number}" for number, node in enumerate(nodes)}
    instances = [("instance", name, concepts[node]) for node, name in names.items()]
    constants = {("TOP", name): concept for _, name, concept in instances[:1]}
    roles = {}
    for role, source, target in triples:
        if target in names:
            roles[names[source], names[target]] = role
        else:
            constants[role, names[source]] = target
    attributes = [(role, node, constant) for (role, node), constant in constants.items()]
    return Graph(instances, attributes, [(role, source, target) for (source, target), role in roles.items()])


_LABELS: dict[str, Callable[[Graph], list[str]]] = {
    "concepts": lambda graph: [concept for _, _, concept in graph.instances],
    "ner": lambda graph: _owners(graph, "name"),
    "negations": lambda graph: _owners(graph, "polarity"),
    "wiki": lambda graph: [link for role, _, link in graph.attributes if role == "wiki"],
}
_SELECTIONS = {"reentrancies": _reentrancies, "srl": _core_roles}
