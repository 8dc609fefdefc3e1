"""Each patch against stock fairseq. A failure means that the patch is broken, or no longer needed."""

import ast
import inspect
import shutil
from argparse import Namespace
from importlib.metadata import packages_distributions
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from fairseq import checkpoint_utils, options, trainer
from fairseq.data import Dictionary, data_utils
from fairseq.dataclass.configs import CheckpointConfig, GenerationConfig
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.models.transformer import TransformerModel
from fairseq.modules import FairseqDropout
from fairseq.optim import FP16Optimizer
from fairseq.search import BeamSearch, Sampling
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks import FairseqTask
from fairseq_cli import generate, train, validate
from omegaconf import OmegaConf

from fairseq_amr.errors import InputError
from fairseq_amr.nn.int8_linear import Int8Linear
from fairseq_amr.plugin import compat
from fairseq_amr.plugin.task import FolderTask

DICTIONARY = Dictionary()
for letter in "abcdefghijkl":
    DICTIONARY.add_symbol(letter)
SOURCE = {"src_tokens": torch.tensor([[4, 5, 6, 2]]), "src_lengths": torch.tensor([4])}


@pytest.fixture
def transformer():
    torch.manual_seed(0)
    sizes = Namespace(encoder_embed_dim=16, encoder_ffn_embed_dim=16, encoder_layers=1, decoder_layers=1)
    task = SimpleNamespace(source_dictionary=DICTIONARY, target_dictionary=DICTIONARY)
    return TransformerModel.build_model(sizes, task)


def training_config(*flags):
    flags = ["data", "--task", "tagged_seq2seq", "--arch", "amr_transformer_small", *flags]
    return convert_namespace_to_omegaconf(options.parse_args_and_arch(options.get_training_parser(), flags))


def keywords_of_calls(module, method):
    calls = (node for node in ast.walk(ast.parse(inspect.getsource(module))) if isinstance(node, ast.Call))
    return [
        {word.arg for word in call.keywords} for call in calls if getattr(call.func, "attr", "") == method
    ]


def test_a_copy_that_is_cut_short_leaves_the_last_checkpoint_whole(tmp_path, monkeypatch):
    def cut_short(source, destination):
        Path(destination).write_text("half")
        raise KeyboardInterrupt

    (tmp_path / "checkpoint_last.pt").write_text("whole")
    monkeypatch.setattr(shutil, "copyfile", cut_short)
    saver = SimpleNamespace(
        task=None,
        data_parallel_rank=0,
        should_save_checkpoint_on_current_rank=True,
        checkpoint_suffix="",
        consolidate_optimizer=lambda: None,
        get_num_updates=lambda: 1,
        save_checkpoint=lambda path, _: Path(path).write_text("new"),
    )
    epochs = SimpleNamespace(epoch=1, end_of_epoch=lambda: True, state_dict=dict)
    with pytest.raises(KeyboardInterrupt):
        checkpoint_utils.save_checkpoint(CheckpointConfig(save_dir=str(tmp_path)), saver, epochs, None)
    assert (tmp_path / "checkpoint_last.pt").read_text() == "whole"


def test_fairseq_reads_settings_with_the_safe_loader(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint_utils, "_upgrade_state_dict", lambda state: state)
    torch.save({"settings": Namespace(layers=1)}, tmp_path / "plain.pt")
    assert checkpoint_utils.load_checkpoint_to_cpu(str(tmp_path / "plain.pt"))["settings"].layers == 1
    assert torch.load(tmp_path / "plain.pt", weights_only=True)["settings"].layers == 1


def test_fairseq_loads_the_starting_model_through_its_module_and_does_not_validate_it():
    main = inspect.getsource(train.main)
    assert "checkpoint_utils.load_checkpoint(" in main
    assert "validate(" not in main
    assert 'getattr(save_checkpoint, "best"' in inspect.getsource(checkpoint_utils.save_checkpoint)


def test_a_task_can_change_the_settings_that_the_trainer_reads():
    cfg = training_config("--optimizer", "amr_muon")
    assert not cfg.checkpoint.load_checkpoint_on_all_dp_ranks
    compat.disable_fp16_flattening(cfg.task, "another")
    assert not cfg.common.fp16_no_flatten_grads
    compat.disable_fp16_flattening(cfg.task, "amr_muon")
    compat.load_checkpoint_on_every_worker(cfg.task)
    compat.set_finetune_from_model(cfg.task, "start.pt")
    assert cfg.common.fp16_no_flatten_grads
    assert cfg.checkpoint.load_checkpoint_on_all_dp_ranks
    assert cfg.checkpoint.finetune_from_model == cfg.task.finetune_from_model == "start.pt"
    assert "fp16_no_flatten_grads" in inspect.getsource(FP16Optimizer.build_optimizer)
    assert "load_checkpoint_on_all_dp_ranks" in inspect.getsource(trainer.Trainer.load_checkpoint)
    main = inspect.getsource(train.main)
    assert main.index("task.build_model(") < main.index("checkpoint_utils.load_checkpoint(")


