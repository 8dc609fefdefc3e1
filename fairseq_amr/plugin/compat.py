"""Every patch of fairseq, and every use of something that fairseq does not promise to keep.

Each has its reason here, and a test in tests/plugin/test_compat.py that fails if fairseq changes under it.
Importing this module applies the two patches that hold for the whole process.
"""

import argparse
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from fairseq import checkpoint_utils
from fairseq.data import data_utils
from fairseq.file_io import PathManager
from fairseq.models.transformer.transformer_config import DecoderConfig, EncDecBaseConfig
from fairseq.modules import FairseqDropout, MultiheadAttention
from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator

from fairseq_amr.errors import InputError
from fairseq_amr.nn.dropout import dropout
from fairseq_amr.nn.int8_linear import Int8Linear

_SIDES = {"encoder": EncDecBaseConfig, "decoder": DecoderConfig}
_DEFAULT_LENGTH_LIMIT = 0, 200
_FIRST_BATCH = {"version": 2, "epoch": 1, "iterations_in_epoch": 0, "shuffle": True}
_load_checkpoint = checkpoint_utils.load_checkpoint


class _AtomicCopies(PathManager):
    """Copy checkpoints atomically. fairseq overwrites them in place, so a kill could ruin them."""

    @staticmethod
    def copy(src_path: str, dst_path: str, overwrite: bool = False) -> bool:
        if not PathManager.supports_rename(dst_path):
            return PathManager.copy(src_path, dst_path, overwrite)
        draft = f"{dst_path}.tmp"
        if copied := PathManager.copy(src_path, draft, overwrite):
            PathManager.rename(draft, dst_path)
        return copied


checkpoint_utils.PathManager = _AtomicCopies
# fairseq pickles a model's settings as a Namespace, which torch's safe loader otherwise refuses.
torch.serialization.add_safe_globals([argparse.Namespace])


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """Turn an InputError into an exit, because fairseq's commands would show a traceback."""
    try:
        yield
    except InputError as error:
        raise SystemExit(f"fairseq-amr: error: {error}") from None


def load_checkpoint_on_every_worker(task_cfg: Any) -> None:
    """Have each worker read the checkpoint, as the safe loader refuses the pickle that one would send."""
    task_cfg._get_root().checkpoint.load_checkpoint_on_all_dp_ranks = True


def validate_starting_model() -> None:
    """Let the model that fine-tuning starts from compete for checkpoint_best.pt.

    fairseq first validates after some updates, so its best checkpoint can be worse than the start.
    """
    checkpoint_utils.load_checkpoint = _load_and_validate


def _load_and_validate(saving: Any, trainer: Any, **options: Any) -> tuple[Any, Any]:
    from fairseq_cli.train import validate  # Importing it sets up logging, which is fairseq-train's affair.

    extra_state, batches = _load_checkpoint(saving, trainer, **options)
    cfg, suffix = trainer.cfg, trainer.checkpoint_suffix
    is_start = (
        saving.finetune_from_model and not Path(saving.save_dir, f"checkpoint_last{suffix}.pt").exists()
    )
    if is_start and not cfg.dataset.disable_validation and cfg.dataset.validate_after_updates <= 0:
        score = validate(cfg, trainer, trainer.task, batches, cfg.dataset.valid_subset.split(","))[0]
        checkpoint_utils.save_checkpoint.best = score
        if not saving.no_save:
            # fairseq's own function would also write checkpoints that a script may average or resume from.
            trainer.consolidate_optimizer()
            state = {"train_iterator": _FIRST_BATCH, "val_loss": score, "best": score}
            trainer.save_checkpoint(str(Path(saving.save_dir, f"checkpoint_best{suffix}.pt")), state)
    return extra_state, batches


def set_finetune_from_model(task_cfg: Any, path: str) -> None:
    """Point --finetune-from-model to a checkpoint file, because fairseq cannot start from a folder."""
    task_cfg._get_root().checkpoint.finetune_from_model = task_cfg.finetune_from_model = path


def disable_fp16_flattening(task_cfg: Any, optimizer: str) -> None:
    """Stop --fp16 from flattening the weights into one vector, as ``optimizer`` needs matrices."""
    cfg = task_cfg._get_root()
    if getattr(cfg.get("optimizer"), "_name", None) == optimizer:
        cfg.common.fp16_no_flatten_grads = True


