import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.numerals import numerals, value_of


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
    ],
)
def test_readings(text, expected):
    assert read(text) == expected


@settings(derandomize=True)
@given(st.integers(0, 10**24))
def test_separators_make_no_difference(number):
    assert read(f"{number:,}") == read(str(number)) == [value_of(f"{number}.00")]
