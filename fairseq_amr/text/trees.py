"""Bracketed constituency trees, and the sequences that a model learns in their place."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fairseq_amr.errors import InputError
from fairseq_amr.text.words import TREEBANK_BRACKETS

MAX_DEPTH = 200
MAX_TREE_TOKENS = 100_000

_TOKEN = re.compile(r"[()]|[^ \t\v\f()]+")
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
_COMMENT_MARKS = ("#", "*x*")  # The second opens the copyright notice in Penn Treebank files.
_WRAPPERS = ("", "ROOT", "TOP")
_ESCAPED_BRACKET = re.compile("|".join(TREEBANK_BRACKETS))


@dataclass
class Constituent:
    label: str = ""
    children: list["Constituent | str"] = field(default_factory=list)


def parse_trees(lines: Iterable[tuple[str, str]]) -> Iterator[Constituent]:
    """Yield the trees in ``(where, text)`` lines. Anything but comments between them is an error."""
    builder = _Builder()
    for where, line in lines:
        if not builder.unclosed:
            line = line.strip()
            if line.startswith(_COMMENT_MARKS):
                continue
        for token in _TOKEN.findall(line):
            if tree := builder.add(token, where):
                yield tree
                builder = _Builder()
    if builder.unclosed:
        raise InputError("the tree that starts here is not closed", builder.start)


def simplify(tree: Constituent) -> Constituent | None:
    """Drop empty elements, function tags and the outer wrapper. Return None if no word is left."""
    top = _pruned(tree)
    while top and top.label.upper() in _WRAPPERS:
        first, *others = top.children
        if others or isinstance(first, str):
            return Constituent("ROOT", top.children)
        top = first
    return top


def words(tree: Constituent) -> Iterator[str]:
    """Yield the words as a sentence spells them, with ``(`` for ``-LRB-``."""
    for child in tree.children:
        if isinstance(child, str):
            yield _ESCAPED_BRACKET.sub(lambda escape: TREEBANK_BRACKETS[escape[0]], child)
        else:
            yield from words(child)


def escaped(word: str) -> str:
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def depth(tree: Constituent) -> int:
    return 1 + max((depth(child) for child in tree.children if not isinstance(child, str)), default=0)


def linearize(tree: Constituent) -> str:
    """Write one line such as ``( NP ( DT a ) ( NN cat ) )``, which ``parse_trees`` reads back."""
    children = [child if isinstance(child, str) else linearize(child) for child in tree.children]
    return " ".join(["(", tree.label, *children, ")"])


def _pruned(tree: Constituent) -> Constituent | None:
    if tree.label.upper() == "-NONE-":
        return None
    children = [child if isinstance(child, str) else _pruned(child) for child in tree.children]
    kept = [child for child in children if child]
    label = tree.label if tree.label.startswith("-") else _FUNCTION_TAGS.sub("", tree.label)
    return Constituent(label, kept) if kept else None


class _Builder:
    """Build one tree from its tokens."""

    def __init__(self) -> None:
        self.unclosed: list[Constituent] = []
        self.start = ""
        self._tokens = 0

    def add(self, token: str, where: str) -> Constituent | None:
        """Take one token, and return the tree if that completes it."""
        self.start = self.start or where
        self._tokens += 1
        if self._tokens > MAX_TREE_TOKENS:
            raise InputError(f"the tree is not closed within {MAX_TREE_TOKENS:,} tokens", self.start)
        if token == "(":
            self._open(where)
        elif not self.unclosed:
            found = "a closing bracket too many" if token == ")" else f"{token[:40]!r} outside a tree"
            raise InputError(f"found {found}; a tree starts with '(' and a comment with '#'", where)
        elif token == ")":
            return self._close(where)
        elif self.unclosed[-1].label or self.unclosed[-1].children:
            self.unclosed[-1].children.append(token)
        else:
            self.unclosed[-1].label = token
        return None

    def _open(self, where: str) -> None:
        if len(self.unclosed) == MAX_DEPTH:
            raise InputError(f"the tree is nested more than {MAX_DEPTH} deep", where)
        if len(self.unclosed) > 1 and not self.unclosed[-1].label:
            raise InputError(f"an inner bracket has no label; is the tree at {self.start} closed?", where)
        constituent = Constituent()
        if self.unclosed:
            self.unclosed[-1].children.append(constituent)
        self.unclosed.append(constituent)

    def _close(self, where: str) -> Constituent | None:
        constituent = self.unclosed.pop()
        # Parsers write "(())" for a sentence that they failed on, which stands for an empty tree.
        is_failed_parse = not constituent.label and all(
            outer.label.upper() in _WRAPPERS for outer in self.unclosed
        )
        if not constituent.children and not is_failed_parse:
            raise InputError(
                f"({constituent.label}) holds no word; write a bracket that is a word as -LRB- or -RRB-",
                where,
            )
        return None if self.unclosed else constituent
