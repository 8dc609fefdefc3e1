from collections import Counter

import pytest

from fairseq_amr import InputError
from fairseq_amr.corpora.sources import open_source
from tests.corpora.miniatures import save_wmt


@pytest.fixture
def wmt(tmp_path):
    return save_wmt(tmp_path)


@pytest.mark.parametrize(("language", "sample"), [("de", "sample-german"), ("fr", "sample-french")])
def test_every_corpus_is_read_with_newstest2013_as_dev(wmt, language, sample):
    *training, dev = open_source(f"wmt14-{language}:{wmt}")
    assert Counter(training) == Counter(open_source(sample))
    assert (dev.sentence, dev.split) == ("Good night.", "dev")


def test_only_a_line_feed_ends_a_line_and_damage_is_counted(wmt, caplog):
    (wmt / "dev/newstest2013.en").write_bytes("\ufeffGood\rnight\u2028".encode() + b"\xff\r\n")
    assert list(open_source(f"wmt14-de:{wmt}"))[-1].sentence == "Good night \ufffd"
    assert "damaged characters, which are kept: 1" in caplog.text


def test_a_blank_line_at_the_end_of_one_side_changes_nothing(wmt):
    before = list(open_source(f"wmt14-de:{wmt}"))
    (wmt / "dev/newstest2013.de").write_text("Gute Nacht.\n\n")
    assert list(open_source(f"wmt14-de:{wmt}")) == before


def test_sides_of_unequal_length_are_refused(wmt):
    (wmt / "commoncrawl.de-en.de").write_text("Eins.\n")
    with pytest.raises(InputError, match=r"commoncrawl\.de-en\.en: has another number of lines"):
        list(open_source(f"wmt14-de:{wmt}"))


def test_a_missing_file_is_refused_at_once_with_its_download(wmt):
    (wmt / "un/undoc.2000.fr-en.fr").unlink()
    with pytest.raises(InputError, match=r"training-parallel-un\.tgz at https://www\.statmt\.org"):
        open_source(f"wmt14-fr:{wmt}")
