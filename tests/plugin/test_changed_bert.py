"""New weights in a local BERT folder are noticed. The models here are built as in training, but untrained."""

import json

import pytest
import torch
from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from omegaconf import OmegaConf

from fairseq_amr import InputError, Parser
from fairseq_amr.cli.main import main
from fairseq_amr.nn.bert import Bert
from fairseq_amr.plugin.export import export
from fairseq_amr.plugin.ucca.dataset import BertCache
from fairseq_amr.ucca.model.tuned_bert import SplitBert
from tests.nn.tiny_bert import save_tiny_bert

CPU = torch.device("cpu")
REFUSAL = "holds other weights"
AMR = "--task tagged_seq2seq --arch amr_bert_small --encoder-layers 1 --decoder-layers 1"
UCCA = "--task ucca --arch ucca_span --criterion ucca_biaffine --lstm-dim 8 --bert bert"


@pytest.mark.parametrize(
    "encoder", [lambda name: Bert(name, CPU), lambda name: SplitBert(name, CPU, 2)], ids=["frozen", "tuned"]
)
def test_features_are_computed_again_only_for_new_weights(tmp_path, encoder):
    for seed in 0, 1, 0:
        save_tiny_bert(tmp_path / "bert", seed=seed)
        bert = encoder(str(tmp_path / "bert"))
        assert torch.equal(BertCache(bert, [["Go", "."]], tmp_path / "cache")[0], bert([["Go", "."]])[0])
    assert len(list((tmp_path / "cache").glob("*.npy"))) == 2


def set_up(flags):
    words = f"data {flags} --cpu --max-tokens 400 --optimizer adam".split()
    cfg = convert_namespace_to_omegaconf(options.parse_args_and_arch(options.get_training_parser(), words))
    return cfg, tasks.setup_task(cfg.task)


@pytest.mark.parametrize(
    ("preparation", "flags"),
    [("amr=sample --vocab-size 600 --bert bert", AMR), ("en=sample-ucca-en", UCCA)],
    ids=["amr", "ucca"],
)
def test_checkpoints_and_models_refuse_new_weights(tmp_path, monkeypatch, preparation, flags):
    monkeypatch.chdir(tmp_path)
    bert, checkpoint, model = tmp_path / "bert", tmp_path / "trained.pt", tmp_path / "model"
    save_tiny_bert(bert)
    assert main(f"prepare --task {preparation} -o data".split()) == 0
    cfg, task = set_up(flags)
    state = {
        "model": task.build_model(cfg.model).state_dict(),
        "cfg": OmegaConf.to_container(cfg, enum_to_str=True),
    }
    if flags == AMR:
        task.trained = [task.folder.graph_task()]
    torch.save(state | {"task_state": task.state_dict()}, checkpoint)
    export([checkpoint], None, model, "float32")
    Parser(model)

    save_tiny_bert(bert, seed=1)
    with pytest.raises(InputError, match=REFUSAL):
        Parser(model)
    with pytest.raises(InputError, match=REFUSAL):
        export([checkpoint], None, tmp_path / "other", "float32")
    cfg, resumed = set_up(f"{flags} --restore-file {checkpoint}")
    with pytest.raises(SystemExit, match=REFUSAL):
        resumed.build_model(cfg.model)
    cfg, generating = set_up(flags)
    with pytest.raises(SystemExit, match=REFUSAL):
        generating.load_state_dict(task.state_dict())
        generating.build_model(cfg.model, from_checkpoint=True)

    # Earlier releases stored no digest.
    manifest = json.loads((model / "model.json").read_text())
    del (manifest["vocabulary"]["tokenizers"]["source"] if flags == AMR else manifest)["bert_digest"]
    (model / "model.json").write_text(json.dumps(manifest))
    Parser(model)
