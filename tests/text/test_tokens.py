# ruff: noqa: RUF001
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.corpora.running_text import split_sentences
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.corpora.ucca.sentences import tokenized
from fairseq_amr.text.tokens import spans_of, token_spans
from fairseq_amr.text.words import pretokenize
from tests.support import MIRROR, needs_corpora

TEXT = st.text(st.sampled_from("aAn't’s.!?,-@:/1 \n\r\x85é\u0301🙂\"(»«") | st.characters(codec="utf-8"))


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
        ("fr", "Qu’a-t-elle vu jusqu’à l’aube\u202f?", "Qu’ a - t - elle vu jusqu’ à l’ aube ?"),
        ("fr", "«\u00a0M. O'Brien dit 'oui'.\u00a0»", "« M . O'Brien dit ' oui ' . »"),
        ("fr", "Peut-être vingt-et-un, ou dix-huitième.", "Peut-être vingt-et-un , ou dix - huitième ."),
        ("fr", "Lui-même est à 48°51' nord.", "Lui - même est à 48°51' nord ."),
        ("de", "»Die Torres-Straße!«", "» Die Torres-Straße ! «"),
        ("de", "„Geht's?“ – ‚Ja‘, sag' ich.", "„ Geht 's ? “ – ‚ Ja ‘ , sag' ich ."),
        ("de", "»Sie liest ›Effi Briest‹.«", "» Sie liest ›Effi Briest‹ . «"),
        ("de", "Dr. A. Roth isst z.B. Brot, d. h. viel.", "Dr . A . Roth isst z.B . Brot , d . h . viel ."),
        ("de", "Hunde-, Katzen- und Fischfutter", "Hunde- , Katzen- und Fischfutter"),
        ("de", "Am 3. Mai kam 1/4 von 1.200,50 Euro.", "Am 3 . Mai kam 1 / 4 von 1.200,50 Euro ."),
    ],
)
def test_raw_text_is_split_as_the_corpora_are_and_split_text_stays(language, sentence, expected):
    assert tokens(sentence, language) == tokens(expected, language) == expected.split()


def test_a_stray_word_of_a_corpus_does_not_overrule_french():
    assert tokens("un verre d'eau", "fr", known={"d'eau"}) == ["un", "verre", "d'", "eau"]


@pytest.mark.parametrize("name", ["de", "deu", "ger", "German", "de-opening"])
def test_any_name_of_a_language_brings_its_rules(name):
    sentences = split_sentences([("input:1", "Am 3. Mai gibt's Eis. Gut.")], name)
    graphs = tokenized(sentences, name, ())
    assert [" ".join(graph.words) for graph in graphs] == ["Am 3 . Mai gibt 's Eis .", "Gut ."]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Wir essen z. B. Brot, d.h. viel.|Sie zählt bis 10.|Dann geht sie."),
        ("de", "Im 18. Jahrhundert wohnte er im 3. Stock.|Sie kam am 4. und 5. Mai, nicht eher."),
        ("de", "»Kommst du?«, fragte er.|»Ich weiß nicht ...«|»Doch.«|„Warte!“ rief sie.|Er ging."),
        (
            "fr",
            "M. Aronnax voit M.\u00a0Land et J.-B. Roy, c.-à-d. ses amis.|Il y en a.|Il fait 20 °C.|Bien.",
        ),
        (
            "fr",
            "«\u00a0Je viens.\u00a0»|Elle part.|«\u202fTu viens\u202f?\u202f» dit-il.|Ah\u00a0! dit-elle.",
        ),
        ("fr", "«\u00a0" + "Le garçon dort.|" * 25 + "Elle lit.\u00a0»|Il part."),
    ],
)
def test_german_and_french_sentences_end_where_a_reader_ends_them(language, text):
    found = split_sentences([("input:1", text.replace("|", " "))], language)
    assert [sentence.text for sentence in found] == text.split("|")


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


@given(st.lists(TEXT), st.sampled_from(["en", "fr", "de"]))
def test_sentences_hold_every_character_once_and_know_their_place(lines, language):
    lines = [f"{line}\n" for line in lines]
    text = "".join(lines)
    sentences = list(split_sentences(enumerate(lines), language))
    assert "".join("".join(s.text.split()) for s in sentences) == "".join(text.split())
    for sentence in sentences:
        start, end = map(int, sentence.id.split("-"))
        assert text[start:end].split() == sentence.text.split()
        assert len("".join(lines[: sentence.where])) <= start < len("".join(lines[: sentence.where + 1]))


@needs_corpora
def test_the_tokens_of_a_corpus_are_left_nearly_as_they_are():
    sentences = [e.target.words for e in open_source("en-20k", MIRROR)]
    assert sum(tokens(" ".join(words)) == words for words in sentences) > 0.95 * len(sentences)


@needs_corpora
@pytest.mark.slow
@pytest.mark.parametrize(("language", "share"), [("de", 0.98), ("fr", 0.85)])
def test_naturally_spaced_text_gets_the_tokens_of_its_corpus(language, share):
    spaces = r" (?=[,;:!?)]|\.(?!\.))|(?<=\() "
    spaces += {"de": r"| (?=«|'s\b)|(?<=») ", "fr": r"|(?<=[^\W\d]') |(?<=\w) (?=- \w)|(?<=\w -) "}[language]
    sentences = [e.target.words for e in open_source(f"{language}-20k", MIRROR) if e.split != "test"]
    same = sum(tokens(re.sub(spaces, "", " ".join(words)), language) == words for words in sentences)
    assert same > share * len(sentences)