@pytest.mark.parametrize(
    ("module", "is_training_split", "purpose"),
    [
        (generate, True, "generate"),
        (validate, True, "validate"),
        (trainer, True, "train"),
        (train, False, "validate"),
    ],
)
def test_the_arguments_of_load_dataset_show_the_command(module, is_training_split, purpose):
    calls = keywords_of_calls(module, "load_dataset")
    found = {
        compat.dataset_purpose(is_training_split, {} if "task_cfg" in words else None, dict.fromkeys(words))
        for words in calls
    }
    assert found == {purpose}


def test_fairseq_finds_from_checkpoint_in_the_signature_of_build_model():
    assert "getfullargspec(task.build_model)" in inspect.getsource(checkpoint_utils)
    assert "from_checkpoint" in inspect.getfullargspec(FolderTask.build_model).args


def test_settings_have_the_same_names_from_flags_and_from_hydra():
    from_flags = compat.settings_of(training_config("--encoder-layers", "2").model)
    nested = compat.settings_of(
        OmegaConf.create({"_name": "amr_transformer_small", "encoder": {"layers": 2}})
    )
    assert from_flags["arch"] == nested["arch"] == "amr_transformer_small"
    assert from_flags["encoder_layers"] == nested["encoder_layers"] == 2


def test_the_last_batch_that_fairseq_drops_is_kept():
    rng, dropped = np.random.default_rng(0), 0
    for count in range(1, 60):
        rows, tokens = np.arange(count), np.sort(rng.integers(1, 20, count))
        stock = data_utils.batch_by_size(rows, tokens.__getitem__, tokens, 100, None, 8)
        dropped += count - sum(map(len, stock))
        assert np.concatenate(compat.batch_all_by_size(rows, tokens, 100, None, 8)).tolist() == rows.tolist()
    # conda-forge's fairseq, which is the official one, drops none.
    assert bool(dropped) == (
        "fairseq-fixed" in {name.replace("_", "-") for name in packages_distributions()["fairseq"]}
    )


def test_a_model_keeps_its_own_weights_for_one_load(transformer):
    zeros = {
        name: torch.zeros_like(weight) if "fc1" in name else weight
        for name, weight in transformer.state_dict().items()
    }
    compat.keep_own_weights(transformer, lambda name: name.startswith("decoder"))
    transformer.load_state_dict(dict(zeros))
    assert not transformer.encoder.layers[0].fc1.weight.any()
    assert transformer.decoder.layers[0].fc1.weight.any()
    transformer.load_state_dict(dict(zeros))
    assert not transformer.decoder.layers[0].fc1.weight.any()


def test_every_dropout_layer_is_replaced(transformer):
    def rates(is_stock):
        layers = (layer for layer in transformer.modules() if isinstance(layer, FairseqDropout))
        return [layer.p for layer in layers if (type(layer) is FairseqDropout) == is_stock]

    stock = rates(is_stock=True)
    compat.use_quick_dropout(transformer)
    assert any(stock)
    assert (rates(is_stock=False), rates(is_stock=True)) == (stock, [])


def test_attention_calls_its_int8_layers(transformer, monkeypatch):
    called = set()

    def forward(layer, inputs):
        called.add(layer)
        return torch.nn.Linear.forward(layer, inputs)

    monkeypatch.setattr(Int8Linear, "forward", forward)
    compat.use_int8_products(transformer)
    transformer(**SOURCE, prev_output_tokens=torch.tensor([[2, 4]]))
    assert called == {layer for layer in transformer.modules() if isinstance(layer, torch.nn.Linear)}


@pytest.mark.parametrize(("flags", "limit"), [({}, (3, 7)), ({"max_len_b": 50}, (0, 50))])
def test_only_the_default_length_limit_is_replaced(transformer, flags, limit):
    task = SimpleNamespace(target_dictionary=DICTIONARY)
    generator = FairseqTask.build_generator(task, [transformer], GenerationConfig(**flags))
    compat.replace_default_length_limit(generator, 3, 7)
    assert (generator.max_len_a, generator.max_len_b) == limit


@pytest.mark.parametrize("max_len", [6, 100])
def test_the_generator_runs_a_new_search_up_to_the_length_limit(transformer, max_len):
    class Endless(BeamSearch):
        def step(self, step, lprobs, *others):
            lprobs = lprobs.clone()
            lprobs[:, :, 4] = lprobs[:, :, 4] + 1000
            return super().step(step, lprobs, *others)

    generator = SequenceGenerator([transformer], DICTIONARY, 1, max_len_a=1.5, max_len_b=3, max_len=max_len)
    compat.replace_beam_search(generator, lambda generator: Endless(generator.tgt_dict))
    ((best,),) = generator.generate([transformer], {"net_input": SOURCE})
    assert best["tokens"].tolist() == [4] * compat.length_limit(generator, 4) + [DICTIONARY.eos()]


def test_another_search_than_the_beam_is_not_replaced(transformer):
    generator = SequenceGenerator([transformer], DICTIONARY, search_strategy=Sampling(DICTIONARY))
    with pytest.raises(InputError, match="plain beam search"):
        compat.replace_beam_search(generator, BeamSearch)


def test_bad_input_ends_a_command_with_a_message():
    with pytest.raises(SystemExit, match="fairseq-amr: error: wrong"), compat.exit_on_bad_input():
        raise InputError("wrong")
