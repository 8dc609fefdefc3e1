"""Linearise a graph as one line of tokens. ``restore`` is the inverse.

For ``(w / want-01 :ARG0 (g / girl) :ARG1 (s / sleep-01 :ARG0 g))``:

    paper    ( want-01 :ARG0 ( girl ) :ARG1 ( sleep-01 :ARG0 ( girl ) ) )
    pointer  ( <p1> want-01 :ARG0 ( <p2> girl ) :ARG1 ( <p3> sleep-01 :ARG0 <p2> ) )
    amrlib   ( want-01 :ARG0 ( girl ) :ARG1 ( sleep-01 :ARG0 girl ) )
    amrbart  ( <pointer:0> want-01 :ARG0 ( <pointer:1> girl ) ... :ARG0 <pointer:1> ) )
"""

from collections.abc import Iterator

import penman
from penman.types import Node

from fairseq_amr.amr.amrlib_scheme import write_amrlib
from fairseq_amr.amr.notation import spell_label, spell_pointer


def linearize(tree: penman.Tree, scheme: str) -> str:
    if scheme == "amrlib":
        return write_amrlib(tree)
    concepts = {variable: str(branches[0][1]) for variable, branches in tree.nodes()}
    # AMRBART numbers the nodes as they are defined, and we as they are first mentioned.
    is_amrbart = scheme == "amrbart"
    numbers = {variable: number for number, variable in enumerate(concepts)} if is_amrbart else {}
    spell = str if is_amrbart else spell_label

    def pointer(variable: str) -> str:
        if is_amrbart:
            return f"<pointer:{numbers[variable]}>"
        return spell_pointer(numbers.setdefault(variable, len(numbers) + 1))

    def tokens(node: Node) -> Iterator[str]:
        variable, branches = node
        yield "("
        if scheme != "paper":
            yield pointer(variable)
        yield spell(concepts[variable])
        for role, target in branches[1:]:
            if scheme == "paper" and role.lower() == ":wiki" and not isinstance(target, tuple):
                continue
            yield role
            if isinstance(target, tuple):
                yield " ".join(tokens(target))
            elif target not in concepts:
                yield spell(str(target))
            else:
                yield pointer(target) if scheme != "paper" else f"( {spell(concepts[target])} )"
        yield ")"

    return " ".join(tokens(tree.node))
