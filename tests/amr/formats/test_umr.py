import penman
import pytest

from fairseq_amr.amr.penman_io import scan_graphs
from fairseq_amr.errors import InputError
from tests.support import CASES

UMR = (CASES / "umr-blocks.umr").read_text()


def scanned(text):
    return list(scan_graphs((f"a:{number}", line) for number, line in enumerate(text.split("\n"), 1)))


def test_each_sentence_gives_its_graph_words_and_alignments(caplog):
    caplog.set_level("INFO")
    first, second = scanned(UMR + UMR.replace("snt1", "snt2").replace("2-2", "0-0").replace("1-1", "1-9"))
    assert (first.id, second.id, first.sentence, first.where) == ("snt1", "snt2", "Cats sleep", "a:7")
    graph = "(s1s / sleep-01{} :ARG0 (s1c / cat{} :refer-number plural) :aspect habitual)"
    assert first.tree.node == penman.parse(graph.format("", "")).node
    assert first.marked.node == penman.parse(graph.format("~e.1", "~e.0")).node
    assert second.marked.node == penman.parse(graph.format("", "~e.0,1")).node
    assert caplog.text.count("not the document level") == 1


def test_the_words_may_follow_the_number_below_a_header():
    text = "user name: a\n\n" + UMR.replace("snt1\nIndex: 1 2\nWords:", "snt1\t")
    assert [entry.sentence for entry in scanned(text)] == ["Cats sleep"]


def test_a_concept_may_start_with_a_hash():
    (entry,) = scanned(UMR.replace("/ cat", "/ #Colon"))
    assert entry.tree.nodes()[1][1] == [("/", '"#Colon"'), (":refer-number", "plural")]


@pytest.mark.parametrize(
    ("graph", "fault"),
    [
        ("", "a:1: the sentence has 0 graphs"),
        ("(a / b)\n(c / d)", "has 2 graphs"),
        ("(a / b", "a:4: the graph"),
    ],
)
def test_a_bad_graph_spoils_only_its_own_sentence(graph, fault):
    bad, good = scanned(f"# :: snt7\nWords: Hi\n# sentence level graph:\n{graph}\n{UMR}")
    assert fault in str(bad)
    assert (bad.id, bad.sentence, good.sentence) == ("snt7", "Hi", "Cats sleep")


def test_a_graph_without_a_sentence_line_is_refused():
    with pytest.raises(InputError, match="a:23: this graph has no"):
        scanned(UMR + UMR.replace("# :: snt1", ""))


def test_joined_files_repeat_no_id():
    longer = UMR + UMR.replace("snt1", "snt2")
    assert [entry.id for entry in scanned(UMR + longer + UMR)] == [
        "snt1",
        "doc2.snt1",
        "doc2.snt2",
        "doc3.snt1",
    ]
