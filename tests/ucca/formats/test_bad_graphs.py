"""One bad graph hides neither the other faults of its file nor the good graphs."""

import json
import re
from dataclasses import replace

import pytest

from fairseq_amr.corpora.ucca.sentences import read_unparsed
from fairseq_amr.errors import InputError
from fairseq_amr.ucca.formats.brackets import format_tree
from fairseq_amr.ucca.formats.mrp_writer import format_mrp
from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs
from fairseq_amr.ucca.formats.xml_writer import format_xml
from tests.support import CASES, cli, refusal

GRAPHS = [replace(next(read_graphs(CASES / "ucca.gold.mrp")), id=f"s{number}") for number in range(1, 5)]
# Each format's writer, and damage for the first graph and for the third.
DAMAGE = {
    "a.mrp": (format_mrp, ('"target": 2', '"target": 99'), ("]}\n", "\n")),
    "a.trees": (format_tree, ("(A Dogs)", "(A)"), (")\n", "\n")),
    "a": (format_xml, ('toID="1.3"', 'toID="1.99"'), ("</root>", "")),
}


def damaged(folder, name):
    spell, first, third = DAMAGE[name]
    texts = list(map(spell, GRAPHS))
    texts[0], texts[2] = texts[0].replace(*first), texts[2].replace(*third)
    if name == "a":
        (folder / name).mkdir()
        for graph, text in zip(GRAPHS, texts, strict=True):
            (folder / name / f"{graph.id}.xml").write_text(text)
    else:
        (folder / name).write_text("".join(texts))
    return folder / name


@pytest.fixture
def gold(tmp_path):
    write_graphs(GRAPHS, "mrp", tmp_path / "gold.mrp")
    return tmp_path / "gold.mrp"


@pytest.mark.parametrize(
    ("name", "places"),
    [("a.mrp", ["a.mrp:1", "a.mrp:3"]), ("a.trees", ["a.trees:2", "a.trees:5"]), ("a", ["s1.xml", "s3.xml"])],
)
def test_bad_gold_stops_a_score_and_a_bad_prediction_counts_as_failed(tmp_path, gold, name, places):
    bad = damaged(tmp_path, name)
    message = refusal(cli("score", bad, gold, check=False))
    result = cli("score", gold, bad, "--json")
    assert all(place in message and place in result.stderr for place in places)
    assert "of 4 graphs, 2 failed" in result.stderr
    average = json.loads(result.stdout)["average"]
    assert (average["matched"], average["predicted"], average["gold"]) == (8, 8, 16)


def test_a_bad_line_without_an_id_stands_for_only_one_missing_graph(gold):
    lines = gold.read_text().splitlines()
    result = cli("score", gold, "-", "--json", stdin="\n".join(["Killed", *lines[1:]]))
    assert json.loads(result.stdout)["average"]["recall"] == 0.75
    result = cli("score", gold, "-", stdin="\n".join(["Killed", *lines[2:]]), check=False)
    assert "<stdin>:1: malformed JSON" in refusal(result)


def test_a_file_in_another_format_gets_one_message(tmp_path):
    (tmp_path / "a.mrp").write_text("A sentence.\n" * 1000)
    with pytest.raises(InputError) as error:
        list(read_graphs(tmp_path / "a.mrp"))
    assert re.fullmatch(r".*a\.mrp:1: malformed JSON.*", str(error.value))


def test_bad_training_graphs_are_left_out_and_counted_but_bad_dev_graphs_stop_prepare(tmp_path, gold):
    bad = damaged(tmp_path, "a.mrp")
    log = cli("prepare", "--task", f"en={bad}", "-o", tmp_path / "data").stderr
    assert "a.mrp:1: dangling edge" in log
    assert "en: 2 train; left out of training: 2 that cannot be read" in log
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/train.mrp").symlink_to(gold)
    (tmp_path / "corpus/dev.mrp").symlink_to(bad)
    for flags in [f"en={gold}", "--dev", f"en={bad}"], [f"en=ucca:{tmp_path / 'corpus'}"]:
        result = cli("prepare", "--task", *flags, "-o", tmp_path / "other", check=False)
        assert "2 graphs cannot be read" in refusal(result)


@pytest.mark.parametrize("name", ["a.mrp", "a"])
def test_a_parser_needs_only_the_sentence_of_a_bad_graph(tmp_path, name):
    sentences = read_unparsed(str(damaged(tmp_path, name)), None, "en", ())
    found = [next(sentences) for _ in range(3)]
    assert [(graph.id, graph.tokens) for graph in found] == [(f"s{n}", GRAPHS[0].tokens) for n in (1, 2, 4)]
    with pytest.raises(InputError, match="malformed"):
        next(sentences)
