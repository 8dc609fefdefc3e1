"""A damaged part of `parse --shard` or `label` is redone, and a whole one is not."""

from pathlib import Path

import pytest

from fairseq_amr.cli import parse_shard
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.labelling import labeller
from tests.support import SMALL_AMR

DAMAGES = {
    "cut last line": lambda part, _: part[:-4],
    "NUL bytes": lambda part, _: part[:-12] + b"\0" * 8 + part[-4:],
    "another part": lambda _, other: other,
    "not UTF-8": lambda part, _: part.replace(b"cat", b"c\xe4t"),
    "empty": lambda *_: b"",
}


@pytest.fixture(autouse=True)
def small_parts(command, monkeypatch):
    Path("text.txt").write_text("It rains.\nThe boy sleeps.\nA cat (or two) runs.\nDogs bark.\nWe left.\n")
    Path("small").symlink_to(SMALL_AMR)
    monkeypatch.setattr(parse_shard, "_PART_SIZE", 2)
    monkeypatch.setattr(labeller, "_PART_SIZE", 2)


def drop_checksums(folder):
    """As in the folders that earlier releases wrote."""
    for file in Path(folder).glob(".*.sha256"):
        file.unlink()


@pytest.mark.parametrize("has_checksums", [True, False])
@pytest.mark.parametrize(
    ("line", "folder", "result"),
    [
        ("parse text.txt --model small -o out.amr --shard 0/2", "out.amr.parts", "out.amr"),
        ("parse text.txt --model ucca-en -o out.mrp --shard 1/2", "out.mrp.parts", "out.mrp"),
        ("parse text.txt --model ucca-en -o out.trees --shard 1/1", "out.trees.parts", "out.trees"),
        ("label text.txt --model small -o out --shard 1/1", "out", "out/000001.amr"),
    ],
    ids=["another shard's", "mrp", "trees", "label"],
)
def test_only_the_damaged_part_is_redone(command, caplog, line, folder, result, has_checksums):
    assert command(f"{line} --shard 1/1")[0] == 0
    expected = Path(result).read_bytes()
    first, second, _ = sorted(Path(folder).glob("0*"))
    for name, damage in DAMAGES.items():
        second.write_bytes(damage(second.read_bytes(), first.read_bytes()))
        if not has_checksums:
            drop_checksums(folder)
        caplog.clear()
        assert command(line)[0] == 0, name
        assert Path(result).read_bytes() == expected, name
        assert [message.split()[0] for message in caplog.messages if "damaged" in message] == [str(second)]


def test_a_damaged_part_is_not_trained_on_but_an_edited_one_can_be(command, refused):
    assert command("label text.txt --model small -o out")[0] == 0
    Path("out/000001.amr").write_bytes(Path("out/000000.amr").read_bytes())
    errors = refused("prepare --task silver=penman:out -o data")
    assert "000001.amr: has changed since it was written" in errors
    Path("out", errors.split()[-1]).unlink()
    assert [example.sentence for example in open_source("penman:out")].count("It rains.") == 2


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("parse text.txt --model small -o out.amr --shard 1/1", "out.amr.parts"),
        ("label text.txt --model small -o out", "out"),
    ],
)
def test_amr_parts_from_before_the_checks_open_and_say_how_to_resume(command, line, folder):
    assert command(f"{line} --no-checks")[0] == 0
    assert "earlier release" not in command(line)[1]
    drop_checksums(folder)
    assert len(list(open_source(f"penman:{folder}"))) == 5
    Path(folder, "000002.amr").unlink()
    status, errors = command(line)
    assert status == 1
    assert "earlier release" in errors
    assert "--no-checks" in errors
    assert command(f"{line} --no-checks")[0] == 0
    assert len(list(open_source(f"penman:{folder}"))) == 5
