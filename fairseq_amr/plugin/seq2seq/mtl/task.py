"""Fine-tune on gold graphs, alone (vanilla) or with the pre-trained model's outputs (MTL)."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from fairseq import utils
from fairseq.dataclass import ChoiceEnum
from fairseq.tasks import register_task

from fairseq_amr.amr.restore import restore
from fairseq_amr.amr.wiki import have_links, wikify
from fairseq_amr.errors import InputError
from fairseq_amr.nn.device import best_device
from fairseq_amr.parsing_options import MAX_BEAM, option
from fairseq_amr.plugin.compat import exit_on_bad_input
from fairseq_amr.plugin.seq2seq.engine import Decoder
from fairseq_amr.plugin.seq2seq.mtl.teacher import Teacher
from fairseq_amr.plugin.seq2seq.pretraining.dataset import Part
from fairseq_amr.plugin.seq2seq.pretraining.task import TaggedSeq2SeqConfig, TaggedSeq2SeqTask
from fairseq_amr.plugin.task import Log, Sample, counts_log, log_f1
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.smatch.matching import quick_smatch
from fairseq_amr.text.subwords import PAD
from fairseq_amr.text.vocabulary import Task

logger = logging.getLogger(__name__)


FineTuning: Any = ChoiceEnum(["mtl", "vanilla"])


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


@register_task("amr_mtl", dataclass=AmrMtlConfig)
class AmrMtlTask(TaggedSeq2SeqTask):
    @exit_on_bad_input()
    def __init__(self, cfg: AmrMtlConfig, **kwargs: Any) -> None:
        super().__init__(cfg)
        picks_by_smatch = cfg.best_checkpoint_metric == "smatch"
        if picks_by_smatch:
            self.check_maximized("Smatch")
        if min(cfg.mtl_beam, cfg.eval_smatch_beam) < 1:
            raise InputError("--mtl-beam and --eval-smatch-beam must be at least 1")
        if cfg.mtl_beam > MAX_BEAM:
            raise InputError(f"--mtl-beam can be at most {MAX_BEAM}")
        self.reports_smatch = cfg.eval_smatch or picks_by_smatch
        self._wiki = self.folder.wiki(task for task in self.chosen_tasks() if task.makes_graphs)
        # As in `score`, links count only against gold graphs that have some.
        self._tasks_with_links: set[str] = set()

    def default_tasks(self) -> list[Task]:
        return [self.folder.graph_task()]

    def training_parts(self, split: str) -> list[Part]:
        for task in self.chosen_tasks():
            if not task.makes_graphs:
                raise InputError(f"amr_mtl fine-tunes on graphs, but task {task.name} holds text")
        gold = super().training_parts(split)
        if str(self.cfg.fine_tuning) == "vanilla":
            return gold
        if not self.cfg.finetune_from_model:
            raise InputError(
                "MTL needs --finetune-from-model; to train without one, add --fine-tuning vanilla"
            )
        path = Path(self.cfg.finetune_from_model)
        teacher = Teacher(
            path, self.vocabulary, self.dictionary, self.cfg.mtl_beam, best_device(self.cfg.cpu)
        )
        if not teacher.text_tasks:
            logger.warning("%s has no task besides graphs, so MTL is the same as vanilla", path)
        cache = Path(self.cfg.mtl_cache or Path(self.cfg.save_dir, "mtl-cache"))
        kept = [teacher.part(task, self._inputs(task, gold), cache) for task in teacher.text_tasks]
        # Otherwise the kept batches would teach by heart the very sentences that the gold ones vary.
        return [
            *gold,
            *(replace(part, substitution=gold[0].substitution) for part in kept if len(part.sizes)),
        ]

    def _inputs(self, task: Task, gold: list[Part]) -> list[torch.Tensor]:
        """Return the side of the gold pairs that ``task`` reads."""
        sides = [(part.targets if task.reads_graphs else part.sources, len(part.sizes)) for part in gold]
        inputs = [rows[row] for rows, count in sides if rows is not None for row in range(count)]
        if task.reads_graphs:
            return [torch.tensor(self.vocabulary.as_source(graph.tolist())) for graph in inputs]
        return inputs

    @exit_on_bad_input()
    def load_dataset(self, split: str, combine: bool = False, task_cfg: Any = None, **kwargs: Any) -> None:
        super().load_dataset(split, combine, task_cfg, **kwargs)
        if self.reports_smatch and self.purpose(split, task_cfg, kwargs) == "validate":
            for part in self.datasets[split].parts:
                if part.task.makes_graphs:
                    part.graphs = [entry.tree for entry in self.folder.gold(part.task, split)]
                    if have_links(part.graphs):
                        self._tasks_with_links.add(part.task.name)

    def valid_step(self, sample: Sample, model: Any, criterion: Any) -> tuple[torch.Tensor, int, Log]:
        loss, size, log = super().valid_step(sample, model, criterion)
        if self.reports_smatch:
            counts = self._smatch(sample, model) if "graphs" in sample else Counts(0, 0, 0)
            log |= counts_log("smatch", counts)
        return loss, size, log

    def reduce_metrics(self, logging_outputs: list[Log], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        log_f1("smatch", logging_outputs)

    def _smatch(self, sample: Sample, model: Any) -> Counts:
        task = self.folder.task(sample["task"])
        decoder = Decoder(
            model, self.dictionary, task, self.vocabulary.tag_id(task.tag), self.cfg.eval_smatch_beam
        )
        outputs = decoder([utils.strip_pad(row, PAD) for row in sample["net_input"]["src_tokens"]])
        counts, wiki = Counts(0, 0, 0), self._wiki if task.name in self._tasks_with_links else {}
        for gold, output in zip(sample["graphs"], outputs, strict=True):
            sequence = self.vocabulary.subwords.decode(output.ids)
            counts += quick_smatch(gold, wikify(restore(sequence, self.folder.scheme), wiki))
        return counts
