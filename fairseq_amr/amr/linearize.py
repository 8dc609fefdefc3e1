"""Linearise a graph as one line of tokens. ``restore`` is the inverse.

For ``(w / want-01 :ARG0 (g / girl) :ARG1 (s / sleep-01 :ARG0 g))``:

    paper    ( want-01 :ARG0 ( girl ) :ARG1 ( sleep-01 :ARG0 ( girl ) ) )
    pointer  ( <p1> want-01 :ARG0 ( <p2> girl ) :ARG1 ( <p3> sleep-01 :ARG0 <p2> ) )
"""

from collections.abc import Iterator

import penman
from penman.types import Node

from fairseq_amr.amr.notation import spell_label, spell_pointer


def linearize(tree: penman.Tree, scheme: str) -> str:
    concepts = {variable: str(branches[0][1]) for variable, branches in tree.nodes()}
    numbers: dict[str, int] = {}

    def pointer(variable: str) -> str:
        return spell_pointer(numbers.setdefault(variable, len(numbers) + 1))

    def tokens(node: Node) -> Iterator[str]:
        variable, branches = node
        yield "("
        if scheme == "pointer":
            yield pointer(variable)
        yield spell_label(concepts[variable])
        for role, target in branches[1:]:
            if scheme == "paper" and role.lower() == ":wiki" and not isinstance(target, tuple):
                continue
            yield role
            if isinstance(target, tuple):
                yield " ".join(tokens(target))
            elif target not in concepts:
                yield spell_label(str(target))
            else:
                yield pointer(target) if scheme == "pointer" else f"( {spell_label(concepts[target])} )"
        yield ")"

    return " ".join(tokens(tree.node))
