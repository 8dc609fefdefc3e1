import hashlib
import logging
import re
from collections import Counter

import pytest
import text_sources
import varied_text
from prose import PARAGRAPH_READERS, clean_sentences, word_count
from text_sources import Source, one_side, pinned_rows
from varied_text import SHARES, sample

from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError
from fairseq_amr.text.words import sentence_key


def source(name, genre, size=500, weight=1):
    return Source(name, genre, weight, [f"{name} has seen {number} ships." for number in range(size)])


def test_genres_and_sources_get_their_shares_with_the_longest_sentence_first(caplog):
    books = source("Ann", "narrative", 5000), source("Bob", "narrative"), source("Cy", "narrative", 20)
    facts = source("Di", "factual"), source("Ed", "factual", weight=4)
    sources = *books, *facts, source("Flo", "everyday")
    with caplog.at_level(logging.INFO):
        sentences = sample(sources, "en", 5000, set())
    taken = Counter(sentence.split()[0] for sentence in sentences)
    assert taken == {"Ann": 240, "Bob": 240, "Cy": 20, "Di": 70, "Ed": 280, "Flo": 150}
    assert "1400 words  factual    Ed" in caplog.text
    assert sentences == sorted(sentences, key=len, reverse=True)
    assert sample(sources, "en", 5000, set()) == sentences


def test_too_little_text_is_refused():
    with pytest.raises(InputError, match="only 50 words"):
        sample([source("Ann", "narrative", 10)], "en", 51, set())


@pytest.mark.parametrize(
    ("language", "paragraph", "expected"),
    [
        ("en", "“Is it _you_?” said he.[12] It\nwas.", ["“Is it you?” said he.", "It was."]),
        ("de", "»Wer da?« rief er. Es war am 3. Mai.", ["»Wer da?« rief er.", "Es war am 3. Mai."]),
        ("fr", "« Qui va là ? » dit M. Roux. Oui !", ["« Qui va là ? » dit M. Roux."]),
        ("de", "Il ne savait pas ce que nous voulions faire de cette maison.", []),
        ("de", "Das i\u017ft alt.", []),
        ("en", "CHAPTER THE FIRST.", []),
        ("en", "A heading", []),
        ("en", f"It was {'very ' * 78}long.", []),
    ],
)
def test_only_clean_sentences_are_kept(language, paragraph, expected):
    assert list(clean_sentences(paragraph, language)) == expected


def test_marks_are_not_words():
    assert word_count("« Qu'y a-t-il ? » dit-il.") == 3


def test_a_gutenberg_book_loses_its_licence_verse_and_notes(tmp_path):
    blocks = "Title", "*** START OF IT", "Été--\r\nhiver.", "  A verse", "[A note]", "*** END OF IT", "Terms"
    (book := tmp_path / "1-8.txt").write_bytes("\r\n\r\n".join(blocks).encode("latin-1"))
    assert list(filter(None, PARAGRAPH_READERS["gutenberg"](book))) == ["Été—\nhiver."]


def test_a_translation_of_an_unwanted_sentence_is_left_out_wherever_it_stands():
    pairs = [("Draw a sheep!", "Mal ein Schaf!"), ("Paint a sheep.", "Mal ein Schaf!"), ("Go.", "Geh.")]
    assert one_side(pairs, "de", {sentence_key("draw a sheep")}) == ["Geh."]


def test_the_pinned_files_name_a_commit_and_an_open_licence():
    rows = pinned_rows()
    assert len({row["github_path"].rpartition("/")[2] for row in rows}) == len(rows)
    assert {row["language"] for row in rows} == {"en", "de", "fr"}
    for row in rows:
        assert re.fullmatch(r"[^/]+/[^/]+/[0-9a-f]{40}/\S+", row["github_path"])
        assert re.match("public domain|CC0|CC BY(?!-N)", row["licence"])
        assert row["genre"] in SHARES and row["format"] in PARAGRAPH_READERS
        assert "Verne" not in row["credit"] + row["github_path"]


@pytest.fixture
def mirrored_book(tmp_path, monkeypatch):
    """The published sources are one novel in a mirror and a sentence that NTREX keeps back."""
    book = (
        b'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><front><p>Ein Vorwort steht hier.</p></front><body>'
        b"<p>Sie <hi>ging</hi> heim.<note>Eine Note.</note> Der kleine Prinz lachte. Er will gehen.</p>"
        b"<quote><p>Ein Vers steht hier.</p></quote></body></text></TEI>"
    )
    (folder := tmp_path / "mirror" / text_sources.MIRROR_PATH).mkdir(parents=True)
    (folder / "book.xml").write_bytes(book)
    row = pinned_rows()[0] | {"language": "de", "format": "tei", "github_path": "a/b/c/book.xml"}
    row["sha256"] = hashlib.sha256(book).hexdigest()
    corpora = dict.fromkeys(["ntrex-en-de", "tatoeba-en-de"], (Example("Come on.", "Komm schon."),))
    monkeypatch.setattr(text_sources, "pinned_rows", lambda: [row])
    monkeypatch.setattr(text_sources, "open_source", lambda name: corpora.get(name, []))
    monkeypatch.setenv("FAIRSEQ_AMR_MIRROR", str(folder.parent))
    monkeypatch.setenv("FAIRSEQ_AMR_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def test_the_command_writes_distinct_sentences_that_are_not_held_out(mirrored_book, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/requests.txt").write_text("mach das licht an\nMach das Licht an!\nWo ist Nemo?\n")
    (tmp_path / "held.tsv").write_text("He wants to go.\ter will gehen\n")
    arguments = ["de", "--text", "own", "--held-out", "held.tsv", "-o", "de.txt"]
    varied_text.main([*arguments, "--words", "7"])
    lines = (tmp_path / "de.txt").read_text().splitlines()
    assert sorted(map(sentence_key, lines)) == ["machdaslichtan", "siegingheim"]
    with pytest.raises(SystemExit, match="error: the sources hold only 7 words"):
        varied_text.main([*arguments, "--words", "8"])


@pytest.mark.parametrize("option", ["--text", "--held-out"])
def test_a_missing_file_is_named(mirrored_book, option):
    with pytest.raises(SystemExit, match=r"error: absent\.txt: no such file"):
        varied_text.main(["de", "--words", "1", option, "absent.txt", "-o", "de.txt"])
