import subprocess
import time

import pytest

from fairseq_amr.corpora.sources import open_source
from fairseq_amr.text.words import sentence_key
from tests.corpora.miniatures import save_wmt
from tests.plugin.commands import train_ucca
from tests.support import SAMPLE, cli, executable, refusal, trees


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_labels_are_the_models_parses_less_dev_and_test(model):
    result = cli("label", "sample-german", "--model", model, "--exclude", "sample", "--beam", 1)
    sentences = [graph.metadata["snt"] for graph in trees(result.stdout)]
    training = {sentence_key(e.sentence) for e in open_source("sample") if e.split == "train"}
    assert sorted(map(sentence_key, sentences)) == sorted(training)
    assert "30 excluded, or in dev or test" in result.stderr
    assert cli("parse", "--model", model, "--beam", 1, stdin="\n".join(sentences)).stdout == result.stdout


def test_exclude_all_leaves_out_training_sentences_too(model, tmp_path):
    wmt = save_wmt(tmp_path)
    sources = "sample", "--exclude-all", f"wmt14-de:{wmt}"
    assert "0 sentences to label" in refusal(cli("label", *sources, "--model", model, check=False))


@pytest.mark.slow
def test_shards_and_a_killed_run_give_the_labels_of_one_run(model, text, tmp_path):
    command = "label", text, "--model", model, "--beam", "1", "-o"
    with subprocess.Popen([executable("fairseq-amr"), *command, tmp_path / "killed"]) as process:
        while not files(tmp_path / "killed") and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    unfinished = cli(
        "prepare", "--task", f"silver=penman:{tmp_path}/killed", "-o", tmp_path / "d", check=False
    )
    assert "labelling is unfinished" in refusal(unfinished)
    log = cli(*command, tmp_path / "killed").stderr
    assert "labelled 2000 of 2304" in log
    assert "after 1000 in earlier runs" in log
    assert [e.sentence for e in open_source(f"penman:{tmp_path}/killed")] == text.read_text().splitlines()

    cli(*command, tmp_path / "shards", "--shard", "1/2")
    assert list(files(tmp_path / "shards")) == ["000001.amr"]
    cli(*command, tmp_path / "shards", "--shard", "2/2")
    assert files(tmp_path / "shards") == files(tmp_path / "killed")


@pytest.mark.slow
def test_a_folder_of_other_labels_or_files_is_left_alone(model, text, tmp_path):
    command = "label", text, "--model", model, "-o"
    cli(*command, tmp_path / "labels", "--sample", 3)
    before = files(tmp_path / "labels")
    assert "other sentences" in refusal(cli(*command, tmp_path / "labels", "--sample", 4, check=False))
    assert "holds other files" in refusal(cli(*command, tmp_path, "--sample", 3, check=False))
    assert files(tmp_path / "labels") == before


@pytest.mark.slow
def test_a_span_parser_learns_a_treebank_and_keeps_every_word(tmp_path):
    cli("prepare", "--task", "en=sample-syntax", "--span-parser", "-o", tmp_path / "data")
    train_ucca(tmp_path / "data", tmp_path, "--max-epoch", 20)
    cli("export", tmp_path / "checkpoint_best.pt", "-o", tmp_path / "model")
    (tmp_path / "odd.txt").write_text("Cats (not dogs) eat -NONE- a=b\n")
    for name, source in ("sample", "sample-syntax"), ("odd", tmp_path / "odd.txt"):
        cli("label", source, "--model", tmp_path / "model", "-o", tmp_path / name)
    gold = {example.target for example in open_source("sample-syntax")}
    assert len(gold & {example.target for example in open_source(f"trees:{tmp_path}/sample")}) > 0.8 * len(
        gold
    )
    (odd,) = open_source(f"trees:{tmp_path}/odd")
    assert odd.sentence.replace(" ", "") == "Cats(notdogs)eat-NONE-a=b"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample", "--shard", "3/2"], "I at most N"),
        (["absent/text.txt"], "no such file"),
        (["sample", "--exclude", "smaple"], "sample"),
        ([SAMPLE / "dev.amr"], "model.json"),
    ],
)
def test_a_wrong_argument_gets_a_message(tmp_path, arguments, message):
    assert message in refusal(cli("label", *arguments, "--model", tmp_path, check=False))
