import logging
import sys

import pytest

from fairseq_amr.corpora.sources import open_source
from fairseq_amr.errors import InputError
from tests.corpora.miniatures import save_hyphen, save_thread
from tests.support import ROOT, run, trees

HOOK = ROOT / "recipes" / "hooks" / "hyphen.py"
RAIN = "(r / rain-01\n      :time (t / today))"
MARIA = '(s / sing-01 :ARG0 (p / person :name (n / name :op1 "Maria")))'
GOOD = "It is raining today.", RAIN


def read(folder):
    return list(open_source(f"{HOOK}:{folder}"))


@pytest.mark.parametrize(
    ("comment", "graph"),
    [
        ("It is raining\n(really) today.", RAIN),
        ("maria is singing now", MARIA),
        ("It rained 1,000 times.", "(r / rain-01 :frequency 1000)"),
        ("It rained 1.5 million times.", "(r / rain-01 :frequency 1500000)"),
        ("It is not raining.", "(r / rain-01 :polarity -)"),
        ("Isn't it raining today?", "(r / rain-01 :polarity (a / amr-unknown))"),
        ("It is not only raining.", RAIN),
        ("rain " * 60, RAIN),
    ],
)
def test_a_reply_that_passes_is_kept_once(comment, graph, tmp_path):
    (example,) = read(save_hyphen(tmp_path, [(comment, graph), (comment.upper(), graph)]))
    assert example.sentence == " ".join(comment.split())
    assert example.target.node == trees(graph)[0].node


@pytest.mark.parametrize(
    ("comment", "graph", "kind"),
    [
        ("It rains today.", RAIN, "over 60 words"),
        ("rain " * 61, RAIN, "over 60 words"),
        ("It rains in Malmö.", RAIN, "not ASCII"),
        ("@sky it rains today", RAIN, "HTML entity"),
        ("It rains today #wet", RAIN, "HTML entity"),
        ("It rains today https://example.org", RAIN, "HTML entity"),
        ("It rains &amp; rains.", RAIN, "HTML entity"),
        ("It rains a lot.", "(r / rain-01 :quant x)", "ill-formed graphs"),
        ("It rains a lot.", "", "ill-formed graphs"),
        ("Mary is singing now.", MARIA, "misspell a name"),
        ("It rained 12 times.", "(r / rain-01 :frequency 21)", "lack a numeral"),
        ("It rained 12 times.", "(r / rain-01 :frequency 125)", "lack a numeral"),
        ("It isn't raining today.", RAIN, "lack a negation"),
    ],
)
def test_a_reply_that_breaks_a_rule_is_left_out_and_counted(comment, graph, kind, tmp_path, caplog):
    caplog.set_level(logging.INFO, "fairseq_amr")
    assert [example.sentence for example in read(save_hyphen(tmp_path, [(comment, graph), GOOD]))] == [
        GOOD[0]
    ]
    assert f"{kind}: 10" in caplog.text


def test_the_other_sets_of_the_repository_are_not_read(tmp_path):
    save_thread(tmp_path / "amr_data/hasoc_amr/hasoc_amr_csv/1.csv", [("Maria is singing now.", MARIA)])
    assert [example.sentence for example in read(save_hyphen(tmp_path, [GOOD]))] == [GOOD[0]]


def test_a_checkout_without_the_data_is_told_the_commit(tmp_path):
    with pytest.raises(InputError, match="name a checkout of Hyphen at commit 38f6a31"):
        read(tmp_path)


def test_a_damaged_row_is_named(tmp_path):
    thread = save_hyphen(tmp_path, [GOOD]) / "amr_data/pheme_amr/pheme_amr_csv/1.csv"
    thread.write_text("comment,amr\nIt rains.\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"1\.csv:2: the row has 1 columns"):
        read(tmp_path)


def test_the_script_writes_a_file_without_the_dev_and_test_sentences_of_its_sources(tmp_path):
    dev = [example.sentence for example in open_source("sample") if example.split == "dev"]
    checkout = save_hyphen(tmp_path / "Hyphen", [GOOD, (max(dev, key=len), RAIN)])
    result = run(sys.executable, HOOK, checkout, tmp_path / "social.amr", "sample")
    assert [example.sentence for example in open_source(str(tmp_path / "social.amr"))] == [GOOD[0]]
    assert "dev and test sentences: 10" in result.stderr
