import re
import sys

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.alignment.marks import aligned
from tests.amr.strategies import graphs
from tests.support import MIRROR, ROOT, assert_valid, needs_corpora, run, trees

WORDS = ["dog", "dogs", "I", "my", "wants", "not", "7", "東京", "of", "<i>", "", "~e.1", '"', "n't", "%"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The boy wants to go .", "(w / want-01~e.2 :ARG0 (b / boy~e.1) :ARG1~e.3 (g / go-02~e.4 :ARG0 b))"),
        ("I lost my keys", "(l / lose-02~e.1 :ARG0 (i / i~e.0) :ARG1 (k / key~e.3 :poss i~e.2))"),
        ("She didn't sleep", "(s / sleep-01~e.2 :ARG0 (s2 / she~e.0) :polarity~e.1 -~e.1)"),
        ("unhappy teachers", "(p / person~e.1 :ARG0-of~e.1 (t / teach-01~e.1) :mod (h / happy-01~e.0))"),
        ("impossible", "(p / possible-01~e.0 :polarity~e.0 -~e.0)"),
        ("the largest", "(h / have-degree-91 :ARG2 (l / large~e.1) :ARG3 (m / most~e.1))"),
        ("Who gave up ?", "(g / give-up-07~e.1,2 :ARG0 (a / amr-unknown~e.0))"),
        ("two million cats", "(c / cat~e.2 :quant 2000000~e.0,1)"),
        ("3 May at 9:30", '(d / date-entity :day 3~e.0 :month 5~e.1 :time~e.2 "09:30"~e.3)'),
        (
            "French wine",
            '(w / wine~e.1 :mod (c / country :wiki "France" :name (n / name :op1 "France"~e.0)))',
        ),
        ("<i> B @-@ Raf </i>", '(e / enzyme :name (n / name :op1 "B-Raf"~e.1,3) :poss (i / i))'),
        ("starvation-induced", "(i / induce-01~e.0 :ARG0 (s / starve-01~e.0))"),
        (
            "A small dog chased a big dog",
            "(c / chase-01~e.3 :ARG1 (d / dog~e.6 :mod (b / big~e.5))"
            " :ARG0 (e / dog~e.2 :mod (s / small~e.1)))",
        ),
        ("", "(a / amr-empty)"),
    ],
)
def test_marks(sentence, expected):
    (tree,) = trees(expected)
    assert penman.format(aligned(tree, sentence.split()), indent=None) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(graphs(), st.lists(st.one_of(st.sampled_from(WORDS), st.text(max_size=5)), max_size=10))
def test_only_marks_are_added_and_penman_reads_them(tree, tokens):
    before = penman.format(tree)
    marked = aligned(tree, tokens)
    text = penman.format(marked)
    assert_valid(text)
    assert trees(text)[0].node == tree.node
    assert penman.format(tree) == before
    assert aligned(marked, tokens).node == marked.node
    graph = penman.decode(text)
    marks = [*penman.surface.alignments(graph).values(), *penman.surface.role_alignments(graph).values()]
    assert all(index < len(tokens) for mark in marks for index in mark.indices)


def test_thousands_of_equal_words_each_get_their_own_token():
    dogs = [(f":op{n + 1}", (f"d{n}", [("/", "dog")])) for n in range(2000)]
    marked = aligned(penman.Tree(("a", [("/", "and"), *dogs]), {"id": "7"}), ["dog"] * 2000)
    assert len(set(re.findall(r"dog~e\.(\d+)", penman.format(marked)))) > 1990
    assert marked.metadata == {"id": "7"}


@needs_corpora
def test_beats_string_matching_on_bio_dev():
    path = MIRROR / "amr" / "bio_amr" / "alignment-release-dev-bio.txt.xz"
    rows = run(sys.executable, ROOT / "benchmarks" / "alignment.py", path).stdout.splitlines()[2:]
    f1 = {(scope, method): float(score) for scope, method, *_, score in map(str.split, rows)}
    assert all(f1[scope, "aligned"] > f1[scope, "string_match"] + 25 for scope in ("nodes", "all"))
