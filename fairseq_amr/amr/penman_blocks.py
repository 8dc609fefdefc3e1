"""Split PENMAN text into one block for each graph, even where brackets or quotes do not balance."""

import re
from collections.abc import Iterable, Iterator

from fairseq_amr.amr.metadata import fields

MAX_GRAPH_CHARACTERS = 1_000_000

_LEXEME = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|#.*|[()"]|[^ \t\v\f"()]+')
_ENDS_IN_ROLE = re.compile(r':[^:"]+$')
_NAMING_FIELDS = frozenset(("id", "snt"))


class Block:
    """The comments and lexemes of one graph, or of whatever stands in its place.

    ``lines`` has the lexemes of each line, and ``fault`` the first fault in brackets, quotes or length.
    """

    def __init__(self) -> None:
        self.comments: list[str] = []
        self.lines: dict[str, list[str]] = {}
        self.fault: tuple[str, str] | None = None
        self.described_at = ""
        self.deepest = 0
        self.named_by: set[str] = set()
        self.depth = 0
        self._characters = 0
        self._last = ""

    @property
    def start(self) -> str:
        return next(iter(self.lines), self.described_at)

    @property
    def is_text(self) -> bool:
        """Return whether it opens with something other than a bracket."""
        return bool(self.lines) and self.lines[self.start][0] != "("

    def add(self, lexeme: str, where: str) -> None:
        previous, self._last = self._last, lexeme
        if self.fault:
            return
        self.lines.setdefault(where, []).append(lexeme)
        self._characters += len(lexeme)
        if lexeme == '"':
            self.fault = "a string is not closed on its line", where
        elif not self.depth and lexeme != "(":
            found = f"{lexeme[:40]!r} outside a graph; a PENMAN graph starts with '(' and a comment with '#'"
            if lexeme == ")" or (previous and lexeme.startswith(":")):
                found = "a closing bracket too many"
            self.fault = f"found {found}", where
        elif self._characters > MAX_GRAPH_CHARACTERS:
            self.fault = f"the graph is longer than {MAX_GRAPH_CHARACTERS:,} characters", self.start
        elif lexeme == "(":
            self.depth += 1
            self.deepest = max(self.deepest, self.depth)
        elif lexeme == ")":
            self.depth -= 1

    def ends_before(self, lexeme: str, opens_line: bool, indented: bool, after_blank: bool) -> bool:
        if not self.depth and (not self.fault or (after_blank and opens_line)):
            return lexeme == "(" or (opens_line and lexeme[0] not in "):")
        if lexeme != "(" or not opens_line:
            return False
        if self.is_text and self.described_at:
            return after_blank
        # The brackets are unbalanced, so the layout decides: two signs of a new graph are needed.
        return sum((after_blank, not indented, not _ENDS_IN_ROLE.search(self._last))) > 1

    def finished(self) -> "Block":
        if not self.lines:
            self.fault = "no graph follows this id or sentence", self.start
        elif self.depth and not self.fault:
            self.fault = "the graph that starts here is not closed", self.start
        return self


def blocks(lines: Iterable[tuple[str, str]]) -> Iterator[Block]:
    """Yield the blocks in ``(where, text)`` lines. A faulty graph does not run into the next one."""
    current: Block | None = None
    following, after_blank = Block(), False
    for where, line in lines:
        lexemes = _LEXEME.findall(line.lstrip())
        for index, lexeme in enumerate(lexemes):
            if lexeme[0] == "#":
                if names := _NAMING_FIELDS.intersection(key for key, _ in fields(lexeme)):
                    if current:
                        yield current.finished()
                        current = None
                    if names & following.named_by:
                        yield following.finished()
                        following = Block()
                    following.named_by |= names
                    following.described_at = following.described_at or where
                following.comments.append(lexeme)
                continue
            if lexeme.isspace() and not (current and current.depth):
                continue
            if not current or current.ends_before(lexeme, not index, line[0].isspace(), after_blank):
                if current:
                    yield current.finished()
                current, following = following, Block()
            current.comments += following.comments
            following.comments.clear()
            current.add(lexeme, where)
        after_blank = not lexemes or (after_blank and lexemes[0][0] == "#")
    if current:
        yield current.finished()
    if following.described_at:
        yield following.finished()
