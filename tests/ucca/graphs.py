"""Graphs for the UCCA tests."""

import random
import tarfile
from copy import deepcopy
from functools import cache
from io import BytesIO
from itertools import pairwise

from fairseq_amr.ucca.formats.xml_reader import read_xml
from fairseq_amr.ucca.graph import Edge, Graph, Token, Unit
from tests.support import MIRROR

AWKWARD_WORDS = [
    "a",
    "Zoë",
    "(",
    ")",
    "-LRB-",
    "-LRB(",
    "x y",
    "<b>&\"'",
    "\\u0041",
    "#",
    "東京",
    "a\x85b",
    "l\ni",
]
CATEGORIES = "AAACCCDEEFFGHHLNPRST"


@cache
def corpus(name, split=""):
    with tarfile.open(MIRROR / "ucca" / f"{name}.tar.xz", "r|xz") as archive:
        members = (m for m in archive if m.isfile() and m.name.startswith(f"{name}/{split}"))
        return [read_xml(BytesIO(archive.extractfile(m).read()), m.name, "") for m in members]


def random_graph(seed, gaps=True):
    """Any valid graph, with remote edges, implicit and linkage units, and edges with several categories."""
    rng = random.Random(seed)
    tokens = [Token(rng.choice(AWKWARD_WORDS), rng.random() < 0.15) for _ in range(rng.randint(1, 14))]
    units = {}

    def build(positions):
        units[id := len(units) + 1] = unit = Unit()
        if id > 1 and rng.random() < 0.7 / len(positions) ** 2:
            unit.tokens = sorted(positions)
            unit.is_punctuation = all(tokens[position].is_punctuation for position in positions)
            return id
        if gaps and rng.random() < 0.3:
            rng.shuffle(positions)
        cuts = sorted({0, len(positions), *(rng.randrange(len(positions)) for _ in range(rng.randrange(4)))})
        for start, end in pairwise(cuts):
            child = build(sorted(positions[start:end]))
            categories = dict.fromkeys(rng.choices(CATEGORIES, k=1 + (rng.random() < 0.1)))
            unit.edges.append(Edge(child, ("U",) if units[child].is_punctuation else tuple(categories)))
        if rng.random() < 0.1:
            units[len(units) + 1] = Unit(implicit=True)
            unit.edges.append(Edge(len(units), (rng.choice("AAPC"),)))
        return id

    build(list(range(len(tokens))))
    graph = Graph(f"g {seed}", tokens, units, 1)
    for _ in range(rng.randrange(3)):
        add_remote_edge(graph, rng)
    if rng.random() < 0.2:
        units[len(units) + 1] = Unit([Edge(2, ("LA",))], is_linkage=True)
    return graph


def below(graph, id):
    return {id}.union(*(below(graph, edge.child) for edge in graph.units[id].edges))


def add_remote_edge(graph, rng):
    parent, child = rng.choice(inner_units(graph)), rng.choice(list(graph.units))
    edges = graph.units[parent].edges
    is_new = not any(edge.child == child and edge.remote for edge in edges)
    if is_new and parent not in below(graph, child) and not graph.units[child].is_linkage:
        edges.append(Edge(child, (rng.choice("AAACFP"),), remote=True))
        edges.sort(key=lambda edge: edge.child)


def inner_units(graph):
    return [id for id, unit in graph.units.items() if unit.primary_edges]


def with_mistakes(graph, seed):
    """The graph with wrong categories, attachments and remote edges, as a poor parser might give it."""
    graph, rng = deepcopy(graph), random.Random(seed)
    for _ in range(1 + len(graph.tokens) // 4):
        edges = graph.units[rng.choice(inner_units(graph))].edges
        edge = edges[index := rng.randrange(len(edges))]
        new_parent, mistake = rng.choice(inner_units(graph)), rng.randrange(4)
        if mistake < 2:
            edges[index] = Edge(edge.child, (rng.choice(CATEGORIES),), edge.remote)
        elif mistake == 2 and len(edges) > 1 and new_parent not in below(graph, edge.child):
            graph.units[new_parent].edges.append(edges.pop(index))
            graph.units[new_parent].edges.sort(key=lambda edge: edge.child)
        else:
            add_remote_edge(graph, rng)
    return graph
