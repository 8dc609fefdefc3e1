import lzma
import re
from pathlib import Path

import penman
import pytest

from fairseq_amr import Example, InputError
from fairseq_amr.corpora.sources import open_source
from tests.support import ROOT

GRAPH = "# ::snt Go.\n(g / go-02)\n"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "FAIRSEQ_AMR_CACHE", "FAIRSEQ_AMR_MIRROR"):
        monkeypatch.setenv(name, str(tmp_path))
    files = {"a.amr": GRAPH, "a:b.AMR": GRAPH, "a.txt": GRAPH, "a.tsv": "Go.\tGeh.\n", "a.mrg": "(VB Go.)\n"}
    for name, text in {**files, "en": "Go.\n", "de": "Geh.\n"}.items():
        Path(name).write_text(text)
    Path("a.amr.xz").write_bytes(lzma.compress(GRAPH.encode()))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        *[
            (source, penman.parse("(g / go-02)"))
            for source in ("a.amr", "a:b.AMR", "a.amr.xz", "penman:a.txt", " PENMAN: ~/a.txt ")
        ],
        *[(source, "Geh.") for source in ("a.tsv", "tsv:a.tsv", "parallel:en,de", "parallel:en, ~/de")],
        *[(source, "( VB Go. )") for source in ("a.mrg", "trees:a.mrg")],
    ],
)
def test_each_form_of_source(source, target):
    assert list(open_source(source)) == [Example("Go.", target)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "a path is missing"),
        ("little-prinse", "Did you mean little-prince"),
        ("LDC2017T10", "needs a licence from the LDC"),
        ("little-prince", "the mirror has no amr-bank-struct-v3.0.txt"),
        ("json:a.txt", "no reader named 'json'"),
        ("a.txt", "does not show the format"),
        ("absent.amr", "absent.amr: no such file"),
        ("penman:", "a path is missing"),
        ("penman:~no-such-user/a", "no such file"),
        ("tsv:.", "this is a folder"),
        ("ldc:.", "name an unpacked LDC release"),
        ("parallel:en", "name two files"),
        ("absent.py:a.txt", "no such hook file"),
        *[
            (f"{reader}absent", "absent: no such file")
            for reader in ("tsv:", "trees:", "ldc:", "parallel:en,")
        ],
    ],
)
def test_a_bad_source_fails_at_the_call(source, message):
    with pytest.raises(InputError, match=message):
        open_source(source)


def write_hook(statement):
    header = "import penman, sys\nfrom fairseq_amr import Example\ndef read(path):\n"
    Path("hook.py").write_text(f"{header}    {statement}\n")


def test_the_documented_hook():
    page = (ROOT / "docs" / "corpora.md").read_text(encoding="utf-8")
    Path("my_hook.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    Path("corpus.jsonl").write_text(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    assert list(open_source("my_hook.py:corpus.jsonl")) == [
        Example("The cat sleeps.", penman.parse("(s / sleep-01 :ARG0 (c / cat))"), "q1", "train"),
        Example("It rains.", penman.parse("(r / rain-01)"), "q2", "dev"),
    ]


def test_a_hook_may_yield_text_and_empty_sides():
    write_hook("return [Example(path.read_text(), ''), Example('', ' b ', split='test')]")
    assert list(open_source("hook.py:en")) == [Example("Go.", ""), Example("", "b", split="test")]


@pytest.mark.parametrize(
    ("statement", "source", "message"),
    [
        ("yield", "hook.py:absent", "absent: no such file"),
        ("yield", "hook.py", "a hook needs a path"),
        ("yield (", "hook.py:en", r"hook\.py:4: the hook raised SyntaxError"),
        ("yield\ndel read", "hook.py:en", "there is no read function"),
        ("yield\nimport absent", "hook.py:en", r"hook\.py:5: the hook raised ModuleNotFoundError"),
    ],
)
def test_a_hook_that_cannot_start_fails_at_the_call(statement, source, message):
    write_hook(statement)
    with pytest.raises(InputError, match=message):
        open_source(source)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("yield {}['text']", r"hook\.py:4: the hook raised KeyError: 'text'"),
        ("sys.exit(0)", r"hook\.py:4: the hook raised SystemExit"),
        ("pass", "read returned NoneType"),
        ("yield 'a', 'b'", "example 1: got tuple"),
        ("yield Example('a', 'b', split='valid')", "not one of train, dev, test"),
        ("yield Example('a', 'b', id=3)", "the id is int"),
        (r"yield Example('a\nb', 'c')", "line break"),
        (r"yield Example('a', 'b\udc80')", "is not text"),
        ("yield Example('a', penman.decode('(a / b)'))", "the target is Graph"),
        ("yield Example('a', penman.parse('(a / b :mod (a / c))'))", "defined twice"),
        ("yield Example('a', penman.Tree(('a', [('/', 'b :mod c')])))", "put it in double quotes"),
        ("yield Example('a', penman.Tree(3))", "each node of a graph"),
    ],
)
def test_what_a_hook_does_wrong_is_named(statement, message):
    write_hook(statement)
    with pytest.raises(InputError, match=message):
        list(open_source("hook.py:en"))
