import json
from dataclasses import replace

import pytest

from fairseq_amr.drawing.differences import ucca_differences
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.ucca.edges import ucca_counts
from fairseq_amr.ucca.formats.brackets import parse_trees
from tests.support import CASES, cli, refusal
from tests.ucca.graphs import random_graph

GOLD = CASES / "ucca.mrp"
MRP = GOLD.read_text("utf-8")


def counts(gold, predicted):
    return ucca_counts(*parse_trees([("", f"(ROOT {gold}) (ROOT {predicted})")]))


def scores(predicted, *flags):
    result = json.loads(cli("score", GOLD, "-", "--json", *flags, stdin=predicted).stdout)
    return {name: (score["matched"], score["predicted"], score["gold"]) for name, score in result.items()}


def test_a_wrong_category_counts_only_when_labelled():
    result = counts("(H (A a) (P b))", "(H (A a) (S b))")
    assert (result["primary"], result["unlabeled_primary"]) == (Counts(2, 3, 3), Counts(3, 3, 3))
    assert (result["category_A"], result["category_P"]) == (Counts(1, 1, 1), Counts(0, 1, 1))


@pytest.mark.parametrize(
    "predicted",
    [
        "(A (E a) (C b)) (F c) (P d) (U .)",
        "(H (A (E a) (C b) (F c)) (P d (U .)))",
        "(H (A (C (E a) (C b))) (F c) (P (C d))) (U .)",
    ],
)
def test_scenes_at_the_top_lone_centres_function_words_and_punctuation_are_normalised(predicted):
    result = counts("(H (A (E a) (C b)) (F c) (P d)) (U .)", predicted)["unlabeled_primary"]
    assert result.matched == result.gold == 6


def test_any_graph_scores_100_against_itself():
    for seed in range(200):
        result = ucca_counts(random_graph(seed), random_graph(seed))
        assert all(part.matched == part.predicted == part.gold for part in result.values())


def test_only_the_strict_score_sees_a_wrong_remote_parent():
    result = scores(MRP.replace('"source": 5, "target": 2', '"source": 3, "target": 2'))
    assert (result["remote"], result["remote_strict"]) == ((1, 1, 1), (0, 1, 1))


def test_graphs_are_paired_by_id_across_formats(tmp_path):
    cli("convert", GOLD, "--to", "tree", "-o", tmp_path / "a.trees")
    assert scores("".join(reversed(MRP.splitlines(keepends=True))))["average"] == (10, 10, 10)
    result = json.loads(cli("compare", GOLD, tmp_path / "a.trees", GOLD, "--json").stdout)["average"]
    assert (result["a"]["matched"], result["b"]["matched"]) == (9, 10)


@pytest.mark.parametrize(
    ("name", "expected", "warning"),
    [
        ("ucca-empty-graph.mrp", (0, 0, 4), "1 failed or empty"),
        ("ucca-input-without-nodes.mrp", (0, 0, 4), "1 failed or empty"),
        ("ucca-other-token-edges.mrp", (4, 4, 4), "1 with other tokens"),
    ],
)
def test_an_empty_prediction_and_other_token_edges_are_scored(name, expected, warning):
    result = cli("score", CASES / "ucca.gold.mrp", CASES / name, "--json")
    average = json.loads(result.stdout)["average"]
    assert (average["matched"], average["predicted"], average["gold"]) == expected
    assert warning in result.stderr


