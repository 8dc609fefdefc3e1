import random

import pytest

from fairseq_amr.scoring.bootstrap import RESAMPLES, compare, estimate
from fairseq_amr.scoring.counts import Counts

RIGHT, WRONG = Counts(1, 1, 1), Counts(0, 1, 1)


def test_counts_are_pooled_before_dividing():
    counts = estimate([Counts(1, 1, 1), Counts(0, 9, 3)]).counts
    assert (counts.precision, counts.recall, counts.f1) == (1 / 10, 1 / 4, 2 / 14)


def test_the_interval_of_a_proportion_is_the_binomial_one():
    sentences = [RIGHT, WRONG] * 200
    assert estimate(sentences).interval == pytest.approx((0.451, 0.549), abs=0.003)
    assert estimate(sentences) == estimate(sentences)


@pytest.mark.parametrize(("counts", "f1"), [(Counts(), 0), (Counts(1, 2, 2), 0.5)])
def test_one_sentence_has_no_spread(counts, f1):
    assert estimate([counts]).interval == (f1, f1)


def test_resamples_without_a_rare_item_do_not_count_as_zero():
    nothing = [Counts()] * 20
    assert estimate([RIGHT, *nothing]).interval == (1, 1)
    assert compare([WRONG, *nothing], [RIGHT, *nothing]).interval == (1, 1)
    assert compare(nothing, nothing).p_value == 1


def test_a_system_does_not_differ_from_itself():
    result = compare([RIGHT, WRONG] * 10, [RIGHT, WRONG] * 10)
    assert (result.difference, result.interval, result.p_value) == (0, (0, 0), 1)


def test_pairing_finds_a_steady_gain_that_the_intervals_hide():
    a = [Counts(matched, 100, 100) for matched in range(0, 100, 2)]
    b = [counts + Counts(1, 0, 0) for counts in a]
    result = compare(a, b)
    assert (result.a, result.b) == (estimate(a), estimate(b))
    assert result.a.interval[1] > result.b.counts.f1
    assert result.difference == pytest.approx(0.01)
    assert result.p_value == compare(b, a).p_value == 1 / (RESAMPLES + 1)


def test_the_p_value_is_two_sided():
    """A wins 40 sentences and B wins 60: two standard errors, so p is near 0.05."""
    result = compare([RIGHT] * 40 + [WRONG] * 60, [WRONG] * 40 + [RIGHT] * 60)
    assert result.p_value == pytest.approx(0.052, abs=0.008)


def test_equal_systems_are_seldom_called_different():
    draw = random.Random(0).randint
    systems = [[Counts(draw(0, 20), 20, 20) for _ in range(40)] for _ in range(200)]
    alarms = sum(compare(a, b).p_value < 0.05 for a, b in zip(systems[::2], systems[1::2], strict=True))
    assert alarms <= 11


def test_unpaired_or_empty_input_is_an_error():
    with pytest.raises(ValueError, match="same sentences"):
        compare([RIGHT], [RIGHT, RIGHT])
    with pytest.raises(ValueError, match="no sentences"):
        estimate([])
