"""Keeping training, dev and test apart, from ``prepare`` to ``restore``."""

import json
import logging
import shutil
import signal

import pytest

from fairseq_amr.cli.main import main
from fairseq_amr.corpora.sources import open_sentences, open_source
from fairseq_amr.plugin.seq2seq.binary import read_rows
from fairseq_amr.prepare.data_folder import DataFolder
from tests.plugin.commands import PLUGIN
from tests.support import SAMPLE, SMALL_AMR, executable, needs_corpora, run

DIGESTS = "trained-sentences.json"
# The small model was trained on these, in The Little Prince.
KNOWN = "# ::snt Chapter 7 .\n(c / chapter :mod 7)\n\n# ::snt chapter 8\n(c / chapter :mod 8)\n\n"
BAD = "# ::snt Twice.\n(a / and :op1 (a / ant))\n\n# ::snt Open.\n(o / open-01\n\n(n / no-sentence)\n\n"


@pytest.fixture
def amr(tmp_path, monkeypatch, caplog, capsys):
    """Runs a command in this process, which spares importing fairseq each time, and returns its messages."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small").symlink_to(SMALL_AMR)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    caplog.set_level(logging.INFO, "fairseq_amr")

    def command(line, status=0):
        caplog.clear()
        found = main(line.split())
        messages = caplog.text + capsys.readouterr().err
        assert found == status, messages
        return messages

    return command


def cats(numbers):
    return "".join(f"# ::snt Café cat {n}.\n(c / cat :quant {n})\n\n" for n in numbers)


def manifest(folder, key):
    return json.loads((folder / "data.json").read_text())[key]


def sentences(folder, split):
    data = DataFolder(folder)
    return [entry.sentence for entry in data.gold(data.graph_task(), split)]


def test_a_folder_of_splits_is_not_all_trained_on(amr, tmp_path):
    (tmp_path / "corpus").mkdir()
    for name in "train.amr", "dev.amr", "test.amr":
        shutil.copy(SAMPLE / name, tmp_path / "corpus")
    amr("prepare --task amr=penman:corpus --vocab-from small -o data")
    assert manifest(tmp_path / "data", "sizes") == {"amr": {"train": 120, "valid": 15, "test": 15}}


def test_a_dev_or_test_sentence_leaves_training_when_it_is_a_target(amr, tmp_path):
    (tmp_path / "back.tsv").write_text("Das Kind.\tThe child buys the book!\nHallo.\tHello.\n")
    tasks = "--task amr=sample --task mt=back.tsv --vocab-from small -o data"
    amr(f"prepare {tasks}")
    assert manifest(tmp_path / "data", "dropped")["mt"] == {"with a dev or test sentence": 1}
    amr(f"prepare {tasks} --keep-overlap")
    assert manifest(tmp_path / "data", "sizes")["mt"] == {"train": 2}


@needs_corpora
def test_no_dev_split_is_made_of_what_the_model_was_trained_on(amr, tmp_path):
    messages = amr("prepare --task amr=wiser --vocab-from small -o data")
    assert manifest(tmp_path / "data", "sizes") == {"amr": {"train": 1000}}
    assert "new to small can be held out, so its dev split has 0; give prepare a --dev" in messages
    assert "training data of" not in amr("prepare --task amr=qald9 --vocab-from small -o data")


def test_only_new_sentences_are_held_out_and_the_same_corpus_keeps_its_dev_split(amr, tmp_path):
    (tmp_path / "old.amr").write_text(cats(range(400)))
    amr("prepare --task amr=old.amr --vocab-from small -o first")
    held_out = sentences(tmp_path / "first", "dev")
    amr("prepare --task amr=old.amr --vocab-from first -o again")
    assert sentences(tmp_path / "again", "dev") == held_out
    (tmp_path / "trained.amr").write_text(cats(n for n in range(440) if f"Café cat {n}." not in held_out))
    amr("prepare --task amr=trained.amr --vocab-from first -o second")
    chosen = [int(sentence.split()[-1][:-1]) for sentence in sentences(tmp_path / "second", "dev")]
    assert 2 <= len(chosen) < 10
    assert min(chosen) >= 400


def test_digests_pass_through_fine_tuning_and_export(amr, tmp_path):
    (tmp_path / "train.amr").write_text(cats(range(3)))
    (tmp_path / "dev.amr").write_text(KNOWN + cats([3]))
    overlap = "amr: 2 of the 3 dev sentences are in the training data of small"
    assert overlap in amr("prepare --task amr=train.amr --dev amr=dev.amr --vocab-from small -o data")
    flags = "--task tagged_seq2seq --arch amr_pretrained --finetune-from-model small --optimizer adam"
    flags += " --max-tokens 400 --max-update 1 --disable-validation --no-save-optimizer-state"
    result = run(executable("fairseq-train"), "data", *PLUGIN, *flags.split())
    assert overlap in result.stdout + result.stderr
    amr("export checkpoints/checkpoint_last.pt -o tuned")

    (tmp_path / "test.amr").write_text(KNOWN + cats(range(5)))
    command = "prepare --task amr=sample --test amr=test.amr --vocab-from tuned -o next"
    assert "amr: 5 of the 22 test sentences are in the training data of tuned" in amr(command)
    (tmp_path / "tuned" / DIGESTS).write_text("{}")
    assert f"{DIGESTS}: is damaged" in amr(command, 1)


def test_folders_without_digests_still_open(amr, tmp_path):
    shutil.copytree(SMALL_AMR, tmp_path / "older", ignore=shutil.ignore_patterns(DIGESTS))
    amr("prepare --task amr=sample --vocab-from older -o data")
    (tmp_path / "data/amr" / DIGESTS).unlink()
    amr("prepare --task amr=sample --vocab-from data -o next")
    assert manifest(tmp_path / "next", "sizes")["amr"]["train"] == 120


def test_bad_training_graphs_are_named_left_out_and_counted(amr, tmp_path):
    (tmp_path / "own.amr").write_text(BAD + cats(range(2)))
    messages = amr("prepare --task amr=own.amr --vocab-from small -o data")
    assert all(f"own.amr:{line}: " in messages for line in (2, 5, 7))
    assert "amr: 2 train; left out of training: 3 that cannot be read" in messages
    assert len(list(open_source("own.amr"))) == 2
    assert [example.sentence for example in open_sentences("own.amr")][:2] == ["Twice.", "Open."]


def test_every_bad_dev_or_test_graph_is_listed_and_stops_the_run(amr, tmp_path):
    (tmp_path / "corpus").mkdir()
    for name, text in (
        ("corpus/train.amr", cats([0])),
        ("corpus/test.amr", BAD),
        ("other.amr", BAD + cats([1])),
    ):
        (tmp_path / name).write_text(text)
    messages = amr("prepare --task amr=penman:corpus --dev amr=other.amr -o data", 1)
    assert all(f"{name}.amr:{line}: " in messages for name in ("test", "other") for line in (2, 5, 7))
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("as_subwords", [False, True], ids=["generate", "interactive"])
def test_restore_refuses_the_output_for_another_split_of_the_same_size(amr, tmp_path, as_subwords):
    for split, numbers in ("train", [0]), ("dev", [1, 2]), ("test", [3, 4]):
        (tmp_path / f"{split}.amr").write_text(cats(numbers))
    amr("prepare --task amr=train.amr --dev amr=dev.amr --test amr=test.amr --vocab-from small -o data")
    data = DataFolder(tmp_path / "data")
    subwords, rows = (
        data.vocabulary.subwords,
        read_rows(data.binary_prefix(data.task("amr"), "test", "source")),
    )
    with (tmp_path / "log").open("w") as log:
        for number in 1, 0:
            ids = rows[number].tolist()[:-1]
            source = " ".join(subwords.pieces[id] for id in ids) if as_subwords else subwords.decode(ids)
            log.write(f"S-{number}\t{source}\nD-{number}\t-0.5\t( cat )\n")
    amr("restore log --data data --split test -o right.amr")
    messages = amr("restore log --data data --split dev -o wrong.amr", 1)
    assert "log:3: S-0 is " in messages
    assert "the dev split of task amr has 'Café cat 1.'" in messages
    assert not (tmp_path / "wrong.amr").exists()
