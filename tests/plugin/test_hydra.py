"""Checkpoints of fairseq-hydra-train, which holds a model's settings in a mapping."""

import json

import pytest

from tests.support import ROOT, SMALL_AMR, cli, executable, run

SMALL = {"encoder_embed_dim": 16, "encoder_ffn_embed_dim": 16, "encoder_layers": 1, "decoder_layers": 1}


def exported_architecture(folder, task, model, criterion="cross_entropy", **checkpoint):
    config = {
        "common": {"user_dir": str(ROOT / "user_dir"), "cpu": True},
        "task": task,
        "model": model,
        "criterion": {"_name": criterion},
        "optimizer": {"_name": "adam"},
        "lr_scheduler": {"_name": "fixed"},
        "optimization": {"max_update": 1, "lr": [1e-4]},
        "dataset": {"batch_size": 8, "num_workers": 0, "disable_validation": True},
        "checkpoint": {"save_dir": str(folder), **checkpoint},
    }
    (folder / "run.yaml").write_text(json.dumps(config))
    run(executable("fairseq-hydra-train"), "--config-dir", folder, "--config-name", "run", cwd=folder)
    cli("export", folder / "checkpoint_last.pt", "-o", folder / "model")
    assert "The boy sleeps." in cli("parse", "--model", folder / "model", stdin="The boy sleeps.").stdout
    return json.loads((folder / "model/model.json").read_text())["architecture"]


def test_an_amr_checkpoint_is_exported(data, tmp_path):
    task = {"_name": "tagged_seq2seq", "data": str(data), "tasks": "amr"}
    architecture = exported_architecture(tmp_path, task, {"_name": "amr_transformer_small", **SMALL})
    assert architecture.items() >= {**SMALL, "decoder_attention_heads": 4}.items()


@pytest.mark.slow
def test_nested_settings_are_exported(data, tmp_path):
    task = {"_name": "tagged_seq2seq", "data": str(data), "tasks": "amr"}
    side = {"embed_dim": 16, "ffn_embed_dim": 16, "layers": 1, "attention_heads": 2}
    architecture = exported_architecture(
        tmp_path, task, {"_name": "transformer", "encoder": side, "decoder": side}
    )
    assert architecture.items() >= {**SMALL, "decoder_attention_heads": 2}.items()


@pytest.mark.slow
def test_a_model_folder_gives_its_sizes(tmp_path):
    cli("prepare", "--task", "amr=sample", "--vocab-from", SMALL_AMR, "-o", tmp_path / "data")
    task = {"_name": "tagged_seq2seq", "data": str(tmp_path / "data")}
    found = exported_architecture(
        tmp_path, task, {"_name": "amr_pretrained"}, finetune_from_model=str(SMALL_AMR)
    )
    assert found == json.loads((SMALL_AMR / "model.json").read_text())["architecture"]


@pytest.mark.slow
def test_a_ucca_model_takes_its_settings(tmp_path):
    cli("prepare", "--task", "en=sample-ucca-en", "-o", tmp_path / "data")
    task, model = {"_name": "ucca", "data": str(tmp_path / "data")}, {"_name": "ucca_span", "lstm_dim": 8}
    assert exported_architecture(tmp_path, task, model, "ucca_biaffine")["lstm_dim"] == 8
