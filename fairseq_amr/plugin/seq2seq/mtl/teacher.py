"""Decode the gold sentences with the pre-trained model once, and cache its outputs for MTL."""

import hashlib
import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from fairseq.data import Dictionary
from filelock import FileLock

from fairseq_amr.files import sha256, staged
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.plugin.checkpoints import read_checkpoint
from fairseq_amr.plugin.seq2seq.binary import binary_writer, read_rows
from fairseq_amr.plugin.seq2seq.engine import Decoder
from fairseq_amr.plugin.seq2seq.network import architecture_of, build_network
from fairseq_amr.plugin.seq2seq.pretraining.dataset import Part
from fairseq_amr.runtime.ctranslate2.engine import CTranslate2Engine
from fairseq_amr.runtime.ctranslate2.model import unsupported_feature
from fairseq_amr.runtime.engine import Output
from fairseq_amr.text.subwords import EOS
from fairseq_amr.text.vocabulary import Task, Vocabulary

logger = logging.getLogger(__name__)

_SENTENCES_PER_REPORT = 2000
_SAMPLES = 3
# Raise this when what is cached changes its meaning.
_CACHE_VERSION = 2


class Teacher:
    def __init__(
        self, path: Path, vocabulary: Vocabulary, dictionary: Dictionary, beam: int, device: torch.device
    ) -> None:
        self._path = path
        self._vocabulary = vocabulary
        self._dictionary = dictionary
        self._beam = beam
        self._device = device
        self._checkpoint = read_checkpoint(path)

    @property
    def text_tasks(self) -> list[Task]:
        """Return one task for each tag that the model learnt to write text for."""
        tasks = self._checkpoint.provenance.tasks
        return list({task.tag: task for task in tasks if not task.makes_graphs}.values())

    def part(self, task: Task, sources: list[torch.Tensor], cache: Path) -> Part:
        """Pair ``sources`` with the model's outputs for ``task``, without the cut-off and empty ones."""
        key = hashlib.sha256(f"{_CACHE_VERSION} {sha256(self._path)} {task.tag} {self._beam}".encode())
        key.update(torch.cat(sources).numpy().tobytes())
        folder = cache / f"{task.name}-{key.hexdigest()[:16]}"
        cache.mkdir(parents=True, exist_ok=True)
        # Of several workers, one decodes and the others wait for it.
        with FileLock(f"{folder}.lock"):
            if folder.exists():
                logger.info("reusing the pre-trained model's outputs for %s from %s", task.name, folder)
            else:
                self._decode(task, sources, folder)
        targets = read_rows(folder / "outputs")
        sizes = np.stack([[len(source) for source in sources], targets.sizes], axis=1)
        whole = Part(task, self._vocabulary.tag_id(task.tag), sources, targets, sizes)
        kept = whole.only(np.flatnonzero(targets.sizes > 1))
        self._report(kept, len(sources))
        return kept

    def _report(self, kept: Part, decoded: int) -> None:
        name, count, vocabulary = kept.task.name, len(kept.sizes), self._vocabulary
        message = "%s: keeping %d outputs, and leaving out %d that are cut off or empty"
        logger.info(message, name, count, decoded - count)
        assert kept.targets is not None
        for row in np.unique(np.linspace(0, count - 1, min(count, _SAMPLES), dtype=int)):
            source = (vocabulary.bert or vocabulary.subwords).decode(kept.sources[row].tolist())
            logger.info(
                "%s: %.200r -> %.200r", name, source, vocabulary.subwords.decode(kept.targets[row].tolist())
            )

    def _decoder(self, task: Task) -> Callable[[list[torch.Tensor]], list[Output]]:
        architecture, weights = architecture_of(self._checkpoint.model_settings), self._checkpoint.weights
        if fault := unsupported_feature(architecture):
            logger.info("decoding with fairseq, as CTranslate2 cannot run a model with %s", fault)
            model = build_network(architecture, weights, self._vocabulary, self._path).to(self._device)
            return Decoder(model, self._dictionary, task, self._vocabulary.tag_id(task.tag), self._beam)
        arrays = {name: weight.float().numpy() for name, weight in weights.items()}
        decoding = Decoding(beam=self._beam, cpu=self._device.type == "cpu")
        engine = CTranslate2Engine(architecture, lambda: arrays, self._vocabulary, task, decoding, self._path)
        return lambda sources: engine([source.tolist() for source in sources])

    def _decode(self, task: Task, sources: list[torch.Tensor], folder: Path) -> None:
        decoder = self._decoder(task)
        with staged(folder) as draft:
            draft.mkdir()
            with binary_writer(draft / "outputs", len(self._dictionary)) as add:
                for start in range(0, len(sources), _SENTENCES_PER_REPORT):
                    logger.info(
                        "decoding the gold sentences for %s: %d of %d", task.name, start, len(sources)
                    )
                    for output in decoder(sources[start : start + _SENTENCES_PER_REPORT]):
                        add([EOS] if output.cut_off else output.ids)
