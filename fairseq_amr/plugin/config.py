"""The tasks' command-line flags. A field set by ``II`` mirrors one of fairseq's own."""

from dataclasses import dataclass
from typing import Any, Optional

from fairseq.dataclass import ChoiceEnum, FairseqDataclass
from omegaconf import II

from fairseq_amr.settings import option

FineTuning: Any = ChoiceEnum(["mtl", "vanilla"])


def listed(flag: str) -> list[str]:
    """The names in a flag such as ``--tasks``, repeats included."""
    return flag.lower().replace(",", " ").split()


@dataclass
class FolderConfig(FairseqDataclass):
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


@dataclass
class TaggedSeq2SeqConfig(FolderConfig):
    tasks: str = option("", "tasks to train on, with commas between; name one twice to give it two turns")
    valid_tasks: str = option("", "tasks to validate on, with commas between (default: those of --tasks)")
    target_task: str = option("", "the task to generate for; needed if there are several")
    fractions: str = option("", "the share of each task's pairs to train on, as in mt=0.2,silver=0.5")
    max_pairs: int = option(0, "train on at most this many random pairs of each task, before --fractions")
    initialize: str = option(
        "", "take only these parts of --finetune-from-model: embedding, encoder, decoder"
    )
    substitute_words: float = option(
        0.0,
        "chance of replacing a word that stands in both a training sentence and its graph by a random one",
    )
    int8_products: bool = option(False, "on a CPU, multiply in int8; the weights stay in fp32")
    well_formed: bool = option(False, "generate only graphs that need no repair")


@dataclass
class AmrMtlConfig(TaggedSeq2SeqConfig):
    fine_tuning: FineTuning = option(
        "mtl", "mtl also trains on the outputs of --finetune-from-model for its other tasks; vanilla does not"
    )
    mtl_beam: int = option(5, "beam size for the pre-trained model's outputs")
    mtl_cache: str = option("", "where to keep those outputs (default: mtl-cache in --save-dir)")
    eval_smatch: bool = option(
        False, "report Smatch in validation; --best-checkpoint-metric smatch implies it"
    )
    eval_smatch_beam: int = option(1, "beam size for Smatch in validation")


@dataclass
class UccaConfig(FolderConfig):
    tasks: str = option("", "languages to train on, with commas between; name one twice to read it twice")
    language: str = option("", "the language to generate for, needed if there are several; or to validate on")
    bert_cache: str = option("", "where to keep BERT's features (default: bert-cache in --save-dir)")
    features: str = option("", "for fairseq-interactive: a CoNLL-U file with the tokens' features, or stanza")
