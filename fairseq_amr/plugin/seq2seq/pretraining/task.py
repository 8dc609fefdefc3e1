"""One model for several tasks, told apart by the tag that starts the decoder (Xu et al. 2020)."""

import itertools
import logging
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary, iterators
from fairseq.logging import metrics
from fairseq.models import ARCH_MODEL_REGISTRY
from fairseq.tasks import FairseqTask, register_task

from fairseq_amr.corpora.digests import overlap_warning, sentence_digest
from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import option
from fairseq_amr.plugin.batches import BatchLimits, epoch_iterator
from fairseq_amr.plugin.checkpoints import Provenance, read_checkpoint
from fairseq_amr.plugin.compat import (
    exit_on_bad_input,
    replace_default_length_limit,
    set_finetune_from_model,
    settings_of,
    use_int8_products,
    use_quick_dropout,
)
from fairseq_amr.plugin.optim import mark_embeddings
from fairseq_amr.plugin.seq2seq.architectures import PRETRAINED
from fairseq_amr.plugin.seq2seq.bert.transformer import BertTransformer
from fairseq_amr.plugin.seq2seq.binary import read_rows
from fairseq_amr.plugin.seq2seq.dictionary import PieceCodec, dictionaries_of
from fairseq_amr.plugin.seq2seq.network import architecture_of, check_settings
from fairseq_amr.plugin.seq2seq.pretraining.batches import alternating_batches, ordered_batches
from fairseq_amr.plugin.seq2seq.pretraining.dataset import Part, TaggedDataset, fractions_named, sample_rows
from fairseq_amr.plugin.seq2seq.search import constrain
from fairseq_amr.plugin.seq2seq.starting_point import checkpoint_of, freeze_embeddings, load_only, parts_named
from fairseq_amr.plugin.seq2seq.substitution import Substitution
from fairseq_amr.plugin.task import FolderConfig, FolderTask, Log, Sample, split_names, total
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.runtime.constraints import GraphConstraints
from fairseq_amr.runtime.model_names import model_folder
from fairseq_amr.runtime.weights import check_shapes
from fairseq_amr.text.hub import weights_digest
from fairseq_amr.text.vocabulary import LENGTH_MARGIN, Task

logger = logging.getLogger(__name__)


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
    freeze_embeddings: bool = option(False, "do not train the subwords' embeddings and the output layer")
    int8_products: bool = option(False, "on a CPU, multiply in int8; the weights stay in fp32")
    well_formed: bool = option(False, "generate only graphs that need no repair")


