import re
from collections import Counter
from dataclasses import replace

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.adapting.graphs import checks_to_skip, hold_out
from fairseq_amr.adapting.schedule import Schedule
from fairseq_amr.corpora.digests import sentence_digest
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError

TREE = penman.parse("(s / sleep-01)")


def graphs(numbers):
    return [Example(f"Sentence {number}.", TREE, str(place)) for place, number in enumerate(numbers)]


def documents(*sizes):
    ids = [f"a_pmid_20_{name}.{number}" for name, size in enumerate(sizes) for number in range(1, size + 1)]
    return [Example(f"Sentence {place}.", TREE, id) for place, id in enumerate(ids)]


def passages(whole):
    """Return the start and length of each run of held-out graphs."""
    held = {graph.sentence for graph in hold_out(whole, set(), "mine")[1]}
    marks = "".join("x" if graph.sentence in held else "." for graph in whole)
    return [(run.start(), len(run[0])) for run in re.finditer("x+", marks)]


def flag(flags, name):
    return flags[flags.index(name) + 1]


@settings(derandomize=True, max_examples=20)
@given(st.lists(st.integers(0, 40), max_size=60))
def test_holding_out_loses_no_graph_and_shares_no_sentence(repeats):
    whole = graphs([*range(30), *repeats])
    training, dev = hold_out(whole, set(), "mine")
    assert Counter(graph.id for graph in training + dev) == Counter(graph.id for graph in whole)
    assert len({graph.sentence for graph in dev} - {graph.sentence for graph in training}) == 10
    assert not {graph.sentence for graph in dev} & {graph.sentence for graph in training}


@pytest.mark.parametrize(
    ("sizes", "held"),
    [
        ([5] * 10, 10),
        ([9] * 6, 18),
        ([110, 5, 90, 95], 90),
        ([240, *[3] * 20], 60),
        ([270, *[3] * 10], 30),
        ([250, 50], 50),
        ([200] * 20, 400),
    ],
)
@pytest.mark.parametrize("is_sorted_by_number", [False, True])
def test_dev_is_whole_documents(sizes, held, is_sorted_by_number):
    whole = documents(*sizes)
    if is_sorted_by_number:
        whole.sort(key=lambda graph: graph.id.partition(".")[2])
    training, dev = hold_out(whole, set(), "mine")
    assert len(dev) == held
    assert {g.id.partition(".")[0] for g in dev}.isdisjoint(g.id.partition(".")[0] for g in training)


def test_a_sentence_of_several_documents_stays_in_training():
    stock = [Example("Yes.", TREE, f"a_pmid_20_{name}.0") for name in range(5)]
    training, dev = hold_out(stock + documents(*[10] * 5), set(), "mine")
    assert training[:5] == stock
    assert (len(dev), len({graph.id.partition(".")[0] for graph in dev})) == (10, 1)


@pytest.mark.parametrize("sizes", [[300], [150, 150], [290, 5, 5], [1] * 300])
@pytest.mark.parametrize("has_ids", [True, False])
def test_without_documents_to_spare_dev_is_passages_from_all_parts_of_the_file(sizes, has_ids):
    whole = [graph if has_ids else replace(graph, id=None) for graph in documents(*sizes)]
    assert passages(whole) == [(24, 12), (84, 12), (144, 12), (204, 12), (264, 12)]


def test_passages_suit_the_smallest_and_the_largest_corpus():
    assert passages(documents(50)) == [(6, 4), (24, 3), (40, 3)]
    assert [length for _, length in passages(documents(*[5000] * 10))] == [60] * 5


def test_dev_takes_half_of_a_few_new_sentences_and_then_rare_ones():
    whole = graphs([*range(60), *range(6, 50)])
    known = {sentence_digest(graph.sentence) for graph in whole[6:]}
    held = {int(graph.id) for graph in hold_out(whole, known, "mine")[1]}
    assert (len(held & {*range(6)}), len(held & {*range(50, 60)}), len(held)) == (3, 7, 10)


def test_a_single_new_sentence_is_trained_on():
    whole = graphs(range(60))
    known = {sentence_digest(graph.sentence) for graph in whole[1:]}
    assert whole[0] in hold_out(whole, known, "mine")[0]


def test_new_graphs_that_join_a_known_corpus_are_mostly_trained_on():
    whole = graphs(range(1040))
    known = {sentence_digest(graph.sentence) for graph in whole[40:]}
    assert [int(graph.id) < 40 for graph in hold_out(whole, known, "mine")[1]] == [True] * 10


def test_too_few_distinct_sentences_are_refused():
    with pytest.raises(InputError, match="has 3 distinct sentences"):
        hold_out(graphs([1, 2, 3] * 20), set(), "mine")


def test_only_a_check_that_the_schema_breaks_is_skipped():
    act = penman.parse("(c / command-SA :ARG0 (c2 / commander) :ARG1 (s / stop-01 :completable -))")
    assert checks_to_skip([Example("Stop.", act)], (), set()) == ["concept"]
    plain = [Example(f"Sleep{end}", TREE) for end in (".", " well.", " now.")]
    assert checks_to_skip([*plain, *[Example("Stop.", act)] * 9], (), set()) == []


def test_more_graphs_get_more_and_larger_updates_and_a_wider_model_a_lower_rate():
    few, some, many = (Schedule.choose([60] * count, 768) for count in (40, 1000, 50_000))
    assert few.gold_updates < some.gold_updates < many.gold_updates
    assert few.batches_per_update < many.batches_per_update
    assert Schedule.choose([60] * 40, 1024).rate < few.rate < many.rate


def test_the_longest_graph_fits_a_batch():
    assert flag(Schedule.choose([30] * 50 + [900], 768).flags(0), "--max-tokens") == 900


@pytest.mark.parametrize("kept", [1, 2])
def test_mtl_sees_as_many_gold_batches_as_vanilla(kept):
    schedule = Schedule.choose([60] * 270, 768)
    mtl, vanilla = schedule.flags(kept), schedule.flags(0)
    turns = len(flag(mtl, "--tasks").split(","))
    gold = flag(mtl, "--max-update") * turns / (turns + kept)
    assert gold == pytest.approx(flag(vanilla, "--max-update"), abs=1)
