"""The facts of cases/meaning.tsv, which a sentence's graph must state.

A fact is CONCEPT ROLE VALUE, without senses. ``*`` matches anything, and ``!`` forbids the fact.
"""

import re
import shlex

from tests.support import CASES

MEANINGS = dict(line.split("\t") for line in (CASES / "meaning.tsv").read_text("utf-8").splitlines())


def stated(graph):
    """Each edge, with a named entity both as its concept and as its name."""
    concepts = {variable: re.sub(r"-\d+$", "", concept) for variable, _, concept in graph.instances()}
    names = {
        edge.source: " ".join(word.target.strip('"') for word in graph.attributes(source=edge.target))
        for edge in graph.edges(role=":name")
    }
    return {
        (concepts[source], role, value)
        for source, role, target in graph.edges() + graph.attributes()
        for value in (concepts.get(target, target.strip('"')), names.get(target))
        if value
    }


def missed(graph, facts):
    edges = stated(graph)

    def is_stated(fact):
        return any(all(part in ("*", own) for part, own in zip(fact, edge, strict=True)) for edge in edges)

    return [
        fact for fact in facts.split("; ") if is_stated(shlex.split(fact.lstrip("!"))) == fact.startswith("!")
    ]
