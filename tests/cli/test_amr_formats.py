"""The commands read AMR from MRP and UMR, write MRP, and name the formats that they do not read."""

import json
import shutil
from pathlib import Path

import pytest

from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.corpora.sentences import read_sentences
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.errors import InputError
from tests.support import CASES, SMALL_AMR, cli

MRP, UMR, CAMR = (CASES / name for name in ("amr-in-mrp.mrp", "umr-blocks.umr", "camr-role-brackets.amr"))
CAT = "# ::id s1\n# ::snt The cat sleeps.\n(s / sleep-01\n    :ARG0 (c / cat))\n\n"


def smatch(command, gold, predicted):
    assert command(f"score {gold} {predicted} --metrics smatch -o scores.json")[0] == 0
    scores = json.loads(Path("scores.json").read_text())["smatch"]
    return scores["matched"], scores["predicted"], scores["gold"]


def test_convert_goes_both_ways(command):
    assert command(f"convert {MRP} --to penman -o cat.amr")[0] == 0
    assert Path("cat.amr").read_text() == CAT
    expected = json.loads(MRP.read_text()) | {"time": "1970-01-01"}
    assert command(f"convert {MRP} --to mrp -o cat.txt")[0] == 0
    assert json.loads(Path("cat.txt").read_text()) == expected
    assert json.loads(cli("convert", "-", "--to", "mrp", stdin=CAT).stdout) == expected


def test_restore_writes_mrp_under_that_name(command):
    assert command("restore sequences.txt -o x.mrp")[0] == 0
    assert json.loads(Path("x.mrp").read_text())["nodes"] == [{"id": 0, "label": "rain-01"}]


def test_parse_keeps_the_ids_of_mrp(command):
    assert command(f"parse {MRP} --model '{SMALL_AMR}' -o x.mrp")[0] == 0
    record = json.loads(Path("x.mrp").read_text())
    assert (record["id"], record["input"], record["framework"]) == ("s1", "The cat sleeps.", "amr")


def test_shards_give_the_mrp_of_a_single_run(command, monkeypatch):
    monkeypatch.setattr("fairseq_amr.cli.parse_shard._PART_SIZE", 2)
    Path("text.txt").write_text("It\u2028rains.\nThe boy\x85sleeps.\nWe left.\n", "utf-8")
    for flags in "-o whole.mrp", "--shard 1/1 -o joined.mrp":
        assert command(f"parse text.txt --model '{SMALL_AMR}' {flags}")[0] == 0
    assert Path("joined.mrp").read_text() == Path("whole.mrp").read_text()


def test_pairs_of_mrp_are_written_as_json_lines(command):
    assert command(f"score {MRP} {MRP} --by-sentence -o pairs.jsonl")[0] == 0
    assert json.loads(Path("pairs.jsonl").read_text())["id"] == "s1"


def test_a_file_of_events_is_named_in_the_refusal(command, refused):
    assert command(f"parse text.txt --model '{SMALL_AMR}' -o events.jsonl")[0] == 0
    shutil.copy("events.jsonl", "events")
    lines = "convert events.jsonl --to mrp", "score gold.amr events.jsonl", "score ucca.mrp events.jsonl"
    for line in *lines, "align events", "draw events":
        assert ":1: this holds events" in refused(line)


def test_formats_are_scored_against_each_other(command):
    Path("cat.amr").write_text(CAT.replace("/ cat", "/ dog"))
    assert smatch(command, MRP, "cat.amr") == smatch(command, "cat.amr", MRP) == (3, 4, 4)
    Path("cats.amr").write_text("(s / sleep-01 :ARG0 (c / cat))")
    assert smatch(command, UMR, "cats.amr") == (4, 4, 6)
    assert command(f"compare {MRP} cat.amr {MRP}")[0] == 0


def test_mrp_is_paired_by_id(command):
    Path("two.amr").write_text(Path("gold.amr").read_text() + CAT)
    assert command("convert two.amr --to mrp -o two.mrp")[0] == 0
    Path("owt.mrp").write_text("\n".join(Path("two.mrp").read_text().splitlines()[::-1]))
    assert smatch(command, "two.amr", "owt.mrp") == (6, 6, 6)


