from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.amr.notation import quoted, requoted, unquoted


@given(st.text('a "\\'))
def test_a_string_gives_back_its_text(text):
    assert unquoted(quoted(text)) == text
    assert requoted(quoted(text)[1:-1]) == quoted(text)


def test_a_backslash_escapes_only_a_quote_or_itself():
    assert unquoted(r'"C:\dir\\\"a\""') == r'C:\dir\"a"'
