"""Graphs for the scoring tests, and Smatch by exhaustive search."""

import random
from itertools import permutations

import penman
from hypothesis import strategies as st

from fairseq_amr.amr.penman_io import parse_graphs
from fairseq_amr.scoring.smatch.matching import EXACT, checked_triples, match


def tree(text):
    [entry] = parse_graphs([("test:1", text)])
    return entry.tree


def exact_smatch(gold, predicted):
    best = match(checked_triples(gold), checked_triples(predicted), EXACT)
    assert not best.unproven
    return best.counts


@st.composite
def small_trees(draw):
    """So few labels that many mappings compete. Cycles, loops and repeated triples all occur."""
    size = draw(st.integers(1, 6))
    roles = st.sampled_from([":ARG0", ":ARG0-of", ":ARG1", ":mod", ":domain"])
    nodes = [
        (f"v{number}", [("/", draw(st.sampled_from(["go-01", "go-02", "i"])))]) for number in range(size)
    ]
    for number in range(1, size):
        nodes[draw(st.integers(0, number - 1))][1].append((draw(roles), nodes[number]))
    targets = st.sampled_from([variable for variable, _ in nodes] + ["-"])
    for number, role, target in draw(
        st.lists(st.tuples(st.integers(0, size - 1), roles, targets), max_size=6)
    ):
        nodes[number][1].append((role, target))
    return penman.Tree(nodes[0])


def babble(size, seed):
    """The kind of graph that a barely trained model writes."""
    choose = random.Random(seed).choice
    nodes = [("v0", [("/", "and")])]
    for number in range(1, size):
        node = (f"v{number}", [("/", choose(["say-01", "i", "you", "thing"]))])
        node[1].extend([(":ARG0", choose(nodes[:4])[0])] * choose([0, 1]))
        choose(nodes[-8:])[1].append((choose([":ARG0", ":ARG1", ":mod"]), node))
        nodes.append(node)
    return penman.Tree(nodes[0])


def brute_force(first, second):
    small, large = sorted((first, second), key=lambda triples: len(triples.concepts))
    return max(
        _matched(small, large, dict(zip(small.concepts, images, strict=True)))
        for images in permutations(large.concepts, len(small.concepts))
    )


def _matched(small, large, image):
    return (
        (small.top is not None and image[small.top] == large.top)
        + sum(large.concepts[image[node]] == concept for node, concept in small.concepts.items())
        + sum((image[node], role, constant) in large.attributes for node, role, constant in small.attributes)
        + sum((image[source], role, image[target]) in large.edges for source, role, target in small.edges)
    )
