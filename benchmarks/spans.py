"""The share of ARG0 and ARG1 arguments with words in the sentence that get a span.

The arguments are the graph's edges as penman reads them, so one that extraction leaves out is a miss.
Whether an argument has words is decided without the aligner. In a file with ISI's marks, they decide.
Otherwise a label of the node, or of one written inside it, must match a word: by its first four letters, or
as a form of a pronoun. That misses irregular forms, so the share of all arguments is given as a floor.
A span is "on those words" if it overlaps one of them, and "on the head" if it overlaps the node's own.
"""

import argparse
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import penman
from penman.models import amr

from fairseq_amr import Parse
from fairseq_amr.amr.isi_notation import marked_tokens, unaligned
from fairseq_amr.amr.penman_io import Entry, format_graph, read_graphs
from fairseq_amr.text.tokens import Span, spans_of
from fairseq_amr.text.words import pretokenize

PRONOUNS = {
    forms.split()[0]: forms.split()
    for forms in (
        "i me my mine myself",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "we us our ours ourselves",
        "they them their theirs themselves",
    )
}
WORD = re.compile(r"[^\W_]+")


def key(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).casefold()))[:4]


def matches(label: str, sentence: str) -> list[Span]:
    word = WORD.search(label)
    keys = set(map(key, PRONOUNS.get(label, [word[0]] if word else [])))
    # "dog" matches "dogs", but "his" does not match "history".
    letters = 3 if word and len(word[0]) == 3 and label not in PRONOUNS else 4
    return [found.span() for found in WORD.finditer(sentence) if key(found[0])[:letters] in keys]


def evidence(entry: Entry, sentence: str, has_marks: bool) -> dict[str, tuple[list[Span], list[Span]]]:
    """For each variable, find the words of its concept or name, and those of all that is inside it."""
    tokens = [token.span() for token in re.finditer(r"\S+", sentence)]
    variables = {variable for variable, _ in entry.tree.nodes()}
    found = {}

    def words(label: str) -> list[Span]:
        if not has_marks:
            return matches(label, sentence)
        return [tokens[at] for at in marked_tokens(label)]

    def visit(node: penman.types.Node) -> list[Span]:
        own, below = [], []
        for role, target in node[1]:
            if isinstance(target, tuple):
                (own if role.startswith(":name") else below).extend(visit(target))
            elif role == "/" or not (role == ":wiki" or unaligned(target) in variables):
                (own if role == "/" else below).extend(words(target))
        found[node[0]] = own, own + below
        return own + below

    visit(entry.marked.node)
    return found


def counts_of(entry: Entry) -> Iterator[str]:
    """Yield the name of each count that an argument or a span of this graph adds to."""
    metadata = entry.tree.metadata
    has_marks = entry.marked != entry.tree and "tok" in metadata
    sentence = metadata["tok"] if has_marks else entry.sentence or ""
    parse = Parse(
        sentence=sentence,
        start=0,
        token_spans=tuple(spans_of(pretokenize(sentence).split(), sentence)),
        confidence=1,
        repaired=False,
        failed=metadata.get("status") == "failed",
        _written=format_graph(entry.tree),
    )
    arguments = {(event.node, one.role, one.node): one for event in parse.events for one in event.arguments}
    for item in *parse.events, *arguments.values():
        if item.span:
            yield "spans"
            yield from ["exact"] * (sentence[slice(*item.span)] == item.text == item.text.strip())
    words = evidence(entry, sentence, has_marks)
    for source, role, target in penman.interpret(entry.tree, amr.model).edges():
        if role in (":ARG0", ":ARG1"):
            argument = arguments.get((source, role[1:], target))
            yield from argument_counts(argument and argument.span, *words[target])


def argument_counts(span: Span | None, own: list[Span], inside: list[Span]) -> Iterator[str]:
    def overlaps(words: list[Span]) -> bool:
        return bool(span) and any(start < span[1] and span[0] < end for start, end in words)

    facts = {
        "arguments": True,
        "spanned": span,
        "worded": inside,
        "worded and spanned": inside and span,
        "on words": overlaps(inside),
        "headed": own,
        "on head": overlaps(own),
    }
    return (name for name, holds in facts.items() if holds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="PENMAN graphs with their sentences")
    for path in parser.parse_args().files:
        counts = Counter(name for entry in read_graphs(path) for name in counts_of(entry))
        print(path.name)
        for title, part, whole in (
            ("arguments with words that get a span", "worded and spanned", "worded"),
            ("    and whose span is on those words", "on words", "worded"),
            ("arguments with a head word whose span is on the head", "on head", "headed"),
            ("all arguments that get a span", "spanned", "arguments"),
            ("spans that slice their text exactly", "exact", "spans"),
        ):
            print(
                f"{title:54}{counts[part]:6} of {counts[whole]:<6}{counts[part] / (counts[whole] or 1):7.1%}"
            )


if __name__ == "__main__":
    main()
