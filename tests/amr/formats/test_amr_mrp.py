import json

import penman
import pytest
from hypothesis import given, settings

from fairseq_amr.amr.formats.mrp_writer import MrpWriter
from fairseq_amr.amr.penman_io import BadGraph, read_graphs, scan_graphs, write_graphs
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.errors import InputError
from fairseq_amr.scoring.rules import Rules
from fairseq_amr.scoring.smatch.scorer import Scorer
from fairseq_amr.scoring.smatch.triples import triples_of
from tests.amr.strategies import graphs
from tests.support import CASES, needs_corpora, trees

CAT = json.loads((CASES / "amr-in-mrp.mrp").read_text())


def scanned(*lines):
    return list(scan_graphs((f"a.mrp:{number}", line) for number, line in enumerate(lines, 1)))


def read(**changes):
    (graph,) = scanned(json.dumps(CAT | changes))
    return graph


def flat(tree):
    return penman.format(penman.Tree(tree.node), indent=None)


def edges(*triples):
    return [{"source": source, "label": label, "target": target} for source, label, target in triples]


def with_unique_concepts(tree):
    for number, (_, branches) in enumerate(tree.nodes()):
        branches[0] = "/", f"{branches[0][1]}{number}"
    return tree


def by_concept(tree):
    triples = triples_of(tree)
    name = triples.concepts
    attributes = {(name[node], role, value) for node, role, value in triples.attributes}
    return name[0], attributes, {(name[a], role, name[b]) for a, role, b in triples.edges}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(graphs().map(with_unique_concepts))
def test_a_graph_keeps_its_triples_whichever_way_the_edges_run(tree):
    record = json.loads(MrpWriter().format(tree))
    normal = [
        {"source": edge["target"], "target": edge["source"], "label": edge["normal"]}
        if "normal" in edge
        else edge
        for edge in record["edges"]
    ]
    for entry in scanned(json.dumps(record), json.dumps(record | {"edges": normal[::-1]})):
        (again,) = trees(flat(entry.tree))
        assert by_concept(again) == by_concept(tree)


def test_the_record_is_the_one_that_mtool_reads():
    text = '(c / city :wiki "Oslo" :mod (b / big) :ARG1-of (s / see-01 :polarity - :ARG0 c))'
    assert json.loads(MrpWriter().format(penman.parse(f"# ::snt Oslo\n# ::date today\n{text}"))) == {
        **{"id": "1", "flavor": 2, "framework": "amr", "version": 1.1, "time": "1970-01-01"},
        "input": "Oslo",
        "tops": [0],
        "nodes": [
            {"id": 0, "label": "city", "properties": ["wiki"], "values": ["Oslo"]},
            {"id": 1, "label": "big"},
            {"id": 2, "label": "see-01", "properties": ["polarity"], "values": ["-"]},
        ],
        "edges": [
            {"source": 0, "target": 1, "label": "mod", "normal": "domain"},
            {"source": 0, "target": 2, "label": "ARG1-of", "normal": "ARG1"},
            {"source": 2, "target": 0, "label": "ARG0"},
        ],
        "metadata": {"date": "today"},
    }


def test_quotes_fields_and_marks_come_back():
    tree = penman.parse(
        "# ::id a\n# ::snt Go to Apollo 11!\n# ::tok Go to Apollo 11 !\n# ::status repaired\n"
        '(g / go-02~e.0 :mode imperative :quant 2 :value "g" :ARG4~e.1 (s / ship :wiki - '
        ':name (n / name :op1 "Apollo"~e.2 :op2 "11"~e.3,4)))'
    )
    line = MrpWriter().format(tree)
    assert json.loads(line)["nodes"][0]["anchors"] == [{"from": 0, "to": 2}]
    (entry,) = scanned(line)
    assert (entry.marked.node, entry.marked.metadata) == (tree.node, tree.metadata)
    assert "~" not in flat(entry.tree)


