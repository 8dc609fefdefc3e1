import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.errors import InputError
from fairseq_amr.text.subwords import UNK, Subwords
from fairseq_amr.text.vocabulary import Vocabulary
from fairseq_amr.text.words import pretokenize

LINES = ["the ﬁrst\u00a0cat\u2009wants ( want-01 ) <tag:de> <s> ▁ a\x85b"] * 50
SUBWORDS = Subwords.train(LINES, 400, [" (", "-01"])

awkward = st.sampled_from(
    [" ", "  ", "\t", "▁", "ﬁ", "\u00a0", "\x85", "<s>", "<unk>", "<tag:de>", "<0x41>", " ("]
)
texts = st.lists(st.one_of(awkward, st.characters(codec="utf-8", exclude_characters="\0\n\r"))).map("".join)


@given(texts)
def test_any_line_comes_back_unchanged_and_holds_no_special_symbol(text):
    ids = SUBWORDS.encode(text)
    assert SUBWORDS.decode(ids) == text
    assert all(UNK < index < Vocabulary(SUBWORDS, ["de"]).tag_id("de") for index in ids)


def test_no_piece_holds_white_space_at_which_fairseq_would_split():
    assert all(piece.split() == [piece] for piece in SUBWORDS.pieces)


def test_too_small_a_vocabulary_is_refused_with_the_size_needed():
    with pytest.raises(InputError, match=r"needs --vocab-size \d+ or more"):
        Subwords.train(LINES, 50)


def test_raw_and_tokenised_sentences_are_spaced_alike():
    tokenised = "\" I do n't like the prince 's sheep , \" she said ( at 18:45 ) ."
    assert pretokenize("\"I don't like the prince's sheep,\" she said (at 18:45).") == tokenised
    assert pretokenize(tokenised) == tokenised


@given(texts)
def test_spacing_changes_nothing_but_spaces(text):
    assert "".join(pretokenize(text).split()) == "".join(text.split())
