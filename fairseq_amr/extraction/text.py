"""Turn token positions into character spans of the original text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from fairseq_amr.extraction.records import Node, Value
from fairseq_amr.text.tokens import Span
from fairseq_amr.text.words import straighten_quotes

_CLOSERS = {"(": ")", "[": "]", '"': '"'}


@dataclass(frozen=True)
class Text:
    """A tokenised sentence that starts at ``offset`` in its document."""

    sentence: str
    offset: int
    tokens: Sequence[Span]

    def runs(self, positions: Iterable[int]) -> list[range]:
        """Group token positions into runs that only punctuation interrupts."""
        runs: list[range] = []
        for at in sorted(set(positions)):
            gap = self.sentence[self.tokens[runs[-1][-1]][1] : self.tokens[at][0]] if runs else ""
            start = runs.pop().start if runs and not any(map(str.isalnum, gap)) else at
            runs.append(range(start, at + 1))
        return runs

    def span(self, run: range) -> Span:
        return self.tokens[run[0]][0], self.tokens[run[-1]][1]

    def words(self, run: range) -> str:
        return self.sentence[slice(*self.span(run))]

    def balanced(self, run: range) -> range:
        """Take in a neighbouring bracket or quote whose partner is inside the run."""
        for opener, closer in _CLOSERS.items():
            inside = straighten_quotes(self.words(run))
            surplus = (
                inside.count(opener) % 2 if opener == closer else inside.count(opener) - inside.count(closer)
            )
            after = run.stop + (self._mark(run.stop) in (".", ",", "!", "?"))
            if surplus > 0 and self._mark(after) == closer:
                run = range(run.start, after + 1)
            elif surplus and self._mark(run.start - 1) == opener:
                run = range(run.start - 1, run.stop)
        return run

    def _mark(self, at: int) -> str:
        return straighten_quotes(self.words(range(at, at + 1))) if 0 <= at < len(self.tokens) else ""

    def node(self, id: str, concept: str, positions: Iterable[int], value: Value) -> Node:
        runs = self.runs(positions)
        text = " ".join(map(self.words, runs)) or None
        return Node(id=id, concept=concept, spans=tuple(map(self.span, runs)), text=text, value=value)

    def place(self, run: range | None) -> dict[str, Any]:
        """Return the fields that say where an event or an argument stands."""
        if not run:
            return dict.fromkeys(("text", "span", "start", "end"))
        start, end = span = self.span(run)
        return {"text": self.words(run), "span": span, "start": self.offset + start, "end": self.offset + end}