def test_alignments_without_a_place_are_counted(tmp_path, caplog):
    caplog.set_level("INFO")
    tree = penman.parse("# ::snt a\n# ::tok a\n# ::alignments 0-1|0\n(a / b~e.7 :ARG0 a~e.0)")
    write_graphs([tree], tmp_path / "a.mrp.gz")
    assert "left out of MRP: 3" in caplog.text
    assert flat(next(read_graphs(tmp_path / "a.mrp.gz")).marked) == "(b / b :ARG0 b)"


def test_an_edge_is_inverted_only_where_it_must_be():
    nodes = [{"id": id, "label": label} for id, label in [(7, "cat"), (3, "see-01"), (5, "big")]]
    graph = read(tops=[7], nodes=nodes, edges=edges((3, "ARG1", 7), (3, "arg0", 7), (5, "domain", 7)))
    assert flat(graph.tree) == "(c / cat :ARG1-of (s / see-01 :ARG0 c) :mod (b / big))"


def test_labels_that_penman_cannot_hold_become_strings():
    node = {"id": 0, "label": "a (b)", "properties": ["op1", "quant"], "values": ['x"\n~e.1', 2.5]}
    assert flat(read(nodes=[node], edges=[]).tree) == r'(x / "a (b)" :op1 "x\" ~e.1" :quant 2.5)'


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"nodes": []}, "it has no nodes"),
        ({"nodes": [{"id": 0}]}, "node 0 has no label"),
        ({"nodes": [{"label": "a"}]}, "'id' is missing"),
        ({"nodes": CAT["nodes"] * 2}, "node 0 is defined twice"),
        ({"nodes": [{"id": 0, "label": "a", "properties": ["op1"]}]}, "one value for each property"),
        ({"nodes": [{"id": 0, "label": "\ud800"}]}, "half of a surrogate pair"),
        ({"nodes": [{"id": 0, "label": ["a"]}]}, "neither text nor a number"),
        ({"edges": []}, "node 1 is not connected"),
        ({"edges": edges((0, "ARG0", 9))}, "there is no node 9"),
        ({"edges": edges((0, "a b", 1))}, "'a b' is not a role"),
        ({"tops": [0, 1]}, "2 top nodes"),
        (
            {
                "nodes": [{"id": id, "label": "a"} for id in range(2000)],
                "edges": edges(*((id, "ARG0", id + 1) for id in range(1999))),
            },
            "nested more than 200 deep",
        ),
    ],
)
def test_a_bad_graph_keeps_its_line_id_and_sentence(changes, fault):
    graph = read(**changes)
    assert isinstance(graph, BadGraph)
    assert fault in graph.fault
    assert (graph.where, graph.id, graph.sentence) == ("a.mrp:1", "s1", "The cat sleeps.")


def test_reading_goes_on_past_a_line_that_is_cut_off():
    bad, good = scanned(json.dumps(CAT)[:70], "", json.dumps(CAT))
    assert (bad.id, good.where) == ("s1", "a.mrp:3")
    assert "malformed JSON" in bad.fault


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ([json.dumps(CAT), json.dumps(CAT | {"framework": "eds"})], "a.mrp:2: .* is eds"),
        (json.dumps(CAT, indent=1).split("\n"), "a.mrp:2: .* object on each line"),
        ([json.dumps([CAT])], "a.mrp:1: .* object on each line"),
    ],
)
def test_other_json_is_refused(lines, fault):
    with pytest.raises(InputError, match=fault):
        scanned(*lines)


@needs_corpora
@pytest.mark.slow
@pytest.mark.parametrize("corpus", ["little-prince", "bio", "qald9"])
def test_gold_graphs_score_100_through_mrp(corpus, tmp_path):
    for name in "gold.amr", "gold.mrp":
        write_graphs((e.target for e in open_source(corpus) if e.split == "dev"), tmp_path / name)
    write_graphs((entry.tree for entry in read_graphs(tmp_path / "gold.mrp")), tmp_path / "back.amr")
    gold, back = (list(read_graphs(tmp_path / name)) for name in ("gold.amr", "back.amr"))
    assert {counts.f1 for counts in Scorer(gold, Rules()).count("smatch", back)} == {1}
