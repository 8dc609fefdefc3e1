import shutil

import pytest
import torch

from fairseq_amr.plugin.checkpoints import read_checkpoint
from fairseq_amr.plugin.seq2seq.network import build_network
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.text.subwords import PAD
from tests.nn.tiny_bert import save_tiny_bert
from tests.plugin.commands import generate, logged, train
from tests.support import cli, refusal, trees

USES = "embedding", "encoder", "extra-feature", "extra-encoder"
FLAGS = "--arch", "amr_bert_small", "--fine-tuning", "vanilla", "--max-tokens", 800


@pytest.fixture(scope="module")
def bert_data(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("bert-data")
    save_tiny_bert(folder / "bert")
    cli(
        "prepare",
        "--task",
        "amr=sample",
        "--vocab-from",
        data,
        "--bert",
        folder / "bert",
        "-o",
        folder / "data",
    )
    return folder / "data"


def logits(checkpoint, data, sentences):
    vocabulary = DataFolder(data).vocabulary
    model = build_network(checkpoint.model_settings, checkpoint.weights, vocabulary, "")
    rows = [torch.tensor(vocabulary.encode_source(sentence)) for sentence in sentences]
    sources = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PAD)
    return model(sources, None, torch.full((len(rows), 1), vocabulary.tag_id("amr")))[0]


@pytest.mark.parametrize("use", ["none", *USES])
def test_the_output_depends_on_bert_unless_only_its_subwords_are_used(bert_data, tmp_path, use):
    train(bert_data, "amr_mtl", tmp_path, *FLAGS, "--bert-as", use, "--max-update", 5)
    checkpoint, sentences = read_checkpoint(tmp_path / "checkpoint_last.pt"), ["Anna visits Quito.", "Go."]
    before = logits(checkpoint, bert_data, sentences)
    torch.testing.assert_close(logits(checkpoint, bert_data, sentences[1:]), before[1:], atol=2e-3, rtol=0)
    save_tiny_bert(bert_data.with_name("bert"), seed=1 + ["none", *USES].index(use))
    assert torch.equal(logits(checkpoint, bert_data, sentences), before) == (use == "none")


@pytest.mark.parametrize(
    "use", [*(pytest.param(use, marks=pytest.mark.slow) for use in ("none", *USES[:-1])), USES[-1]]
)
def test_each_variant_learns_generates_and_parses(bert_data, tmp_path, use):
    result = train(
        bert_data, "amr_mtl", tmp_path, *FLAGS, "--bert-as", use, "--max-update", 200, "--eval-smatch"
    )
    assert logged(result, "valid")[-1]["smatch"] > 30
    generated = generate(bert_data, "amr_mtl", tmp_path / "checkpoint_last.pt").stdout
    restored = cli("restore", "-", "--data", bert_data, "--split", "test", stdin=generated).stdout
    cli("export", tmp_path / "checkpoint_last.pt", "-o", tmp_path / "model")
    parsed = cli(
        "parse", "--model", tmp_path / "model", "--no-copying", "--no-checks", bert_data / "amr/test.amr"
    )
    assert trees(parsed.stdout) == trees(restored)
    assert len(trees(restored)) == 15
    assert "using the slower engine fairseq" in parsed.stderr


@pytest.mark.slow
def test_the_architecture_and_the_data_must_agree_on_bert(data, bert_data, tmp_path):
    for folder, flags in (data, FLAGS), (bert_data, FLAGS[2:]):
        assert "prepare --bert" in refusal(train(folder, "amr_mtl", tmp_path, *flags, check=False))


@pytest.mark.slow
def test_damaged_subwords_are_refused_by_file(bert_data, tmp_path):
    path = shutil.copytree(bert_data, tmp_path / "data") / "bert-subwords.json"
    path.write_text('{"tokenizer": "{}", "seen": []}')
    assert f"{path}: is damaged" in refusal(train(path.parent, "amr_mtl", tmp_path, *FLAGS, check=False))
