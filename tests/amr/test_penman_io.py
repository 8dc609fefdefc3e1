import penman
import pytest

from fairseq_amr.amr.penman_io import (
    MAX_DEPTH,
    BadGraph,
    format_graph,
    read_graphs,
    scan_graphs,
    write_graphs,
)
from fairseq_amr.errors import InputError
from tests.support import CASES, cli, refusal, trees

CLEAN = "# ::id a.1 ::date x\n# ::snt Go :: now\n(g / go-02\n    :ARG0 (y / you))\n\n"
CLEAN += '# ::id a.2\n(s / say :op1 "#(")\n'


def read(tmp_path, content):
    path = tmp_path / "graphs.amr"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(entry.id, entry.sentence, entry.tree.node) for entry in read_graphs(path)]


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "# A corpus, release 1\n\n\n" + CLEAN + "\n\n",
        CLEAN.replace("\n\n", "\n").rstrip(),
        CLEAN.replace("# ::id", "#::ID ").replace("    ", "\t"),
        CLEAN.replace("go-02", "go-02~e.0"),
        CLEAN.replace("    ", "\u00a0" * 4).replace(" / ", "\u202f/\u3000"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("    :ARG0 ", ":ARG0\n"),
    ],
)
def test_files_as_people_save_them_read_like_a_clean_one(tmp_path, variant):
    expected = read(tmp_path, CLEAN)
    assert [entry[:2] for entry in expected] == [("a.1", "Go :: now"), ("a.2", None)]
    assert read(tmp_path, variant) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("(a / b)\n\n(c / d :mod (e / f)\n", ":3: the graph that starts here is not closed"),
        ("(a / b))\n", ":1: found a closing bracket too many"),
        ("(a / b)\nstray\n", ":2: found 'stray' outside a graph"),
        ('(a / b\n :op1 "x)\n', ":2: a string is not closed"),
        ("(a / b :mod (a / c))", ":1: variable a is defined twice"),
        ("(a / b :mod)", ":1: role :mod of a has no value"),
        ("# ::id 1\n\n# ::id 2\n(a / b)", ":1: no graph follows"),
        ("(a / b)\n(a / é)".encode("latin-1"), ":2: this is not UTF-8"),
        ("(a / b :mod " * (MAX_DEPTH + 1), ":1: the graph is nested more than"),
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"graphs.amr{message}"):
        read(tmp_path, content)


BAD_GRAPHS = [
    "(a / and :op1 (d / dog) :op2 (d / duck))",
    "(o / open-01 :frequency 24/7)",
    "(a / and\n    :op1 (d / dog)",
    "(a / and\n    :op1 (d / dog)))",
    "(a / and\n    :op1 (d / dog))\n    :op2 (c / cat))",
    '(n / name :op1 "Oz)',
    '(n / name :op1 "O"z"\n    :mod (d / dog))',
    "(a / and\n    (d / dog))",
    "()",
]


@pytest.mark.parametrize("bad", BAD_GRAPHS)
@pytest.mark.parametrize("layout", ["{graph}\n", "{graph}\n\n", "# ::tok {number}\n{graph}\n\n"])
def test_a_bad_graph_leaves_its_neighbours_whole(bad, layout):
    graphs = ["(x / one)", bad, bad, "(y / two\n    :mod (z / three))", bad]
    text = "".join(layout.format(number=number, graph=graph) for number, graph in enumerate(graphs))
    found = list(scan_graphs((str(number), line) for number, line in enumerate(text.split("\n"))))
    assert [isinstance(graph, BadGraph) for graph in found] == [False, True, True, False, True]
    assert found[3].tree.node == penman.parse(graphs[3]).node
    assert [graph.sentence for graph in found] == (list("01234") if "tok" in layout else [None] * 5)


