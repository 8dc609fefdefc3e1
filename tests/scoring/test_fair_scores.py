"""Differences that are no fault of a parser cost it nothing, in the commands and in the Python API."""

import json
from dataclasses import asdict

import penman
import pytest

from fairseq_amr import InputError, score
from fairseq_amr.cli.main import main
from tests.support import CASES, ROOT

SCORERS = [[], ["--official"], ["--amr-evaluation"]]
CITY = '(c / city :name (n / name :op1 "Oz"))\n'
LINKED = '(c / city :wiki "Oz" :name (n / name :op1 "Oz"))\n'
GOLD = CASES / "one-bad-graph.gold.amr"


@pytest.fixture
def saved(tmp_path):
    def save(*texts):
        paths = [tmp_path / name for name in ("gold.amr", "a.amr", "b.amr")[: len(texts)]]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, "utf-8")
        return paths

    return save


@pytest.fixture
def smatch(capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def call(*arguments, command="score"):
        assert main([command, *map(str, arguments), "--json", "--metrics", "smatch"]) == 0
        return json.loads(capsys.readouterr().out)["smatch"]

    return call


def counts(result):
    return result["matched"], result["predicted"], result["gold"]


@pytest.mark.parametrize("options", SCORERS)
def test_links_are_left_out_if_gold_has_none(smatch, saved, caplog, options):
    result = smatch(*saved(CITY, LINKED), *options)
    assert counts(result) == (5, 5, 5)
    assert "|wiki:no|" in result["signature"]
    assert "the gold graphs have no :wiki" in caplog.text


def test_one_link_in_gold_makes_all_links_count(smatch, saved):
    result = smatch(*saved(CITY + LINKED.replace('wiki "Oz"', "wiki -"), LINKED + CITY))
    assert counts(result) == (10, 11, 11)
    assert "|wiki:yes|" in result["signature"]


def test_compare_and_the_api_leave_links_out_too(smatch, saved):
    assert smatch(*saved(CITY, CITY, LINKED), command="compare")["difference"] == 0
    result = score([penman.decode(CITY)], [penman.decode(LINKED)])["smatch"]
    assert (result.f1, "|wiki:no|" in result.signature) == (1, True)


@pytest.mark.parametrize("options", SCORERS)
def test_accents_and_spaces_may_be_spelt_either_way(smatch, saved, options):
    assert (CASES / "nfc.amr").read_bytes() != (CASES / "nfd.amr").read_bytes()
    assert smatch(CASES / "nfc.amr", CASES / "nfd.amr", *options)["f1"] == 1
    (clean,) = saved("(s / sleep-01 :ARG0 (b / boy) :ARG1 (g / girl) :polarity -)")
    assert smatch(clean, CASES / "nbsp-before-role.amr", *options)["f1"] == 1


def test_numbered_output_is_scored_where_the_sentences_agree(smatch, caplog):
    files = CASES / "numbered-ids.gold.amr", CASES / "numbered-ids.pred.amr"
    assert smatch(*files)["f1"] == score(*files)["smatch"].f1 == 1
    assert smatch(*files, files[0], command="compare")["difference"] == 0
    assert not caplog.text


@pytest.mark.parametrize("sentence", ["# ::snt The dog sleeps.\n", ""])
def test_another_id_is_refused_unless_the_sentence_agrees(saved, sentence):
    (predicted,) = saved(f"# ::id 0\n{sentence}(s / sleep-01)")
    with pytest.raises(InputError, match="this graph has id '0'"):
        score(CASES / "numbered-ids.gold.amr", predicted)


@pytest.mark.parametrize("ids", [("", ""), ("# ::id 0\n", "# ::id 1\n")])
def test_graphs_in_another_order_are_refused(saved, ids):
    files = saved(
        *(
            "".join(f"{id}# ::snt {sentence}\n{CITY}\n\n" for id, sentence in zip(ids, order, strict=True))
            for order in (("Oz.", "Rome."), ("Rome .", "Oz ."))
        )
    )
    with pytest.raises(InputError, match=r"a.amr:\d: this graph has the sentence of the one at .*gold.amr"):
        score(*files, metrics="smatch")


def test_equal_numbers_do_not_vouch_for_other_sentences(saved, caplog):
    score(
        *saved(*(f"# ::id 0\n# ::snt {sentence}\n{CITY}" for sentence in ("Oz.", "Rome."))), metrics="smatch"
    )
    assert "a.amr:3: the sentence is not that of the gold graph" in caplog.text


@pytest.mark.parametrize("options", SCORERS)
@pytest.mark.parametrize(("name", "line"), [("slash", 3), ("variable-twice", 5)])
def test_a_bad_predicted_graph_counts_as_a_failed_parse(smatch, saved, caplog, options, name, line):
    result = smatch(GOLD, CASES / f"one-bad-graph.{name}.amr", *options)
    assert f"one-bad-graph.{name}.amr:{line}: " in caplog.text
    assert "of 3 graphs, 0 repaired and 1 failed" in caplog.text
    lines = GOLD.read_text().splitlines()
    lines[line - 1] = "(a / amr-empty)"
    assert result == smatch(GOLD, *saved("\n".join(lines)), *options)


def test_a_missing_graph_fails_in_its_place(smatch, saved):
    gold = f"# ::id a\n{CITY}\n# ::id b\n{CITY}"
    assert counts(smatch(*saved(gold, f"# ::id a\n\n# ::id b\n{CITY}"))) == (6, 7, 10)


def test_the_api_takes_a_bad_prediction_as_a_file_or_as_a_tree():
    path = CASES / "one-bad-graph.variable-twice.amr"
    for predicted in path, penman.iterparse(path.read_text()):
        assert counts(asdict(score(GOLD, predicted, metrics="smatch")["smatch"])) == (10, 11, 15)


def test_bad_gold_stops_the_score_with_every_fault(saved):
    with pytest.raises(InputError, match=r"gold.amr:1: .*\n.*gold.amr:3: .*\n.*a.amr:2: "):
        score(*saved(f"(a / b :mod)\n{CITY}(a / b :mod (a / c))", f"{CITY}()\n{CITY}"))


def test_a_file_with_no_good_graph_is_refused(saved):
    with pytest.raises(InputError, match=r"a.amr:1: .*\n.*a.amr:2: "):
        score(*saved(CITY * 2, "( city :name ( name ) )\n" * 2))


def test_each_table_beside_the_papers_figures_has_this_scorer():
    layouts = [json.loads(path.read_text()) for path in (ROOT / "recipes/amr").glob("*.json")]
    titles = [" ".join(layout["columns"].values()) for layout in layouts if "Xu et al." in layout["note"]]
    assert len(titles) == 9
    assert all("`--amr-evaluation`" in title and "--official" not in title for title in titles)
