from collections import Counter

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.adapting.graphs import hold_out, unsuited_checks
from fairseq_amr.adapting.schedule import Schedule
from fairseq_amr.corpora.digests import sentence_digest
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError

TREE = penman.parse("(s / sleep-01)")


def graphs(numbers):
    return [Example(f"Sentence {number}.", TREE, str(place)) for place, number in enumerate(numbers)]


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


def test_dev_takes_half_of_a_few_new_sentences_and_then_rare_ones():
    whole = graphs([*range(60), *range(6, 50)])
    known = {sentence_digest(graph.sentence) for graph in whole[6:]}
    held = {int(graph.id) for graph in hold_out(whole, known, "mine")[1]}
    assert (len(held & {*range(6)}), len(held & {*range(50, 60)}), len(held)) == (3, 7, 10)


def test_new_graphs_that_join_a_known_corpus_are_mostly_trained_on():
    whole = graphs(range(1040))
    known = {sentence_digest(graph.sentence) for graph in whole[40:]}
    assert [int(graph.id) < 40 for graph in hold_out(whole, known, "mine")[1]] == [True] * 10


def test_too_few_distinct_sentences_are_refused():
    with pytest.raises(InputError, match="has 3 distinct sentences"):
        hold_out(graphs([1, 2, 3] * 20), set(), "mine")


def test_only_a_check_that_the_schema_breaks_is_skipped():
    act = penman.parse("(c / command-SA :ARG0 (c2 / commander) :ARG1 (s / stop-01 :completable -))")
    assert unsuited_checks([Example("Stop.", act)], ()) == ["concept"]
    plain = [Example(f"Sleep{end}", TREE) for end in (".", " well.", " now.")]
    assert unsuited_checks([*plain, *[Example("Stop.", act)] * 9], ()) == []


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
