import json
import re
import tarfile
from dataclasses import replace
from datetime import date
from io import BytesIO

import pytest

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.formats.mrp_reader import parse_mrp
from fairseq_amr.ucca.formats.mrp_writer import format_mrp
from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs
from fairseq_amr.ucca.formats.xml_reader import read_xml
from fairseq_amr.ucca.formats.xml_writer import format_xml
from fairseq_amr.ucca.graph import Edge, Unit
from fairseq_amr.ucca.parses import read_parse
from tests.support import CASES, MIRROR, SAMPLE, cli, needs_corpora, refusal
from tests.ucca.graphs import corpus, random_graph

MRP = (CASES / "ucca.mrp").read_text("utf-8")
XML = format_xml(next(read_graphs(CASES / "ucca.mrp")))


def through_mrp_and_xml(graph):
    (graph,) = parse_mrp(("mrp", line) for line in format_mrp(graph).splitlines())
    return read_xml(BytesIO(format_xml(graph).encode()), "xml", "")


def test_any_graph_comes_back_from_mrp_and_xml():
    for seed in range(300):
        assert through_mrp_and_xml(random_graph(seed)) == random_graph(seed)


def test_a_repeated_edge_stays_two_edges():
    graph = next(read_graphs(CASES / "ucca.mrp"))
    graph.units[99] = Unit([Edge(2, ("LA",)), Edge(2, ("LA",))], is_linkage=True)
    assert through_mrp_and_xml(graph) == graph


@needs_corpora
@pytest.mark.parametrize(
    "name",
    [
        "passages",
        "fr-20k",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("de-20k", "en-20k", "en-ewt", "en-wiki")),
    ],
)
def test_real_graphs_come_back_from_mrp_and_xml(name):
    assert corpus(name)
    for graph in corpus(name):
        assert through_mrp_and_xml(graph) == graph


@needs_corpora
def test_mrp_of_version_0_9_keeps_its_text_remote_edges_and_categories(tmp_path):
    with tarfile.open(MIRROR / "ucca/mrp-samples.tar.xz") as archive:
        text = "".join(archive.extractfile(m).read().decode() for m in archive if m.name.endswith("gold.mrp"))
    line = next(line for line in text.splitlines() if "001325-0002" in line)
    (graph,) = parse_mrp([("mrp", line)])
    assert graph.words[-2:] == ["place", "."]
    assert [edge.categories for _, edge in graph.edges() if edge.remote or len(edge.categories) > 1] == [
        ("A", "S"),
        ("A",),
    ]
    before, after = json.loads(line), json.loads(format_mrp(graph))
    assert all(before[key] == after[key] for key in ("id", "input", "tops", "nodes"))


@pytest.mark.parametrize(
    "path", [CASES / "ucca.gold.mrp", *sorted(SAMPLE.glob("*.mrp"))], ids=lambda p: p.name
)
def test_mrp_has_the_date_that_mtool_needs_and_always_the_same_one(path):
    written = [format_mrp(graph) for graph in read_graphs(path)]
    assert {date.fromisoformat(json.loads(line)["time"]) for line in written} == {date(1970, 1, 1)}
    assert path.parent != SAMPLE or "".join(written) == path.read_text("utf-8")


def test_a_text_without_nodes_gains_none_in_mrp():
    (graph,) = read_graphs(CASES / "ucca-input-without-nodes.mrp")
    record = json.loads(format_mrp(graph))
    assert (record["input"], record["tops"], record["nodes"]) == ("Dogs bark loudly.", [], [])


def test_a_text_without_nodes_is_tokenised_for_xml(tmp_path):
    cli("convert", CASES / "ucca-input-without-nodes.mrp", "--to", "xml", "-o", tmp_path / "a.xml")
    assert next(read_graphs(tmp_path / "a.xml")).words == ["Dogs", "bark", "loudly", "."]


def test_convert_goes_to_a_folder_and_back(tmp_path):
    for _ in range(2):
        cli("convert", CASES / "ucca.mrp", "--to", "xml", "-o", tmp_path / "xml")
    assert sorted(file.name for file in (tmp_path / "xml").iterdir()) == ["s10.xml", "s9.xml"]
    assert cli("convert", tmp_path / "xml", "--to", "MRP").stdout == MRP


def test_an_id_cannot_lead_out_of_the_folder(tmp_path):
    write_graphs([replace(random_graph(0), id="../x")], "xml", tmp_path / "out")
    assert [graph.id for graph in read_graphs(tmp_path / "out")] == ["../x"]
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_folder_with_other_files_is_not_replaced(tmp_path):
    (tmp_path / "mine.xml").write_text("mine")
    result = cli("convert", CASES / "ucca.mrp", "--to", "xml", "-o", tmp_path, check=False)
    assert "would delete mine.xml" in refusal(result)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.xml"]


