import re
import sys

import pytest

from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs
from fairseq_amr.ucca.graph import Graph, Unit
from tests.drawing.pictures import labels, pictures
from tests.support import CASES, ROOT, cli, run

MRP = CASES / "ucca.mrp"


def test_every_graph_of_a_file_is_drawn_under_its_id(draw):
    page = draw(CASES / "graphs.amr")
    ids = re.findall(r"::id (.*)", (CASES / "graphs.amr").read_text("utf-8"))
    assert re.findall("<h2>(.*)</h2>", page) == ids
    assert len(pictures(page)) == len(ids)


@pytest.mark.parametrize(("format", "name"), [("xml", "folder"), ("mrp", "a.mrp.gz"), ("tree", "a.trees")])
def test_each_ucca_format_is_read(draw, format, name):
    write_graphs(read_graphs(MRP), format, name)
    first, second = pictures(draw(name))
    assert labels(first, "remote") == ["A"] * (format != "tree")
    assert labels(second, "token") == ["Ben", "gave", "it", "up"]


def test_a_text_without_nodes_is_tokenised_as_text_is(draw):
    (picture,) = pictures(draw(CASES / "ucca-input-without-nodes.mrp"))
    assert labels(picture, "token") == ["Dogs", "bark", "loudly", "."]


def test_standard_input_may_be_either_formalism():
    (picture,) = pictures(page := cli("draw", "-", stdin="\n# ::status repaired\n(b / boy)").stdout)
    assert labels(picture, "node") == ["boy"]
    assert "status: repaired" in page
    assert len(pictures(cli("draw", "-", stdin="\n" + MRP.read_text("utf-8")).stdout)) == 2


def test_drawing_and_comparing_import_neither_torch_nor_fairseq():
    result = run(sys.executable, "-X", "importtime", "-m", "fairseq_amr", "draw", MRP, "--gold", MRP)
    modules = set(re.findall(r"\| +(\w+)", result.stderr))
    assert "pygraphviz" in modules
    assert not modules & {"torch", "fairseq"}


def test_the_example_in_the_manual_runs(tmp_path):
    example = re.search(r"```sh\n(.*?)```", (ROOT / "docs/drawing.md").read_text("utf-8"), re.DOTALL)[1]
    run("bash", "-euc", example, cwd=tmp_path)
    assert (tmp_path / "gold.svg").read_text("utf-8").startswith("<svg")
    page = (tmp_path / "errors.html").read_text("utf-8")
    gold, predicted = pictures(page)
    assert sorted(labels(gold, "differs")) == ["≠ ARG0", "≠ go-02"]
    assert labels(predicted, "differs") == ["≠ go-01"]
    assert "Smatch 76.9 (5 matched, of 7 gold and 6 predicted)" in page


def test_ucca_graphs_are_paired_by_id(draw, tmp_path):
    lines = MRP.read_text("utf-8").replace('"label": "L"', '"label": "N"').splitlines()
    (tmp_path / "predicted.mrp").write_text("\n".join(reversed(lines)), "utf-8")
    page = draw("predicted.mrp", "--gold", MRP)
    assert [labels(picture, "differs") for picture in pictures(page)] == [["≠ L"], ["≠ N"], [], []]


def test_a_bad_graph_is_named_and_the_rest_are_drawn(draw, caplog):
    bad, good = CASES / "one-bad-graph.slash.amr", CASES / "one-bad-graph.gold.amr"
    assert len(pictures(page := draw(bad))) == 2
    assert re.search(r'"graph-2">.*\n.*\n.*\n.*not drawn: .*slash.amr:3: malformed', page)
    assert "slash.amr:3: malformed" in caplog.text
    assert len(pictures(draw(good, "--gold", bad))) == 4
    assert labels(pictures(page := draw(bad, "--gold", good))[3], "differs") == ["≠ amr-empty"]
    assert "status: failed" in page


def test_a_bad_ucca_graph_is_named_and_the_rest_are_drawn(draw, tmp_path, caplog):
    first, second = MRP.read_text("utf-8").splitlines()
    (tmp_path / "bad.mrp").write_text(f"{first[:-20]}\n{second}\n", "utf-8")
    assert len(pictures(draw("bad.mrp"))) == 1
    assert "bad.mrp:1: " in caplog.text
    assert len(pictures(draw(MRP, "--gold", "bad.mrp"))) == 2
    assert "status: failed" in draw("bad.mrp", "--gold", MRP)


@pytest.mark.parametrize(
    ("link", "options", "marks"), [("", [], 0), (":wiki -", [], 4), (":wiki -", ["--no-wiki"], 0)]
)
def test_links_are_marked_only_where_score_counts_them(draw, tmp_path, link, options, marks):
    (tmp_path / "gold.amr").write_text(f"(c / city {link} :mod (b / big))")
    (tmp_path / "in.amr").write_text('(c / city :wiki~e.1 "Oz" :mod (b / big))')
    page = draw("in.amr", "--gold", "gold.amr", *options)
    assert sum(len(labels(picture, "differs")) for picture in pictures(page)) == marks
    assert ("Smatch 100.0" in page) == ("|wiki:no|" in page) == (not marks)


