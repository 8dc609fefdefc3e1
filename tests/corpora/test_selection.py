from fairseq_amr import Example
from fairseq_amr.corpora.selection import Selection
from fairseq_amr.corpora.sources import open_sentences


def select(sentences, excluded=(), most=None):
    examples = [Example(s, "") if isinstance(s, str) else s for s in sentences]
    return Selection(lambda: examples, excluded, most)


def test_each_sentence_is_chosen_or_counted():
    gold = [Example("Keep me.", ""), Example("A test", "", split="test")]
    sentences = ["Keep me.", "keep  me", "", "a " * 251, "a TEST.", "Own dev", "Plain", "Last."]
    selection = select([*sentences, Example("Own dev.", "", split="dev")], [gold, [Example("Plain!", "")]])
    assert list(selection) == ["Keep me.", "Last."]
    assert selection.summary == (
        "2 sentences to label; left out: 1 empty, 1 longer than 250 words, 1 repeated, "
        "3 excluded, or in dev or test"
    )


def test_a_sample_is_spread_keeps_the_order_and_lies_within_a_larger_one():
    sentences = [f"Line {number:04}" for number in range(1000)]
    small, large = (list(select(sentences, most=most)) for most in (50, 200))
    assert len(small) == 50
    assert small == sorted(set(small) & set(large))
    assert small[0] < "Line 0100" and small[-1] > "Line 0900"


def test_text_as_people_save_it_gives_the_same_sentences(tmp_path):
    (tmp_path / "text").write_bytes(b"\xef\xbb\xbf One.\r\n\r\nTwo. \r\n")
    assert list(Selection(lambda: open_sentences(str(tmp_path / "text")), [], None)) == ["One.", "Two."]
