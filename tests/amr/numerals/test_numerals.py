import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.numerals.values import numerals, value_of


def read(text):
    return [numeral.spelling for numeral in numerals(text) if numeral.kind != "implied"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("€1,250.50", ["1250.50"]),
        ("2.5 million", ["2500000"]),
        ("$5m for 5m", ["5000000", "5"]),
        ("a hundred and twenty - one", ["121"]),
        ("five hundred million , six hundred thousand and one", ["500600001"]),
        ("two thousand million", ["2000000000"]),
        ("three and two", ["3", "2"]),
        ("millions and millions", ["1000000", "1000000"]),
        ("one second", ["1", "2"]),
        ("the twenty-first of May", ["21", "5"]),
        ("you may", []),
        ("-4 , 3-5", ["-4", "3", "5"]),
        ("7 pm", ["19:00", "7"]),
        ("six thirty in the evening", ["18:30", "6", "30"]),
        ("a quarter to six", ["5:45", "6"]),
        ("one at night", ["1:00", "1"]),
        ("5 to 6 pm", ["18:00", "5", "6"]),
        ("two and three quarters", ["2", "3", "2.75"]),
        ("twenty twenty-four", ["20", "24", "2024"]),
        ("plus or minus five", ["5"]),
        ("\uff11\uff0c\uff12\uff15\uff10", ["1250"]),
        ("2 lakh", ["200000"]),
        ("1/0", ["1", "0"]),
    ],
)
def test_readings(text, expected):
    assert read(text) == expected


PARTS = """two twenty oh a and of half thirds million dozen point minus past to pm 0 1 24 000 1.5 ½ ² ३ k e
    XIV nineties f\u0131ve \u017fix - / ^ ' , . :"""


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(PARTS.split()), st.sampled_from(["", " ", " "])), max_size=8))
def test_every_reading_has_a_value_and_a_place(parts):
    text = "".join(part + gap for part, gap in parts)
    for numeral in numerals(text):
        assert value_of(numeral.spelling) is not None
        assert 0 <= numeral.start < numeral.end <= len(text)


@settings(derandomize=True)
@given(st.integers(0, 10**24))
def test_separators_make_no_difference(number):
    assert read(f"{number:,}") == read(str(number)) == [value_of(f"{number}.00")]
