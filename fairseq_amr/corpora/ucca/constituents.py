"""Convert constituency trees to graphs and back, so that the span parser can learn syntax."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError
from fairseq_amr.text import trees
from fairseq_amr.text.trees import Constituent
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.graph_to_tree.conversion import from_tree, to_tree
from fairseq_amr.ucca.graph_to_tree.tree import ROOT, Tree
from fairseq_amr.ucca.parses import unparsed


def tree_graphs(examples: Iterable[Example], source: int) -> Iterator[Example]:
    for number, example in enumerate(examples, 1):
        where, target = f"source {source}, example {number}", example.target
        if not isinstance(target, str) or (target and not target.startswith("(")):
            raise InputError("--span-parser needs constituency trees", where)
        found = Constituent(ROOT, [*trees.parse_trees([(where, target)])])
        yield replace(example, target=graph_of(found, f"{source}-{number}", where))


def graph_of(root: Constituent, id: str, where: str) -> Graph:
    positions = count()

    def converted(tree: Constituent) -> Tree:
        return Tree(
            tree.label, [next(positions) if isinstance(c, str) else converted(c) for c in tree.children]
        )

    return from_tree(converted(root), id, unparsed(list(trees.words(root)), id, where).tokens)


def constituent_of(graph: Graph) -> Constituent:
    words = list(map(trees.escaped, graph.words))

    def converted(tree: Tree) -> Constituent:
        return Constituent(
            tree.category, [words[c] if isinstance(c, int) else converted(c) for c in tree.children]
        )

    return converted(to_tree(graph))
