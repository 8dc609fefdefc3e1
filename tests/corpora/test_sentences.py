import itertools

import pytest

from fairseq_amr.corpora.running_text import split_sentences
from fairseq_amr.corpora.sentences import read_sentences
from fairseq_amr.errors import InputError
from tests.support import CASES


def sentences(tmp_path, text, input_format=None):
    (tmp_path / "input").write_text(text)
    return [(sentence.id, sentence.text) for sentence in read_sentences(tmp_path / "input", input_format)]


@pytest.mark.parametrize("graph", ["(r / rain-01)", "(\n  r / rain-01\n)"])
def test_a_penman_file_gives_its_ids_and_sentences(tmp_path, graph):
    assert sentences(tmp_path, f"# Header\n\n# ::id a\n# ::snt It rains.\n{graph}\n") == [("a", "It rains.")]


def test_a_bad_graph_still_gives_its_sentence(tmp_path):
    text = (CASES / "variable-twice-with-sentence.amr").read_text()
    text += "# ::id b\n# ::snt Cut.\n(c / cut-01 :ARG0\n# ::snt None.\n\n# ::snt Go.\n(g / go-02))\n"
    assert sentences(tmp_path, text) == [
        (None, "A dog and a duck."),
        ("b", "Cut."),
        (None, "None."),
        (None, "Go."),
    ]


def test_text_in_the_place_of_a_graph_is_not_dropped(tmp_path):
    with pytest.raises(InputError, match=r"input:4: found 'wraps\.'.*\n.*input:7: the graph has no"):
        sentences(tmp_path, "# ::snt Go.\n(g / go-02)\n# ::snt This line\nwraps.\n(w / wrap-01)\n\n(a / b)")


def test_text_keeps_lines_that_start_like_comments_or_brackets(tmp_path):
    lines = ["#1 is best.", "", "(Really.)"]
    assert sentences(tmp_path, "\n".join(lines)) == [(None, line) for line in lines]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# ::id a\n# ::snt It rains.", "input:2: no graph follows"),
        ("(r / rain-01)", "input:1: this looks like"),
    ],
)
def test_half_a_penman_file_is_refused_unless_it_is_called_text(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        sentences(tmp_path, text)
    assert [line for _, line in sentences(tmp_path, text, "text")] == text.splitlines()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("My graphs\n\n# ::snt It rains.\n(r / rain-01)", "input:3: this is PENMAN below plain text"),
        ("user name: a\n\n# :: snt1\tIt rains", "input:3: this is UMR below plain text"),
        ("# text = Hi\n1\tHi" + "\t_" * 8, "input:2: this looks like XML, MRP"),
        ('{"id": "1"}', "input:1: this looks like XML, MRP"),
    ],
)
def test_a_structured_file_is_not_parsed_as_prose(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        sentences(tmp_path, text)
    assert [line for _, line in sentences(tmp_path, text, "text")] == text.splitlines()


@pytest.mark.parametrize(("opening", "closing"), ["()", '""', "“”"])
def test_a_long_bracket_or_quotation_is_split_and_keeps_its_marks(opening, closing):
    expected = [f"{opening}I am sad.", *["The boy sleeps."] * 40, f"She came.{closing}", "He left."]
    text = " ".join(expected)
    found = list(split_sentences([("input:1", text)], "en"))
    assert [sentence.text for sentence in found] == expected
    assert all(text.startswith(sentence.text, sentence.start) for sentence in found)


def test_a_short_quotation_stays_in_its_sentence():
    text = '"I am tired. Go away," he said.'
    assert [sentence.text for sentence in split_sentences([("input:1", text)], "en")] == [text]


@pytest.mark.parametrize("line", ["The boy sleeps.\n", "no end in sight\n"])
def test_text_without_a_blank_line_is_not_held_whole(line):
    lines = itertools.repeat(("input", line), 100_000)
    next(split_sentences(lines, "en"))
    assert sum(1 for _ in lines) > 90_000


@pytest.mark.parametrize("width", [70, 10**6])
def test_a_long_paragraph_is_split_as_a_short_one_is(width):
    patterns = (
        "Zoë saw {} cats.",
        '"I am tired. Go away," said no. {}.',
        "Dr. Lee left (he had {}. Or not) early.",
    )
    expected = [pattern.format(number) for number in range(2500) for pattern in patterns]
    text = " ".join(expected)
    lines = ((str(start // width), text[start : start + width]) for start in range(0, len(text), width))
    found = list(split_sentences(lines, "en"))
    assert [sentence.text for sentence in found] == expected
    assert all(text.startswith(s.text, s.start) and s.where == str(s.start // width) for s in found)


@pytest.mark.parametrize("text", ["word " * 50_000, "x" * 250_000], ids=["words", "letters"])
def test_text_without_sentence_ends_is_cut_and_none_is_lost(text):
    found = [sentence.text for sentence in split_sentences([("input:1", text)], "en")]
    assert max(map(len, found)) <= 100_000
    assert (" " if " " in text else "").join(found) == text.strip()
