import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.plugin.batches import BatchLimits
from fairseq_amr.plugin.seq2seq.pretraining.batches import alternating_batches, ordered_batches
from fairseq_amr.plugin.seq2seq.pretraining.dataset import Part, TaggedDataset
from fairseq_amr.plugin.seq2seq.substitution import Substitution
from fairseq_amr.text.vocabulary import Task

lengths = st.lists(st.tuples(st.integers(1, 60), st.integers(1, 60)), min_size=1, max_size=40)
datasets = st.lists(lengths, min_size=1, max_size=3).map(
    lambda tasks: TaggedDataset(
        [Part(Task("t", "t", True, 2), 0, [], [], np.array(sizes)) for sizes in tasks]
    )
)
limits = st.builds(
    BatchLimits, st.sampled_from([50, 400]), st.sampled_from([None, 3, 16]), st.sampled_from([1, 8])
)


@given(datasets, limits)
def test_evaluation_sees_every_pair_once(dataset, limits):
    assert sorted(np.concatenate(ordered_batches(dataset, limits))) == list(range(len(dataset)))


@given(datasets, limits)
def test_an_epoch_sees_every_pair_with_the_tasks_in_turn(dataset, limits):
    batches = [batch % len(dataset) for batch in alternating_batches(dataset, limits, epoch=1)]
    assert set(np.concatenate(batches)) == set(range(len(dataset)))
    for step, batch in enumerate(batches):
        assert set(np.searchsorted(dataset.starts, batch, side="right") - 1) == {step % len(dataset.parts)}


@given(st.integers())
def test_substitution_changes_a_word_alike_on_both_sides_and_nothing_else(seed):
    pieces = ["▁(", "-01", "▁.", "▁you", "▁walk", "ed", "▁home", "▁there"]
    source, target = Substitution(pieces, rate=1)([3, 4, 5, 6, 2], [0, 4, 1, 0, 3, 0, 7], random.Random(seed))
    stem = source[1:-3]
    assert stem
    assert (source, target) == ([3, *stem, 5, 6, 2], [0, *stem, 1, 0, 3, 0, 7])


def test_substitution_leaves_the_concept_of_a_name():
    pair = [1, 2, 3], [0, 1, 2, 4]
    assert Substitution(["▁(", "▁na", "me", "▁is", "▁:op1"], rate=1)(*pair, random.Random(1)) == pair