def dataset_purpose(
    is_training_split: bool, task_cfg: Any, options: Mapping[str, Any]
) -> Literal["generate", "train", "validate"]:
    """Infer which command called ``load_dataset`` from its arguments, since fairseq does not say.

    Only fairseq-generate gives no ``epoch``, and only fairseq-train gives no ``task_cfg``.
    """
    if "epoch" not in options:
        return "generate"
    return "train" if is_training_split and task_cfg is None else "validate"


def settings_of(cfg: Any) -> dict[str, Any]:
    """Return a model's settings under the names of fairseq-train's flags.

    fairseq-train holds them in a Namespace, and fairseq-hydra-train in a mapping.
    """
    settings = dict(cfg if isinstance(cfg, Mapping) else vars(cfg))
    settings["arch"] = settings.get("_name") or settings.get("arch")
    # A nested group replaces all the flat settings of its side, as it does in fairseq's Transformer.
    for side, group in _SIDES.items():
        if isinstance(nested := settings.get(side), Mapping):
            settings |= {f"{side}_{name}": value for name, value in vars(group(**nested)).items()}
    return settings


def batch_all_by_size(
    rows: np.ndarray, tokens: np.ndarray, max_tokens: int | None, max_sentences: int | None, multiple: int
) -> list[np.ndarray]:
    """Batch by size and keep the last batch, which fairseq drops unless its size is a ``multiple``."""
    batches = data_utils.batch_by_size(
        rows, tokens.__getitem__, tokens[rows], max_tokens, max_sentences, multiple
    )
    rest = rows[sum(len(batch) for batch in batches) :]
    return [*batches, rest] if len(rest) else list(batches)


def keep_own_weights(model: torch.nn.Module, keeps: Callable[[str], bool]) -> None:
    """Keep the weights that ``keeps`` selects through the next load, as fairseq loads all or none."""

    def swap_in(module: torch.nn.Module, loaded: dict[str, torch.Tensor], *_: object) -> None:
        loaded.update({name: own for name, own in module.state_dict().items() if keeps(name)})
        hook.remove()

    hook = model.register_load_state_dict_pre_hook(swap_in)


class _QuickDropout(FairseqDropout):
    def forward(self, x: torch.Tensor, inplace: bool = False) -> torch.Tensor:
        return dropout(x, self.p) if self.training else super().forward(x, inplace)


def use_quick_dropout(model: torch.nn.Module) -> None:
    """Replace fairseq's dropout layers, because torch's sampler is slow on a CPU."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is FairseqDropout:
                setattr(parent, name, _QuickDropout(child.p, child.module_name))


def use_int8_products(model: Any) -> None:
    """Change the class of a built Transformer's linear layers, since fairseq offers no choice."""
    for module in model.modules():
        if type(module) is torch.nn.Linear:
            module.__class__ = Int8Linear
        elif isinstance(module, MultiheadAttention):
            # Otherwise fairseq hands the projections' weights to torch, and never calls the layers.
            module.skip_embed_dim_check = True
    model.decoder.output_projection.is_output = True


def replace_default_length_limit(generator: Any, ratio: float, margin: int) -> None:
    """Raise fairseq's default length limit, which would cut off long graphs. Other values stay."""
    if isinstance(generator, SequenceGenerator) and (
        (generator.max_len_a, generator.max_len_b) == _DEFAULT_LENGTH_LIMIT
    ):
        generator.max_len_a, generator.max_len_b = ratio, margin


def length_limit(generator: SequenceGenerator, source_length: int) -> int:
    """Compute the output length limit by fairseq's formula, since a search is not told it."""
    return min(int(generator.max_len_a * source_length + generator.max_len_b), generator.max_len - 1)


def replace_beam_search(generator: Any, make_search: Callable[[SequenceGenerator], BeamSearch]) -> None:
    """Swap a built generator's search, because fairseq has no hook for masking the vocabulary."""
    if not isinstance(generator, SequenceGenerator) or type(generator.search) is not BeamSearch:
        raise InputError("--well-formed needs the plain beam search, without sampling or diverse beams")
    generator.search = make_search(generator)
