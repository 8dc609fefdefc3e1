"""Run a fairseq Transformer's weights with CTranslate2, in int8 on a CPU and in fp16 on a GPU."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import ctranslate2
import joblib
import numpy as np

from fairseq_amr.forks import PerProcess, can_use_cuda
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.runtime.ctranslate2.cublas import load_cublas
from fairseq_amr.runtime.ctranslate2.model import model_file
from fairseq_amr.runtime.ctranslate2.repetition import decode_without_repetition
from fairseq_amr.runtime.engine import BATCH_TOKENS, Output, decode_by_length
from fairseq_amr.text.subwords import BOS, EOS, UNK
from fairseq_amr.text.vocabulary import Task, Vocabulary

# On a CPU, each thread decodes small batches of its own. A batch's sentences can change each other's
# rounding, so its size must not depend on the machine.
_CPU_SOURCE_TOKENS, _CPU_BATCH_TOKENS = 240, 1200
# A model this wide is read from memory at every step, so it needs full batches at any beam.
_PAST_THE_CACHE = 512


class _Loaded(NamedTuple):
    translator: Any
    batch_tokens: int


class CTranslate2Engine:
    """Decode with CTranslate2, naming each token by its id in digits so that no subword needs escaping.

    The weights are not kept: a forked process, which needs threads of its own, calls ``weights`` again.
    """

    def __init__(
        self,
        architecture: Mapping[str, Any],
        weights: Callable[[], Mapping[str, np.ndarray]],
        vocabulary: Vocabulary,
        task: Task,
        decoding: Decoding,
        where: object,
    ) -> None:
        load = partial(_load, architecture, weights, vocabulary, task, decoding, where)
        self._loaded = PerProcess(load(), load)
        self._candidates = decoding.candidates
        self.max_source_length: int = architecture["max_source_positions"]
        self._max_target_length: int = architecture["max_target_positions"] - 1
        self._min_target_length = vocabulary.min_output_length
        self._length_ratio = task.length_ratio
        self.beam = decoding.beam

    @property
    def _translator(self) -> Any:
        return self._loaded.get().translator

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]:
        return decode_without_repetition(sources, self._attempt, self._max_target_length)

    def _attempt(self, sources: Sequence[list[int]], share: float) -> list[tuple[Output, bool]]:
        """Queue every batch before awaiting any result, so that no thread waits for another."""
        ratio, tokens, attempts = share * self._length_ratio, self._loaded.get().batch_tokens, []
        for queued, limit in decode_by_length(sources, self.beam, ratio, self._queue, tokens):
            result = queued.result()
            best, *others = (
                Output([*map(int, ids), EOS], score)
                for ids, score in zip(result.hypotheses, result.scores, strict=True)
            )
            ended = tuple(other for other in others if len(other.ids) <= limit)
            attempts.append((best._replace(runners_up=ended), len(best.ids) > limit))
        return attempts

    def _queue(self, sources: list[list[int]], limit: int) -> list[tuple[Any, int]]:
        limit = min(limit, self._max_target_length)
        results = self._translator.translate_batch(
            [list(map(str, source)) for source in sources],
            asynchronous=True,
            beam_size=self.beam,
            num_hypotheses=self._candidates,
            max_input_length=0,
            max_decoding_length=limit,
            min_decoding_length=self._min_target_length,
            return_scores=True,
        )
        return [(result, limit) for result in results]


def _load(
    architecture: Mapping[str, Any],
    weights: Callable[[], Mapping[str, np.ndarray]],
    vocabulary: Vocabulary,
    task: Task,
    decoding: Decoding,
    where: object,
) -> _Loaded:
    size = len(vocabulary.subwords.pieces) + len(vocabulary.tags)
    tokens = {"unk": UNK, "bos": BOS, "eos": EOS, "decoder_start": vocabulary.tag_id(task.tag)}
    config: dict[str, object] = {f"{name}_token": str(id) for name, id in tokens.items()}
    on_gpu = not decoding.cpu and can_use_cuda(lambda: ctranslate2.get_cuda_device_count() and load_cublas())
    device, wanted = ("cuda", "float16") if on_gpu else ("cpu", "int8")
    precision = wanted if wanted in ctranslate2.get_supported_compute_types(device) else "float32"
    files = {
        "model.bin": model_file(architecture, weights(), size, precision == "int8", where),
        "config.json": json.dumps(config | {"add_source_bos": False, "add_source_eos": False}).encode(),
        "shared_vocabulary.json": json.dumps(list(map(str, range(size)))).encode(),
    }
    is_wide = architecture["encoder_embed_dim"] >= _PAST_THE_CACHE
    cpu_tokens = _CPU_BATCH_TOKENS if is_wide else min(decoding.beam * _CPU_SOURCE_TOKENS, _CPU_BATCH_TOKENS)
    threads, batch_tokens = (1, BATCH_TOKENS) if on_gpu else (_cpu_threads(), cpu_tokens)
    translator = ctranslate2.Translator(
        "model",
        device,
        compute_type=precision,
        inter_threads=threads,
        intra_threads=1,
        max_queued_batches=threads,  # An interrupted run must still finish what is queued.
        files=files,
    )
    return _Loaded(translator, batch_tokens)


def _cpu_threads() -> int:
    """Obey OMP_NUM_THREADS, with which torchrun and Slurm scripts share out a machine."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (asked.isdecimal() and int(asked)) or joblib.cpu_count()
