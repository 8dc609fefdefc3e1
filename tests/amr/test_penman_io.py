import pytest

from fairseq_amr.amr.penman_io import MAX_DEPTH, read_graphs
from fairseq_amr.errors import InputError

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