def test_one_run_lists_every_fault(tmp_path):
    text = "(a / b :mod (a / c) :time)\n\n(x / y)\n\n(c / d :mod\n\n(e / f))\n\nThe end\n\n# ::id 9\n"
    (tmp_path / "graphs.amr").write_text(text)
    faults = refusal(cli("linearize", "graphs.amr", cwd=tmp_path, check=False)).removeprefix(
        "fairseq-amr: error: "
    )
    assert [line.split(":")[1] for line in faults.splitlines()] == ["1", "5", "7", "9", "11"]
    assert "variable a is defined twice; role :time of a has no value" in faults


def test_a_no_break_space_stays_inside_a_string_or_a_number():
    (tree,) = trees('(a / b :op1 "x\u00a0y" :quant 10\u00a0000)\u00a0')
    assert tree.node[1][1:] == [(":op1", '"x\u00a0y"'), (":quant", "10\u00a0000")]


def test_prose_is_refused_in_a_few_lines(tmp_path):
    with pytest.raises(InputError, match="does not look like PENMAN") as refused:
        read(tmp_path, "Some text.\n(An aside.)\n" * 500)
    assert len(str(refused.value).splitlines()) < 25


def test_a_sentence_ends_at_the_next_field_on_its_line():
    (entry,) = read_graphs(CASES / "snt-then-fields.amr")
    assert entry.tree.metadata == {
        "id": "a1",
        "snt": "The boy sleeps.",
        "date": "2020-01-01",
        "annotator": "bob",
    }


@pytest.mark.parametrize(
    ("comments", "metadata"),
    [
        ("# ::snt Go. ::id a ::mine b", {"snt": "Go.", "id": "a", "mine": "b"}),
        ("# ::snt Style ::before and std::id too.", {"snt": "Style ::before and std::id too."}),
        ("# ::snt Type ::id x\n# ::id a", {"snt": "Type ::id x", "id": "a"}),
        ("# ::id a\n# ::snt Type ::id x", {"snt": "Type ::id x", "id": "a"}),
    ],
)
def test_a_sentence_that_opens_its_line_keeps_what_can_be_no_field(comments, metadata):
    assert [tree.metadata for tree in trees(f"{comments}\n(g / go-02)")] == [metadata]


@pytest.mark.parametrize("sentence", ["Type ::id x here", "::status failed", "a:::id x", "std::id"])
@pytest.mark.parametrize("named", [{}, {"id": "a"}])
def test_a_written_sentence_adds_no_field_for_penman(sentence, named):
    metadata = named | {"snt": sentence}
    text = format_graph(penman.Tree(("g", [("/", "go-02")]), metadata))
    theirs = penman.parse(text).metadata
    assert {key: value.replace("\u2060", "") for key, value in theirs.items()} == metadata
    assert trees(text)[0].metadata == metadata


@pytest.mark.parametrize("sentence", ["a::b", "a:\u2060:b", "a:\u2060\u2060::b", "a: :b:"])
def test_any_sentence_is_read_back_and_an_id_is_written_as_it_came(sentence):
    metadata = {"id": "doc::1", "snt": sentence}
    text = format_graph(penman.Tree(("g", [("/", "go-02")]), metadata))
    assert text.startswith("# ::id doc::1\n")
    assert trees(text)[0].metadata == metadata
    assert "::" in sentence or "\u2060" in sentence or penman.parse(text).metadata["snt"] == sentence


def test_graphs_with_warnings_are_counted_aloud(tmp_path, caplog):
    graphs = trees("# ::warnings negation number\n(a / b)\n# ::status repaired\n(a / b)\n(a / b)")
    write_graphs(graphs, tmp_path / "out.amr")
    assert caplog.messages == [
        "of 3 graphs, 1 were repaired and 0 failed; see ::status",
        "of 3 graphs, 1 may not say what their sentence says; see ::warnings",
    ]


def test_empty_fields_keep_the_space_by_which_jamr_finds_them():
    tree = penman.Tree(("a", [("/", "b")]), {"snt": "", "tok": "", "alignments": ""})
    assert format_graph(tree) == "# ::snt\n# ::tok \n# ::alignments \n(a / b)\n\n"
