import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import penman
import pytest

from fairseq_amr.cli.main import main
from fairseq_amr.scoring import METRICS, parallel
from fairseq_amr.scoring.smatch import metrics
from tests.scoring.graphs import babble
from tests.support import CASES, cli, refusal, run

FOX = "(r / run-02 :ARG0 (f / fox))\n"
HEN = "(r / run-02 :ARG0 (h / hen))\n"
ADA = '(p / person :wiki "Ada" :name (n / name :op1 "Ada"))\n'
WIDE = f"(a / and {' '.join(f':op1 {number}' for number in range(1999))})\n"


def named(identifier, graph=FOX):
    return f"# ::id {identifier}\n{graph}"


def babbled(size, seed=0):
    return penman.format(babble(size, seed), indent=None) + "\n"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a subcommand in this process on the given texts; return its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def call(name, texts, *options):
        files = ["gold.amr", "a.amr", "b.amr"][: len(texts)]
        for file, text in zip(files, texts, strict=True):
            Path(file).write_text(text, encoding="utf-8")
        return main([name, *files, *options]), *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("options", "scorer"),
    [([], "exact"), (["--official"], "smatch-1.0.4"), (["--amr-evaluation"], "amr-evaluation")],
)
def test_json_has_every_metric(command, options, scorer):
    _, output, _ = command("score", [FOX + ADA, HEN + ADA], "--json", *options)
    scores = json.loads(output)
    assert tuple(scores) == METRICS
    assert scores["smatch"].pop("signature").startswith(f"scorer:{scorer}|wiki:yes|")
    ratios = {"precision": 0.9, "recall": 0.9, "f1": 0.9}
    assert scores["smatch"] == {"matched": 9, "predicted": 10, "gold": 10, **ratios, "interval": [0.75, 1]}
    assert all(score.keys() == scores["srl"].keys() for name, score in scores.items() if name != "smatch")


def test_table_in_a_file(command):
    _, output, _ = command("score", [FOX, HEN], "--metrics", "smatch", "wiki", "-o", "out.txt")
    _, smatch, wiki, _, signature = Path("out.txt").read_text().splitlines()
    assert output == ""
    assert " ".join(smatch.split()) == "smatch 75.00 75.00 75.00 75.00 to 75.00 3 4 4"
    assert " ".join(wiki.split()) == "wiki - - - - 0 0 0"
    assert signature.startswith("signature: scorer:exact|")


@pytest.mark.parametrize("options", [[], ["--official"]])
def test_no_wiki_drops_links_on_both_sides(command, options):
    texts = [ADA, ADA.replace('wiki "Ada"', "wiki -")]
    smatch = json.loads(command("score", texts, "--json", "--no-wiki", *options)[1])["smatch"]
    assert (smatch["matched"], smatch["predicted"], smatch["gold"]) == (5, 5, 5)
    assert "wiki:no" in smatch["signature"]


def test_compare(command):
    texts = [FOX * 3, HEN * 3, FOX * 3]
    result = json.loads(command("compare", texts, "--json")[1])["smatch"]
    assert (result["a"]["f1"], result["b"]["f1"], result["difference"]) == (0.75, 1, 0.25)
    assert result["interval"] == [0.25, 0.25]
    assert result["p_value"] < 0.001
    assert "+25.00" in command("compare", texts, "--official")[1]