def test_default_ids_do_not_part_graphs_of_the_same_sentence(command):
    graphs = "# ::snt It rains.\n(r / rain-01)\n\n", "# ::snt It snows.\n(s / snow-01)\n\n"
    Path("two.amr").write_text(f"# ::id 2\n{graphs[0]}# ::id 1\n{graphs[1]}")
    Path("bare.amr").write_text("".join(graphs))
    assert command("convert bare.amr --to mrp -o bare.mrp")[0] == 0
    assert smatch(command, "two.amr", "bare.mrp") == (4, 4, 4)


def test_default_ids_without_sentences_are_not_taken_for_those_of_shuffled_gold(command, refused):
    Path("two.amr").write_text("# ::id 2\n(r / rain-01)\n\n# ::id 1\n(s / snow-01)\n")
    Path("bare.amr").write_text("(r / rain-01)\n\n(s / snow-01)\n")
    assert command("convert bare.amr --to mrp -o bare.mrp")[0] == 0
    for files in "two.amr bare.mrp", "bare.mrp two.amr":
        assert "no `# ::snt` shows them to be for the same sentence" in refused(f"score {files}")


def test_numbers_pair_mrp_where_the_sentences_confirm_them(command):
    Path("two.amr").write_text(Path("gold.amr").read_text() + CAT.replace("s1", "2"))
    assert command("convert two.amr --to mrp -o two.mrp")[0] == 0
    Path("owt.mrp").write_text("\n".join(Path("two.mrp").read_text().splitlines()[::-1]))
    assert smatch(command, "owt.mrp", "two.mrp") == smatch(command, "two.mrp", "owt.mrp") == (6, 6, 6)


@pytest.mark.parametrize("name", [MRP.name, "renamed.txt", UMR.name])
def test_they_are_drawn(command, name):
    shutil.copy(UMR if name == UMR.name else MRP, name)
    assert command(f"draw {name} -o x.svg")[0] == 0
    assert "sleep-01" in Path("x.svg").read_text()


@pytest.mark.parametrize(
    ("path", "id", "text"), [(MRP, "s1", "The cat sleeps."), (UMR, "snt1", "Cats sleep")]
)
def test_they_give_examples_to_prepare_and_sentences_to_parse(path, id, text):
    (example,), (sentence,) = open_source(str(path)), read_sentences(path)
    assert (example.id, example.sentence) == (sentence.id, sentence.text) == (id, text)
    assert example.target == next(read_graphs(path)).tree


def test_mrp_of_any_framework_has_sentences(tmp_path):
    (path := tmp_path / "a").write_text(
        (CASES / "ucca.gold.mrp").read_text() + '{"id": 2, "input": "Hi"}\n{}'
    )
    sentences = read_sentences(path, "mrp")
    assert [next(sentences).text, next(sentences).id] == ["Dogs bark loudly.", "2"]
    with pytest.raises(InputError, match=r"a:3: .*`input`"):
        next(sentences)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (f"score gold.amr {CAMR}", "amr:3: this looks like Chinese AMR"),
        (f"draw {CAMR}", "Chinese AMR"),
        (f"convert {CAMR} --to mrp", "Chinese AMR"),
        (f"prepare --task amr={CAMR} -o data", "Chinese AMR"),
        (f"score ucca.mrp {MRP}", "the framework is amr; UCCA is expected"),
        (f"convert {MRP} --to xml", "this is AMR"),
        ("convert ucca.mrp --to penman", "is ucca, and AMR is expected"),
        ("convert /dev/null --to penman -o pred.amr", "no graphs"),
        ("align /dev/null -o pred.amr", "no graphs"),
        ("convert . --to penman", "this is UCCA"),
        ("convert gold.amr --to mrp --discontinuity paper", "only to UCCA"),
    ],
    ids=lambda text: text.split()[0],
)
def test_an_unsuitable_input_is_refused_with_its_reason(refused, line, fault):
    assert fault in refused(line)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('<?xml version="1.0"?>', "XML"),
        ("# text = Hi\n1\tHi" + "\t_" * 8, "CoNLL-U"),
        ("(ROOT (S (VP (VB Go))))", "bracketed trees"),
        ("( <pointer:0> rain-01 )", "`restore`"),
        ("句子编号\t节点编号1\t概念1", "Chinese AMR"),
    ],
)
def test_other_formats_are_named(refused, text, name):
    Path("other").write_text(text, "utf-8")
    assert name in refused("linearize other")
