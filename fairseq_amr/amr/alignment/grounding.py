"""Turn a graph into linked items, and align each concept and constant to words of the sentence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, pairwise

from penman.types import Node

from fairseq_amr.amr.alignment.mentions import SENSE, Mention, Sentence
from fairseq_amr.amr.alignment.placement import Label, assign_mentions
from fairseq_amr.amr.alignment.word_forms import NEGATIONS
from fairseq_amr.amr.isi_notation import unaligned
from fairseq_amr.amr.notation import unquoted
from fairseq_amr.amr.numerals.values import value_of

_LEADING_ROLES = (":ARG0", ":op1", ":mod", ":quant", ":degree", ":polarity", ":poss")


@dataclass(eq=False)
class Item(Label):
    """A node (it has a variable), a re-entrancy (it has a referent) or a constant, under its role."""

    role: str = ""
    variable: str | None = None
    referent: "Item | None" = None
    children: list["Item"] = field(default_factory=list)
    role_mention: Mention | None = None

    @property
    def lemma(self) -> str:
        """Return a concept without its sense, or a constant without its quotes."""
        return SENSE.sub("", self.text) if self.variable else unquoted(self.text)

    def edges(self) -> Iterator[tuple["Item", "Item"]]:
        """Yield each (parent, child) pair below this item, in the order of the PENMAN text."""
        pending = [(self, child) for child in reversed(self.children)]
        while pending:
            parent, child = pending.pop()
            yield parent, child
            pending.extend((child, below) for below in reversed(child.children))

    def walk(self) -> list["Item"]:
        return [self, *(child for _, child in self.edges())]

    def unused_variable(self, letter: str) -> str:
        used = {item.variable or item.text for item in self.walk()}
        return next(name for number in count(1) if (name := f"{letter}{number}") not in used)

    def node(self, spell: Callable[[str, Mention | None], str] = lambda text, _: text) -> Node:
        branches = [("/", spell(self.text, self.mention))] if self.text else []
        for child in self.children:
            target = child.node(spell) if child.variable else spell(child.text, child.mention)
            branches.append((spell(child.role, child.role_mention), target))
        return self.variable, branches


def items_of(node: Node) -> Item:
    """Convert a graph into linked items that are not yet aligned."""
    root = _item(node, "")
    _link(root.walk())
    return root


def grounded(node: Node, sentence: Sentence) -> Item:
    """Convert a graph into items and align them, each to different pieces of the sentence."""
    root = items_of(node)
    items = root.walk()
    known: dict[tuple[bool, bool, str], list[Mention]] = {}
    for item in items:
        if not (item.referent or item.role == ":wiki" or (item.role, item.text) == (":name", "name")):
            key = bool(item.variable), item.role == ":mode", item.text
            if key not in known:
                known[key] = list({found[:2]: found for found in sorted(_mentions(item, sentence))}.values())
            item.options = known[key]
    assign_mentions(items)
    return root


def _item(node: Node, role: str) -> Item:
    variable, branches = node
    item = Item("", role=role, variable=variable)
    for edge, target in branches:
        edge = unaligned(edge)
        if isinstance(target, tuple):
            item.children.append(_item(target, edge))
        elif edge == "/":
            item.text = unaligned(target)
        else:
            item.children.append(Item(unaligned(target), role=edge))
    return item


def _link(items: list[Item]) -> None:
    nodes = {item.variable: item for item in items if item.variable}
    for parent, child in items[0].edges():
        child.referent = None if child.variable else nodes.get(child.text)
        parent.links.append(child.referent or child)
        (child.referent or child).links.append(parent)
        if child.role in _LEADING_ROLES and not child.referent:
            child.after.append(parent)
            parent.before.append(child)
    for node in nodes.values():
        for first, second in pairwise(child for child in node.children if child.role.startswith(":op")):
            first.after.insert(0, second)
            second.before.insert(0, first)


def _mentions(item: Item, sentence: Sentence) -> list[Mention]:
    text = unquoted(item.text)
    if item.variable:
        return sentence.of_concept(text)
    if item.role == ":mode":
        return sentence.of_words(["whether", "if"] if text == "interrogative" else [], 0.7)
    if item.text in ("-", "+"):
        return sentence.of_words(NEGATIONS if text == "-" else ["please"], 0.9)
    if value_of(text):
        return sentence.of_number(text)
    return sentence.of_name(text) or [found._replace(quality=0.5) for found in sentence.of_concept(text)]
