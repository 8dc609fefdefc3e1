import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.text.vocabulary import source_text
from fairseq_amr.text.words import normalized


@pytest.mark.parametrize(
    "typed",
    [
        *(f"The first officer doesn{mark}t swim." for mark in "`\u00b4\u02bc\u2019\u2032\uff07"),
        "The \ufb01rst o\ufb03cer doesn't swim.",
        "\u200eThe first \u2066officer\u2069 doesn't swim.\u200f",
        "The\u00a0first\u202fofficer doesn't swim.",
    ],
)
def test_a_model_reads_typed_text_as_clean_text(typed):
    assert source_text(typed) == "The first officer does n't swim ."


@pytest.mark.parametrize(
    "text", ["10\u00b2 m", "\u00bd cup", "Run `make` now", "the 5\u2032 end", "Zo\u00eb"]
)
def test_marks_with_a_meaning_stay(text):
    assert normalized(text) == text


@given(st.text("as '`\u00b4\u02bc\ufb01\u200e\u00ad\u0301\uff07"))
def test_no_letter_is_lost_and_no_invisible_mark_is_left(text):
    assert not set(normalized(text)) & set("\ufb01\u200e\u00ad\uff07")
    assert normalized(text).count("fi") + normalized(text).count("f\u00ed") == text.count("\ufb01")
