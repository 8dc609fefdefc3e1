import pytest

from fairseq_amr import Example, InputError
from fairseq_amr.corpora.parts_folder import Job
from fairseq_amr.corpora.sources import open_sentences
from fairseq_amr.labelling.selection import Selection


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
    (tmp_path / "text").write_bytes(b"\xef\xbb\xbf# my corpus\r\n\r\n One.\r\n\r\n# of\trooms \r\n")
    selection = Selection(lambda: open_sentences(str(tmp_path / "text")), [], None)
    assert list(selection) == ["One.", "# of\trooms"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("deu.txt", "Go.\tGeh.\n", "deu.txt:1: .*tsv:PATH"),
        ("a.conllu", "# text = Go\n1\tGo\tgo\n", "a.conllu:2: the line has columns"),
        ("a.xml", "<root/>\n", "name a reader"),
        ("a.txt", "(a / b)\n", "give plain sentences alone"),
    ],
)
def test_another_format_is_not_taken_for_sentences(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        list(open_sentences(str(tmp_path / name)))


def test_a_second_job_cannot_claim_a_folder_that_has_no_part_yet(tmp_path):
    Job("first", 2, ".amr").claim(tmp_path)
    with pytest.raises(InputError, match="another model"):
        Job("second", 2, ".amr").claim(tmp_path)
    assert Job.of(tmp_path).digest == "first"