@register_task("tagged_seq2seq", dataclass=TaggedSeq2SeqConfig)
class TaggedSeq2SeqTask(FolderTask):
    reports_smatch = False

    @exit_on_bad_input()
    def __init__(self, cfg: TaggedSeq2SeqConfig, **kwargs: Any) -> None:
        super().__init__(cfg)
        if not 0 <= cfg.substitute_words <= 1:
            raise InputError("--substitute-words is a chance, from 0 to 1")
        if cfg.int8_products and cfg.autocast_bf16:
            raise InputError("choose one of --int8-products and --autocast-bf16")
        self.folder = DataFolder(self.data_path)
        self.vocabulary = self.folder.vocabulary
        if cfg.substitute_words and self.vocabulary.bert:
            raise InputError("--substitute-words needs the same subwords on both sides, so not BERT's")
        self._source_dictionary, self.dictionary = dictionaries_of(self.vocabulary)
        self.turns, self._validated = self._named(cfg.tasks), list(self._named(cfg.valid_tasks))
        self.trained: list[Task] = []
        self._sentences: frozenset[str] = frozenset()
        self._start: tuple[object, frozenset[str]] = None, frozenset()
        self._starting_ratios: dict[str, float] = {}
        self._bert_digest = ""

    @property
    def source_dictionary(self) -> Dictionary:
        return self._source_dictionary

    def _named(self, names: str) -> Counter[Task]:
        return Counter(map(self.folder.task, split_names(names)))

    def default_tasks(self) -> list[Task]:
        tasks = self.folder.tasks.values()
        return [task for task in tasks if self.folder.has(task, self.cfg.train_subset)] or list(tasks)

    def chosen_tasks(self) -> Counter[Task]:
        """Return each task to train on, with its number of turns."""
        return self.turns or Counter(self.default_tasks())

    def validated_tasks(self) -> list[Task]:
        return self._validated or list(self.chosen_tasks())

    def target_task(self) -> Task:
        """Return the task to generate for, which may be known only to the checkpoint."""
        name = self.cfg.target_task.strip().lower()
        if not name:
            first, *others = self.chosen_tasks()
            if others:
                raise InputError(f"choose a task with --target-task: {', '.join(self.folder.tasks)}")
            name = first.name
        known = {task.name: task for task in self.trained} | self.folder.tasks
        task = known.get(name) or self.folder.task(name)
        ratios = [other.length_ratio for other in self.trained if other.tag == task.tag]
        return replace(task, length_ratio=max([task.length_ratio, *ratios]))

    def state_dict(self) -> dict[str, Any]:
        return Provenance(
            self.vocabulary.digest, self.folder.scheme, self.trained, self._sentences, self._bert_digest
        ).to_state()

    @exit_on_bad_input()
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        provenance = Provenance.from_state(state_dict, "the checkpoint")
        provenance.check_fits(self.folder, "the checkpoint")
        self.trained, self._sentences = list(provenance.tasks), provenance.sentences

    def checked_model(self, cfg: Any, from_checkpoint: bool) -> Any:
        arch = settings_of(cfg)["arch"]
        if (ARCH_MODEL_REGISTRY.get(arch) is BertTransformer) != bool(self.vocabulary.bert):
            raise InputError(
                "only --arch amr_bert_small and amr_bert_base go with data from `prepare --bert`"
            )
        start_name = "" if from_checkpoint else self._name_starting_checkpoint()
        start = None if from_checkpoint else self.starting_checkpoint()
        checkpoint = read_checkpoint(start) if start else None
        if arch == PRETRAINED and not from_checkpoint:
            if not checkpoint:
                raise InputError(f"--arch {PRETRAINED} takes its sizes from --finetune-from-model; name one")
            sizes = architecture_of(checkpoint.model_settings) | architecture_of(settings_of(cfg))
            for name, value in sizes.items():
                setattr(cfg, name, value)
        model = FairseqTask.build_model(self, cfg, from_checkpoint)
        if self.vocabulary.bert and settings_of(cfg).get("bert_as") != "none":
            self._bert_digest = weights_digest(self.vocabulary.bert.name)
        mark_embeddings(model)
        if self.cfg.freeze_embeddings and not from_checkpoint:
            freeze_embeddings(model)
        use_quick_dropout(model)
        if self.cfg.int8_products and not from_checkpoint:
            use_int8_products(model)
        if self.cfg.initialize and not from_checkpoint:
            parts = parts_named(self.cfg.initialize)
            if not self.cfg.finetune_from_model:
                raise InputError("--initialize needs --finetune-from-model")
            if not self.resumed_checkpoint():
                load_only(parts, model)
        if checkpoint:
            where = self.resumed_checkpoint() or start_name
            checkpoint.provenance.check_fits(self.folder, where)
            advice = "--arch amr_pretrained takes the model's own sizes"
            check_settings(checkpoint.model_settings, settings_of(cfg), advice, where)
            check_shapes(checkpoint.weights, model, where)
            self._starting_ratios = {task.name: task.length_ratio for task in checkpoint.provenance.tasks}
            self._start = where, checkpoint.provenance.sentences
        return model

    def _name_starting_checkpoint(self) -> str | None:
        """Point fairseq to the checkpoint of a starting folder, and return the name that was given."""
        name = self.cfg.finetune_from_model
        if name and not name.endswith(".pt") and not Path(name).is_file():
            path = checkpoint_of(model_folder(name), Path(self.cfg.save_dir))
            set_finetune_from_model(self.cfg, str(path))
        return name

    @exit_on_bad_input()
    def load_dataset(self, split: str, combine: bool = False, task_cfg: Any = None, **kwargs: Any) -> None:
        purpose = self.purpose(split, task_cfg, kwargs)
        if purpose == "generate":
            dataset = TaggedDataset([self.part(self.folder.task(self.target_task().name), split)])
        elif purpose == "train":
            if self.cfg.best_checkpoint_metric == "smatch" and not self.reports_smatch:
                raise InputError("--best-checkpoint-metric smatch needs --task amr_mtl")
            dataset = TaggedDataset(self.training_parts(split), for_training=True)
            self.trained = [self._with_starting_ratio(part.task) for part in dataset.parts]
            self._sentences = self._start[1] | self.folder.digests(self.trained)
            self._report_known_sentences()
        else:
            tasks = self.validated_tasks()
            present = [task for task in tasks if self.folder.has(task, split)]
            dataset = TaggedDataset([self.part(task, split) for task in present or tasks])
        logger.info(
            "%s: %s", split, ", ".join(f"{len(p.sizes):,} pairs of {p.task.name}" for p in dataset.parts)
        )
        self.datasets[split] = dataset

    def _report_known_sentences(self) -> None:
        """Warn of dev and test sentences that the starting model saw, which ``prepare`` may not know."""
        start, known = self._start
        tasks = [task for task in self.trained if known and task.makes_graphs]
        for task, split in itertools.product(tasks, ("dev", "test")):
            gold = self.folder.gold(task, split) if self.folder.has(task, split) else []
            found = [sentence_digest(entry.sentence or "") in known for entry in gold]
            if any(found):
                logger.warning("%s", overlap_warning(task.name, split, sum(found), len(found), start))

    def _with_starting_ratio(self, task: Task) -> Task:
        """Keep the starting model's length ratio if it is larger, so long outputs stay possible."""
        return replace(task, length_ratio=max(task.length_ratio, self._starting_ratios.get(task.name, 0)))

    def part(self, task: Task, split: str) -> Part:
        sources, targets = (
            read_rows(self.folder.binary_prefix(task, split, side)) for side in ("source", "target")
        )
        sizes = np.stack([sources.sizes, targets.sizes], axis=1)
        return Part(task, self.vocabulary.tag_id(task.tag), sources, targets, sizes)

    def training_parts(self, split: str) -> list[Part]:
        rate = self.cfg.substitute_words
        substitution = Substitution(self.vocabulary.subwords.pieces, rate) if rate else None
        fractions, parts = fractions_named(self.cfg.fractions), []
        if self.cfg.max_pairs < 0:
            raise InputError("--max-pairs cannot be negative")
        for task, turns in self.chosen_tasks().items():
            part = replace(self.part(task, split), turns=turns)
            part.substitution = substitution if task.makes_graphs else None
            rows = sample_rows(len(part.sizes), self.cfg.max_pairs, fractions.pop(task.name, 1))
            parts.append(part.only(rows))
        if fractions:
            raise InputError(f"--fractions names {min(fractions)!r}, which is not a task being trained")
        return parts

    @exit_on_bad_input()
    def get_batch_iterator(
        self,
        dataset: TaggedDataset,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        max_positions: tuple[int, int] | None = None,
        required_batch_size_multiple: int = 1,
        seed: int = 1,
        epoch: int = 1,
        **options: Any,
    ) -> iterators.EpochBatchIterator:
        dataset.max_lengths = max_positions or (None, None)
        dataset.seed = seed
        dataset.set_epoch(epoch)
        limits = BatchLimits(max_tokens, max_sentences, required_batch_size_multiple)
        trains = dataset.for_training
        batches = alternating_batches(dataset, limits, epoch) if trains else ordered_batches(dataset, limits)
        return epoch_iterator(dataset, batches, seed, epoch, options)

    def train_step(self, sample: Sample, *args: Any, **kwargs: Any) -> tuple[torch.Tensor, int, Log]:
        loss, size, log = super().train_step(sample, *args, **kwargs)
        return loss, size, log | self._task_log(sample, log, self.trained)

    def valid_step(self, sample: Sample, model: Any, criterion: Any) -> tuple[torch.Tensor, int, Log]:
        loss, size, log = super().valid_step(sample, model, criterion)
        return loss, size, log | self._task_log(sample, log, self.validated_tasks())

    @staticmethod
    def _task_log(sample: Sample, log: Log, tasks: Sequence[Task]) -> Log:
        # Workers sum their logs by position, tensors apart from numbers, so every batch reports every task.
        return {
            f"{key}/{task.name}": log[key] * (task.name == sample["task"])
            for task in tasks
            for key in ("loss", "sample_size")
        }

    def reduce_metrics(self, logging_outputs: list[Log], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        names = [key.removeprefix("loss/") for log in logging_outputs[:1] for key in log if "loss/" in key]
        for name in names:
            if size := total(logging_outputs, f"sample_size/{name}"):
                bits = total(logging_outputs, f"loss/{name}") / size / math.log(2)
                metrics.log_scalar(f"loss_{name}", bits, size, priority=20, round=3)

    def build_bpe(self, args: Any) -> PieceCodec:
        return PieceCodec(self.vocabulary, self.dictionary)

    @exit_on_bad_input()
    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[torch.Tensor], list[int]]:
        vocabulary, reads_graphs = self.vocabulary, self.target_task().reads_graphs
        encode = vocabulary.encode_graph_source if reads_graphs else vocabulary.encode_source
        tokens = [torch.tensor(encode(line.removeprefix("\ufeff"))) for line in lines]
        return tokens, [len(row) for row in tokens]

    def build_dataset_for_inference(
        self, src_tokens: list[torch.Tensor], src_lengths: list[int], **kwargs: Any
    ) -> TaggedDataset:
        task = self.target_task()
        sizes = np.array([(length, 0) for length in src_lengths])
        return TaggedDataset([Part(task, self.vocabulary.tag_id(task.tag), src_tokens, None, sizes)])

    @exit_on_bad_input()
    def build_generator(self, models: list[Any], args: Any, **kwargs: Any) -> Any:
        task = self.target_task()
        if getattr(args, "constraints", None):
            raise InputError("--constraints does not work with this task")
        if task.tag not in [other.tag for other in self.trained]:
            logger.warning("this checkpoint's last training did not include the tag %s", task.tag)
        generator = super().build_generator(models, args, **kwargs)
        replace_default_length_limit(generator, task.length_ratio, LENGTH_MARGIN)
        if self.cfg.well_formed:
            if not task.makes_graphs:
                raise InputError(f"--well-formed is for graphs, but task {task.name} holds text")
            constrain(generator, GraphConstraints(self.vocabulary.subwords, self.folder.scheme))
        return generator

    @exit_on_bad_input()
    def inference_step(
        self, generator: Any, models: list[Any], sample: Sample, prefix_tokens: Any = None, **options: Any
    ) -> list[list[dict[str, torch.Tensor]]]:
        tag_id = self.vocabulary.tag_id(self.target_task().tag)
        with torch.no_grad():
            return generator.generate(models, sample, prefix_tokens=prefix_tokens, bos_token=tag_id)
