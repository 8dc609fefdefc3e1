"""Repair any sequence into one tree of nodes, keeping as much of it as possible."""

from collections import defaultdict

from fairseq_amr.amr.draft import Draft, Pointer, Target
from fairseq_amr.amr.notation import Kind, lex, requoted
from fairseq_amr.amr.penman_io import MAX_DEPTH

_VAGUEST_ROLE = ":mod"


def read_sequence(sequence: str, repairs: set[str]) -> Draft | None:
    """Return the tree in ``sequence``, or None if it has no concept. Faults are added to ``repairs``."""
    reader = _Reader(repairs)
    for kind, text in lex(sequence, repairs):
        reader.take(kind, text)
    roots = [root for tree in reader.finish() if (root := _named_root(tree, repairs))]
    if len(roots) > 1:
        repairs.add("several-roots")
        roots = [Draft("multi-sentence", edges=[(f":snt{n}", root) for n, root in enumerate(roots, 1)])]
    if roots:
        cap_depth(roots[0], repairs)
    return roots[0] if roots else None


def prune(root: Draft, repairs: set[str]) -> None:
    """Drop each branch that repeats a sibling, role and subtree alike."""
    shapes: dict[object, int] = {}
    shape_of: dict[Target, int] = {}
    for node in reversed(list(root.walk())):
        distinct: dict[object, tuple[str, Target]] = {}
        for role, target in node.edges:
            distinct.setdefault((role, shape_of.get(target, target)), (role, target))
        if len(distinct) < len(node.edges):
            repairs.add("repeated-branch")
            node.edges = list(distinct.values())
        shape_of[node] = shapes.setdefault((node.concept, node.pointer, *distinct), len(shapes))


class _Reader:
    def __init__(self, repairs: set[str]) -> None:
        self._repairs = repairs
        self._roots: list[Draft] = []
        self._open: list[Draft] = []
        self._role: str | None = None
        self._words: dict[Draft, list[str]] = defaultdict(list)

    def take(self, kind: Kind, text: str) -> None:
        if kind is Kind.OPEN:
            self._open_node()
        elif kind is Kind.CLOSE:
            self._drop_role()
            if self._open:
                self._open.pop()
            else:
                self._repairs.add("brackets")
        elif kind is Kind.ROLE:
            self._drop_role()
            self._ensure_open(reopen=True)
            self._role = text
        else:
            self._take_value(kind, text)

    def finish(self) -> list[Draft]:
        self._drop_role()
        if self._open:
            self._repairs.add("brackets")
        for node, words in self._words.items():
            node.concept = self._joined(words)
        return self._roots

    def _open_node(self) -> None:
        node = Draft()
        if self._open:
            self._attach(node)
        else:
            self._roots.append(node)
        self._open.append(node)

    def _ensure_open(self, reopen: bool) -> None:
        if self._open:
            return
        self._repairs.add("brackets")
        if reopen and self._roots:
            self._open.append(self._roots[-1])
        else:
            self._open_node()

    def _take_value(self, kind: Kind, text: str) -> None:
        self._ensure_open(reopen=False)
        node = self._open[-1]
        in_head = self._role is None and not node.edges
        if in_head and kind is Kind.LABEL:
            self._words[node].append(text)
        elif in_head and node.pointer is None:
            node.pointer = text
        else:
            self._attach(Pointer(text) if kind is Kind.POINTER else text)

    def _attach(self, target: Target) -> None:
        if self._role is None:
            self._repairs.add("missing-role")
        self._open[-1].edges.append((self._role or _VAGUEST_ROLE, target))
        self._role = None

    def _drop_role(self) -> None:
        if self._role is not None:
            self._repairs.add("missing-value")
            self._role = None

    def _joined(self, words: list[str]) -> str:
        if len(words) == 1:
            return words[0]
        self._repairs.add("bad-label")
        if any(word.startswith('"') for word in words):
            return requoted(" ".join(word[1:-1] if word.startswith('"') else word for word in words))
        return "-".join(words)


def _named_root(root: Draft, repairs: set[str]) -> Draft | None:
    """Dissolve each node that has no concept: its edges go to the nearest node that has one."""
    for node in root.walk():
        if node.concept or node is root:
            _absorb_unnamed(node, repairs)
    if root.concept:
        return root
    repairs.add("missing-concept")
    heir = next((target for _, target in root.edges if isinstance(target, Draft)), None)
    if heir:
        heir.edges += [edge for edge in root.edges if edge[1] is not heir]
    return heir


def _absorb_unnamed(node: Draft, repairs: set[str]) -> None:
    pending, node.edges = node.edges[::-1], []
    while pending:
        role, target = pending.pop()
        if not isinstance(target, Draft) or target.concept:
            node.edges.append((role, target))
            continue
        repairs.add("missing-concept")
        if target.pointer:
            node.edges.append((role, Pointer(target.pointer)))
        pending += target.edges[::-1]


def cap_depth(root: Draft, repairs: set[str]) -> None:
    """Flatten the nodes below the depth limit into siblings at the limit."""
    level = [root]
    for _ in range(MAX_DEPTH - 2):
        level = [target for node in level for _, target in node.edges if isinstance(target, Draft)]
    for node in level:
        for descendant in list(node.walk())[1:]:
            deeper = [edge for edge in descendant.edges if isinstance(edge[1], Draft)]
            if deeper:
                repairs.add("too-deep")
                node.edges += deeper
                descendant.edges = [edge for edge in descendant.edges if not isinstance(edge[1], Draft)]
