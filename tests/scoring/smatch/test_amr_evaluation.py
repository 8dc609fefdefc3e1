"""The expected figures are those that mdtux89/amr-evaluation gives at commit 8bc6b2e."""

import json

import penman
import pytest

from fairseq_amr import score
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch import amr_evaluation
from tests.support import CASES, MIRROR, cli, needs_corpora, refusal

WANTS = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"

# The metric, gold, predicted, and the matched, predicted and gold counts.
QUIRKS = {
    "the top holds its concept": ("smatch", "(a / x :ARG0 (b / y))", "(a / z :ARG0 (b / y))", (2, 4, 4)),
    "without its sense": ("no_wsd", "(a / go-02)", "(a / go-01)", (2, 2, 2)),
    "mod is not domain": ("smatch", "(a / x :mod (b / y))", "(a / x :domain-of (b / y))", (3, 4, 4)),
    "mod keeps a constant": ("smatch", "(a / x :mod 4)", "(a / x :mod 4)", (3, 3, 3)),
    "consist-of is inverse": ("smatch", "(a / x :consist-of (b / y))", "(b / y :consist (a / x))", (3, 4, 4)),
    "a string is cut": ("smatch", '(a / x :op1 "Ada King")', '(a / x :op1 "ada")', (3, 3, 3)),
    "an inverse reference is turned only at the end": (
        "smatch",
        "(a / x :op1 (b / y :ARG0-of a :quant 1))",
        "(a / x :op1 (b / y :quant 1 :ARG0-of a))",
        (5, 6, 6),
    ),
    "direction is lost": ("unlabeled", "(a / x :ARG0 (b / y))", "(a / x :ARG0-of (b / y))", (4, 4, 4)),
    "quotes count in links": ("wiki", "(a / x :wiki -)", '(a / x :wiki "-")', (0, 1, 1)),
    "a part gains a top": ("reentrancies", WANTS, WANTS, (6, 6, 6)),
    "the top may pass for a parent": ("reentrancies", "(i / i :ARG0-of (g / go-02))", "(a / x)", (0, 0, 5)),
    "both edges of a pair stay": ("srl", "(a / x :ARG0 (b / y) :ARG1 b)", "(a / x :ARG0 (b / y))", (4, 4, 5)),
}


@pytest.mark.parametrize("case", QUIRKS)
def test_quirks(case):
    metric, gold, predicted, expected = QUIRKS[case]
    assert amr_evaluation.count(metric, gold, predicted) == Counts(*expected)


@needs_corpora
@pytest.mark.slow
def test_real_parses_get_the_toolkits_figures():
    folder = MIRROR / "amr/parseval_little_prince"
    result = cli("score", folder / "tgt.test.amr", folder / "src.test.amr", "--amr-evaluation", "--json")
    f1 = {metric: 100 * found["f1"] for metric, found in json.loads(result.stdout).items()}
    searched = {"smatch": 73.98, "unlabeled": 78.98, "no_wsd": 74.95, "reentrancies": 66.85, "srl": 73.64}
    assert {metric: f1[metric] for metric in searched} == pytest.approx(searched, abs=0.3)
    assert [round(f1[metric], 2) for metric in ("concepts", "ner", "negations")] == [82.56, 45.45, 73.83]


def test_the_api_offers_each_scorer():
    pair = [penman.decode("(a / x)")], [penman.decode("(a / y)")]
    results = [
        score(*pair, metrics="smatch", **{name: True})["smatch"] for name in ("official", "amr_evaluation")
    ]
    assert [result.matched for result in results] == [1, 0]
    assert results[1].signature.startswith("scorer:amr-evaluation|")


@pytest.mark.parametrize(
    ("name", "options", "fault"),
    [("nfc.amr", ["--official"], "choose one"), ("ucca.mrp", [], "does not apply")],
)
def test_it_goes_with_neither_another_scorer_nor_ucca(name, options, fault):
    assert fault in refusal(
        cli("score", CASES / name, CASES / name, "--amr-evaluation", *options, check=False)
    )
