"""What the tasks share: their flags, their base class, and the statistics that they log."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Optional

import torch
from fairseq.data import Dictionary
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from fairseq.tasks import FairseqTask
from omegaconf import II
from torch.nn.attention import SDPBackend, sdpa_kernel

from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import option
from fairseq_amr.plugin.compat import (
    dataset_purpose,
    disable_fp16_flattening,
    exit_on_bad_input,
    load_checkpoint_on_every_worker,
    validate_starting_model,
)
from fairseq_amr.plugin.optim import MUON
from fairseq_amr.scoring.counts import Counts

_LAST = "checkpoint_last.pt"

Log = dict[str, Any]
Sample = dict[str, Any]


def split_names(flag: str) -> list[str]:
    """Split the names in a flag such as ``--tasks``, repeats included."""
    return flag.lower().replace(",", " ").split()


@dataclass
class FolderConfig(FairseqDataclass):
    """The flags of every task. A field set by ``II`` mirrors one of fairseq's own."""

    # fairseq builds flags from these annotations, and cannot read `str | None`.
    data: Optional[str] = option(None, "a folder written by fairseq-amr prepare")  # noqa: UP045
    autocast_bf16: bool = option(False, "train in bfloat16 under torch.autocast, on a CPU or a GPU")
    train_subset: str = II("dataset.train_subset")
    save_dir: str = II("checkpoint.save_dir")
    restore_file: str = II("checkpoint.restore_file")
    finetune_from_model: Optional[str] = II("checkpoint.finetune_from_model")  # noqa: UP045
    best_checkpoint_metric: str = II("checkpoint.best_checkpoint_metric")
    post_process: Optional[str] = II("common_eval.post_process")  # noqa: UP045
    maximize_best_checkpoint_metric: bool = II("checkpoint.maximize_best_checkpoint_metric")
    cpu: bool = II("common.cpu")


class FolderTask(FairseqTask):
    """A task over one data folder. ``dictionary`` is the target's, and by default the source's too."""

    dictionary: Dictionary

    def __init__(self, cfg: FolderConfig) -> None:
        super().__init__(cfg)
        if not cfg.data:
            raise InputError("name a data folder, which `fairseq-amr prepare` writes")
        if cfg.post_process:
            raise InputError("leave out --post-process and --remove-bpe; this task's output is plain text")
        self.data_path = Path(cfg.data)
        load_checkpoint_on_every_worker(cfg)
        disable_fp16_flattening(cfg, MUON)
        validate_starting_model()

    @property
    def source_dictionary(self) -> Dictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> Dictionary:
        return self.dictionary

    def check_maximized(self, score: str) -> None:
        if not self.cfg.maximize_best_checkpoint_metric:
            raise InputError(
                f"add --maximize-best-checkpoint-metric, or the worst {score} would count as best"
            )

    def purpose(self, split: str, task_cfg: Any, options: dict[str, Any]) -> str:
        return dataset_purpose(split == self.cfg.train_subset, task_cfg, options)

    def has_sharded_data(self, split: str) -> bool:
        return False

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        """Build the model. A decorator would hide ``from_checkpoint``, which fairseq looks for by name."""
        with exit_on_bad_input():
            return self.checked_model(cfg, from_checkpoint)

    def checked_model(self, cfg: Any, from_checkpoint: bool) -> Any:
        raise NotImplementedError

    def train_step(
        self, sample: Sample, model: Any, criterion: Any, *args: Any, **kwargs: Any
    ) -> tuple[torch.Tensor, int, Log]:
        # The backward pass must run outside autocast, so only the criterion is wrapped.
        if self.cfg.autocast_bf16:
            criterion = _in_bfloat16(next(model.parameters()).device.type)(criterion)
        return super().train_step(sample, model, criterion, *args, **kwargs)

    def starting_checkpoint(self) -> Path | None:
        """Return the checkpoint that training will load, so that the task can check it. fairseq does not."""
        start = self.resumed_checkpoint() or self.cfg.finetune_from_model
        return Path(start) if start else None

    def resumed_checkpoint(self) -> Path | None:
        last = Path(self.cfg.save_dir if self.cfg.restore_file == _LAST else "", self.cfg.restore_file)
        return last if last.exists() else None


@contextmanager
def _in_bfloat16(device: str) -> Iterator[None]:
    # On a CPU, the fused attention kernel's backward pass is several times slower than the plain one.
    attention = sdpa_kernel(SDPBackend.MATH) if device == "cpu" else nullcontext()
    with torch.autocast(device, torch.bfloat16), attention:
        yield


def total(logs: list[Log], key: str) -> float:
    return float(sum(log.get(key, 0) for log in logs))


def counts_log(metric: str, counts: Counts) -> Log:
    """Return the counts as log entries. Their leading underscore stops fairseq from printing them."""
    return {f"_{metric}_{name}": count for name, count in asdict(counts).items()}


def log_f1(metric: str, logs: list[Log]) -> None:
    """Report the F1 of a whole split, in percent, from what ``counts_log`` gave for its batches."""
    keys = [f"_{metric}_{field.name}" for field in fields(Counts)]
    if any(keys[0] in log for log in logs):
        for key in keys:
            metrics.log_scalar(key, total(logs, key))
        metrics.log_derived(
            metric, lambda meters: round(100 * Counts(*(round(meters[k].sum) for k in keys)).f1, 2)
        )
