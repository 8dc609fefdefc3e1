"""``score --by-sentence`` and ``score --errors``."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.cli.main import main
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.rules import Rules
from fairseq_amr.scoring.smatch.analysis import amr_pairs
from fairseq_amr.scoring.smatch.scorer import Scorer
from fairseq_amr.scoring.smatch.triples import triples_of
from fairseq_amr.scoring.ucca.analysis import ucca_pairs
from fairseq_amr.scoring.ucca.scorer import UccaScorer
from fairseq_amr.ucca.graph import relabelled
from tests.scoring.graphs import brute_force, small_trees, tree
from tests.support import CASES, ROOT, cli, run
from tests.ucca.graphs import random_graph

GOLD = """# ::id first
# ::snt The boy does not want to go.
(w / want-01 :polarity - :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))

(g / go-02 :ARG0 (g2 / girl) :time (t / today))
"""
PREDICTED = """(x / want-01 :ARG0 (y / boy :mod (l / little)) :ARG1 (z / go-01))

(g / go-01 :ARG1 (g2 / girl) :time (t / today))
"""
UCCA_GOLD = "(ROOT (H (A Anna) (P sang) (A (E old) (C songs)) (D loudly)) (U .))"
UCCA_PREDICTED = "(ROOT (H (A Anna) (S sang) (E old) (A (C songs) (D loudly.))))"
COUNTS = "matched", "predicted", "gold"


@pytest.fixture
def score(capsys, tmp_path, monkeypatch):
    """Run the command in this process, and give what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    files = {"gold.amr": GOLD, "in.amr": PREDICTED, "gold.trees": UCCA_GOLD, "in.trees": UCCA_PREDICTED}
    for name, text in files.items():
        Path(name).write_text(text)

    def command(*options, suffix="amr", status=0):
        assert main(["score", f"gold.{suffix}", f"in.{suffix}", *options]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return command


def analysed(gold, predicted):
    golds, predictions = ([Entry(graph, "test:1", graph)] for graph in (gold, predicted))
    (pair,) = amr_pairs(Scorer(golds, Rules()), golds, predictions, [])
    return pair


def counted(outcomes):
    parts = (Counts(o.is_matched, o.predicted is not None, o.gold is not None) for o in outcomes)
    return sum(parts, Counts())


def test_a_pair_has_its_counts_and_its_mapping_by_variable(score):
    first, second = map(json.loads, score("--by-sentence").splitlines())
    assert (first["number"], first["id"], first["sentence"]) == (1, "first", "The boy does not want to go.")
    assert (second["number"], second["id"], second["sentence"]) == (2, None, None)
    assert [first[name] for name in (*COUNTS, "f1", "unproven")] == [5, 8, 8, 0.625, 0]
    assert first["mapping"] == [
        {"gold": "w", "predicted": "x", "gold_concept": "want-01", "predicted_concept": "want-01"},
        {"gold": "b", "predicted": "y", "gold_concept": "boy", "predicted_concept": "boy"},
        {"gold": "g", "predicted": "z", "gold_concept": "go-02", "predicted_concept": "go-01"},
        {"gold": None, "predicted": "l", "gold_concept": None, "predicted_concept": "little"},
    ]


@pytest.mark.parametrize(
    ("suffix", "metrics"), [("amr", ["smatch", "srl", "negations"]), ("trees", ["average", "categories"])]
)
def test_the_counts_sum_to_the_pooled_score(score, suffix, metrics):
    pooled = json.loads(score("--json", "--metrics", *metrics, suffix=suffix))
    score("--by-sentence", "-o", "pairs.json", "--metrics", *metrics, suffix=suffix)
    pairs = json.loads(Path("pairs.json").read_text())
    assert len(pooled) > 2
    for metric, totals in pooled.items():
        prefix = "" if metric == metrics[0] else f"{metric}_"
        assert [sum(pair[prefix + name] for pair in pairs) for name in COUNTS] == [totals[n] for n in COUNTS]
        assert {pair["signature"] for pair in pairs} == {totals["signature"]}


def test_a_malformed_prediction_keeps_its_place():
    gold, predicted = (CASES / f"one-bad-graph.{name}.amr" for name in ("gold", "slash"))
    result = cli("score", gold, "-", "--by-sentence", stdin=predicted.read_text("utf-8"))
    _, failed, _ = map(json.loads, result.stdout.splitlines())
    assert {row["predicted_concept"] for row in failed["mapping"]} - {None} == {"amr-empty"}
    assert "counted as failed" in result.stderr


@settings(max_examples=60)
@given(small_trees(), small_trees())
def test_the_mapping_is_the_best_and_the_outcomes_account_for_every_triple(gold, predicted):
    pair = analysed(gold, predicted)
    ours, theirs = triples_of(gold), triples_of(predicted)
    assert counted(pair.outcomes) == pair.counts["smatch"]
    numbers = [{name: node for node, (name, _) in enumerate(graph.nodes())} for graph in (gold, predicted)]
    for side, own in zip(("gold", "predicted"), numbers, strict=True):
        assert sorted(row[side] for row in pair.mapping if row[side]) == sorted(own)
    image = {numbers[1].get(row["predicted"]): numbers[0].get(row["gold"]) for row in pair.mapping}
    assert brute_force(ours, theirs) == (
        (image[0] == 0)
        + sum(ours.concepts.get(image[node]) == concept for node, concept in theirs.concepts.items())
        + sum((image[node], *rest) in ours.attributes for node, *rest in theirs.attributes)
        + sum((image[source], role, image[target]) in ours.edges for source, role, target in theirs.edges)
    )


@pytest.mark.parametrize(
    ("gold", "predicted", "errors"),
    [
        (":ARG0 (b / boy)", ":ARG1 (b / boy)", [("role", ":ARG0", ":ARG1")]),
        (":ARG0 (b / boy)", ":ARG0-of (b / boy)", [("role", ":ARG0", ":ARG0-of")]),
        (":ARG0-of (b / boy)", ":ARG1-of (b / boy)", [("role", ":ARG0", ":ARG1")]),
        (":domain (b / boy)", ":mod (b / boy)", [("role", ":domain", ":mod")]),
        (":domain (b / boy)", ":mod-of (x / Boy)", []),
        (
            ":quant 5 :polarity -",
            ":quant 6",
            [("attribute", ":quant 5", ":quant 6"), ("attribute", ":polarity -", None)],
        ),
        (":quant 5", ":value 5", [("attribute", ":quant 5", ":value 5")]),
        (
            ":ARG0 (b / boy)",
            ":time (t / today)",
            [
                ("concept", "boy", None),
                ("role", ":ARG0", None),
                ("concept", None, "today"),
                ("role", None, ":time"),
            ],
        ),
    ],
)
def test_only_triples_in_the_same_place_are_confused(gold, predicted, errors):
    pair = analysed(tree(f"(a / and {gold})"), tree(f"(a / and {predicted})"))
    assert Counter(outcome[:3] for outcome in pair.outcomes if not outcome.is_matched) == Counter(errors)


def test_a_wrong_top_is_named_by_its_concept():
    pair = analysed(tree("(s / sing-01 :ARG0 (b / boy))"), tree("(b / boy :ARG0-of (s / sing-01))"))
    assert [outcome[:3] for outcome in pair.outcomes if not outcome.is_matched] == [("top", "sing-01", "boy")]


def test_errors_are_pooled_over_the_pairs(score):
    assert [tuple(error.values()) for error in json.loads(score("--errors", "--json"))["errors"]] == [
        ("concept", "invented", None, "little", 1, 1, [1]),
        ("concept", "confused", "go-02", "go-01", 2, 2, [1, 2]),
        ("role", "missed", ":ARG0", None, 1, 3, [1]),
        ("role", "invented", None, ":mod", 1, 1, [1]),
        ("role", "confused", ":ARG0", ":ARG1", 1, 3, [2]),
        ("attribute", "missed", ":polarity -", None, 1, 1, [1]),
    ]
    assert re.search(r"concepts confused: 2\n.*\n +2 +2 +1 2 +go-02 -> go-01\n", score("--errors"))


def test_the_commonest_come_first_and_a_cut_list_keeps_its_total(score):
    concepts = [*"abcdefghijk", "z", "z"]
    Path("gold.amr").write_text("".join(f"(v / and :op1 (w / {concept}))\n" for concept in concepts))
    Path("in.amr").write_text("(v / and)\n" * len(concepts))
    for options, shown in ([], "zabcdefghi"), (["--top", "2"], "za"):
        heading, _, *rows = score("--errors", *options).split("\n\n")[0].splitlines()
        assert (heading, "".join(row[-1] for row in rows)) == ("concepts missed: 13", shown)
    assert len(json.loads(score("--errors", "--json"))["errors"]) == 13
    assert len(json.loads(score("--errors", "--json", "--top", "1"))["errors"]) == 2


def test_links_are_errors_only_where_they_count_and_labels_stay_text(score):
    Path("gold.amr").write_text('(c / city :wiki "Oz\x1b[2J")')
    Path("in.amr").write_text("(c / city)")
    assert r":wiki oz\x1b[2j" in score("--errors")
    assert score("--errors", "--no-wiki").startswith("no errors\n")


def test_ucca_errors_are_edges_by_category(score):
    errors = json.loads(score("--errors", "--json", suffix="trees"))["errors"]
    assert [(error["kind"], error["gold"], error["predicted"]) for error in errors] == [
        ("primary", "A", None),
        ("primary", None, "A"),
        ("primary", "P", "S"),
    ]
    rows = {row.pop("text"): row for row in json.loads(score("--by-sentence", suffix="trees"))["mapping"]}
    assert tuple(rows["sang"].values()) == ([1], [1], "P", "S", False)
    assert tuple(rows["old songs"].values()) == ([2, 3], None, "A", None, False)
    assert tuple(rows["songs loudly."].values()) == (None, [3, 4], None, "A", False)


@settings(max_examples=40)
@given(st.integers(0, 10_000))
def test_ucca_outcomes_account_for_every_item(seed):
    gold = random_graph(seed)
    predicted = relabelled(relabelled(gold, "A", "E"), "P", "C")
    (pair,) = ucca_pairs(UccaScorer([gold], "gold", False), {gold.id: predicted}, ["primary", "remote"])
    for kind in "primary", "remote":
        assert counted(outcome for outcome in pair.outcomes if outcome.kind == kind) == pair.counts[kind]


@pytest.mark.parametrize(
    ("options", "suffix", "fault"),
    [
        ("--by-sentence --official", "amr", "--by-sentence needs a mapping of nodes, and --official"),
        ("--errors --amr-evaluation", "amr", "--errors needs a mapping of nodes, and --amr-evaluation"),
        ("--errors --metrics srl", "amr", "leave out --metrics"),
        ("--by-sentence --top 3", "amr", "--top applies only with --errors"),
        ("--by-sentence --metrics srl", "trees", "srl does not apply to UCCA"),
        ("--errors --no-wiki", "trees", "--no-wiki does not apply to UCCA"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_output(score, options, suffix, fault):
    Path("out.txt").write_text("old")
    assert fault in score(*options.split(), "-o", "out.txt", suffix=suffix, status=1)
    assert Path("out.txt").read_text() == "old"


def test_the_example_in_the_manual_runs(tmp_path):
    example = re.search(r"```sh\n(.*?)```", (ROOT / "docs/scoring.md").read_text("utf-8"), re.DOTALL)[1]
    assert "go-02 -> go-01" in run("bash", "-euc", example, cwd=tmp_path).stdout
    assert json.loads((tmp_path / "pairs.jsonl").read_text())["matched"] == 5
