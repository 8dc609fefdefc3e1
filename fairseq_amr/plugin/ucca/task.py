"""UCCA parsing as constituent parsing, in one language or several (Jiang et al. 2019)."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from fairseq.data import iterators
from fairseq.tasks import FairseqTask, register_task

from fairseq_amr.corpora.ucca.features import FeatureSource
from fairseq_amr.errors import InputError
from fairseq_amr.nn.device import best_device
from fairseq_amr.parsing_options import option
from fairseq_amr.plugin.batches import BatchLimits, batched, epoch_iterator
from fairseq_amr.plugin.checkpoints import UccaProvenance, read_checkpoint
from fairseq_amr.plugin.compat import exit_on_bad_input, settings_of
from fairseq_amr.plugin.task import FolderConfig, FolderTask, Log, Sample, counts_log, log_f1, split_names
from fairseq_amr.plugin.ucca.dataset import GoldDataset, OpenDictionary, SourceDataset, UccaDataset
from fairseq_amr.plugin.ucca.model import ARCH
from fairseq_amr.prepare.ucca_data_folder import UccaDataFolder
from fairseq_amr.runtime.weights import check_shapes
from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.ucca.edges import ucca_counts
from fairseq_amr.text.hub import absolute_model_name, check_weights
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.model.architecture import Architecture
from fairseq_amr.ucca.model.decoding import decode
from fairseq_amr.ucca.model.inputs import Inputs
from fairseq_amr.ucca.parses import unparsed
from fairseq_amr.ucca.vocabulary import language_named

logger = logging.getLogger(__name__)

_METRICS = {"f1": "average", "f1_primary": "primary", "f1_remote": "remote"}


@dataclass
class UccaConfig(FolderConfig):
    tasks: str = option("", "languages to train on, with commas between; name one twice to read it twice")
    language: str = option("", "the language to generate for, needed if there are several; or to validate on")
    bert_cache: str = option("", "where to keep BERT's features (default: bert-cache in --save-dir)")
    int8_products: bool = option(False, "on a CPU, multiply in int8 in the layers of --tuned-layers")
    features: str = option("", "for fairseq-interactive: a CoNLL-U file with the tokens' features, or stanza")


@register_task("ucca", dataclass=UccaConfig)
class UccaTask(FolderTask):
    inputs: Inputs

    @exit_on_bad_input()
    def __init__(self, cfg: UccaConfig, **kwargs: Any) -> None:
        super().__init__(cfg)
        if cfg.best_checkpoint_metric in _METRICS:
            self.check_maximized("F1")
        self.folder = UccaDataFolder(self.data_path)
        self.dictionary = OpenDictionary()
        self._bert_digest = ""

    def state_dict(self) -> dict[str, Any]:
        return UccaProvenance(self.folder.digest, self._bert_digest).to_state()

    @exit_on_bad_input()
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        provenance = UccaProvenance.from_state(state_dict, "the checkpoint")
        provenance.check_fits(self.folder, "the checkpoint")
        self._bert_digest = provenance.bert_digest

    def checked_model(self, cfg: Any, from_checkpoint: bool) -> Any:
        if (settings := settings_of(cfg))["arch"] != ARCH:
            raise InputError(f"--task ucca needs --arch {ARCH}")
        device = best_device(self.cfg.cpu)
        folder, architecture = self.folder, Architecture.of(settings)
        self.inputs = Inputs(
            architecture, folder.vocabulary, folder.vectors, device, folder.subword_embeddings()
        )
        # fairseq loads a checkpoint's task state before it builds the model.
        check_weights(self.inputs.architecture.bert, self._bert_digest, "the checkpoint")
        self._bert_digest = self.inputs.bert_digest
        model = FairseqTask.build_model(self, cfg, from_checkpoint)
        if self.cfg.int8_products and not from_checkpoint:
            self.inputs.use_int8_products()
        if (start := self.starting_checkpoint()) and not from_checkpoint:
            checkpoint = read_checkpoint(start)
            checkpoint.ucca_provenance.check_fits(self.folder, start)
            check_shapes(checkpoint.weights, model, start)
            check_weights(self.inputs.architecture.bert, checkpoint.ucca_provenance.bert_digest, start)
            _check_encoder(Architecture.of(checkpoint.model_settings), self.inputs.architecture, start)
        return model

    @exit_on_bad_input()
    def build_criterion(self, cfg: Any, *args: Any, **kwargs: Any) -> Any:
        if cfg._name != "ucca_biaffine":
            raise InputError("--task ucca needs --criterion ucca_biaffine")
        return super().build_criterion(cfg, *args, **kwargs)

    @exit_on_bad_input()
    def load_dataset(self, split: str, combine: bool = False, task_cfg: Any = None, **kwargs: Any) -> None:
        purpose = self.purpose(split, task_cfg, kwargs)
        generates, trains = purpose == "generate", purpose == "train"
        names = self.folder.languages(split)
        if generates or (self.cfg.language and not trains):
            names = [language_named(self.cfg.language, names)]
        elif self.cfg.tasks and trains:
            names = self._turns
            self._warn_of_untrained_embeddings(names)
        elif self.cfg.tasks:
            names = [name for name in names if name in self._turns] or names
        graphs, languages = [], []
        for language in names:
            for graph in self.folder.graphs(language, split):
                self.inputs.check(graph, language)
                graphs.append(graph)
                languages.append(language)
        counts = (f"{count:,} graphs of {name}" for name, count in Counter(languages).items())
        logger.info("%s: %s", split, ", ".join(counts))
        if generates:
            self.datasets[split] = SourceDataset(graphs, names[0], self.dictionary)
        else:
            cache = Path(self.cfg.bert_cache or Path(self.cfg.save_dir, "bert-cache"))
            self.datasets[split] = GoldDataset(graphs, languages, trains, self.inputs, cache)

    @cached_property
    def _turns(self) -> list[str]:
        known, flag = self.folder.languages("train"), self.cfg.tasks
        names = split_names(flag)
        if not names or not set(names) <= set(known):
            raise InputError(
                f"--tasks takes languages with training graphs ({', '.join(known)}), not {flag!r}"
            )
        return names

    def _warn_of_untrained_embeddings(self, trained: list[str]) -> None:
        others = [name for name in self.folder.vocabulary.languages if name not in trained]
        if others and self.inputs.architecture.language_embedding and not self.cfg.finetune_from_model:
            message = "--tasks leaves the language embedding of %s random, so the model cannot parse that"
            logger.warning(message, ", ".join(others))

    def get_batch_iterator(
        self,
        dataset: UccaDataset,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        seed: int = 1,
        epoch: int = 1,
        **options: Any,
    ) -> iterators.EpochBatchIterator:
        rng, limits = np.random.default_rng([seed, epoch]), BatchLimits(max_tokens, max_sentences, 1)
        rows = rng.permutation(len(dataset)) if dataset.shuffle else np.arange(len(dataset))
        batches = batched(dataset.lengths[:, None], rows, limits)
        if dataset.shuffle:
            batches = [batches[index] for index in rng.permutation(len(batches))]
        return epoch_iterator(dataset, batches, seed, epoch, options)

    def valid_step(self, sample: Sample, model: Any, criterion: Any) -> tuple[torch.Tensor, int, Log]:
        loss, size, log = super().valid_step(sample, model, criterion)
        parses = decode(model.network, self.folder.vocabulary, sample["inputs"], sample["graphs"])
        counts = [
            ucca_counts(gold, parse.graph, by_category=False)
            for gold, parse in zip(sample["graphs"], parses, strict=True)
        ]
        for metric, name in _METRICS.items():
            log |= counts_log(metric, sum((own[name] for own in counts), Counts()))
        return loss, size, log

    def reduce_metrics(self, logging_outputs: list[Log], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        for metric in _METRICS:
            log_f1(metric, logging_outputs)

    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[torch.Tensor], list[int]]:
        tokens = [self.dictionary.source(line.removeprefix("\ufeff").split()) for line in lines]
        return tokens, [len(row) for row in tokens]

    @exit_on_bad_input()
    def build_dataset_for_inference(
        self, src_tokens: list[torch.Tensor], src_lengths: list[int], **kwargs: Any
    ) -> SourceDataset:
        return SourceDataset(list(map(self._typed, src_tokens)), self._typed_language, self.dictionary)

    @exit_on_bad_input()
    def build_generator(self, models: list[Any], args: Any, **kwargs: Any) -> SimpleNamespace:
        if len(models) > 1 or getattr(args, "constraints", None) or getattr(args, "replace_unk", None):
            raise InputError("--task ucca takes one checkpoint, and neither --constraints nor --replace-unk")
        return SimpleNamespace(eos=self.dictionary.eos())

    @exit_on_bad_input()
    def inference_step(
        self, generator: Any, models: list[Any], sample: Sample, **options: Any
    ) -> list[list[dict[str, Any]]]:
        graphs, languages = (
            (sample["graphs"], sample["languages"])
            if "graphs" in sample
            else self._interactive_inputs(sample)
        )
        parses = decode(models[0].network, self.folder.vocabulary, self.inputs(graphs, languages), graphs)
        # The parser's scores are margins, not probabilities, so none is reported.
        blank = {"score": 0.0, "alignment": None, "positional_scores": torch.zeros(0)}
        return [[{"tokens": self.dictionary.ids(parse.line.split(" ")), **blank}] for parse in parses]

    def _interactive_inputs(self, sample: Sample) -> tuple[list[Graph], list[str]]:
        """Rebuild the sentences from their ids, which are all that fairseq-interactive passes on."""
        graphs = list(map(self._typed, sample["net_input"]["src_tokens"]))
        if self.cfg.features:
            graphs = list(self._features(graphs))
        for graph in graphs:
            self.inputs.check(graph, self._typed_language)
        return graphs, [self._typed_language] * len(graphs)

    def _typed(self, source: torch.Tensor) -> Graph:
        return unparsed(self.dictionary.words(source), "", "the input")

    @cached_property
    def _typed_language(self) -> str:
        return language_named(self.cfg.language, self.folder.vocabulary.languages)

    @cached_property
    def _features(self) -> FeatureSource:
        return FeatureSource(self.cfg.features, self._typed_language)


def _check_encoder(trained: Architecture, asked: Architecture, where: Path) -> None:
    """Check --bert and --tuning-rate against the checkpoint, whose weights depend on both."""
    if trained.tuned_layers and trained.tuning_rate != asked.tuning_rate:
        fault = f"was trained with --tuning-rate {trained.tuning_rate}, not {asked.tuning_rate}"
        raise InputError(f"{fault}; to change the pace, change --lr", where)
    if absolute_model_name(trained.bert) != absolute_model_name(asked.bert):
        # Only a warning, as a folder may have moved.
        logger.warning(
            "%s was trained with --bert %s; %s must be the same encoder", where, trained.bert, asked.bert
        )
