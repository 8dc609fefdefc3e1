"""Random graphs, with the labels that break other tools."""

import penman
from hypothesis import strategies as st

CONCEPTS = ["dog", "i", "want-01", "imperative", "name", "<p1>", "\\x", "東京", "-", "7"]
ROLES = [":ARG0", ":ARG1-of", ":mod", ":op10", ":consist-of", ":name", ":wiki", ":time"]
_LINE_ENDS = "\0\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029"

_characters = st.one_of(
    st.sampled_from(list(' \t"\\():/~#<>p1▁\u00a0')),
    st.characters(codec="utf-8", exclude_characters=_LINE_ENDS),
)
strings = st.text(_characters, max_size=8).map(
    lambda text: '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
)
constants = st.one_of(strings, st.sampled_from(["-", "+", "7", "-8.5", "imperative", "d", "<p2>"]))


@st.composite
def graphs(draw):
    count = draw(st.integers(1, 7))
    nodes = [(f"v{n}", [("/", draw(st.sampled_from(CONCEPTS)))]) for n in range(count)]
    linked = set()

    def link(parent, child, target):
        if frozenset((parent, child)) not in linked and parent != child:
            linked.add(frozenset((parent, child)))
            nodes[parent][1].append((draw(st.sampled_from(ROLES)), target))

    for child in range(1, count):
        link(draw(st.integers(0, child - 1)), child, nodes[child])
    indices = st.integers(0, count - 1)
    for parent, child in draw(st.lists(st.tuples(indices, indices), max_size=3)):
        link(parent, child, f"v{child}")
    for parent, role, value in draw(
        st.lists(st.tuples(indices, st.sampled_from(ROLES), constants), max_size=4)
    ):
        if (role, value) not in nodes[parent][1]:
            nodes[parent][1].append((role, value))
    return penman.Tree(nodes[0])


_TOKENS = [
    "(",
    ")",
    "(",
    ")",
    ":ARG0",
    ":ARG0-of",
    ":name",
    ":",
    '"',
    "dog",
    "cat",
    "-",
    "<p1>",
    "<p2>",
    "/",
    "d",
]
sequences = st.one_of(
    st.lists(st.sampled_from(_TOKENS), max_size=40).map(" ".join),
    st.lists(st.one_of(st.sampled_from([*_TOKENS, " ", "~e.1", "#", "\\"]), st.text(max_size=3))).map(
        "".join
    ),
)
