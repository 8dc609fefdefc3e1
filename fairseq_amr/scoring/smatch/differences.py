"""The triples of two graphs that a mapping of their nodes matches, and those that it leaves over."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import penman

from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch.triples import TOP, Branch, triples_of


@dataclass(frozen=True)
class Triple:
    """A triple as Smatch counts it. The target of a role is a node, and that of the others a label."""

    kind: Literal["top", "concept", "attribute", "role"]
    node: int
    role: str = ""
    target: int | str = ""
    # Smatch turns :domain into :mod, but a report should name the role that the graph has.
    is_domain: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Differences:
    """Each graph's triples by branch. A predicted node has its gold partner's number, or a negative one."""

    gold: dict[Branch, Triple]
    predicted: dict[Branch, Triple]
    shared: set[Triple]

    @property
    def missed(self) -> dict[Branch, Triple]:
        return {branch: triple for branch, triple in self.gold.items() if triple not in self.shared}

    @property
    def extra(self) -> dict[Branch, Triple]:
        return {branch: triple for branch, triple in self.predicted.items() if triple not in self.shared}

    @property
    def counts(self) -> Counts:
        return Counts(len(self.shared), len({*self.predicted.values()}), len({*self.gold.values()}))


def differences(gold: penman.Tree, predicted: penman.Tree, partners: Mapping[int, int]) -> Differences:
    """Compare two graphs under ``Match.partners``.

    The search gives every node of the smaller graph a partner. Those that share no triple are parted again.
    """
    ours, theirs = dict(_triples(gold)), dict(_triples(predicted))
    shared = {*ours.values()} & {_renumbered(triple, partners) for triple in theirs.values()}
    useful = {end for triple in shared for end in (triple.node, triple.target)}
    partners = {node: partner for node, partner in partners.items() if partner in useful}
    return Differences(ours, {branch: _renumbered(own, partners) for branch, own in theirs.items()}, shared)


def _renumbered(triple: Triple, partners: Mapping[int, int]) -> Triple:
    def renumbered(node: int) -> int:
        return partners.get(node, -1 - node)

    target = renumbered(triple.target) if isinstance(triple.target, int) else triple.target
    return replace(triple, node=renumbered(triple.node), target=target)


def _triples(tree: penman.Tree) -> Iterator[tuple[Branch, Triple]]:
    """Yield each branch with its triple, normalised by the scorer's own rules."""
    numbers = {variable: node for node, (variable, _) in enumerate(tree.nodes())}
    yield TOP, Triple("top", 0)
    for variable, branches in tree.nodes():
        for index, (role, target) in enumerate(branches):
            name = target[0] if isinstance(target, tuple) else target
            if role != "/" and name in numbers:
                ((source, scored, end),) = triples_of(penman.Tree(("a", [(role, ("b", []))]))).edges
                ends = numbers[variable], numbers[name]
                is_domain = scored == ":mod" and role.lower().startswith(":domain")
                yield (variable, index), Triple("role", ends[source], scored, ends[end], is_domain)
                continue
            alone = triples_of(penman.Tree((variable, [(role, name)])))
            for concept in alone.concepts.values():
                yield (variable, index), Triple("concept", numbers[variable], target=concept)
            for _, scored, constant in alone.attributes:
                yield (variable, index), Triple("attribute", numbers[variable], scored, constant)