REFUSALS = {
    "too few": ([FOX * 3, FOX * 2], [], ["gold.amr:3: ", "3 in gold.amr, 2 in a.amr"]),
    "too many": ([FOX, FOX * 2], [], ["a.amr:2: ", "1 in gold.amr, 2 in a.amr"]),
    "one skipped": (
        [named(1) + named(2) + named(3), named(1) + named(3)],
        [],
        ["a.amr:4: ", "gold.amr:4 has id '2'"],
    ),
    "empty": ([FOX, "# nothing\n"], [], ["a.amr: there are no graphs"]),
    "malformed gold": ([FOX + "(a / b\n", FOX * 2], [], ["gold.amr:2: "]),
    "stray text": ([FOX * 2, FOX + "Done.\n" + FOX], [], ["a.amr:2: "]),
    "oversized": ([FOX * 2, FOX + WIDE], [], ["a.amr:2: ", "the limit is 2,000"]),
    "many nodes": ([FOX, babbled(401)], ["--official"], ["a.amr:1: ", "too large for --official"]),
    "many nodes for the toolkit": ([FOX, babbled(401)], ["--amr-evaluation"], ["large for --amr-evaluation"]),
    "many node pairs": ([babbled(160), babbled(150)], ["--official"], ["gold.amr:1: ", "too large"]),
    "beyond the package": (
        [FOX, '(a / b :op1 "5\\" / 2")'],
        ["--official"],
        ["a.amr:1: ", "cannot read"],
    ),
    "second system short": ([FOX * 2, FOX * 2, FOX], [], ["2 in gold.amr, 1 in b.amr"]),
    "systems disagree": ([FOX, named(1), named(2)], [], ["b.amr:2: ", "a.amr:2 has id '1'"]),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals(command, case):
    texts, options, phrases = REFUSALS[case]
    status, _, errors = command("score" if len(texts) == 2 else "compare", texts, *options, "-o", "out")
    assert status == 1
    assert all(phrase in errors for phrase in phrases), errors
    assert not Path("out").exists()


def test_standard_input_serves_one_file_only():
    assert "only one of the files" in refusal(cli("score", "-", "-", stdin=FOX, check=False))


def test_ids_on_one_side_and_retokenised_sentences_pass_quietly(command, caplog):
    gold = named(1, "# ::snt Foxes run .\n" + FOX)
    assert command("score", [gold, "# ::snt foxes run.\n" + FOX])[0] == 0
    assert not caplog.text


def test_other_sentences_are_warned_of(command, caplog):
    command("score", ["# ::snt Foxes run.\n" + FOX, "# ::snt Hens run.\n" + HEN])
    assert "a.amr:2: the sentence is not that of the gold graph" in caplog.text


def test_an_unproven_unlabeled_score_is_warned_of(command, caplog):
    assert command("score", [babbled(80, 1), babbled(80, 2)], "--metrics", "unlabeled")[0] == 0
    assert "a.amr:1: unlabeled is a lower bound" in caplog.text


@pytest.mark.slow
def test_a_pair_that_runs_out_of_time_is_reported_with_its_bounds(command, caplog, monkeypatch):
    texts, options = [FOX + babbled(40, 1), FOX + babbled(40, 2)], ["--json", "--metrics", "smatch"]
    exact = json.loads(command("score", texts, *options)[1])["smatch"]
    monkeypatch.setattr(metrics, "EXACT", replace(metrics.EXACT, seconds=0))
    hurried = json.loads(command("score", texts, *options)[1])["smatch"]
    low, high = map(
        int, re.search(r"a.amr:2: smatch is a lower bound: from (\d+) to (\d+)", caplog.text).groups()
    )
    assert hurried["matched"] == 4 + low <= exact["matched"] <= 4 + high
    assert ["|unproven:1|" in score["signature"] for score in (exact, hurried)] == [False, True]


@pytest.mark.parametrize("options", [[], ["--official"]])
def test_other_processes_give_the_same_scores_and_refusals(command, monkeypatch, options):
    deep = "".join(f"(v{n} / c{n} :r{n} " for n in range(199)) + "(a / b" + ")" * 200 + "\n"
    texts = [deep + FOX * 9, *(FOX + "".join(babbled(9, seed + n) for n in range(9)) for seed in (1, 2))]
    cases = [("compare", texts, "--json", *options), ("score", REFUSALS["beyond the package"][0], *options)]
    alone = [command(*case) for case in cases]
    monkeypatch.setattr(parallel, "_SECONDS_ALONE", 0)
    assert [command(*case) for case in cases] == alone
    assert alone[0][0] == 0


def test_repaired_and_failed_graphs_are_counted_on_stderr(tmp_path):
    (tmp_path / "gold.amr").write_text(FOX * 4)
    predicted = FOX + f"# ::status repaired\n{FOX}" * 2 + "# ::status failed\n(a / amr-empty)\n"
    result = cli("score", tmp_path / "gold.amr", "-", "--json", stdin=predicted)
    assert "of 4 graphs, 2 repaired and 1 failed" in result.stderr
    assert json.loads(result.stdout)["smatch"]["matched"] == 13


@pytest.mark.parametrize("options", [[], ["--official"]])
def test_output_is_the_same_in_every_process(tmp_path, options):
    files = tmp_path / "gold.amr", tmp_path / "predicted.amr"
    for offset, file in enumerate(files):
        file.write_text("".join(babbled(9, 2 * seed + offset) for seed in range(4)))
    first, second = (
        cli("score", *files, "--json", *options, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first.stdout == second.stdout


def test_scoring_loads_neither_torch_nor_fairseq():
    graphs = CASES / "graphs.amr"
    result = run(sys.executable, "-X", "importtime", "-m", "fairseq_amr", "score", graphs, graphs)
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "scipy" in modules
    assert not modules & {"torch", "fairseq"}
