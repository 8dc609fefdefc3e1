import calendar
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.extraction.ucca_values import date_in
from fairseq_amr.text.words import pretokenize

FORMS = [
    "{name} {day}, {year}",
    "{day} {name} {year}",
    "the {day}th of {name}, {year}",
    "{name:.3}. {day}, {year}",
    "{day}-{name:.3}-{year}",
    "{year}-{month:02}-{day:02}",
    "{day}.{month}.{year}",
]


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2999, 1, 1)), st.sampled_from(FORMS))
def test_a_written_date_is_read_whole(date, form):
    parts = {"year": date.year, "month": date.month, "day": date.day}
    text = form.format(name=calendar.month_name[date.month], **parts)
    assert date_in(pretokenize(text).split(), is_time=True) == parts


@pytest.mark.parametrize("text", ["you may 2", "Oct 4", "Theresa May", "version 1.2.2020"])
def test_words_that_look_like_a_date_are_none(text):
    assert date_in(text.split(), is_time=False) is None
