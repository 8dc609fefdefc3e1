"""Write alignments as JAMR does: spans of tokens, each with the addresses of a connected part of the graph.

For "The boy wants to go", ``1-2|0.0 2-3|0 4-5|0.1``. The root is 0, and its first child is 0.0.
"""

from collections.abc import Iterator

import penman
from penman.types import Node

from fairseq_amr.amr.isi_notation import marked_tokens, unaligned

Span = tuple[int, int]


def jamr_alignments(marked: penman.Tree) -> str:
    """Convert the ISI marks of concepts and constants. JAMR has no address for a role or a re-entrancy."""
    variables = {variable for variable, _ in marked.nodes()}
    spans = dict(_spans(marked.node, "0", variables))
    fragments: dict[str, list[str]] = {}
    for address, span in spans.items():
        parent = address.rpartition(".")[0]
        fragments[address] = fragments[parent] if spans.get(parent) == span else []
        fragments[address].append(address)
    tops = sorted((address for address in spans if fragments[address][0] == address), key=spans.__getitem__)
    return " ".join(f"{spans[top][0]}-{spans[top][1]}|{'+'.join(fragments[top])}" for top in tops)


def _spans(node: Node, address: str, variables: set[str]) -> Iterator[tuple[str, Span]]:
    """Yield the aligned addresses, parents first."""
    _, ((_, concept), *branches) = node
    whole = _whole(node)
    names = (_whole(target) for role, target in branches if role == ":name" and isinstance(target, tuple))
    if span := _span(marked_tokens(concept)) or whole or next(names, None):
        yield address, span
    children = (to for _, to in branches if isinstance(to, tuple) or unaligned(to) not in variables)
    for index, child in enumerate(children):
        if isinstance(child, tuple):
            yield from _spans(child, f"{address}.{index}", variables)
        elif span := _span(marked_tokens(child)):
            yield f"{address}.{index}", whole or span


def _whole(node: Node) -> Span | None:
    """Return the span of a name or date whose words are adjacent, since JAMR aligns those as one."""
    _, ((_, concept), *branches) = node
    if concept not in ("name", "date-entity"):
        return None
    tokens = sorted({at for _, to in branches if isinstance(to, str) for at in marked_tokens(to)})
    return _span(tokens) if tokens and tokens[-1] - tokens[0] < len(tokens) else None


def _span(tokens: list[int]) -> Span | None:
    return (min(tokens), max(tokens) + 1) if tokens else None
