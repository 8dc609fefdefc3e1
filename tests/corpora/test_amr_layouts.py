import csv
import json
import logging

import penman
import pytest

from fairseq_amr.corpora import amr_layouts
from fairseq_amr.corpora.graph_filter import ILL_FORMED, NOT_AMR_3, REPEATED, Record, filtered

RAIN = "(r / rain-01)"


@pytest.fixture(autouse=True)
def _log(caplog):
    caplog.set_level(logging.INFO, "fairseq_amr")


def graph_of(example):
    return penman.format(penman.Tree(example.target.node), indent=None)


@pytest.mark.parametrize(
    ("graph", "kind"),
    [
        ("(r / rain-01", ILL_FORMED),
        ("", ILL_FORMED),
        (f"{RAIN} {RAIN}", ILL_FORMED),
        ("(r / rain-01 :time c3x)", ILL_FORMED),
        ("(r / rain-01 :time (r / now))", ILL_FORMED),
        ("(r / rain-01 :polarity - :polarity -)", ILL_FORMED),
        ("(s / see-01 :ARG0 (c / cat :ARG0-of s))", ILL_FORMED),
        ("(r / rain-01 :rel (n / now))", NOT_AMR_3),
        ("(r / rain-01 :mode interrogative)", NOT_AMR_3),
        ("(w / wet-01 :degree (m / more))", NOT_AMR_3),
        ("(w / wet-01 :compared-to (s / sea))", NOT_AMR_3),
        ("(r / rain-01 :cause-of (f / flood-01))", NOT_AMR_3),
    ],
)
def test_a_bad_graph_is_counted_and_the_next_graph_of_its_sentence_is_kept(graph, kind, caplog):
    records = [
        Record("1", "It rains.", graph),
        Record("2", "It rains.", RAIN),
        Record("3", " It  rains.", RAIN),
    ]
    assert [example.id for example in filtered("weather", records)] == ["2"]
    assert caplog.messages == [f"weather: left out {kind}: 1; {REPEATED}: 1"]


@pytest.mark.parametrize(
    ("published", "kept"),
    [
        ("(w / wet-01~e.2 :degree~e.1 (s / so))", "(w / wet-01 :degree (s / so))"),
        ('(e / equal-01 :ARG1 "007" :ARG2 "12" :li "1")', '(e / equal-01 :ARG1 "007" :ARG2 12 :li "1")'),
        ("(b / big :mod-of (c / cat))", "(b / big :domain (c / cat))"),
        (
            "(g / go-02 :mode imperative :prep-per (w / we))",
            "(g / go-02 :mode imperative :prep-per (w / we))",
        ),
    ],
)
def test_a_good_graph_is_spelt_as_in_amr_3(published, kept):
    (example,) = filtered("one", [Record("1", "Text.", published)])
    assert graph_of(example) == kept


@pytest.mark.parametrize(
    ("tokens", "sentence"),
    [
        ("We do n't fear Europe 's long - term plan .", "We don't fear Europe's long-term plan."),
        ("It is state - of - the - art - and it works !", "It is state-of-the-art - and it works!"),
        ('Some ask : " Why ? " .', 'Some ask: "Why?".'),
        ('It is " fit for 55” .', 'It is "fit for 55”.'),
        ("The citizens ' so - called ' bonds ' rose .", "The citizens' so-called 'bonds' rose."),
        ("It cost € 1.5 billion ( 6 % ) , or so .", "It cost €1.5 billion (6%), or so."),
    ],
)
def test_the_speeches_are_detokenised(tokens, sentence, tmp_path):
    with (tmp_path / "soteu_speeches_sentences_amr.csv").open("w", encoding="utf-8", newline="") as file:
        parse = f"# ::tok {tokens}\n# ::alignments r~1\n{RAIN}\n"
        csv.writer(file).writerows([("doc_id", "sentence_id", "amr_string"), (0, "0_0", parse)])
    (example,) = amr_layouts.soteu(tmp_path)
    assert example.target.metadata == {"id": "soteu.0_0", "snt": sentence}
    assert example.sentence == sentence


def test_only_the_corrected_graphs_of_the_checklist_are_kept(tmp_path, caplog):
    corrected = ["# ::snt It rains.\n", "# ::humancorrect=True\n", f"{RAIN}\n"]
    cases = {
        "D1": [4.0, ["It snows.", "It rains."], [["# ::snt It snows.\n", f"{RAIN}\n"], corrected], "A note"]
    }
    (tmp_path / "content_test_cases.json").write_text(json.dumps(cases), encoding="utf-8")
    assert [(example.id, example.sentence) for example in amr_layouts.checklist(tmp_path)] == [
        ("D1.2", "It rains.")
    ]
    assert "graphs that nobody corrected: 1" in caplog.text


def test_parsed_column_headers_are_left_out(tmp_path, caplog):
    for name, header in ("amr.src", "sentence_1"), ("amr.tgt", "sentence_2"):
        text = f"# ::snt {header}\n(s / sentence)\n\n# ::snt It&apos;s raining.\n{RAIN}\n"
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [example.sentence for example in amr_layouts.ukp_arguments(tmp_path)] == ["It's raining."]
    assert f"dummy entries: 2; {REPEATED}: 1" in caplog.text