@pytest.mark.parametrize(
    ("name", "text"), [("a.XML", XML.replace("True", "true")), ("a.mrp", "# Gold\n" + MRP)]
)
def test_a_file_saved_on_windows_reads_the_same(tmp_path, name, text):
    (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n\r\n").encode())
    assert next(read_graphs(tmp_path / name)) == next(read_graphs(CASES / "ucca.mrp"))


def test_a_name_that_shows_another_format_is_not_written(tmp_path):
    (tmp_path / "a.mrp").write_text(MRP)
    result = cli("convert", CASES / "ucca.mrp", "--to", "tree", "-o", tmp_path / "a.mrp", check=False)
    assert "shows another format" in refusal(result)
    assert (tmp_path / "a.mrp").read_text() == MRP


def test_no_graph_in_a_folder_is_passed_over(tmp_path):
    write_graphs([random_graph(0)], "xml", tmp_path / "all/own")
    write_graphs([random_graph(1)], "xml", tmp_path / "elsewhere")
    (tmp_path / "all/shared").symlink_to(tmp_path / "elsewhere")
    assert list(read_graphs(tmp_path / "all")) == [random_graph(0), random_graph(1)]
    (tmp_path / "all/more.mrp").write_text(MRP)
    with pytest.raises(InputError, match=r"more\.mrp: only the XML"):
        read_graphs(tmp_path / "all")


def test_a_long_passage_comes_back_from_mrp(tmp_path):
    graph = read_parse(f"(ROOT {'(H word) ' * 12_000})", "long", "")
    write_graphs([graph], "mrp", tmp_path / "a.mrp")
    assert list(read_graphs(tmp_path / "a.mrp")) == [graph]


REMOTE_INTO_ROOT = json.dumps(
    {"id": "1", "input": "", "tops": [0], "nodes": [{"id": 0}, {"id": 1}]}
    | {"edges": [{"source": 1, "target": 0, "label": "A", "attributes": ["remote"], "values": [True]}]}
)
ENTITIES = '<!DOCTYPE root [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>\n<root passageID="&b;"/>'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", XML[:-30], r"a.xml:\d+: malformed XML"),
        ("a.xml", "", r"a.xml:1: malformed XML"),
        ("a.xml", "<html/>", "not UCCA's standard XML"),
        ("a.xml", ENTITIES, "a.xml:1: .*entity expansion"),
        ("a.xml", XML.replace('toID="1.3"', 'toID="1.99"'), r"a.xml:\d+: dangling edge: .* 1.99"),
        ("a.xml", XML.replace('toID="1.3"', 'toID="1.2"'), r"a.xml:\d+: the edges form a cycle: 1.2 -> 1.2"),
        ("a.xml", XML.replace('remote="True"', ""), "unit 1.3 has two primary parents"),
        ("a.xml", XML.replace('toID="0.2"', 'toID="0.1"'), "token 1 .* is attached twice"),
        ("a.xml", XML.replace('<node ID="1.4"', '<node ID="1.3"'), "node 1.3 is defined twice"),
        ("a.xml", '<!DOCTYPE root SYSTEM "u.dtd"><root passageID="&eacute;"/>', "has a DOCTYPE"),
        ("a.mrp", MRP.replace('"H"', '"\\ud800"'), "half of a surrogate pair"),
        ("a.mrp", REMOTE_INTO_ROOT, "unit 0 is the root, but has a parent"),
        ("a.mrp", MRP[:50], "a.mrp:1: malformed JSON"),
        ("a.mrp", "[]", "a.mrp:1: this is not an MRP graph"),
        ("a.mrp", MRP.replace('"input"', '"text"'), "'input' is missing"),
        ("a.mrp", MRP.replace('"ucca"', '"amr"'), "the framework is amr"),
        ("a.mrp", MRP.replace('"target": 2', '"target": 99'), "dangling edge: there is no node 99"),
        ("a.mrp", MRP.replace('"target": 2', '"target": 0'), "the edges form a cycle"),
        ("a.mrp", MRP.replace('"to": 4', '"to": 400'), "is not a part of the input"),
        ("a.mrp", "\n", "there are no graphs"),
        ("a.trees", "(ROOT (H a)", "a.trees:1: .* not closed"),
        ("a.trees", "(ROOT (H a)\n(ROOT (H b))", "a.trees:1: .* not closed"),
        ("a.trees", "(ROOT (H a) (ROOT (H b))", "a.trees:1: .*is the tree before it closed"),
        ("a.trees", "(S (NP a))", "a tree starts with .ROOT"),
        ("a.trees", "(ROOT" + "(A" * 300, "nested more than 200"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_place(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError) as error:
        list(read_graphs(tmp_path / name))
    assert re.search(message, str(error.value))
