import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.corpora.running_text import split_sentences
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.text.tokens import spans_of, token_spans
from fairseq_amr.text.words import pretokenize
from tests.support import MIRROR, needs_corpora

TEXT = st.text(st.sampled_from("aAn't’s.!?,-@:/1 \n\r\x85é\u0301🙂\"(") | st.characters(codec="utf-8"))


def tokens(sentence, language="en", known=("Mr.",)):
    return [sentence[start:end] for start, end in token_spans(sentence, language, known)]


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("en", "Mr. O'Toole's well-known film can't fail.", "Mr. O'Toole 's well - known film ca n't fail ."),
        ("en", "J. Lee paid $1,250.50 (in the U.S.)...", "J. Lee paid $ 1,250.50 ( in the U.S. ) ..."),
        (
            "en",
            'See "https://a.example/b?c=1", or a@b.org.',
            'See " https://a.example/b?c=1 " , or a@b.org .',
        ),
        ("en", "``We will win,'' she said.", "`` We will win , '' she said ."),
        ("en", "``It's `mine'''", "`` It 's ` mine ' ''"),
        ("en", "He left---LRB-again-RRB-.", "He left -- -LRB- again -RRB- ."),
        ("de", "Er ging -LSB-wieder-RSB-.", "Er ging -LSB- wieder -RSB- ."),
        ("fr", "Aujourd'hui, l'homme dort-il?", "Aujourd'hui , l' homme dort - il ?"),
        ("de", "»Die Torres-Straße!«", "» Die Torres-Straße ! «"),
    ],
)
def test_raw_text_is_split_as_the_corpora_are_and_split_text_stays(language, sentence, expected):
    assert tokens(sentence, language) == tokens(expected, language) == expected.split()


@pytest.mark.parametrize("invisible", "\u00ad\u200b\u2060\ufeff")
def test_an_invisible_character_moves_no_edge(invisible):
    sentence = "Mr. Lee doesn't want (well-known) U.S. films."
    for place in range(len(sentence) + 1):
        found = tokens(sentence[:place] + invisible + sentence[place:])
        assert [token.replace(invisible, "") for token in found] == tokens(sentence)


@given(TEXT, st.sampled_from(["en", "fr", "de"]))
def test_tokens_hold_every_character_once(text, language):
    assert "".join(tokens(text, language)) == "".join(text.split())
    words = pretokenize(text).split()
    assert [text[start:end] for start, end in spans_of(words, text)] == words


@given(st.lists(TEXT))
def test_sentences_hold_every_character_once_and_know_their_place(lines):
    lines = [f"{line}\n" for line in lines]
    text = "".join(lines)
    sentences = list(split_sentences(enumerate(lines), "en"))
    assert "".join("".join(s.text.split()) for s in sentences) == "".join(text.split())
    for sentence in sentences:
        start, end = map(int, sentence.id.split("-"))
        assert text[start:end].split() == sentence.text.split()
        assert len("".join(lines[: sentence.where])) <= start < len("".join(lines[: sentence.where + 1]))


@needs_corpora
def test_the_tokens_of_a_corpus_are_left_nearly_as_they_are():
    sentences = [e.target.words for e in open_source("en-20k", MIRROR)]
    assert sum(tokens(" ".join(words)) == words for words in sentences) > 0.95 * len(sentences)
