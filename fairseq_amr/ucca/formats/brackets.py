"""Trees as bracketed text: a line with the id, then the tree on one line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.checks import MAX_DEPTH, check_size
from fairseq_amr.ucca.formats.bad_graphs import BadGraph, Entry, good_graphs
from fairseq_amr.ucca.graph import PUNCTUATION, Graph, Token, category_named
from fairseq_amr.ucca.graph_to_tree.conversion import from_tree, to_tree
from fairseq_amr.ucca.graph_to_tree.tree import ROOT, Tree

_LEXEME = re.compile(r"[()]|[^\s()]+")
_FIELD = re.compile(r"#+\s*::(id|punctuation|status)(?:\s+|$)(.*)", re.IGNORECASE)
_TREE_START = re.compile(rf"\(\s*{ROOT}(?![^\s()])", re.IGNORECASE)
_SUFFIXES = re.compile(r"(?:-remote|-ancestor|-continued([0-9]{0,5})){1,2}$", re.IGNORECASE)
_BRACKETS = {"(": "-LRB-", ")": "-RRB-"}
_NEEDS_ESCAPE = re.compile(r"[()\s\ufeff\0]|-(?=[LR]RB|(?i:remote|ancestor|continued))|\\(?=u[0-9A-F]{4})")
_ESCAPE = re.compile(r"-([LR])RB-|\\u(?!D[89A-F])([0-9A-F]{4})")


def label_of(tree: Tree) -> str:
    marks = "-remote" * tree.has_remote_parent + "-ancestor" * tree.was_moved
    part = f"-continued{tree.continues if tree.continues > 1 else ''}" * bool(tree.continues)
    return escaped(tree.category) + marks + part


def labelled(label: str) -> Tree:
    """Parse a label into a childless tree. This is the inverse of ``label_of``."""
    suffixes = match[0].lower() if (match := _SUFFIXES.search(label, 1)) else ""
    category = category_named(unescaped(label[: len(label) - len(suffixes)]))
    continues = int(match[1] or 1) if match and "continued" in suffixes else 0
    return Tree(category, [], "remote" in suffixes, "ancestor" in suffixes, continues)


def has_parts(text: str) -> bool:
    """Return whether a bracketed tree is a lossless one with a gap."""
    return any(labelled(label).continues for label in re.findall(r"\(\s*([^\s()]+)", text))


def bracketed(tree: Tree, words: Sequence[str]) -> str:
    parts = [bracketed(c, words) if isinstance(c, Tree) else escaped(words[c]) for c in tree.children]
    return f"({' '.join([label_of(tree), *parts])})"


def format_tree(graph: Graph, lossless: bool = False) -> str:
    root = to_tree(graph, lossless=lossless)
    if any(tree is not root and tree.category.upper() == ROOT for tree in root.walk()):
        raise InputError(f"an edge has the category {ROOT}, which a tree keeps for its top", graph.where)
    lines = [f"# ::id {escaped(graph.id)}", *(["# ::status failed"] if graph.failed else [])]
    punctuation = {position for position, token in enumerate(graph.tokens) if token.is_punctuation}
    if punctuation != _under_punctuation_units(root):
        lines.append(" ".join(["# ::punctuation", *(str(position + 1) for position in sorted(punctuation))]))
    return "\n".join([*lines, bracketed(root, graph.words), ""])


def parse_trees(lines: Iterable[tuple[str, str]]) -> Iterator[Graph]:
    """The graph of each tree. A tree without an id is named by its number."""
    return good_graphs(tree_entries(lines))


def tree_entries(lines: Iterable[tuple[str, str]]) -> Iterator[Entry]:
    """Yield each tree's graph or fault. After a fault, reading resumes at the next tree or id."""
    builder, numbers, is_skipping = _Builder(), map(str, count(1)), False
    for where, line in lines:
        line = line.strip()
        if _TREE_START.match(line) or _FIELD.match(line):
            is_skipping = False
            if builder.unclosed or builder.has_field(line):
                yield builder.unfinished(next(numbers))
                builder = _Builder()
        if is_skipping:
            continue
        if not builder.unclosed and line.startswith("#"):
            builder.add_comment(line, where)
            continue
        try:
            for lexeme in _LEXEME.finditer(line):
                if root := builder.add(lexeme[0], where):
                    yield builder.graph(root, next(numbers))
                    builder = _Builder()
        except InputError as error:
            yield BadGraph(str(error), builder.id(next(numbers) if builder.unclosed else "") or None)
            builder, is_skipping = _Builder(), True
    if builder.where:
        yield builder.unfinished(next(numbers))


