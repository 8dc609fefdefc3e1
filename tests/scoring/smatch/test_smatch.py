import math
from dataclasses import replace
from itertools import islice

import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.errors import InputError
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch import bounds, ilp, local_search, matching
from fairseq_amr.scoring.smatch.alignment import alignment_of
from fairseq_amr.scoring.smatch.matching import quick_smatch
from fairseq_amr.scoring.smatch.triples import triples_of
from tests.scoring.graphs import babble, brute_force, exact_smatch, small_trees, tree
from tests.support import CASES, MIRROR, SAMPLE, needs_corpora

RULES = [line.split("\t") for line in (CASES / "smatch.tsv").read_text(encoding="utf-8").splitlines()[1:]]


@pytest.mark.parametrize("scorer", [exact_smatch, quick_smatch])
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule[0])
def test_counting_rules(rule, scorer):
    _, gold, predicted, *counts = rule
    assert scorer(tree(gold), tree(predicted)) == Counts(*map(int, counts))


@needs_corpora
def test_parseval_counts():
    folder = MIRROR / "amr" / "parseval_little_prince"
    pairs = zip(read_graphs(folder / "tgt.test.amr"), read_graphs(folder / "src.test.amr"), strict=True)
    total = sum((exact_smatch(gold.tree, predicted.tree) for gold, predicted in pairs), Counts())
    assert total == Counts(5912, 7940, 7866)


@needs_corpora
def test_cheap_bounds_prove_nearly_all_real_pairs_and_agree_with_the_solver():
    folder = MIRROR / "amr" / "parseval_little_prince"
    files = (
        [triples_of(e.tree) for e in read_graphs(folder / f"{side}.test.amr")] for side in ("tgt", "src")
    )
    unproven = 0
    for pair in zip(*files, strict=True):
        cheap = matching.match(*pair, matching.Effort(0, 0))
        solved = matching.match(*pair, replace(matching.EXACT, cheap_bounds=1))
        assert cheap.counts.matched <= solved.counts.matched <= cheap.counts.matched + cheap.unproven
        unproven += bool(cheap.unproven)
    assert unproven <= 8


@given(small_trees(), small_trees())
def test_exact_equals_brute_force_and_quick_never_exceeds_it(gold, predicted):
    best = brute_force(triples_of(gold), triples_of(predicted))
    assert exact_smatch(gold, predicted).matched == exact_smatch(predicted, gold).matched == best
    assert quick_smatch(gold, predicted).matched <= best


@given(small_trees(), small_trees())
def test_each_method_holds_alone(gold, predicted):
    """The local search settles most small graphs, so the test above seldom reaches the programs."""
    graphs = triples_of(gold), triples_of(predicted)
    best, alignment = brute_force(*graphs), alignment_of(*graphs)
    for reached in 0, best:
        assert min(bound for bound, _ in islice(bounds.upper_bounds(alignment, reached), 20)) >= best
    assert ilp.solve(alignment, integral=False, branches=None, seconds=math.inf).bound >= best
    solution = ilp.solve(alignment, integral=True, branches=None, seconds=math.inf)
    assert solution.bound == alignment.matched(local_search.best_assignment(solution.cells)) == best


@given(small_trees(), small_trees(), st.permutations(range(6)))
def test_variable_names_and_branch_order_do_not_matter(gold, predicted, order):
    names = {f"v{old}": f"v{new}" for old, new in enumerate(order)}

    def renamed(node):
        variable, (concept, *branches) = node
        targets = [renamed(end) if isinstance(end, tuple) else names.get(end, end) for _, end in branches]
        roles = [role for role, _ in branches]
        return names[variable], [concept, *zip(roles[::-1], targets[::-1], strict=True)]

    twin = penman.Tree(renamed(predicted.node))
    assert exact_smatch(gold, twin) == exact_smatch(gold, predicted)
    assert exact_smatch(predicted, twin).f1 == 1


def test_long_repetitive_output_is_scored():
    for seed, entry in enumerate(read_graphs(SAMPLE / "dev.amr")):
        predicted = babble(300, seed)
        quick, exact = quick_smatch(entry.tree, predicted), exact_smatch(entry.tree, predicted)
        assert 0 < quick.matched <= exact.matched <= exact.gold


def test_only_the_quick_scorer_takes_oversized_graphs():
    gold, predicted = tree("(a / and)"), babble(1000, seed=0)
    assert quick_smatch(gold, predicted).matched == 2
    with pytest.raises(InputError, match="the limit is 2,000"):
        exact_smatch(gold, predicted)


@pytest.mark.parametrize("limit", [{"seconds": 0}, {"linear_pairs": 10, "integer_pairs": 10}])
def test_an_unproven_match_is_never_returned_as_exact(limit):
    gold, predicted = (triples_of(babble(40, seed)) for seed in (1, 2))
    assert matching.match(gold, predicted, replace(matching.EXACT, **limit)).unproven


@pytest.mark.parametrize("seed", range(4))
def test_less_effort_brackets_the_optimum(seed):
    trees = babble(16, seed), babble(16, seed + 10)
    best, (gold, predicted) = exact_smatch(*trees).matched, map(triples_of, trees)
    for effort in (matching.Effort(0, 0), matching.QUICK, replace(matching.BOUNDED, branches=1)):
        found = matching.match(gold, predicted, effort)
        assert found.counts.matched <= best <= found.counts.matched + found.unproven