def test_an_empty_prediction_may_leave_out_its_text_but_not_give_another():
    first, empty = MRP.splitlines(keepends=True)[0], {"id": "s10", "framework": "ucca"}
    assert scores(first + json.dumps(empty))["average"] == (6, 6, 10)
    result = cli("score", GOLD, "-", stdin=first + json.dumps(empty | {"input": "Ben gave in"}), check=False)
    assert "token 3 is 'in' here, and 'it' in" in refusal(result)


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("(H (A Mr. Lee) (P ran)) (U .)", "(H (A Mr (U .) Lee) (P ran.))", Counts(3, 3, 3)),
        ("(H (D well (U -) known) (S a))", "(H (D well-known) (S a))", Counts(3, 3, 3)),
        ("(H (F ca) (D n't) (P go))", "(H (D can't) (P go))", Counts(2, 3, 4)),
        ("(H (D can't) (P go))", "(H (F ca) (D n't) (P go))", Counts(2, 4, 3)),
        ("(H (A sun) (P shine))", "(H (A su) (P nshine))", Counts(1, 3, 3)),
        ("(H (A dogs) (P bark))", "(H (A dog (U s)) (P bark))", Counts(1, 3, 3)),
        ("(H (A caf\u00e9s) (P open))", "(H (A cafe\u0301s) (P op\u00aden))", Counts(3, 3, 3)),
    ],
)
def test_units_over_other_tokens_match_if_they_cover_the_same_letters(gold, predicted, expected):
    assert counts(gold, predicted)["primary"] == expected


def test_splitting_every_token_changes_no_count():
    for seed in range(100):
        graph = random_graph(seed)
        graph.tokens = [replace(token, text="ab") for token in graph.tokens]
        halves = [replace(token, text=half) for token in graph.tokens for half in "ab"]
        units = {
            id: replace(unit, tokens=[2 * position + half for position in unit.tokens for half in (0, 1)])
            for id, unit in graph.units.items()
        }
        split = replace(graph, tokens=halves, units=units)
        assert ucca_counts(graph, split)["average"] == ucca_counts(graph, graph)["average"]


def test_other_ids_are_paired_by_their_sentences(tmp_path):
    numbered = [json.dumps(json.loads(line) | {"id": str(n)}) for n, line in enumerate(MRP.splitlines())]

    def score(*lines, check=True):
        return cli("score", GOLD, "-", "--json", stdin="\n".join(lines), check=check)

    assert json.loads(score(*reversed(numbered)).stdout)["average"]["f1"] == 1
    partly = json.loads(score(numbered[0], numbered[1][:-9]).stdout)["average"]
    assert partly["precision"] == 1 > partly["recall"]
    result = score(numbered[0], numbered[1].replace("Ben", "Bob"), check=False)
    assert "no graph with the id 's9'" in refusal(result)


def test_t_can_count_as_d(tmp_path):
    (tmp_path / "gold.mrp").write_text(MRP.replace('"L"', '"T"'))
    command = "score", tmp_path / "gold.mrp", "-", "--json"
    plain, merged = (cli(*command, *flag, stdin=MRP.replace('"L"', '"D"')) for flag in ([], ["--t-as-d"]))
    assert "give --t-as-d" in plain.stderr
    assert json.loads(plain.stdout)["primary"]["f1"] < json.loads(merged.stdout)["primary"]["f1"] == 1


@pytest.mark.parametrize(
    ("predicted", "flags", "message"),
    [
        (MRP.replace("Ben", "Bob"), [], "<stdin>:2: the tokens differ: token 1 is 'Bob' here, and 'Ben' in"),
        (MRP.splitlines()[0], [], "ucca.mrp:2: <stdin> has no graph with the id 's10'"),
        (MRP + MRP, [], "<stdin>:3: the id 's9' is also that of <stdin>:1"),
        (MRP, ["--metrics", "smatch"], "smatch does not apply to UCCA"),
    ],
    ids=["tokens", "missing", "twice", "metric"],
)
def test_files_that_do_not_belong_together_are_refused(predicted, flags, message):
    assert message in refusal(cli("score", GOLD, "-", *flags, stdin=predicted, check=False))


def test_the_edges_that_differ_are_found_over_other_tokens():
    pair = "(ROOT (H (A Mr. Lee) (P ran) (D far)) (U .)) (ROOT (H (A Mr (U .) Lee) (P ran) (A far.)))"
    missed, extra = ucca_differences(*parse_trees([("", pair)]))
    assert [[(edge.child, edge.category) for _, edge in side] for side in (missed, extra)] == [
        [(5, "D")],
        [(6, "A")],
    ]