@pytest.mark.parametrize(("option", "score"), [("--official", "50.0"), ("--amr-evaluation", "0.0")])
def test_a_pair_gets_the_score_of_the_chosen_scorer(draw, tmp_path, option, score):
    (tmp_path / "gold.amr").write_text("(c / city)")
    (tmp_path / "in.amr").write_text("(t / town)")
    assert f"Smatch {score} " in draw("in.amr", "--gold", "gold.amr", option)


def test_the_advice_to_count_t_as_d_can_be_followed(draw, tmp_path, caplog):
    for category in "TD":
        text = MRP.read_text("utf-8").replace('"label": "L"', f'"label": "{category}"')
        (tmp_path / f"{category}.mrp").write_text(text, "utf-8")
    assert labels(pictures(draw("D.mrp", "--gold", "T.mrp"))[0], "differs") == ["≠ T"]
    assert "--t-as-d" in caplog.text
    page = draw("D.mrp", "--gold", "T.mrp", "--t-as-d")
    assert not any(labels(picture, "differs") for picture in pictures(page))


def test_numbered_ucca_output_without_t_is_drawn_as_it_is_scored(draw, tmp_path):
    tree = "(ROOT (H (A No{}) (P left) ({} then)))\n"
    (tmp_path / "gold.trees").write_text("".join(f"# ::id s{n}\n{tree.format(n, 'T')}" for n in range(10)))
    (tmp_path / "in.trees").write_text("".join(tree.format(n, "D") for n in range(10)))
    page = draw("in.trees", "--gold", "gold.trees")
    assert page.count("primary F1 100.0") == 10
    assert "t-as-d:yes" in page


def test_the_worst_pairs_come_first_and_keep_their_numbers(draw, tmp_path):
    pairs = [
        ("(a / b)", "(a / b)"),
        ("(a / b :mod)", "(a / b)"),
        ("(a / b)", "(a / c)"),
        ("(a / b :mod (c / d))", "(a / e :mod (c / f))"),
        ("(a / b :mod (c / d))", "(a / e)"),
    ]
    for name, graphs in zip(("gold.amr", "in.amr"), zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(graphs))
    for options, order in ([], "12345"), (["--worst-first"], "54312"):
        page = draw("in.amr", "--gold", "gold.amr", *options)
        assert re.findall(r'id="graph-(\d)"', page) == re.findall(r"<h2>Graph (\d)", page) == list(order)


def test_the_worst_ucca_pair_comes_first(draw, tmp_path):
    first, second = MRP.read_text("utf-8").splitlines()
    (tmp_path / "in.mrp").write_text(first + "\n" + second.replace('"label": "P"', '"label": "S"'), "utf-8")
    assert re.findall(r"pair (\d)", draw("in.mrp", "--gold", MRP, "--worst-first")) == ["2", "1"]


def test_a_failed_ucca_parse_says_so(draw):
    write_graphs([Graph("empty", [], {1: Unit()}, 1, failed=True)], "mrp", "failed.mrp")
    assert "status: failed" in draw("failed.mrp")
    assert "status: failed" in draw("failed.mrp", "--gold", "failed.mrp")


@pytest.mark.parametrize(
    ("text", "arguments", "fault"),
    [
        ("\n", [], "in.amr: there are no graphs"),
        ("(a / b :mod)\n(c / d", [], "in.amr:2: the graph that starts here is not closed"),
        ("(a / b)", ["--no-wiki"], "apply only with --gold"),
        ("(a / b)", ["--gold", "in.amr", "--t-as-d"], "--t-as-d does not apply to AMR"),
        ("(a / b)\n" * 2_001 + "never read", [], "in.amr:2001: a page holds at most 2,000 graphs"),
        ("(a / b)\n" * 2_001 + "never read", ["--gold", "in.amr"], "in.amr:2001: a page holds"),
        ("(a / b)\n(c / d" + " :op1 1" * 1_000 + ")", [], "in.amr:2: the graph has 1,001 nodes"),
        ("(a / b)\n(c / d)", ["-o", "out.svg"], "holds one graph, and there are 2"),
        ("(a / b)", ["--gold", "in.amr", "-o", "out.svg"], "--gold needs two"),
        ("(a / b)", ["-o", "out.png.gz"], "DOT, PDF, PNG, HTML or SVG"),
        ("(a / b)", ["--worst-first"], "apply only with --gold"),
        ("# ::id other\n(a / b)", ["--gold", CASES / "graphs.amr"], "this graph has id 'other'"),
        ("(a / b)", ["--gold", MRP], "holds AMR, and the other UCCA"),
    ],
    ids=range(13),
)
def test_a_refusal_names_its_cause_and_keeps_the_old_page(draw, tmp_path, text, arguments, fault):
    (tmp_path / "in.amr").write_text(text)
    (tmp_path / "out.html").write_text("old")
    assert fault in draw("in.amr", "-o", "out.html", *arguments, status=1)
    assert [path.read_text() for path in tmp_path.glob("out*")] == ["old"]
