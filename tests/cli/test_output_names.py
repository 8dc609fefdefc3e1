"""No format is written under the suffix of another."""

import gzip
import json
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("parse text.txt -o x.trees", "with .amr"),
        ("parse text.txt --shard 1/1 -o x.JSON.gz", "with .amr"),
        ("parse text.txt -o x.amr.bz2", "with .amr"),
        ("parse text.txt -o x/", "shows a folder"),
        ("parse text.txt --model ucca-en -o x.amr", "with .mrp, .trees or .xml"),
        ("parse text.txt --model ucca-en -o x.txt", "with .mrp, .trees or .xml"),
        ("restore sequences.txt -o x.jsonl", "with .amr"),
        ("align gold.amr -o x.umr", "with .amr"),
        ("align gold.amr --format jamr -o x.mrp", "with .amr"),
        ("convert gold.amr --to penman -o x.mrp", "with .amr"),
        ("convert gold.amr --to mrp -o x.jsonl", "with .mrp"),
        ("convert ucca.mrp --to mrp -o x.amr", "with .mrp"),
        ("convert ucca.mrp --to tree -o x.conllu", "with .trees"),
        ("convert ucca.mrp --to xml -o x.zip", "leave out .zip"),
        ("draw gold.amr -o x.jpg", "HTML or SVG"),
        ("draw gold.amr -o x.svg.gz", "HTML or SVG"),
        ("linearize gold.amr -o x.amr", "with .txt"),
        ("generate gold.amr --model amr-en -o x.jsonl", "with .txt"),
        ("score gold.amr pred.amr -o x.csv", "with .txt"),
        ("compare gold.amr pred.amr pred.amr --json -o x.html", "with .json"),
        ("label text.txt --model amr-en -o x.amr", "leave out .amr"),
        ("prepare --task amr=sample -o x.tar.gz", "leave out .gz"),
        ("export checkpoint.pt -o x.pt", "leave out .pt"),
        ("import-bart ./bart -o x.safetensors", "leave out .safetensors"),
        ("fetch sample -o x.zip", "leave out .zip"),
    ],
)
def test_a_name_that_shows_another_format_is_refused(refused, line, advice):
    assert advice in refused(line)


def test_restore_writes_no_penman_under_the_name_of_ucca(refused):
    Path("data").mkdir()
    Path("data/data.json").write_text('{"format_version": 2}')
    assert "with .amr" in refused("restore sequences.txt --data data -o x.xml")


@pytest.mark.parametrize("line", ["score gold.amr pred.amr", "compare gold.amr pred.amr pred.amr"])
def test_scores_under_a_json_name_are_json(command, line):
    assert command(f"{line} -o scores.json.gz")[0] == 0
    assert "smatch" in json.loads(gzip.decompress(Path("scores.json.gz").read_bytes()))


@pytest.mark.parametrize("name", ["x", "x.txt", "x.out", "x.amr.pred", "x.v1.2", "train.pt", "x.penman"])
def test_a_name_that_shows_no_other_format_is_written(command, name):
    assert command(f"restore sequences.txt -o {name}")[0] == 0
    assert "/ rain-01" in Path(name).read_text()


def test_a_folder_that_is_there_keeps_its_name(command):
    Path("x.txt").mkdir()
    assert command("convert ucca.mrp --to xml -o x.txt")[0] == 0
    assert Path("x.txt/s9.xml").exists()