class _Builder:
    def __init__(self) -> None:
        self.unclosed: list[Tree] = []
        self.where = ""
        self._fields: dict[str, str] = {}
        self._words: list[str] = []
        self._trees = 0
        self._expects_label = False

    def id(self, number: str) -> str:
        return unescaped(self._fields.get("id") or number)

    def has_field(self, comment: str) -> bool:
        return bool((field := _FIELD.match(comment)) and field[1].lower() in self._fields)

    def unfinished(self, number: str) -> BadGraph:
        return BadGraph(f"{self.where}: the tree that starts here is missing or not closed", self.id(number))

    def add_comment(self, comment: str, where: str) -> None:
        if field := _FIELD.match(comment):
            self._fields[field[1].lower()] = field[2]
            self.where = self.where or where

    def add(self, lexeme: str, where: str) -> Tree | None:
        """Take one lexeme, and return the tree if that completes it."""
        self.where = self.where or where
        if self._expects_label:
            self._open(lexeme, where)
        elif lexeme == "(":
            self._expects_label = True
        elif not self.unclosed:
            raise InputError(f"found {lexeme[:40]!r} outside a tree", where)
        elif lexeme != ")":
            self.unclosed[-1].children.append(len(self._words))
            self._words.append(unescaped(lexeme))
        else:
            closed = self.unclosed.pop()
            if not self.unclosed:
                return closed
            if not closed.children:
                raise InputError(f"({closed.category}) holds no token", where)
        check_size(len(self._words), self._trees, 0, where)
        return None

    def graph(self, root: Tree, number: str) -> Entry:
        punctuation = _under_punctuation_units(root)
        if "punctuation" in self._fields:
            if not re.fullmatch(r"(?:[0-9]{1,9}(?:\s+|$))*", self._fields["punctuation"]):
                return BadGraph(f"{self.where}: ::punctuation takes the numbers of tokens", self.id(number))
            punctuation = {int(word) - 1 for word in self._fields["punctuation"].split()}
        tokens = [Token(word, position in punctuation) for position, word in enumerate(self._words)]
        graph = from_tree(root, self.id(number), tokens)
        return replace(graph, where=self.where, failed=self._fields.get("status") == "failed")

    def _open(self, label: str, where: str) -> None:
        if label in ("(", ")"):
            raise InputError("a label must follow each opening bracket", where)
        if (label.upper() == ROOT) == bool(self.unclosed):
            fault = "is the tree before it closed?" if self.unclosed else f"found ({label[:20]}"
            raise InputError(f"a tree starts with ({ROOT}, and has it only there; {fault}", where)
        if len(self.unclosed) == MAX_DEPTH:
            raise InputError(f"the tree is nested more than {MAX_DEPTH} deep", where)
        tree = labelled(label)
        if self.unclosed:
            self.unclosed[-1].children.append(tree)
        self.unclosed.append(tree)
        self._trees += 1
        self._expects_label = False


def _under_punctuation_units(root: Tree) -> set[int]:
    trees = (tree for tree in root.walk() if tree.category == PUNCTUATION)
    return {child for tree in trees for child in tree.children if isinstance(child, int)}


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: _BRACKETS.get(match[0], f"\\u{ord(match[0]):04X}"), text)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: "()"[match[1] == "R"] if match[1] else chr(int(match[2], 16)), text)
