import random

import pytest
import smatch

from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.scoring import METRICS
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch import metrics, official
from fairseq_amr.scoring.smatch.triples import triples_of
from tests.scoring.graphs import babble, tree
from tests.support import SAMPLE

WANTS = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"
ADA = '(p / person :wiki "Ada" :name (n / name :op1 "Ada"))'


def official_count(metric, *trees):
    return official.count(metric, *map(official.one_line, trees))


# The metric, gold, predicted, then matched, predicted and gold by default and with --official.
CASES = {
    "roles are ignored": ("unlabeled", "(a / x :mod (b / y))", "(a / x :time (b / y))", (4, 4, 4), (4, 4, 4)),
    "direction": ("unlabeled", "(a / x :ARG0 (b / y))", "(a / x :ARG0-of (b / y))", (3, 4, 4), (4, 4, 4)),
    "colons in strings": ("unlabeled", '(a / x :time "9:15")', '(a / x :time "9:30")', (2, 3, 3), (3, 3, 3)),
    "senses are ignored": ("no_wsd", "(a / go-02)", "(a / go-01)", (2, 2, 2), (2, 2, 2)),
    "no sense is added": ("no_wsd", "(a / go-02)", "(a / go)", (1, 2, 2), (1, 2, 2)),
    "a multiset": (
        "concepts",
        "(a / x :op1 (b / x) :op2 (c / x))",
        "(a / x :op1 (b / x))",
        (2, 2, 3),
        (2, 2, 3),
    ),
    "case": ("concepts", "(a / dna)", "(a / DNA)", (1, 1, 1), (0, 1, 1)),
    "the type counts": ("ner", ADA, ADA.replace("person", "city"), (0, 1, 1), (0, 1, 1)),
    "the name does not": ("ner", ADA, ADA.replace("Ada", "Bo"), (1, 1, 1), (1, 1, 1)),
    "a question": (
        "negations",
        "(a / x :polarity -)",
        "(a / x :polarity (b / amr-unknown))",
        (0, 0, 1),
        (1, 1, 1),
    ),
    "what is negated": ("negations", "(a / x :polarity -)", "(a / y :polarity -)", (0, 1, 1), (0, 1, 1)),
    "no page is a value": (
        "wiki",
        '(a / x :wiki - :mod (b / y :wiki "Y"))',
        "(a / z :wiki -)",
        (1, 1, 2),
        (1, 1, 2),
    ),
    "a shared node": ("reentrancies", WANTS, WANTS, (5, 5, 5), (6, 6, 6)),
    "a shared node missed": ("reentrancies", WANTS, WANTS.replace(" :ARG0 b", ""), (0, 0, 5), (0, 0, 6)),
    "an inverse is a parent": (
        "reentrancies",
        "(a / x)",
        "(a / x :ARG0 (b / y :ARG1-of (c / z)))",
        (0, 5, 0),
        (0, 6, 0),
    ),
    "a modifier is not": (
        "reentrancies",
        "(a / x)",
        "(a / x :ARG0 (b / y :mod (c / z)))",
        (0, 0, 0),
        (0, 0, 0),
    ),
    "core roles only": (
        "srl",
        "(a / x :ARG0 (b / y) :time (c / z))",
        "(b / y :ARG0-of (a / x))",
        (3, 3, 3),
        (4, 4, 4),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_definitions_and_quirks(case):
    metric, gold, predicted, by_definition, as_published = CASES[case]
    trees = tree(gold), tree(predicted)
    assert metrics.count(metric, *map(triples_of, trees)).counts == Counts(*by_definition)
    assert official_count(metric, *trees) == Counts(*as_published)


@pytest.mark.parametrize("metric", METRICS)
def test_a_graph_matches_itself(metric):
    for entry in read_graphs(SAMPLE / "train.amr"):
        triples = triples_of(entry.tree)
        counts = metrics.count(metric, triples, triples).counts
        assert counts.matched == counts.predicted == counts.gold


def test_official_agrees_with_the_package_entry_point():
    """The graphs are small enough for its unseeded search to find the optimum every time."""
    lines = [
        "(a / run-02 :ARG0 (b / fox))",
        "(a / run-02 :ARG0 (b / fox) :ARG0 b)",
        "(c / page :mod 4)",
        '(n / name :op1 "Ada King")',
        '(n / name :op1 "Ada Byron")',
    ]
    for gold in lines:
        for predicted in lines:
            smatch.match_triple_dict.clear()
            expected = Counts(*smatch.get_amr_match(predicted, gold))
            assert official_count("smatch", tree(gold), tree(predicted)) == expected


def test_official_repeats_itself_and_leaves_global_state_alone():
    pairs = [(babble(15, seed), babble(15, seed + 10)) for seed in range(6)]
    state = random.getstate()
    forwards = [official_count("smatch", *pair) for pair in pairs]
    backwards = [official_count("smatch", *pair) for pair in reversed(pairs)]
    assert forwards == backwards[::-1]
    assert random.getstate() == state
    assert smatch.random is random
