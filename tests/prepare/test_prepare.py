import json
import re
import shutil

import pytest

from fairseq_amr.plugin.seq2seq.binary import read_rows
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.text.words import sentence_key
from tests.support import SAMPLE, cli, refusal, trees


def stored(folder, task, split, side):
    data = DataFolder(folder)
    rows = read_rows(data.binary_prefix(data.task(task), split, side))
    return [data.vocabulary.subwords.decode(rows[row].tolist()) for row in range(len(rows))]


def test_no_task_trains_on_a_dev_or_test_sentence(data):
    def keys(task, split):
        return {sentence_key(sentence) for sentence in stored(data, task, split, "source")}

    evaluation = keys("amr", "dev") | keys("amr", "test")
    assert len(evaluation) == 30
    for task in "amr", "de", "syntax":
        assert not keys(task, "train") & (evaluation | keys(task, "dev"))


def test_sentences_held_out_of_the_graphs_are_kept_out_of_other_tasks(tmp_path):
    cli("prepare", "--task", f"amr={SAMPLE / 'train.amr'}", "--task", "de=sample-german", "-o", tmp_path)
    held_out = set(stored(tmp_path, "amr", "dev", "source"))
    assert len(held_out) == 6
    assert not held_out & set(stored(tmp_path, "de", "train", "source"))


def test_the_filter_leaves_out_long_and_unbalanced_pairs_of_its_task_alone(data, tmp_path):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text(f"the cat\tthe dog\nthe dog\t{'der ' * 9}\n{'the ' * 300}\t{'der ' * 300}\n")
    tasks = "--task", f"de={pairs}", "--task", f"syntax={pairs}", "--keep-overlap", "--vocab-from", data
    result = cli("prepare", *tasks, "--filter", "DE", "-o", tmp_path / "data")
    assert stored(tmp_path / "data", "de", "train", "target") == ["the dog"]
    assert len(stored(tmp_path / "data", "syntax", "train", "target")) == 3
    assert "1 with one side over 1.5 times the other, 1 longer than 250 subwords" in result.stderr


def test_a_stray_config_does_not_make_a_data_folder_a_model_of_transformers(data, tmp_path):
    earlier = shutil.copytree(data, tmp_path / "earlier")
    (earlier / "config.json").write_text("{}")
    cli("prepare", "--task", "amr=sample", "--vocab-from", earlier, "-o", tmp_path / "data")
    assert (tmp_path / "data/dict.txt").read_text() == (earlier / "dict.txt").read_text()


def test_every_pair_is_stored_or_counted(tmp_path):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text(
        f"Hello.\tHallo.\nNothing.\t\nTHE CHILD BUYS THE BOOK\tDas Kind.\nLong.\t{'lang ' * 200}\n"
    )
    tasks = (
        "--task",
        f"de={pairs}",
        "--task",
        f"amr={SAMPLE / 'train.amr'}",
        "--dev",
        f"amr={SAMPLE / 'dev.amr'}",
    )
    result = cli("prepare", *tasks, "--max-length", 100, "--scheme", "pointer", "-o", tmp_path / "data")

    assert stored(tmp_path / "data", "de", "train", "target") == ["Hallo."]
    reasons = {"with an empty side": 1, "with a dev or test sentence": 1, "longer than 100 subwords": 1}
    assert json.loads((tmp_path / "data" / "data.json").read_text())["dropped"] == {"de": reasons, "amr": {}}
    assert all(f"1 {reason}" in result.stderr for reason in reasons)
    linked = cli("linearize", SAMPLE / "dev.amr", "--scheme", "pointer").stdout
    sequences = re.sub(r' :wiki (-|" [^"]* ")', "", linked)
    assert stored(tmp_path / "data", "amr", "dev", "target") == sequences.splitlines()


def test_a_hook_supplies_graphs_and_splits(tmp_path):
    (tmp_path / "words.txt").write_text("cat dog bird")
    (tmp_path / "hook.py").write_text(
        "import penman\nfrom fairseq_amr import Example\n\n"
        "def read(path):\n"
        "    for word, split in zip(path.read_text().split(), ['train', 'dev', 'test']):\n"
        "        yield Example(f'A {word}.', penman.parse(f'(x / {word})'), id=word, split=split)\n"
    )
    cli("prepare", "--task", "amr=hook.py:words.txt", "-o", "data", cwd=tmp_path)
    (graph,) = trees(
        cli("restore", "-", "--data", tmp_path / "data", "--split", "test", stdin="( cat )").stdout
    )
    assert graph.metadata == {"id": "bird", "snt": "A bird."}


def test_a_folder_is_replaced_only_by_a_whole_one_and_only_if_it_is_ours(tmp_path):
    folder, broken = tmp_path / "data", tmp_path / "broken.amr"
    broken.write_text("# ::snt Hi\n(h / hi")
    for _ in range(2):
        cli("prepare", "--task", "amr=sample", "-o", folder)
    assert "broken.amr:2" in refusal(cli("prepare", "--task", f"amr={broken}", "-o", folder, check=False))
    assert len(stored(folder, "amr", "train", "source")) == 120
    (folder / "amr" / "notes.txt").write_text("mine")
    assert "would delete amr/notes.txt" in refusal(
        cli("prepare", "--task", "amr=sample", "-o", folder, check=False)
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken.amr", "data"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--task", "../amr=sample"], "is not NAME=VALUE"),
        (["--task", "amr=sample", "--dev", "de=sample-german"], "no --task does"),
        (["--task", "amr=sample", "--task", "amr=sample-german"], "mixes graphs with text"),
        (["--task", "amr=sample", "--vocab-size", 10**12], "at most 1,000,000"),
        (["--task", "amr=sample", "--vocab-from", "data", "--whole-roles"], "leave out --whole-roles"),
    ],
)
def test_wrong_arguments_get_a_message(tmp_path, arguments, message):
    assert message in refusal(cli("prepare", *arguments, "-o", tmp_path / "data", check=False))


def test_restore_refuses_sequences_of_another_split(data):
    result = cli("restore", "-", "--data", data, "--split", "test", stdin="( cat )\n", check=False)
    assert "holds 1 sequences, but test has 15" in refusal(result)
